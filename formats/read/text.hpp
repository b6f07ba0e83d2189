// Small questions about text that every reader asks.
#pragma once

#include <graphad/arrays.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace graphad {

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

/// Not empty, and nothing else.
[[nodiscard]] bool is_digits(std::string_view text);
/// 0x and hexadecimal digits, as a blockchain writes an address.
[[nodiscard]] bool is_hexadecimal_id(std::string_view text);

/// Without white space, no-break spaces and byte-order marks at either end.
[[nodiscard]] std::string_view trimmed(std::string_view text);
/// The same, for loops over millions of cells, of which hardly any is padded.
[[nodiscard]] inline std::string_view trimmed_cell(std::string_view cell) {
  const auto may_pad = [](char c) { return static_cast<signed char>(c) <= ' '; };
  if (!cell.empty() && (may_pad(cell.front()) || may_pad(cell.back()))) [[unlikely]] {
    return trimmed(cell);
  }
  return cell;
}
/// Folds ASCII letters only, so the locale does not matter.
[[nodiscard]] std::string lower_case(std::string_view text);
/// The non-empty pieces between separators.
[[nodiscard]] std::vector<std::string_view> pieces_of(std::string_view text, char separator = ' ');
/// The position of `word` in a list of words with spaces between them, or -1.
[[nodiscard]] Index position_in(std::string_view list, std::string_view word);
[[nodiscard]] inline bool is_in(std::string_view list, std::string_view word) {
  return position_in(list, word) >= 0;
}

/// Blank, or a usual way to say that there is no value, such as NA.
[[nodiscard]] bool means_missing(std::string_view text);

/// The length of the longest start of `text` that is UTF-8 with no NUL.
[[nodiscard]] std::size_t valid_text_length(std::string_view text);

/// For a message: in quotes, cut short, and with control characters escaped.
[[nodiscard]] std::string in_quotes(std::string_view text, std::size_t longest = 70);
/// The first few, each in quotes.
[[nodiscard]] std::string in_quotes(const std::vector<std::string>& texts, std::size_t most = 12);
/// "1 row", "2 rows".
[[nodiscard]] std::string counted(Index count, std::string_view noun);

}  // namespace graphad
