// The choices that a file makes in writing its header, numbers and times.
#pragma once

#include <cstdint>
#include <string>

namespace graphad {

enum class Header : std::uint8_t { unknown, present, absent };
enum class DecimalMark : std::uint8_t { unknown, point, comma };
enum class DateOrder : std::uint8_t { unknown, day_first, month_first, year_first };

/// What the numbers in a column of times count.
enum class TimeUnit : std::uint8_t {
  steps,
  seconds,
  milliseconds,
  microseconds,
  nanoseconds,
  digits,            ///< 20240314, 202403141020 or 20240314102030.
  spreadsheet_days,  ///< Since the end of 1899.
  unknown,           ///< Also where the times are not numbers.
};

struct TimeNotation {
  std::string format{};  ///< As strptime. If empty, any usual form of a date, or a number.
  DateOrder order = DateOrder::unknown;
  TimeUnit unit = TimeUnit::unknown;
  /// Of a clock with no colons after the date: 2, 4 or 6, with its leading zeros; else 0.
  int clock_digits = 0;
};

}  // namespace graphad
