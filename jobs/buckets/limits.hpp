// What a run by buckets cannot do.
#pragma once

#include "jobs/run.hpp"

namespace graphad::buckets {

[[noreturn]] void refuse_with_memory(std::string_view what,
                                     std::string_view remedy = "leave one of them out");

/// Refuses, by name, each option and step that can be judged before anything is read.
void require_run_by_buckets(const Job& job);

}  // namespace graphad::buckets
