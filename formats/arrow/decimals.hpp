// Arrow's decimals: little-endian integers of 4 to 32 bytes, to be divided by a power of ten.
#pragma once

#include <span>
#include <string>

namespace graphad {

/// Appends the integer's sign and digits.
void append_wide_integer(std::span<const char> bytes, std::string& text);

/// The double nearest to integer / 10^scale, which is what the same decimal in a CSV gives.
[[nodiscard]] double decimal_value(std::span<const char> bytes, int scale);

}  // namespace graphad
