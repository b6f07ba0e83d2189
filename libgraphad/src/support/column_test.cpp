#include "support/column_test.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <graphad/error.hpp>

namespace graphad {
namespace {

using Comparison = ColumnTest::Comparison;

std::string_view without_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

double whole_text_as_number(std::string_view text) {
  double number = 0;
  const char* const begin = text.data();
  const char* const end = begin + text.size();
  const auto [stop, error] = std::from_chars(begin, end, number);
  return error == std::errc{} && stop == end && std::isfinite(number) ? number : std::nan("");
}

bool equal_in_any_case(std::string_view a, std::string_view b) {
  const auto small = [](char c) { return c >= 'A' && c <= 'Z' ? char(c + 'a' - 'A') : c; };
  return std::ranges::equal(a, b, {}, small, small);
}

std::vector<std::string> listed_values(std::string_view list) {
  std::vector<std::string> values(1);
  bool quoted = false;
  for (const char c : list) {
    if (c == '"') {
      quoted = !quoted;
    } else if (c == ',' && !quoted) {
      values.emplace_back();
    } else {
      values.back() += c;
    }
  }
  for (auto& value : values) value = std::string(without_spaces(value));
  return values;
}

}  // namespace

ColumnTest ColumnTest::parse(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, Comparison>, 8> signs{{
      {"!=", Comparison::none_of},
      {"<>", Comparison::none_of},
      {"==", Comparison::one_of},
      {">=", Comparison::at_least},
      {"<=", Comparison::at_most},
      {"=", Comparison::one_of},
      {">", Comparison::above},
      {"<", Comparison::below},
  }};
  const auto refusal = [&](const char* fault) {
    return Error("bad_where", "the test \"" + std::string(text) + "\" " + fault +
                                  "; write COLUMN=A,B or COLUMN!=A,B or COLUMN>=NUMBER");
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    for (const auto& [sign, comparison] : signs) {
      if (!text.substr(at).starts_with(sign)) continue;
      ColumnTest test{std::string(without_spaces(text.substr(0, at))), comparison,
                      listed_values(text.substr(at + sign.size()))};
      if (test.column.empty()) throw refusal("names no column");
      test.numbers.resize(test.values.size());
      std::ranges::transform(test.values, test.numbers.begin(), whole_text_as_number);
      if (test.compares_size() && (test.values.size() > 1 || std::isnan(test.numbers[0]))) {
        throw refusal("needs one plain number, such as 1500.5");
      }
      return test;
    }
  }
  throw refusal("compares nothing");
}

int ColumnTest::find(std::string_view cell) const {
  const auto has_point = [](std::string_view text) { return text.find('.') != text.npos; };
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (equal_in_any_case(values[i], cell) ||
        (!std::isnan(numbers[i]) && (has_point(values[i]) || has_point(cell)) &&
         numbers[i] == whole_text_as_number(cell))) {
      return int(i);
    }
  }
  return -1;
}

bool ColumnTest::holds(std::string_view cell) const {
  if (compares_size()) return holds(whole_text_as_number(cell));
  return (find(cell) >= 0) == (comparison == Comparison::one_of);
}

bool ColumnTest::holds(double number) const {
  switch (comparison) {
    case Comparison::above:
      return number > numbers[0];
    case Comparison::at_least:
      return number >= numbers[0];
    case Comparison::below:
      return number < numbers[0];
    case Comparison::at_most:
      return number <= numbers[0];
    default:
      const bool listed =
          std::isnan(number) ? find("") >= 0 : std::ranges::count(numbers, number) > 0;
      return listed == (comparison == Comparison::one_of);
  }
}

}  // namespace graphad
