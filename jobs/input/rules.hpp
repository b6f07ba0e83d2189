// --rules: what a bank wants alerted, whatever the scores.
#pragma once

#include <graphad/value.hpp>

#include "formats/read/input_file.hpp"

namespace graphad {

/// A value of type `rules`, whose tests are checked against the graph's columns. `payments` says
/// what the columns that have a role are called in the input.
[[nodiscard]] Value read_rules(InputFile& file, const Value& graph, const FileReport& payments);

}  // namespace graphad
