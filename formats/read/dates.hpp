// Dates as people and databases write them. Results are Unix seconds; with no zone, a time is UTC.
#pragma once

#include "formats/read/numbers.hpp"

namespace graphad {

constexpr double day_seconds = 86400;

struct WrittenDate {
  Reading reading;  ///< With the day first, and with the month first; equal if there is no doubt.
  bool has_clock = false;
  bool short_year = false;  ///< As in 14/03/24, where the year could also be first.
};

/// Exactly "2024-03-14 10:20:30", with a T or a Z allowed: what nearly all large files hold.
[[nodiscard]] double parse_full_iso(std::string_view text);
/// ISO, year-first, day-first, month-first and month-name dates, with an optional clock and zone.
/// A year of two digits comes first only if `order` says so.
[[nodiscard]] WrittenDate parse_date(std::string_view text, DateOrder order = DateOrder::unknown);
/// With the day first if that fits, else with the month; NaN if neither does.
[[nodiscard]] double any_date(std::string_view text);
[[nodiscard]] bool is_date(std::string_view text);
/// A time of day with no date, such as 9:30 PM.
[[nodiscard]] bool is_clock(std::string_view text);
/// 09:30:00 for 93000, in a column of clocks of 6 `digits`. Other text is returned as it is.
[[nodiscard]] std::string spelt_clock(std::string_view text, int digits);

/// By a format of strptime's, which may also have %f for a fraction of a second. A date of digits
/// alone may have lost its leading zeros. NaN unless the whole text fits.
[[nodiscard]] double parse_formatted_time(std::string_view text, std::string format);

/// NaN if there is no such day, or no such time of day.
[[nodiscard]] double midnight_of(int year, int month, int day);
[[nodiscard]] double clock_seconds(int hour, int minute, int second);

/// Such as 2024-03-14T10:20:30Z.
[[nodiscard]] std::string iso_time(double seconds);

}  // namespace graphad
