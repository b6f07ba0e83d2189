#include "formats/read/frame_cells.hpp"

#include <fmt/core.h>

#include <charconv>
#include <chrono>
#include <cmath>

#include "formats/read/text.hpp"

namespace graphad {
namespace {

/// Writes cells one after another into memory that has `room` bytes for each.
class CellPrinter {
 public:
  static constexpr Index room = 32;

  CellPrinter(char* memory, char decimal_mark) : end_(memory), mark_(decimal_mark) {}

  std::string_view operator()(const TextView& texts, Index row) { return texts[row]; }

  std::string_view operator()(const Frame::Categories& cells, Index row) {
    const auto code = cells.codes[row];
    if (code >= cells.names.size()) throw Error("bad_frame", "a category's code has no name");
    return code < 0 ? std::string_view{} : cells.names[code];
  }

  std::string_view operator()(Frame::Integers cells, Index row) {
    char* const start = end_;
    end_ = std::to_chars(start, start + room, cells[row]).ptr;
    return {start, end_};
  }

  std::string_view operator()(Frame::Numbers cells, Index row) {
    char* const start = end_;
    if (!std::isnan(cells[row])) number(cells[row]);
    return {start, end_};
  }

  std::string_view operator()(const Frame::Dates& cells, Index row) {
    constexpr double year_1 = -62135596800;
    constexpr double year_10000 = 253402300800;
    const double time = cells.unix_seconds[row];
    const bool has_date = time >= year_1 && time < year_10000 - 1;
    if (!has_date) return (*this)(cells.unix_seconds, row);
    char* const start = end_;
    date(time);
    return {start, end_};
  }

 private:
  void digits(Index value, int count) {
    for (int place = count - 1; place >= 0; --place, value /= 10)
      end_[place] = char('0' + value % 10);
    end_ += count;
  }

  void number(double value) {
    char* const start = end_;
    if (std::abs(value) < 1e18 && double(Index(value)) == value) {
      end_ = std::to_chars(start, start + room, Index(value)).ptr;
      return;
    }
    // Most amounts are whole cents, and integers print several times faster.
    if (value > 0 && value < 1e12) {
      if (const auto cents = Index(std::rint(100 * value)); double(cents) / 100 == value) {
        end_ = std::to_chars(start, start + room, cents / 100).ptr;
        *end_++ = mark_;
        return cents % 10 == 0 ? digits(cents / 10, 1) : digits(cents, 2);
      }
    }
    end_ = std::to_chars(start, start + room, value).ptr;
    char* const point = std::find(start, end_, '.');
    if (point != end_) *point = mark_;
    // Before three digits, the mark could be one for thousands.
    if (end_ - point == 4) *end_++ = '0';
  }

  void date(double time) {
    using namespace std::chrono;
    const double whole = std::floor(time);
    const auto instant =
        sys_seconds(seconds(Index(whole))) + microseconds(Index(std::rint(1e6 * (time - whole))));
    const auto midnight = floor<days>(instant);
    const year_month_day day(midnight);
    const hh_mm_ss clock(instant - midnight);
    const auto part = [&](char before, Index value, int count) {
      *end_++ = before;
      digits(value, count);
    };
    digits(int(day.year()), 4);
    part('-', unsigned(day.month()), 2);
    part('-', unsigned(day.day()), 2);
    part(' ', clock.hours().count(), 2);
    part(':', clock.minutes().count(), 2);
    part(':', clock.seconds().count(), 2);
    if (clock.subseconds().count() > 0) part('.', clock.subseconds().count(), 6);
  }

  char* end_;
  char mark_;
};

Index length_of(const Frame::Column& column) {
  if (const auto* dates = std::get_if<Frame::Dates>(&column.cells)) {
    return std::ssize(dates->unix_seconds);
  }
  if (const auto* categories = std::get_if<Frame::Categories>(&column.cells)) {
    return std::ssize(categories->codes);
  }
  if (const auto* texts = std::get_if<TextView>(&column.cells)) return texts->size();
  if (const auto* numbers = std::get_if<Frame::Numbers>(&column.cells)) return std::ssize(*numbers);
  return std::ssize(std::get<Frame::Integers>(column.cells));
}

}  // namespace

Index frame_height(const Frame& frame, const InputFile& file) {
  if (!frame.ids && frame.columns.empty()) return 0;
  const Index height = length_of(frame.ids ? *frame.ids : frame.columns.front());
  for (const auto& column : frame.columns) {
    if (length_of(column) == height) continue;
    file.refuse("bad_frame", 0,
                fmt::format("column {} has {}, not {}", in_quotes(column.name),
                            counted(length_of(column), "cell"), height));
  }
  return height;
}

Layout frame_layout(InputFile& file) {
  const auto& columns = file.frame->columns;
  if (columns.empty()) file.refuse("bad_frame", 0, "the frame has no columns");
  std::ignore = frame_height(*file.frame, file);
  Layout layout{.has_header = true};
  for (const auto& column : columns) layout.header.push_back(column.name);
  name_columns(layout, std::ssize(columns));

  RowBlock block;
  while (layout.sample.size() < sample_rows &&
         read_frame_rows(file, std::ssize(layout.sample), block) > 0) {
    for (const auto& record : block.records) {
      if (layout.sample.size() == sample_rows) break;
      layout.sample.emplace_back(block[record].begin(), block[record].end());
    }
  }
  file.report.format = "frame";
  return layout;
}

Index read_frame_rows(const InputFile& file, Index first, RowBlock& block) {
  constexpr Index block_cells = 1 << 13;
  const auto& columns = file.frame->columns;
  const Index width = std::ssize(columns);
  const Index height = length_of(columns.front());
  const Index count = std::min(height - first, 1 + block_cells / width);
  if (count == 0) return 0;
  file.monitor.progress(double(first) / double(height));

  block.bytes.resize(count * width * CellPrinter::room);
  block.fields.resize(count * width);
  block.records.resize(count);
  CellPrinter print(block.bytes.data(), file.options.decimal == DecimalMark::comma ? ',' : '.');
  for (Index column = 0; column < width; ++column) {
    const auto fill = [&](const auto& cells) {
      for (Index i = 0; i < count; ++i) block.fields[i * width + column] = print(cells, first + i);
    };
    std::visit(fill, columns[column].cells);
  }
  for (Index i = 0; i < count; ++i) {
    block.records[i] = {std::uint32_t(i * width), std::uint32_t(width), first + i + 1};
  }
  return count;
}

std::string frame_text(const Frame::Column& column, Index row) {
  std::array<char, CellPrinter::room> memory{};
  CellPrinter print(memory.data(), '.');
  return std::string(
      std::visit([&](const auto& cells) { return print(cells, row); }, column.cells));
}

std::string frame_id(const Frame& frame, Index row) {
  return frame.ids ? frame_text(*frame.ids, row) : std::to_string(row);
}

}  // namespace graphad
