#pragma once

#include "formats/read/input_file.hpp"
#include "jobs/input/load.hpp"

namespace graphad {

/// What was read, in figures: for `Dataset::description`.
[[nodiscard]] std::shared_ptr<const Json> describe_input(const Dataset& dataset,
                                                         const std::vector<FileReport>& files);
/// Its "files".
[[nodiscard]] Json describe_files(const std::vector<FileReport>& files);

}  // namespace graphad
