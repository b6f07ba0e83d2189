#include "support/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>

namespace graphad {
namespace {

std::chrono::year_month_day calendar_day(double time) {
  constexpr double farthest = 1e7;  // Days: within the years that the calendar holds.
  const auto days = int(std::clamp(std::floor(time / 86400), -farthest, farthest));
  return std::chrono::sys_days(std::chrono::days(days));
}

std::string day_and_month(const std::chrono::year_month_day& day) {
  constexpr std::array months{"January",   "February", "March",    "April",
                              "May",       "June",     "July",     "August",
                              "September", "October",  "November", "December"};
  return fmt::format("{} {}", unsigned(day.day()), months[unsigned(day.month()) - 1]);
}

}  // namespace

std::string figure_in_words(double figure) {
  std::array<char, 32> digits{};
  const double size = std::abs(figure);
  if (!(size < 1e15) || (size < 99.95 && size != std::floor(size))) {
    return {digits.data(),
            std::to_chars(digits.begin(), digits.end(), figure, std::chars_format::general, 3).ptr};
  }
  std::string text(digits.data(),
                   std::to_chars(digits.begin(), digits.end(), std::llround(figure)).ptr);
  for (auto comma = std::ssize(text) - 3; comma > (figure < 0 ? 1 : 0); comma -= 3)
    text.insert(comma, ",");
  return text;
}

std::string duration_in_words(double seconds) {
  constexpr std::array<std::pair<double, const char*>, 4> units{
      {{1, " second"}, {60, " minute"}, {3600, " hour"}, {86400, " day"}}};
  auto unit = units[0];
  for (const auto& larger : units) {
    if (seconds >= larger.first) unit = larger;
  }
  const double count = seconds / unit.first;
  const double rounded = count < 10 ? std::round(count * 10) / 10 : std::round(count);
  return figure_in_words(rounded) + unit.second + (rounded == 1 ? "" : "s");
}

std::string money_in_words(double amount, std::string_view currency) {
  auto text = figure_in_words(amount);
  if (!currency.empty()) text.append(" ").append(currency);
  return text;
}

std::string date_in_words(double time, bool dated) {
  if (!dated) return fmt::format("step {}", time);
  const auto day = calendar_day(time);
  return fmt::format("{} {}", day_and_month(day), int(day.year()));
}

std::string period_in_words(double first, double last, bool dated) {
  if (!dated) {
    return first == last ? fmt::format("at step {}", first)
                         : fmt::format("from step {} to {}", first, last);
  }
  const auto begin = calendar_day(first);
  const auto end = calendar_day(last);
  if (begin == end) return "on " + date_in_words(last, true);
  const auto start = begin.year() != end.year()     ? date_in_words(first, true)
                     : begin.month() != end.month() ? day_and_month(begin)
                                                    : std::to_string(unsigned(begin.day()));
  return fmt::format("from {} to {}", start, date_in_words(last, true));
}

std::string literal_phrase(std::string_view text) {
  std::string phrase;
  for (const char letter : text) {
    phrase += letter;
    if (letter == '{') phrase += "brace}";
  }
  return phrase;
}

}  // namespace graphad
