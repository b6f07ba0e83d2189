#include "formats/sink/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace graphad {

void append_csv_text(std::string& line, std::string_view text) {
  if (text.empty()) return;
  // A spreadsheet may split on a semicolon or tab, which would let the rest start a formula.
  const auto special = [](unsigned char c) { return c == ',' || c == '"' || c == ';' || c < ' '; };
  const bool quoted =
      text.front() == ' ' || text.back() == ' ' || std::ranges::any_of(text, special);
  if (quoted) line += '"';
  const auto first = text[std::min(text.find_first_not_of(' '), text.size() - 1)];
  if (std::string_view("=+-@\t\r'").find(first) != std::string_view::npos) line += '\'';
  for (auto quote = text.find('"'); quote != std::string_view::npos; quote = text.find('"')) {
    line.append(text.substr(0, quote + 1)) += '"';
    text.remove_prefix(quote + 1);
  }
  line.append(text);
  if (quoted) line += '"';
}

void append_number(std::string& line, double number) {
  if (std::isnan(number)) return;
  std::array<char, 32> digits{};
  // Left to itself, to_chars writes rank 100000 as 1e+05.
  const bool whole = std::abs(number) < 1e15 && number == std::floor(number);
  const auto end = whole ? std::to_chars(digits.begin(), digits.end(), std::int64_t(number))
                         : std::to_chars(digits.begin(), digits.end(), number);
  line.append(digits.data(), end.ptr);
}

void append_json_text(std::string& line, std::string_view text) {
  line += '"';
  for (const unsigned char c : text) {
    if (c < ' ' || c == 0x7f) {
      line += fmt::format("\\u{:04x}", c);
    } else {
      if (c == '"' || c == '\\') line += '\\';
      line += char(c);
    }
  }
  line += '"';
}

void append_json_number(std::string& line, double number) {
  if (std::isfinite(number)) {
    append_number(line, number);
  } else {
    line += "null";
  }
}

}  // namespace graphad
