// Reading JSON that a person wrote, with messages that name the place.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "host/json_fwd.hpp"

namespace graphad {

/// Refuses repeated keys and more than 256 levels. `source` starts each message.
[[nodiscard]] Json parse_json(std::string_view text, const std::string& source);
[[nodiscard]] Json read_json(const std::filesystem::path& path);
/// Indented, with a final line end; bytes that are not UTF-8 are replaced.
[[nodiscard]] std::string pretty(const Json& json);

/// Throws Error "PLACE: FAULT". A place reads like "run.json: /steps/2/with".
[[noreturn]] void refuse_config(const std::string& place, const std::string& fault,
                                const char* code = "bad_configuration");

/// Throws Error with the cause that errno holds.
[[noreturn]] void refuse_unreadable(const std::filesystem::path& path);

/// 'did you mean "gamma"?' if a name is near enough, else the choices.
[[nodiscard]] std::string suggest(std::string_view wrong, const std::vector<std::string>& names);

[[nodiscard]] std::vector<std::string> keys_of(const Json& object);

/// Refuses anything but an object that has no keys but these.
void require_keys(const Json& object, const std::vector<std::string>& allowed,
                  const std::string& place);
[[nodiscard]] std::string require_text(const Json& value, const std::string& place);
/// One string or a list of them.
[[nodiscard]] std::vector<std::string> require_texts(const Json& value, const std::string& place);

/// Checks `given` against a manifest's "parameters" (docs/values.md) and adds the defaults.
[[nodiscard]] Json complete_parameters(const Json& declared, const Json& given,
                                       const std::string& place);

}  // namespace graphad
