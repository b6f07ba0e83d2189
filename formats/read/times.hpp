// A column of times: dates, or numbers in some unit. Results are Unix seconds, or steps.
#pragma once

#include "formats/read/dates.hpp"

namespace graphad {

/// By their size. Spreadsheet days look like steps, so they need a time of day or a column that is
/// `named_date`.
[[nodiscard]] TimeUnit time_unit_of(std::span<const double> numbers, bool named_date);
/// Of a table's column, in which NaN is missing; steps unless its name and its numbers say dates.
[[nodiscard]] TimeUnit unit_of_date_column(std::string_view name, std::span<const double> numbers);
/// Unix seconds, or the same number for steps.
[[nodiscard]] double time_from(double number, TimeUnit unit);

/// In seconds if the times are `dated`, else in steps. Throws Error if the text does not fit them.
[[nodiscard]] double parse_duration(const std::string& text, bool dated, std::string_view flag);

/// Reads one column of times, which are all dates or all numbers.
class TimeReader {
 public:
  TimeReader(TimeNotation notation, DecimalMark decimal)
      : numbers_(decimal),
        order_(notation.order),
        notation_(std::move(notation)),
        unit_given_(notation_.unit != TimeUnit::unknown) {}
  explicit TimeReader(const ReadOptions& options)
      : TimeReader({options.time_format, options.date_order}, options.decimal) {}

  /// NaN if it is not a time.
  double read(std::string_view text, Place place) {
    return kind_ == Kind::numbers ? numbers_.read(text, place) : read_date(text, place);
  }
  /// What `read` gives for a usual time of the kind that it has met; NaN for any other text.
  [[nodiscard]] double usual_time(std::string_view text) const {
    if (kind_ == Kind::numbers) return numbers_.short_decimal(text);
    return kind_ == Kind::dates && notation_.format.empty() ? parse_full_iso(text) : no_number;
  }
  void forget_from(Index position);
  /// Why `read` gave NaN, to follow 'column "x" holds "y", which '.
  [[nodiscard]] std::string fault(std::string_view text) const;

  /// Turns the values into Unix seconds and returns true, unless they are steps. Refuses the file
  /// if the order of day and month is still in doubt.
  bool finish(std::span<double> values, std::string_view column, char separator, InputFile& file);
  /// With what `finish` has settled.
  [[nodiscard]] const TimeNotation& notation() const { return notation_; }

 private:
  enum class Kind : std::uint8_t { unknown, numbers, dates };
  double read_date(std::string_view text, Place place);

  NumberReader numbers_;
  Convention<DateOrder> order_;
  TimeNotation notation_;
  bool unit_given_;
  bool short_years_ = false;
  Kind kind_ = Kind::unknown;
};

}  // namespace graphad
