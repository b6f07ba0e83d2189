#pragma once

#include <string>
#include <string_view>

namespace graphad {

/// Shortens each very long word or quotation in a message to its two ends, so that one id cannot
/// bury the cause and the remedy.
[[nodiscard]] std::string clip_long_parts(std::string_view message);

}  // namespace graphad
