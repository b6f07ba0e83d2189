// Between the installed headers and jobs/: a call's arguments in, and its result out.
#pragma once

#include <graphad/graphad.hpp>

#include "formats/findings/findings.hpp"
#include "jobs/request.hpp"

namespace graphad {

/// Refuses an option that the command does not take, or that is among those it goes `without`.
[[nodiscard]] Request request_of(const std::string& command, const Input& input,
                                 const Options& options, const Context& context,
                                 const Registry& registry,
                                 const std::vector<std::string>& without = {});

[[nodiscard]] Result result_of(const Request& request, Findings findings);
[[nodiscard]] const Findings& findings_of(const Result& result);

}  // namespace graphad
