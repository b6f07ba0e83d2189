// Manifests in words, for help and for the reference page.
#pragma once

#include "api/client.hpp"

namespace graphad::cli {

/// "number above 0, or "auto"".
[[nodiscard]] std::string range_in_words(const Json& parameter);

/// "evidence, several, optional".
[[nodiscard]] std::string port_in_words(const Json& port);

[[nodiscard]] std::string abilities_in_words(const Json& manifest);

}  // namespace graphad::cli
