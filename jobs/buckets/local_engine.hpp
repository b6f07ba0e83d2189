#pragma once

#include "jobs/buckets/task.hpp"

namespace graphad::buckets {

/// Runs the tasks of one exchange on this machine, `lanes` at a time. Each leaves its letters in
/// one file, from which the tasks of the next exchange take theirs. `progress` gets the share done.
void exchange_locally(const Json& order, int lanes, const Registry& registry,
                      const Context& context, const std::function<void(double)>& progress);

[[nodiscard]] std::string mail_name(Index exchange);

}  // namespace graphad::buckets
