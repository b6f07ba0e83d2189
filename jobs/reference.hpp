// Manifests in words, for help and for the reference page.
#pragma once

#include "host/step_type.hpp"

namespace graphad {

/// "number above 0, or "auto"".
[[nodiscard]] std::string range_in_words(const Json& parameter);
/// "evidence, several, optional".
[[nodiscard]] std::string port_in_words(const PortType& port);
[[nodiscard]] std::string abilities_in_words(const StepType& step);

}  // namespace graphad
