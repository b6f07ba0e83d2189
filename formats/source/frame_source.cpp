#include "formats/source/frame_source.hpp"

#include <fmt/core.h>

#include <graphad/frame.hpp>
#include <numeric>

#include "formats/read/text.hpp"

namespace graphad {
namespace {

/// A frame's whole column. Text is held as `categories`, since a batch needs views of it.
BatchColumn whole_column(const Frame::Column& column) {
  if (const auto* numbers = std::get_if<Frame::Numbers>(&column.cells)) {
    return {.type = ColumnType::number, .numbers = *numbers};
  }
  if (const auto* integers = std::get_if<Frame::Integers>(&column.cells)) {
    return {.type = ColumnType::integer, .integers = *integers};
  }
  if (const auto* dates = std::get_if<Frame::Dates>(&column.cells)) {
    return {.type = ColumnType::time, .numbers = dates->unix_seconds};
  }
  if (const auto* coded = std::get_if<Frame::Categories>(&column.cells)) {
    return {.type = ColumnType::category, .codes = coded->codes, .categories = coded->names};
  }
  return {.categories = std::get<TextView>(column.cells)};
}

Index length_of(const Frame::Column& column) {
  const auto whole = whole_column(column);
  if (whole.type == ColumnType::text) return whole.categories.size();
  return Index(whole.numbers.size() + whole.integers.size() + whole.codes.size());
}

Index frame_height(const InputFile& file, const Frame& frame) {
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

BatchColumn rows_of(const Frame::Column& column, Index first, Index count,
                    std::vector<std::string_view>& texts) {
  auto part = whole_column(column);
  const auto cut = [&](auto& cells) {
    if (!cells.empty()) cells = cells.subspan(first, count);
  };
  cut(part.numbers);
  cut(part.integers);
  cut(part.codes);
  if (std::ranges::any_of(part.codes, [&](Index code) { return code >= part.categories.size(); })) {
    throw Error("bad_frame", "a category's code has no name in column " + in_quotes(column.name));
  }
  if (part.type != ColumnType::text) return part;
  texts.resize(count);
  for (Index row = 0; row < count; ++row) texts[row] = part.categories[first + row];
  return {.texts = texts.data()};
}

class FrameSource final : public Source {
 public:
  FrameSource(InputFile& its_file, const Frame& frame)
      : Source(its_file), columns_(frame.columns), height_(frame_height(file, frame)) {
    Names names;
    std::vector<ColumnType> found;
    names.reserve(columns_.size());
    found.reserve(columns_.size());
    for (const auto& column : columns_) {
      names.push_back(column.name);
      found.push_back(whole_column(column).type);
    }
    start("frame", std::move(names), std::move(found), false);
  }

 private:
  bool read(Batch& batch) override {
    constexpr Index batch_cells = 1 << 15;
    const Index count = std::min(height_ - next_, 16 + batch_cells / std::ssize(columns_));
    if (count == 0) return false;
    file.monitor.progress(double(next_) / double(height_));
    auto& texts = batch.storage<std::vector<std::vector<std::string_view>>>();
    texts.resize(columns_.size());
    batch.columns.resize(columns_.size());
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      batch.columns[i] = rows_of(columns_[i], next_, count, texts[i]);
    }
    batch.lines.resize(count);
    std::iota(batch.lines.begin(), batch.lines.end(), next_ + 1);
    next_ += count;
    return true;
  }

  const std::vector<Frame::Column>& columns_;
  Index height_;
  Index next_ = 0;
};

}  // namespace

std::unique_ptr<Source> frame_source(InputFile& file, const Frame& frame) {
  return std::make_unique<FrameSource>(file, frame);
}

Texts frame_ids(const InputFile& file, const Frame& frame) {
  const Index height = frame_height(file, frame);
  std::vector<std::string_view> texts;
  const auto column = frame.ids ? rows_of(*frame.ids, 0, height, texts) : BatchColumn{};
  Texts ids;
  std::string buffer;
  for (Index row = 0; row < height; ++row) {
    ids.push_back(frame.ids ? column.text(row, buffer) : buffer = std::to_string(row));
  }
  return ids;
}

}  // namespace graphad
