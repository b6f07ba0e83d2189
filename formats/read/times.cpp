#include "formats/read/times.hpp"

#include <fmt/core.h>

#include <charconv>
#include <chrono>

#include "support/statistics.hpp"

namespace graphad {
namespace {

double time_from_digits(double number) {
  if (number != std::floor(number) || number < 1970e4 || number >= 2100e10) return no_number;
  const auto digits = std::int64_t(number * (number < 1e8 ? 1e6 : number < 1e12 ? 100 : 1));
  if (digits < std::int64_t(1970e10) || digits >= std::int64_t(2100e10)) return no_number;
  const auto pair = [&](double unit) { return int(digits / std::int64_t(unit) % 100); };
  return midnight_of(100 * pair(1e12) + pair(1e10), pair(1e8), pair(1e6)) +
         clock_seconds(pair(1e4), pair(1e2), pair(1));
}

const char* first_part(DateOrder order) {
  return order == DateOrder::day_first ? "day" : order == DateOrder::month_first ? "month" : "year";
}

/// From 1970 to 2099.
bool could_be_spreadsheet_days(std::span<const double> numbers) {
  return std::ranges::all_of(numbers, [](double n) { return n > 25569 && n < 73051; });
}

/// 14/03/24 for what was read as 24/03/14; NaN if there is no such day.
double with_year_and_day_swapped(double time) {
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(int(std::floor(time / day_seconds))))};
  return midnight_of(2000 + int(unsigned(date.day())), int(unsigned(date.month())),
                     int(date.year()) % 100);
}

/// A ledger's dates lie close together. Read with the year for the day, they scatter over decades.
void check_place_of_year(std::span<const double> times, std::string_view column,
                         const InputFile& file) {
  double first = HUGE_VAL;
  double last = -HUGE_VAL;
  for (const double time : times) {
    const double swapped = with_year_and_day_swapped(time);
    if (std::isnan(swapped)) return;
    first = std::min(first, swapped);
    last = std::max(last, swapped);
  }
  const auto [earliest, latest] = std::ranges::minmax(times);
  const auto* remedy = "pass --date-order year-first or --date-order day-first";
  if (latest - earliest > 2 * (last - first) + day_seconds) {
    file.refuse("ambiguous_date", 0,
                fmt::format("with the day first, the dates in column {} run from {:.10} to {:.10}, "
                            "and with the year first from {:.10} to {:.10}; {}",
                            in_quotes(column), iso_time(earliest), iso_time(latest),
                            iso_time(first), iso_time(last), remedy));
  }
  if (last - first > latest - earliest + day_seconds || std::abs(first - earliest) < day_seconds)
    return;
  file.warn("date_order_assumed",
            fmt::format("took the dates in column {} to start with the day, as in {:.10}, though "
                        "they could start with the year; to be sure, {}",
                        in_quotes(column), iso_time(earliest), remedy));
}

}  // namespace

TimeUnit time_unit_of(std::span<const double> numbers, bool named_date) {
  if (numbers.empty()) return TimeUnit::steps;
  if (std::ranges::none_of(numbers, [](double n) { return std::isnan(time_from_digits(n)); })) {
    return TimeUnit::digits;
  }
  const double typical = typical_values({numbers.data(), std::ssize(numbers), 1})[0];
  if (could_be_spreadsheet_days(numbers) &&
      (named_date || std::ranges::any_of(numbers, [](double n) { return n != std::floor(n); }))) {
    return TimeUnit::spreadsheet_days;
  }
  // Each unit takes the numbers that it puts between 1979 and 2128.
  double scale = 1;
  for (const auto unit :
       {TimeUnit::seconds, TimeUnit::milliseconds, TimeUnit::microseconds, TimeUnit::nanoseconds}) {
    if (typical >= 3e8 * scale && typical < 5e9 * scale) return unit;
    scale *= 1000;
  }
  return TimeUnit::steps;
}

TimeUnit unit_of_date_column(std::string_view name, std::span<const double> numbers) {
  if (!is_date_name(name)) return TimeUnit::steps;
  std::vector<double> present(numbers.begin(), numbers.end());
  std::erase_if(present, [](double number) { return std::isnan(number); });
  if (present.empty()) return TimeUnit::steps;
  // Birthdays go back further than payments do.
  constexpr double year_1940 = 14611;
  const auto [least, most] = std::ranges::minmax(present);
  const bool days = least >= 0 && most < 73051 && median(present) > year_1940;
  return days ? TimeUnit::spreadsheet_days : time_unit_of(present, false);
}

double time_from(double number, TimeUnit unit) {
  switch (unit) {
    case TimeUnit::milliseconds:
      return number / 1e3;
    case TimeUnit::microseconds:
      return number / 1e6;
    case TimeUnit::nanoseconds:
      return number / 1e9;
    case TimeUnit::digits:
      return time_from_digits(number);
    case TimeUnit::spreadsheet_days:
      return std::round(std::clamp(number - 25569, -1e9, 1e9) * day_seconds);
    default:
      return number;
  }
}

double parse_duration(const std::string& text, bool dated, std::string_view flag) {
  const auto refusal = [&](std::string_view fault) {
    return Error("bad_configuration", fmt::format("{} {}: {}", flag, text, fault));
  };
  double length = 0;
  const auto* end = std::from_chars(text.data(), text.data() + text.size(), length).ptr;
  const std::string unit(end, text.data() + text.size());
  static const std::map<std::string, double> seconds{
      {"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}, {"w", 604800}};
  if (!(length > 0) || !seconds.contains(unit) || !std::isfinite(length * seconds.at(unit))) {
    throw refusal("is not a length of time; write it like 90m, 12h, 5d or 2w");
  }
  if (dated == unit.empty()) {
    throw refusal(dated ? "the times are dates, so add a unit: s, m, h, d or w"
                        : "the times are step numbers, so give a number with no unit");
  }
  return length * seconds.at(unit);
}

double TimeReader::read_date(std::string_view text, Place place) {
  if (!notation_.format.empty()) {
    kind_ = Kind::dates;
    return parse_formatted_time(text, notation_.format);
  }
  std::string spelt;
  if (notation_.clock_digits > 0) {
    const auto clock = text.rfind(' ') + 1;
    spelt = std::string(text.substr(0, clock)) +
            spelt_clock(text.substr(clock), notation_.clock_digits);
    text = spelt;
  }
  // A spreadsheet's day, with a clock from another column.
  if (text.size() > 6 && text[5] == ' ' && text.find(':') != std::string_view::npos) {
    const double day = parse_plain_number(text.substr(0, 5));
    if (could_be_spreadsheet_days({&day, 1})) {
      spelt = fmt::format("{:.10}{}", iso_time(time_from(day, TimeUnit::spreadsheet_days)),
                          text.substr(5));
      text = spelt;
    }
  }
  if (kind_ == Kind::unknown && is_number(text)) {
    kind_ = Kind::numbers;
    return numbers_.read(text, place);
  }
  const auto date = parse_date(text, notation_.order);
  short_years_ = short_years_ || date.short_year;
  const double time = order_.choose(date.reading, text, place);
  if (!std::isnan(time)) kind_ = Kind::dates;
  return time;
}

void TimeReader::forget_from(Index position) {
  numbers_.forget_from(position);
  order_.forget_from(position);
}

std::string TimeReader::fault(std::string_view text) const {
  if (!notation_.format.empty()) return "does not fit --time-format " + in_quotes(notation_.format);
  if (kind_ == Kind::numbers) {
    return is_date(text) ? "is a date, while the times above it are numbers" : numbers_.fault(text);
  }
  if (is_date(text)) {
    return fmt::format("does not have the {} first, as the other dates do (see --date-order)",
                       first_part(order_.choice()));
  }
  if (!std::isnan(parse_date(text, DateOrder::year_first).reading.first) &&
      notation_.order == DateOrder::unknown) {
    return "could start with the year or the day (see --date-order)";
  }
  return is_number(text) ? "is a number, while the times above it are dates"
                         : "is not a time such as 2024-03-14 10:20:30, 14 Mar 2024 or a number "
                           "(--time-format reads other forms)";
}

bool TimeReader::finish(std::span<double> values, std::string_view column, char separator,
                        InputFile& file) {
  if (order_.undecided()) {
    file.refuse("ambiguous_date", order_.doubted.line,
                fmt::format("{} in column {} could have the day or the month first, and no other "
                            "date tells; pass --date-order day-first or --date-order month-first",
                            in_quotes(order_.doubted.text), in_quotes(column)));
  }
  order_.correct(values);
  if (short_years_ && !values.empty() && notation_.order == DateOrder::unknown &&
      order_.choice() == DateOrder::day_first) {
    check_place_of_year(values, column, file);
  }
  notation_.order = order_.choice();
  if (kind_ == Kind::dates) {
    file.report.dialect.emplace_back(
        "times", notation_.order == DateOrder::unknown
                     ? "dates"
                     : fmt::format("dates, {} first", first_part(notation_.order)));
    return true;
  }
  numbers_.finish(values, separator, file);
  const bool named_date = lower_case(column).find("date") != std::string::npos;
  const auto unit = unit_given_ ? notation_.unit : time_unit_of(values, named_date);
  if (!values.empty()) notation_.unit = unit;
  constexpr std::array words{"steps",
                             "Unix seconds",
                             "Unix milliseconds",
                             "Unix microseconds",
                             "Unix nanoseconds",
                             "dates as digits",
                             "spreadsheet days"};
  file.report.dialect.emplace_back("times", words[std::size_t(unit)]);
  if (!unit_given_ && !values.empty() && could_be_spreadsheet_days(values)) {
    file.warn("time_unit_assumed", fmt::format("took the numbers in column {} for {}; to be sure, "
                                               "save dates as text such as 2024-03-14",
                                               in_quotes(column), words[std::size_t(unit)]));
  }
  if (unit > TimeUnit::seconds) {
    for (double& value : values) value = time_from(value, unit);
  }
  if (std::ranges::any_of(values, [](double time) { return std::isnan(time); })) {
    file.refuse(
        "mixed_time_units", 0,
        fmt::format(
            "column {} should hold dates such as 20240314, but has other numbers too; mend them",
            in_quotes(column)));
  }
  // Zero is a common stand-in for no time; other strays are a factor of 1,000 away.
  const auto stray = [](double time) { return time >= 3e11 || (time >= 3e5 && time < 5e6); };
  if (unit >= TimeUnit::seconds && unit <= TimeUnit::nanoseconds &&
      std::ranges::any_of(values, stray)) {
    file.refuse(
        "mixed_time_units", 0,
        fmt::format(
            "column {} mostly holds {}, but some of its times are in another unit; convert them",
            in_quotes(column), words[std::size_t(unit)]));
  }
  return unit != TimeUnit::steps;
}

}  // namespace graphad
