#pragma once

#include "cli/command.hpp"

namespace graphad::cli {

/// Fills `arguments` and returns the command; or prints the help or version and returns null.
/// Throws Error for a mistake.
[[nodiscard]] const Command* parse_arguments(int argc, const char* const* argv, Json& arguments);

}  // namespace graphad::cli
