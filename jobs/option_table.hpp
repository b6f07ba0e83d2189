// The tables of options.json and commands.json.
#pragma once

#include <filesystem>
#include <graphad/graphad.hpp>

#include "host/json_fwd.hpp"

namespace graphad {

/// By name: each command's "summary", "examples" and "options". An option is its entry in
/// options.json, with its "name" for the library and the title of its "group".
[[nodiscard]] const Json& command_table();

/// The options that are keys of a configuration's "input" or "output", each key once.
[[nodiscard]] const Json& configuration_options();

/// Checks options against those in `declared`, and puts each at its key.
[[nodiscard]] Json arguments_of(const Options& options, const Json& declared);

/// Takes the paths in a configuration's "input" and "output" from `base`. The path "-", and the
/// name of data in memory, stay as they are.
void make_paths_absolute(Json& configuration, const std::filesystem::path& base);

/// The files that a configuration reads, each with the name of the option that gives it.
[[nodiscard]] std::vector<std::pair<std::string, std::filesystem::path>> files_read(
    const Json& configuration);

/// What an option that is left out stands for.
[[nodiscard]] Json default_of(const Json& option);

/// The option's value in a configuration; null if it has none but its default.
[[nodiscard]] Json value_given(const Json& option, const Json& configuration);

}  // namespace graphad
