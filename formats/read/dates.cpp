#include "formats/read/dates.hpp"

#include <fmt/core.h>

#include <chrono>
#include <clocale>
#include <ctime>
#include <utility>

namespace graphad {
namespace {

/// Collects the parts of a date in whatever order they come.
class DateScan {
 public:
  DateScan(std::string_view text, DateOrder order) : rest_(text), order_(order) {}

  WrittenDate run() {
    while (!rest_.empty()) {
      if (!take_part()) return {};
    }
    const double time = clock_ - offset_;
    const auto [first, second] = dates();
    return {{first + time, second + time},
            has_clock_,
            mark_ == '/' && month_ == 0 && numbers_[0].digits == 2 && numbers_[2].digits == 2};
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

  [[nodiscard]] bool has_date() const { return count_ + (month_ > 0 ? 1 : 0) == 3; }

  bool take_part() {
    const char c = rest_[0];
    if (is_letter(c)) return take_word();
    if (is_digit(c)) return take_figure();
    for (const std::string_view space : {"\u00A0", "\u202F"}) {
      if (!rest_.starts_with(space)) continue;
      rest_.remove_prefix(space.size());
      return true;
    }
    rest_.remove_prefix(1);
    if (has_clock_ && (c == '+' || (c == '-' && (has_date() || count_ == 1)))) {
      return take_offset(c == '+' ? 1 : -1);
    }
    if (has_zone_ && (c == '[' || c == '(')) {  // The zone's name, after its offset.
      return std::exchange(rest_, {}).ends_with(c == '[' ? ']' : ')');
    }
    if (c == '/' || c == '-' || c == '.') {
      if (count_ == 1) mark_ = c;
      return true;
    }
    return c == ' ' || c == ',' || (has_date() && (c == ':' || c == '_'));
  }

  bool take_figure() {
    const bool after_month = month_end_ == rest_.data();
    const bool after_t = t_end_ == rest_.data();
    const auto number = take_number();
    // The year of 14MAR24:09:15:00 is followed by a colon too.
    const bool is_year = !has_date() && (number.digits == 4 || after_month);
    if (!is_year && take(':')) return take_clock(number.value, ':');
    if (has_date()) {
      if (take('.')) return take_clock(number.value, '.');  // As Oracle and DB2 write it.
      return after_t && number.digits == 2 && set_clock(number.value, 0, 0);
    }
    if (count_ == 1 && month_ == 0 && mark_ == 0 && numbers_[0].digits != 4) return false;
    numbers_[count_++] = number;
    return true;
  }

  bool take_clock(int hour, char mark) {
    const auto minute = take_number();
    const auto second = take(mark) ? take_number() : Number{0, 2};
    if (minute.digits != 2 || second.digits != 2 || !set_clock(hour, minute.value, second.value)) {
      return false;
    }
    // SQL Server puts a colon before its milliseconds.
    if (rest_.size() > 1 && is_digit(rest_[1]) && (take('.') || take(',') || take(':'))) {
      const auto fraction = take_number();
      clock_ += fraction.value / std::pow(10.0, fraction.digits);
      while (!rest_.empty() && is_digit(rest_[0])) rest_.remove_prefix(1);
    }
    return true;
  }

  /// A date that was saved with the time 00:00 may be followed by its real clock.
  bool set_clock(int hour, int minute, int second) {
    if (clock_ != 0 || hour > 24) return false;
    has_clock_ = true;
    clock_ = clock_seconds(hour, minute, second);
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
    has_zone_ = true;
    return true;
  }

  bool take_word() {
    const auto length = std::ranges::find_if_not(rest_, is_letter) - rest_.begin();
    auto word = lower_case(rest_.substr(0, length));
    rest_.remove_prefix(length);
    if (is_in("a p", word) && lower_case(rest_.substr(0, 2)) == ".m") {
      word += 'm';
      rest_.remove_prefix(2);
    }
    if (word == "t") t_end_ = rest_.data();
    if (has_zone_ && has_date() && word != "am" && word != "pm")
      return word.size() <= 5;  // As in +0800 CST.
    has_zone_ = has_zone_ || word == "z";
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
    if (position < 0 || month_ > 0 || has_date()) return false;
    month_ = int(position % 12) + 1;
    month_end_ = rest_.data();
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
      return both(a.digits == 4 || (order_ == DateOrder::year_first && b.digits < 4)
                      ? midnight_of(year_of(a), month_, b.value)
                      : midnight_of(year_of(b), month_, a.value));
    }
    if (count_ != 3) return {};
    if (a.digits == 4 || order_ == DateOrder::year_first)
      return both(midnight_of(year_of(a), b.value, c.value));
    // 24-03-14 is as likely to start with the year.
    if (mark_ == '-' && c.digits == 2 && order_ == DateOrder::unknown) return {};
    const double day_first = midnight_of(year_of(c), b.value, a.value);
    return {day_first, mark_ == '.' ? no_number : midnight_of(year_of(c), a.value, b.value)};
  }

  std::string_view rest_;
  DateOrder order_;
  const char* month_end_ = nullptr;
  const char* t_end_ = nullptr;
  std::array<Number, 3> numbers_{};
  int count_ = 0;
  int month_ = 0;
  char mark_ = 0;  ///< After the first number.
  bool has_clock_ = false;
  bool has_zone_ = false;  ///< As an offset, which wins over a name.
  double clock_ = 0;
  int offset_ = 0;
};

/// Spells out a date that starts as 20240314T1020Z or 20240314 10:20:30 do; else empty.
std::string spelt_compact_date(std::string_view text) {
  if (text.size() < 10 || !is_digits(text.substr(0, 8)) ||
      std::string_view("T _-").find(text[8]) == std::string_view::npos)
    return {};
  auto rest = text.substr(9);
  const auto digits = std::size_t(std::ranges::find_if_not(rest, is_digit) - rest.begin());
  const bool bare = digits == 4 || digits == 6;
  const auto clock = bare ? spelt_clock(rest.substr(0, digits), int(digits)) : "";
  return fmt::format("{}-{}-{}T{}{}", text.substr(0, 4), text.substr(4, 2), text.substr(6, 2),
                     clock, rest.substr(bare ? digits : 0));
}

/// How many digits a format takes, if it is of numbers alone with nothing between them; else 0.
std::size_t packed_width(std::string_view format) {
  std::size_t width = 0;
  for (; format.size() >= 2 && format[0] == '%' && is_in("Y y m d H M S", format.substr(1, 1));
       format.remove_prefix(2)) {
    width += format[1] == 'Y' ? 4 : 2;
  }
  return format.empty() ? width : 0;
}

/// How much of `text` the format takes; npos if it does not fit. Month names are English.
std::size_t scan_time(const std::string& text, const std::string& format, std::tm& parts) {
  static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  parts = {};
  parts.tm_year = 70;
  parts.tm_mday = 1;
  const char* end = strptime_l(text.c_str(), format.c_str(), &parts, plain);
  return end == nullptr ? std::string::npos : std::size_t(end - text.c_str());
}

/// Removes `field` from the format, and from the text the characters there that pass `test`.
std::string take_field(std::string& text, std::string& format, std::string_view field,
                       bool (*test)(char)) {
  const auto at = format.find(field);
  if (at == std::string::npos) return {};
  std::tm parts{};
  const auto begin = std::min(text.size(), scan_time(text, format.substr(0, at), parts));
  auto end = begin;
  while (end < text.size() && test(text[end])) ++end;
  auto taken = text.substr(begin, end - begin);
  text.erase(begin, end - begin);
  format.erase(at, field.size());
  return taken;
}

}  // namespace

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

WrittenDate parse_date(std::string_view text, DateOrder order) {
  if (const double time = parse_full_iso(text); !std::isnan(time)) return {{time, time}, true};
  constexpr std::size_t longest = 80;
  if (text.size() > longest) return {};
  const auto spelt = spelt_compact_date(text);
  return DateScan(spelt.empty() ? text : spelt, order).run();
}

double any_date(std::string_view text) { return parse_date(text).reading.either(); }

bool is_date(std::string_view text) { return !std::isnan(any_date(text)); }

bool is_clock(std::string_view text) {
  return text.find(':') != std::string_view::npos && is_digit(text[0]) && !is_date(text) &&
         is_date(fmt::format("2000-01-01 {}", text));
}

std::string spelt_clock(std::string_view text, int digits) {
  if (!is_digits(text) || std::ssize(text) > digits) return std::string(text);
  const auto full = fmt::format("{:0<6}", fmt::format("{:0>{}}", text, digits));
  return fmt::format("{}:{}:{}", full.substr(0, 2), full.substr(2, 2), full.substr(4));
}

double parse_formatted_time(std::string_view text, std::string format) {
  if (format == "%s") return parse_plain_number(text);  // strptime would use the local zone.
  std::string rest(text);
  if (const auto width = packed_width(format); width > 0) {
    if (!is_digits(text) || text.size() + 3 < width || text.size() > width) return no_number;
    rest.insert(0, width - text.size(), '0');
  }
  const auto fraction = take_field(rest, format, "%f", is_digit);
  // strptime would pass over a zone's name.
  const auto zone = take_field(rest, format, "%Z", is_letter);
  const bool by_name = !zone.empty() && format.find("%z") == std::string::npos;
  std::tm parts{};
  if (scan_time(rest, format, parts) != rest.size()) return no_number;
  return midnight_of(1900 + parts.tm_year, parts.tm_mon + 1, parts.tm_mday) +
         clock_seconds(parts.tm_hour, parts.tm_min, parts.tm_sec) +
         parse_plain_number("0." + fraction) +
         (by_name ? any_date("1970-01-01 00:00 " + zone) : -double(parts.tm_gmtoff));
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

}  // namespace graphad
