#include "formats/arrow/decimals.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace graphad {
namespace {

/// A sign and a magnitude, in words of 32 bits from the lowest.
struct WideInteger {
  explicit WideInteger(std::span<const char> bytes) : size(bytes.size() / 4) {
    std::memcpy(words.data(), bytes.data(), bytes.size());
    negative = words[size - 1] >> 31 != 0;
    bool carry = true;
    for (std::size_t i = 0; negative && i < size; ++i) {
      words[i] = ~words[i] + (carry ? 1 : 0);
      carry = carry && words[i] == 0;
    }
    trim();
  }

  /// Returns the remainder.
  std::uint32_t divide_by_billion() {
    std::uint64_t rest = 0;
    for (auto i = size; i-- > 0;) {
      rest = rest << 32 | words[i];
      words[i] = std::uint32_t(rest / 1'000'000'000);
      rest %= 1'000'000'000;
    }
    trim();
    return std::uint32_t(rest);
  }
  void trim() {
    while (size > 0 && words[size - 1] == 0) --size;
  }

  std::array<std::uint32_t, 8> words{};
  std::size_t size;
  bool negative = false;
};

constexpr auto exact_powers_of_ten = [] {
  std::array<double, 23> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

}  // namespace

void append_wide_integer(std::span<const char> bytes, std::string& text) {
  WideInteger number(bytes);
  if (number.negative) text += '-';
  std::array<char, 81> digits{};
  char* const end = digits.data() + digits.size();
  char* first = end;
  do {
    auto group = number.divide_by_billion();
    for (int i = 0; i < 9; ++i, group /= 10) *--first = char('0' + group % 10);
  } while (number.size > 0);
  text.append(std::find_if(first, end - 1, [](char digit) { return digit != '0'; }), end);
}

double decimal_value(std::span<const char> bytes, int scale) {
  const WideInteger number(bytes);
  const auto low = std::uint64_t(number.words[1]) << 32 | number.words[0];
  // One division of two exact doubles is rounded correctly.
  if (number.size <= 2 && low >> 53 == 0 && scale >= 0 && scale < std::ssize(exact_powers_of_ten)) {
    return (number.negative ? -double(low) : double(low)) / exact_powers_of_ten[scale];
  }
  std::string text;
  append_wide_integer(bytes, text);
  text.append("e").append(std::to_string(-std::int64_t(scale)));
  double value = HUGE_VAL;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace graphad
