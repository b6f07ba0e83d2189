#include "formats/arrow/field.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "formats/arrow/decimals.hpp"
#include "formats/read/text.hpp"

namespace graphad {

/// Some rows of an array. Buffers need not be aligned.
struct ArrowField::Slice {
  const ArrowArray& array;
  Index start;  ///< In the buffers.
  Index count;

  [[nodiscard]] const char* buffer(Index which) const {
    return static_cast<const char*>(array.buffers[which]);
  }
  [[nodiscard]] bool bit(Index which, Index row) const {
    return (buffer(which)[(start + row) / 8] >> (start + row) % 8 & 1) != 0;
  }
  [[nodiscard]] bool has_nulls() const { return array.null_count != 0 && buffer(0) != nullptr; }
  [[nodiscard]] bool is_null(Index row) const { return has_nulls() && !bit(0, row); }
  [[nodiscard]] std::span<const char> bytes(Index row, int width) const {
    return {buffer(1) + (start + row) * width, std::size_t(width)};
  }
  template <class T>
  [[nodiscard]] T at(Index row) const {
    T value;
    std::memcpy(&value, bytes(row, sizeof(T)).data(), sizeof(T));
    return value;
  }
  /// The values where they lie, or nothing if they are not aligned.
  template <class T>
  [[nodiscard]] std::span<const T> in_place() const {
    const char* first = bytes(0, sizeof(T)).data();
    if (reinterpret_cast<std::uintptr_t>(first) % alignof(T) != 0) return {};
    return {reinterpret_cast<const T*>(first), std::size_t(count)};
  }
  /// Of a wider value, its low 8 bytes.
  [[nodiscard]] std::int64_t integer(Index row, int width, bool is_signed = true) const {
    switch (width) {
      case 1:
        return is_signed ? Index(at<std::int8_t>(row)) : Index(at<std::uint8_t>(row));
      case 2:
        return is_signed ? Index(at<std::int16_t>(row)) : Index(at<std::uint16_t>(row));
      case 4:
        return is_signed ? Index(at<std::int32_t>(row)) : Index(at<std::uint32_t>(row));
      default:
        std::int64_t low = 0;
        std::memcpy(&low, bytes(row, width).data(), sizeof(low));
        return low;
    }
  }
  /// A string view holds up to 12 bytes itself, and else says in which buffer they are.
  [[nodiscard]] std::string_view viewed_string(Index row) const {
    const auto view = at<std::array<std::int32_t, 4>>(row);
    const char* text = view[0] <= 12 ? bytes(row, 16).data() + 4 : buffer(2 + view[2]) + view[3];
    return {text, std::size_t(view[0])};
  }
};

namespace {

constexpr double arrow_null_number = std::numeric_limits<double>::quiet_NaN();

double half_float(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  double size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? HUGE_VAL : arrow_null_number;
  return bits >> 15 == 0 ? size : -size;
}

/// Metadata is a count, and then that many keys and values, each after its length.
std::string_view extension_name(const char* metadata) {
  if (metadata == nullptr) return {};
  const auto next_integer = [&] {
    std::int32_t integer = 0;
    std::memcpy(&integer, std::exchange(metadata, metadata + 4), 4);
    return integer;
  };
  const auto next_text = [&] {
    const auto size = next_integer();
    return std::string_view(std::exchange(metadata, metadata + size), size);
  };
  for (auto pairs = next_integer(); pairs > 0; --pairs) {
    const auto key = next_text();
    const auto value = next_text();
    if (key == "ARROW:extension:name") return value;
  }
  return {};
}

bool share_buffers(const ArrowArray& a, const ArrowArray& b) {
  return a.length == b.length && a.offset == b.offset &&
         std::equal(a.buffers, a.buffers + a.n_buffers, b.buffers, b.buffers + b.n_buffers);
}

}  // namespace

ArrowField::ArrowField(const ArrowSchema& schema) : name(schema.name ? schema.name : "") {
  const std::string_view format = schema.format;
  const auto among = [&](std::string_view letters) {
    return format.size() == 1 ? int(letters.find(format[0])) : -1;
  };
  if (const int place = among("cCsSiIlL"); place >= 0) {
    set(Kind::integer, format == "L" ? ColumnType::text : ColumnType::integer, 1 << place / 2);
    is_signed_ = place % 2 == 0;
  } else if (among("efg") >= 0) {
    set(Kind::floating, ColumnType::number, 2 << among("efg"));
  } else if (among("uU") >= 0) {
    set(Kind::string, ColumnType::text, 4 << among("uU"));
  } else if (format == "vu") {
    set(Kind::string_view, ColumnType::text);
  } else if (format == "n") {
    set(Kind::null, ColumnType::text);
  } else if (format == "b") {
    set(Kind::boolean, ColumnType::category);
  } else if (format == "w:16" && extension_name(schema.metadata) == "arrow.uuid") {
    set(Kind::uuid, ColumnType::text, 16);
  } else if (format.starts_with("d:")) {
    parse_decimal(format.substr(2));
  } else if (format.size() >= 3 && format[0] == 't') {
    parse_temporal(format);
  }
  categories_ = std::make_shared<const Texts>(Texts{"false", "true"});
  if (schema.dictionary == nullptr) return;
  values_ = std::make_shared<ArrowField>(*schema.dictionary);
  const bool readable = kind_ == Kind::integer && values_->type != ColumnType::nested;
  set(Kind::dictionary, readable ? ColumnType::category : ColumnType::nested, width_);
}

void ArrowField::set(Kind kind, ColumnType its_type, int width) {
  kind_ = kind;
  type = its_type;
  width_ = width;
}

void ArrowField::parse_temporal(std::string_view format) {
  const char unit = format[2];
  for (const char finer : {'n', 'u', 'm'}) {
    if (unit == finer || ticks_per_second_ > 1) ticks_per_second_ *= 1000;
  }
  if (format == "tdD") {
    seconds_per_tick_ = 86400;
    set(Kind::ticks, ColumnType::time, 4);
  } else if (format[1] == 'd' || format[1] == 's') {
    // A timestamp with a zone counts from 1970 in UTC, whichever zone that is.
    set(Kind::ticks, ColumnType::time, 8);
  } else if (format[1] == 'D') {
    set(Kind::ticks, ColumnType::number, 8);
  } else if (format[1] == 't') {
    set(Kind::clock, ColumnType::text, ticks_per_second_ > 1000 ? 8 : 4);
  }
}

void ArrowField::parse_decimal(std::string_view parameters) {
  std::array<int, 3> numbers{0, 0, 128};  // Digits, scale and bits.
  const char* at = parameters.data();
  const char* const end = at + parameters.size();
  for (auto& number : numbers) {
    if (at < end) at = std::from_chars(at, end, number).ptr + 1;
  }
  const auto [digits, scale, bits] = numbers;
  if (bits != 32 && bits != 64 && bits != 128 && bits != 256) return;
  scale_ = scale;
  const auto whole = digits <= 18 ? ColumnType::integer : ColumnType::text;
  set(Kind::decimal, scale == 0 ? whole : ColumnType::number, bits / 8);
}

BatchColumn ArrowField::decode(const ArrowArray& array, Index first, Index count,
                               const std::shared_ptr<const void>& owner, DecodedCells& cells) {
  const Slice slice{array, array.offset + first, count};
  BatchColumn column{.type = type};
  if (count == 0) return column;
  if (type == ColumnType::text) {
    decode_texts(slice, cells);
    column.texts = cells.views.data();
  } else if (type == ColumnType::number || type == ColumnType::time) {
    column.numbers = decode_numbers(slice, cells);
  } else if (type == ColumnType::integer) {
    column.integers = decode_integers(slice, cells);
    column.nulls = cells.nulls;
  } else if (type == ColumnType::category) {
    if (kind_ == Kind::dictionary) adopt_dictionary(*array.dictionary, owner);
    decode_codes(slice, cells);
    cells.categories = categories_;
    column.codes = cells.codes;
    column.categories = categories_->view();
  }
  return column;
}

void ArrowField::decode_texts(const Slice& slice, DecodedCells& cells) const {
  cells.views.resize(slice.count);
  const auto fill = [&](const auto& text_at) {
    const bool has_nulls = slice.has_nulls();
    for (Index i = 0; auto& view : cells.views) {
      view = has_nulls && !slice.bit(0, i) ? std::string_view("") : trimmed_cell(text_at(i));
      ++i;
    }
  };
  const auto fill_by_offsets = [&]<class Offset>(Offset) {
    const char* bytes = slice.buffer(2);
    fill([&](Index i) {
      return std::string_view(bytes + slice.at<Offset>(i), bytes + slice.at<Offset>(i + 1));
    });
  };
  if (kind_ == Kind::null) {
    std::ranges::fill(cells.views, "");
  } else if (kind_ == Kind::string) {
    width_ == 4 ? fill_by_offsets(std::int32_t{}) : fill_by_offsets(std::int64_t{});
  } else if (kind_ == Kind::string_view) {
    fill([&](Index i) { return slice.viewed_string(i); });
  } else {
    cells.printed = {};
    std::string text;
    for (Index i = 0; i < slice.count; ++i) {
      text.clear();
      print_cell(slice, i, text);
      cells.printed.push_back(text);
    }
    fill([&](Index i) { return cells.printed[i]; });
  }
}

void ArrowField::print_cell(const Slice& slice, Index row, std::string& text) const {
  const auto end = std::back_inserter(text);
  if (kind_ == Kind::decimal) {
    append_wide_integer(slice.bytes(row, width_), text);
  } else if (kind_ == Kind::integer) {
    text += fmt::format_int(slice.at<std::uint64_t>(row)).c_str();
  } else if (kind_ == Kind::uuid) {
    for (int i = 0; const char byte : slice.bytes(row, width_)) {
      if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
      fmt::format_to(end, "{:02x}", std::uint8_t(byte));
      ++i;
    }
  } else {
    const Index ticks = slice.integer(row, width_);
    const Index seconds = ticks / ticks_per_second_;
    fmt::format_to(end, "{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if (const Index rest = ticks % ticks_per_second_; rest > 0) {
      fmt::format_to(end, ".{:09}", rest * (1'000'000'000 / ticks_per_second_));
    }
  }
}

std::span<const double> ArrowField::decode_numbers(const Slice& slice, DecodedCells& cells) const {
  if (kind_ == Kind::floating && width_ == 8 && !slice.has_nulls()) {
    if (const auto numbers = slice.in_place<double>(); !numbers.empty()) return numbers;
  }
  cells.numbers.assign(slice.count, arrow_null_number);
  const auto fill = [&](const auto& number_at) {
    for (Index i = 0; i < slice.count; ++i) {
      if (!slice.is_null(i)) cells.numbers[i] = number_at(i);
    }
  };
  if (kind_ == Kind::decimal) {
    fill([&](Index i) { return decimal_value(slice.bytes(i, width_), scale_); });
  } else if (kind_ == Kind::ticks) {
    fill([&](Index i) {
      // A double cannot count nanoseconds since 1970, so whole seconds are set apart.
      const auto [whole, rest] = std::div(slice.integer(i, width_), ticks_per_second_);
      return double(whole * seconds_per_tick_) + double(rest) / double(ticks_per_second_);
    });
  } else if (kind_ == Kind::floating) {
    fill([&](Index i) {
      if (width_ == 2) return half_float(slice.at<std::uint16_t>(i));
      return width_ == 4 ? double(slice.at<float>(i)) : slice.at<double>(i);
    });
  }
  return cells.numbers;
}

std::span<const std::int64_t> ArrowField::decode_integers(const Slice& slice,
                                                          DecodedCells& cells) const {
  if (kind_ == Kind::null) {
    cells.nulls.assign(slice.count, 1);
    cells.integers.assign(slice.count, 0);
    return cells.integers;
  }
  cells.nulls.resize(slice.has_nulls() ? slice.count : 0);
  for (Index i = 0; i < std::ssize(cells.nulls); ++i) cells.nulls[i] = slice.is_null(i) ? 1 : 0;
  if (width_ == 8) {
    if (const auto integers = slice.in_place<std::int64_t>(); !integers.empty()) return integers;
  }
  cells.integers.resize(slice.count);
  for (Index i = 0; i < slice.count; ++i) cells.integers[i] = slice.integer(i, width_, is_signed_);
  return cells.integers;
}

void ArrowField::decode_codes(const Slice& slice, DecodedCells& cells) const {
  cells.codes.assign(slice.count, -1);
  if (kind_ == Kind::null) return;
  const auto categories = categories_->view();
  for (Index i = 0; i < slice.count; ++i) {
    if (slice.is_null(i)) continue;
    const Index code =
        kind_ == Kind::boolean ? Index(slice.bit(1, i)) : slice.integer(i, width_, is_signed_);
    if (code < 0 || code >= categories.size()) {
      throw Error("bad_arrow", "a category's code has no name");
    }
    if (!has_blank_category_ || !categories[code].empty()) cells.codes[i] = std::int32_t(code);
  }
}

void ArrowField::adopt_dictionary(const ArrowArray& values,
                                  const std::shared_ptr<const void>& owner) {
  if (dictionary_ && share_buffers(*dictionary_, values)) return;
  dictionary_ = {owner, &values};
  DecodedCells cells;
  const auto column = values_->decode(values, 0, values.length, owner, cells);
  auto names = std::make_shared<Texts>();
  has_blank_category_ = false;
  std::string buffer;
  for (Index i = 0; i < values.length; ++i) {
    names->push_back(column.text(i, buffer));
    has_blank_category_ = has_blank_category_ || (*names)[i].empty();
  }
  categories_ = std::move(names);
}

}  // namespace graphad
