// Dates and times as people write them. Results are Unix seconds; a time with no zone is UTC.
#pragma once

#include "formats/read/numbers.hpp"

namespace graphad {

struct WrittenDate {
  Reading reading;  ///< With the day first, and with the month first; equal if there is no doubt.
  bool has_clock = false;
};

/// ISO, year-first, day-first, month-first and month-name dates, with an optional clock and zone.
[[nodiscard]] WrittenDate parse_date(std::string_view text);
/// In either order.
[[nodiscard]] bool is_date(std::string_view text);
/// Such as 2024-03-14T10:20:30Z.
[[nodiscard]] std::string iso_time(double seconds);

/// What the numbers in a column of times count.
enum class TimeUnit : std::uint8_t {
  steps,
  seconds,
  milliseconds,
  microseconds,
  nanoseconds,
  digits,            ///< 20240314, 202403141020 or 20240314102030.
  spreadsheet_days,  ///< Since the end of 1899.
};

/// By their size. Spreadsheet days look like steps, so they need a time of day or a column that is
/// `named_date`.
[[nodiscard]] TimeUnit time_unit_of(std::span<const double> numbers, bool named_date);
/// Unix seconds, or the same number for steps.
[[nodiscard]] double time_from(double number, TimeUnit unit);

/// Reads one column of times, which are all dates or all numbers.
class TimeReader {
 public:
  explicit TimeReader(const ReadOptions& options)
      : numbers_(options.decimal), order_(options.date_order) {}

  /// NaN if it is not a time.
  double read(std::string_view text, Place place) {
    return kind_ == Kind::numbers ? numbers_.read(text, place) : read_date(text, place);
  }
  void forget_from(Index position);
  /// Why `read` gave NaN, to follow 'column "x" holds "y", which '.
  [[nodiscard]] std::string fault(std::string_view text) const;

  /// Turns the values into Unix seconds and returns true, unless they are steps. Refuses the file
  /// if the order of day and month is still in doubt.
  bool finish(std::span<double> values, std::string_view column, char separator, InputFile& file);

 private:
  enum class Kind : std::uint8_t { unknown, numbers, dates };
  double read_date(std::string_view text, Place place);

  NumberReader numbers_;
  Convention order_;
  Kind kind_ = Kind::unknown;
};

}  // namespace graphad
