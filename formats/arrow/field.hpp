// One column of an Arrow schema, and how its arrays become a batch's columns.
#pragma once

#include <graphad/arrow.h>

#include "formats/source/batch.hpp"

namespace graphad {

/// What a column points into, where it cannot point into Arrow's own buffers.
struct DecodedCells {
  std::vector<std::string_view> views;
  Texts printed;
  std::vector<double> numbers;
  std::vector<std::int64_t> integers;
  std::vector<std::uint8_t> nulls;
  std::vector<std::int32_t> codes;
  std::shared_ptr<const Texts> categories;
};

/// Integers, floats and decimals keep their values, dates and timestamps become Unix seconds,
/// durations seconds, and dictionaries and booleans categories. What no type of a batch holds
/// exactly becomes text: uint64, whole decimals of over 18 digits, UUIDs and times of day.
class ArrowField {
 public:
  explicit ArrowField(const ArrowSchema& schema);

  std::string name;
  ColumnType type = ColumnType::nested;
  /// Of Arrow's type null. Such a field may be given any `type`.
  [[nodiscard]] bool is_always_null() const { return kind_ == Kind::null; }

  /// The rows from `first` of an array. `owner` keeps the array alive, and is held for as long as
  /// the next one may share its dictionary. Throws Error if a dictionary lacks a position.
  [[nodiscard]] BatchColumn decode(const ArrowArray& array, Index first, Index count,
                                   const std::shared_ptr<const void>& owner, DecodedCells& cells);

 private:
  enum class Kind : std::uint8_t {
    unreadable,
    null,
    boolean,
    integer,
    floating,
    decimal,
    ticks,  ///< Of a date, a timestamp or a duration.
    clock,
    uuid,
    string,
    string_view,
    dictionary,
  };
  struct Slice;

  void parse_temporal(std::string_view format);
  void parse_decimal(std::string_view parameters);
  void set(Kind kind, ColumnType its_type, int width = 0);

  void decode_texts(const Slice& slice, DecodedCells& cells) const;
  void print_cell(const Slice& slice, Index row, std::string& text) const;
  [[nodiscard]] std::span<const double> decode_numbers(const Slice& slice,
                                                       DecodedCells& cells) const;
  [[nodiscard]] std::span<const std::int64_t> decode_integers(const Slice& slice,
                                                              DecodedCells& cells) const;
  void decode_codes(const Slice& slice, DecodedCells& cells) const;
  void adopt_dictionary(const ArrowArray& values, const std::shared_ptr<const void>& owner);

  Kind kind_ = Kind::unreadable;
  int width_ = 0;  ///< Bytes of a value, an offset or a dictionary's index.
  bool is_signed_ = true;
  int scale_ = 0;  ///< Of a decimal.
  Index ticks_per_second_ = 1;
  Index seconds_per_tick_ = 1;

  std::shared_ptr<ArrowField> values_;  ///< Of a dictionary.
  std::shared_ptr<const ArrowArray> dictionary_;
  std::shared_ptr<const Texts> categories_;
  bool has_blank_category_ = false;
};

}  // namespace graphad
