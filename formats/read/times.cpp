#include "formats/read/times.hpp"

#include <fmt/core.h>

#include <chrono>

#include "support/statistics.hpp"

namespace graphad {
namespace {

constexpr double day_seconds = 86400;

double midnight_of(int year, int month, int day) {
  if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31) return no_number;
  const auto date = std::chrono::year(year) / month / day;
  if (!date.ok()) return no_number;
  return double(std::chrono::sys_days(date).time_since_epoch().count()) * day_seconds;
}

double clock_seconds(int hour, int minute, int second) {
  if (hour < 0 || minute < 0 || second < 0 || minute > 59 || second > 60) return no_number;
  const int seconds = 3600 * hour + 60 * minute + second;
  return seconds <= day_seconds ? seconds : no_number;
}

/// Exactly "2024-03-14 10:20:30", with a T or a Z allowed: what nearly all large files hold.
double parse_full_iso(std::string_view text) {
  if (text.size() == 20 && text[19] == 'Z') text.remove_suffix(1);
  if (text.size() != 19 || text[4] != '-' || text[7] != '-' || text[13] != ':' || text[16] != ':' ||
      (text[10] != ' ' && text[10] != 'T')) {
    return no_number;
  }
  const auto pair = [&](std::size_t at) {
    return is_digit(text[at]) && is_digit(text[at + 1]) ? 10 * (text[at] - '0') + text[at + 1] - '0'
                                                        : -10000;
  };
  return midnight_of(100 * pair(0) + pair(2), pair(5), pair(8)) +
         clock_seconds(pair(11), pair(14), pair(17));
}

/// Collects the parts of a date in whatever order they come.
class DateScan {
 public:
  explicit DateScan(std::string_view text) : rest_(text) {}

  WrittenDate run() {
    while (!rest_.empty()) {
      if (!take_part()) return {};
    }
    const double time = clock_ - offset_;
    const auto [first, second] = dates();
    return {{first + time, second + time}, has_clock_};
  }

 private:
  struct Number {
    int value = 0;
    int digits = 0;
  };

  Number take_number() {
    Number number;
    for (; !rest_.empty() && is_digit(rest_[0]) && number.digits < 9; rest_.remove_prefix(1)) {
      number = {10 * number.value + (rest_[0] - '0'), number.digits + 1};
    }
    return number;
  }

  bool take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool take_part() {
    const char c = rest_[0];
    if (is_letter(c)) return take_word();
    if (is_digit(c)) {
      const auto number = take_number();
      if (take(':')) return take_clock(number.value);
      if (count_ == 1 && month_ == 0 && mark_ == 0) return false;
      if (count_ == 3) return false;
      numbers_[count_++] = number;
      return true;
    }
    rest_.remove_prefix(1);
    if ((c == '+' || c == '-') && has_clock_ &&
        (c == '+' || count_ + (month_ > 0 ? 1 : 0) == 3 || count_ == 1)) {
      return take_offset(c == '+' ? 1 : -1);
    }
    if (c == '/' || c == '-' || c == '.') {
      if (count_ == 1) mark_ = c;
      return true;
    }
    return c == ' ' || c == ',';
  }

  bool take_clock(int hour) {
    const auto minute = take_number();
    const auto second = take(':') ? take_number() : Number{0, 2};
    if (has_clock_ || minute.digits != 2 || second.digits != 2 || hour > 24) return false;
    has_clock_ = true;
    clock_ = clock_seconds(hour, minute.value, second.value);
    if (rest_.size() > 1 && is_digit(rest_[1]) && (take('.') || take(','))) {
      const auto fraction = take_number();
      clock_ += fraction.value / std::pow(10.0, fraction.digits);
      while (!rest_.empty() && is_digit(rest_[0])) rest_.remove_prefix(1);
    }
    return true;
  }

  bool take_offset(int sign) {
    const auto number = take_number();
    const int hours = number.digits == 4 ? number.value / 100 : number.value;
    const int minutes = number.digits == 4 ? number.value % 100
                        : take(':')        ? take_number().value
                                           : 0;
    if (number.digits == 0 || hours > 14 || minutes > 59) return false;
    offset_ = sign * (3600 * hours + 60 * minutes);
    return true;
  }

  bool take_word() {
    const auto length = std::ranges::find_if_not(rest_, is_letter) - rest_.begin();
    const auto word = lower_case(rest_.substr(0, length));
    rest_.remove_prefix(length);
    if (is_in("t z utc gmt at of st nd rd th", word)) return true;
    if (word == "am" || word == "pm") {
      if (!has_clock_ || !(clock_ < 13 * 3600)) return false;
      clock_ = std::fmod(clock_, 12 * 3600) + (word == "pm" ? 12 * 3600 : 0);
      return true;
    }
    return take_month(word) || take_zone(word) ||
           is_in(
               "mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday "
               "sunday",
               word);
  }

  bool take_month(std::string_view word) {
    constexpr std::string_view months =
        "jan feb mar apr may jun jul aug sep oct nov dec "
        "january february march april may june july august september october november december";
    const auto position = position_in(months, word == "sept" ? "sep" : word);
    if (position < 0 || month_ > 0) return false;
    month_ = int(position % 12) + 1;
    return true;
  }

  /// Only names that have one usual meaning: CST and IST have several.
  bool take_zone(std::string_view word) {
    constexpr std::array<std::pair<std::string_view, int>, 11> zones{{{"pst", -8},
                                                                      {"pdt mst", -7},
                                                                      {"mdt", -6},
                                                                      {"cdt est", -5},
                                                                      {"edt", -4},
                                                                      {"wet", 0},
                                                                      {"cet bst west", 1},
                                                                      {"cest eet", 2},
                                                                      {"eest msk", 3},
                                                                      {"sgt hkt", 8},
                                                                      {"jst kst", 9}}};
    const auto* zone = std::ranges::find_if(zones, [&](auto z) { return is_in(z.first, word); });
    if (zone != zones.end()) offset_ = 3600 * zone->second;
    return zone != zones.end();
  }

  [[nodiscard]] Reading dates() const {
    const auto year_of = [](Number year) {
      if (year.digits == 2) return year.value + (year.value < 69 ? 2000 : 1900);
      return year.digits == 4 ? year.value : 0;
    };
    const auto both = [](double date) { return Reading{date, date}; };
    const auto [a, b, c] = numbers_;
    if (month_ > 0) {
      if (count_ != 2) return {};
      return both(a.digits == 4 ? midnight_of(a.value, month_, b.value)
                                : midnight_of(year_of(b), month_, a.value));
    }
    if (count_ != 3) return {};
    if (a.digits == 4) return both(midnight_of(a.value, b.value, c.value));
    if (mark_ == '-' && c.digits == 2) return {};  // 24-03-14 could also start with the year.
    const double day_first = midnight_of(year_of(c), b.value, a.value);
    return {day_first, mark_ == '.' ? no_number : midnight_of(year_of(c), a.value, b.value)};
  }

  std::string_view rest_;
  std::array<Number, 3> numbers_{};
  int count_ = 0;
  int month_ = 0;
  char mark_ = 0;  ///< After the first number.
  bool has_clock_ = false;
  double clock_ = 0;
  int offset_ = 0;
};

double time_from_digits(double number) {
  if (number != std::floor(number) || number < 1970e4 || number >= 2100e10) return no_number;
  const auto digits = std::int64_t(number * (number < 1e8 ? 1e6 : number < 1e12 ? 100 : 1));
  if (digits < std::int64_t(1970e10) || digits >= std::int64_t(2100e10)) return no_number;
  const auto pair = [&](double unit) { return int(digits / std::int64_t(unit) % 100); };
  return midnight_of(100 * pair(1e12) + pair(1e10), pair(1e8), pair(1e6)) +
         clock_seconds(pair(1e4), pair(1e2), pair(1));
}

/// From 1970 to 2099.
bool could_be_spreadsheet_days(std::span<const double> numbers) {
  return std::ranges::all_of(numbers, [](double n) { return n > 25569 && n < 73051; });
}

}  // namespace

WrittenDate parse_date(std::string_view text) {
  if (const double time = parse_full_iso(text); !std::isnan(time)) return {{time, time}, true};
  if (text.size() >= 15 && text[8] == 'T' && std::ranges::all_of(text.substr(0, 8), is_digit)) {
    // As in 20240314T102030Z.
    const auto spelt =
        fmt::format("{}-{}-{} {}:{}:{}", text.substr(0, 4), text.substr(4, 2), text.substr(6, 2),
                    text.substr(9, 2), text.substr(11, 2), text.substr(13));
    return DateScan(spelt).run();
  }
  constexpr std::size_t longest = 80;
  return text.size() > longest ? WrittenDate{} : DateScan(text).run();
}

bool is_date(std::string_view text) {
  const auto reading = parse_date(text).reading;
  return !std::isnan(reading.first) || !std::isnan(reading.second);
}

std::string iso_time(double seconds) {
  if (!(std::abs(seconds) < 2.5e11)) return fmt::format("{}", seconds);
  const double days = std::floor(seconds / day_seconds);
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(int(days)))};
  const int clock = int(seconds - days * day_seconds);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", int(date.year()),
                     unsigned(date.month()), unsigned(date.day()), clock / 3600, clock / 60 % 60,
                     clock % 60);
}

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

double TimeReader::read_date(std::string_view text, Place place) {
  if (kind_ == Kind::unknown && is_number(text)) {
    kind_ = Kind::numbers;
    return numbers_.read(text, place);
  }
  const double time = order_.choose(parse_date(text).reading, text, place);
  if (!std::isnan(time)) kind_ = Kind::dates;
  return time;
}

void TimeReader::forget_from(Index position) {
  numbers_.forget_from(position);
  order_.forget_from(position);
}

std::string TimeReader::fault(std::string_view text) const {
  if (kind_ == Kind::numbers) {
    return is_date(text) ? "is a date, while the times above it are numbers" : numbers_.fault(text);
  }
  if (is_date(text)) {
    return fmt::format("does not have the {} first, as the other dates do (see --date-order)",
                       order_.choice() == DateOrder::day_first ? "day" : "month");
  }
  return is_number(text) ? "is a number, while the times above it are dates"
                         : "is not a time such as 2024-03-14 10:20:30, 14 Mar 2024 or a number";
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
  notation_.order = order_.choice();
  if (kind_ == Kind::dates) {
    file.report.dialect.emplace_back("times", order_.choice() == DateOrder::unknown ? "dates"
                                              : order_.choice() == DateOrder::day_first
                                                  ? "dates, day first"
                                                  : "dates, month first");
    return true;
  }
  numbers_.finish(values, separator, file);
  if (notation_.unit == TimeUnit::unknown) {
    notation_.unit = time_unit_of(values, lower_case(column).find("date") != std::string::npos);
  }
  const auto unit = notation_.unit;
  constexpr std::array words{"steps",
                             "Unix seconds",
                             "Unix milliseconds",
                             "Unix microseconds",
                             "Unix nanoseconds",
                             "dates as digits",
                             "spreadsheet days"};
  file.report.dialect.emplace_back("times", words[std::size_t(unit)]);
  if (!values.empty() && could_be_spreadsheet_days(values)) {
    file.warn("time_unit_assumed", fmt::format("took the numbers in column {} for {}; to be sure, "
                                               "save dates as text such as 2024-03-14",
                                               in_quotes(column), words[std::size_t(unit)]));
  }
  if (unit > TimeUnit::seconds) {
    for (double& value : values) value = time_from(value, unit);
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
