#pragma once

#include <string>

#include "formats/arrow/module.hpp"

namespace graphad {

/// Throws Error, which says what to install, if it cannot be loaded. `name` is the file that needs
/// it.
const ArrowModule& arrow_module(const std::string& name);

[[nodiscard]] ArrowModule::Message message_into(std::string& text);

}  // namespace graphad
