// Numbers as programs and people write them. Every result is finite, or NaN for "not a number".
#pragma once

#include <array>
#include <cstring>

#include "formats/read/convention.hpp"
#include "formats/read/text.hpp"

namespace graphad {

/// As a program writes it: 12, -1.5, +3e-2 or 0x1.8p+1.
[[nodiscard]] double parse_plain_number(std::string_view text);

struct WrittenNumber {
  Reading reading;  ///< With a decimal point, and with a decimal comma.
  std::string_view currency;
};

/// Also with thousands marks, a currency sign or code, a percent sign, an accountant's minus, or
/// CR or DR at the end, of which DR is a minus.
[[nodiscard]] WrittenNumber parse_written_number(std::string_view text);

/// In either convention.
[[nodiscard]] bool is_number(std::string_view text);
/// With a decimal point if that fits, else with a comma.
[[nodiscard]] double any_number(std::string_view text);
/// Such as EUR, in any case.
[[nodiscard]] bool is_currency_code(std::string_view text);

/// Reads the numbers of one file, which all have the same decimal mark.
class NumberReader {
 public:
  /// With `plain`, and no decimal mark given, only what `parse_plain_number` takes is a number.
  explicit NumberReader(DecimalMark decimal, bool plain = false)
      : mark_(plain && decimal == DecimalMark::unknown ? DecimalMark::point : decimal),
        plain_(plain && decimal == DecimalMark::unknown) {}

  double read(std::string_view text, Place place) {
    currency_ = {};
    const double number = short_decimal(text);
    return std::isnan(number) ? read_slowly(text, place) : number;
  }
  /// Beside the number that was read last; it points into that text.
  [[nodiscard]] std::string_view currency() const { return currency_; }
  [[nodiscard]] DecimalMark mark() const { return mark_.choice(); }
  [[nodiscard]] bool knows_mark() const { return mark_.choice() != DecimalMark::unknown; }
  /// Takes the other's decimal mark, unless its own is known.
  void follow(const NumberReader& other) {
    if (!knows_mark()) mark_.settle(other.mark_.choice());
  }
  void forget_from(Index position) { mark_.forget_from(position); }
  /// Why `read` gave NaN, to follow 'column "x" holds "y", which '.
  [[nodiscard]] std::string fault(std::string_view text) const;

  /// Corrects the values that were read before the mark was known. If it still is not, the
  /// separator decides where it can, and otherwise the file is refused.
  void finish(std::span<double> values, char separator, const InputFile& file);

  /// What `read` gives for digits with the known decimal mark or none; NaN for any other text.
  /// Up to 15 digits and a power of ten are exact, so their quotient is correctly rounded.
  [[nodiscard, gnu::always_inline]] double short_decimal(std::string_view text) const {
    static constexpr std::array<double, 15> powers{1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                                   1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    if (text.empty() || text.size() > powers.size()) return no_number;
    std::int64_t digits = 0;
    std::size_t at = 0;
    if (read_eight_digits(text, digits)) at = 8;
    for (; at < text.size() && is_digit(text[at]); ++at) digits = 10 * digits + (text[at] - '0');
    if (at == text.size()) return double(digits);
    if (at == 0 || mark_.choice() == DecimalMark::unknown) return no_number;
    if (text[at] != (mark_.choice() == DecimalMark::point ? '.' : ',')) return no_number;
    const auto point = ++at;
    for (; at < text.size() && is_digit(text[at]); ++at) digits = 10 * digits + (text[at] - '0');
    return at == text.size() ? double(digits) / powers[at - point] : no_number;
  }

 private:
  /// All at once, as the bytes of one word. A Unix time has ten.
  static bool read_eight_digits(std::string_view text, std::int64_t& number) {
    if (text.size() < 8) return false;
    constexpr std::uint64_t each = 0x0101010101010101;
    std::uint64_t word = 0;
    std::memcpy(&word, &text.front(), sizeof word);
    word ^= '0' * each;
    if (((word | (word + 6 * each)) & 0xF0 * each) != 0) return false;
    word = (10 * word + (word >> 8U)) & 0x00FF00FF00FF00FF;
    word = (100 * word + (word >> 16U)) & 0x0000FFFF0000FFFF;
    number = std::int64_t((10000 * word + (word >> 32U)) & 0xFFFFFFFF);
    return true;
  }
  double read_slowly(std::string_view text, Place place);

  Convention<DecimalMark> mark_;
  bool plain_;
  std::string_view currency_;
};

}  // namespace graphad
