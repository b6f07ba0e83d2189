#include "formats/source/source.hpp"

#include <fmt/core.h>

#include <set>

#include "formats/read/text.hpp"

namespace graphad {
namespace {

Stored stored_as(ColumnType type) {
  if (type == ColumnType::number || type == ColumnType::integer) return Stored::number;
  if (type == ColumnType::time) return Stored::time;
  return type == ColumnType::nested ? Stored::nested : Stored::text;
}

/// Days with no clock must look so, or no column of clocks would be joined to them.
void drop_midnights(std::vector<Names>& sample, Index column) {
  const auto is_day = [&](const Names& row) {
    return row[column].empty() || row[column].ends_with(" 00:00:00");
  };
  if (!std::ranges::all_of(sample, is_day)) return;
  for (auto& row : sample) row[column].resize(std::min<std::size_t>(row[column].size(), 10));
}

}  // namespace

void Source::require_cells(Index column, std::string_view use) const {
  if (types_[column] != ColumnType::nested) return;
  file.refuse("nested_column", 0,
              fmt::format("column {} holds lists, records or bytes, and cannot serve for {}; name "
                          "a column of plain values",
                          in_quotes(layout_.names[column]), use));
}

bool Source::next(Batch& batch) {
  if (!read_ahead_.empty()) {
    batch = std::move(read_ahead_.front());
    read_ahead_.pop_front();
    return true;
  }
  batch.bad_rows.clear();
  ended_ = ended_ || !read(batch);
  return !ended_;
}

void Source::start(const char* format, Names names, std::vector<ColumnType> types, bool live) {
  if (names.empty()) file.refuse("bad_frame", 0, "the table has no columns");
  if (std::ssize(names) > most_columns) {
    file.refuse("too_large", 0, "the table has more than 100,000 columns, the limit; use fewer");
  }
  file.report.format = format;
  types_ = std::move(types);
  layout_.has_header = true;
  layout_.header = std::move(names);
  name_columns(layout_, std::ssize(types_));
  file.report.columns = layout_.names;
  layout_.types.resize(types_.size());
  std::ranges::transform(types_, layout_.types.begin(), stored_as);

  auto& sample = layout_.sample;
  constexpr std::size_t most_batches = sample_rows;  // They may hold nothing but bad rows.
  while (!live && sample.size() < sample_rows && read_ahead_.size() < most_batches) {
    Batch batch;
    ended_ = !read(batch);
    if (ended_) break;
    for (Index row = 0; row < batch.size() && sample.size() < sample_rows; ++row) {
      sample.push_back(BatchRow{batch, row}.texts());
    }
    read_ahead_.push_back(std::move(batch));
  }
  for (Index column = 0; column < layout_.width(); ++column) {
    if (types_[column] == ColumnType::time) drop_midnights(sample, column);
  }
}

void Source::start(Layout layout) {
  layout_ = std::move(layout);
  file.report.columns = layout_.names;
  types_.assign(layout_.names.size(), ColumnType::text);
}

void for_each_row(Source& source, const std::function<void(const BatchRow&)>& visit) {
  std::set<std::string> words_seen;
  std::string buffer;
  Batch held;  // Ends in a row of totals, and it is not yet known whether that is the last.
  bool holding = false;
  for (Batch batch; source.next(batch);) {
    if (batch.size() > 0 && std::exchange(holding, false)) visit({held, held.size() - 1});
    bool ends_in_totals = false;
    visit_rows(
        batch,
        [&](const BatchRow& row) {
          const Index column = totals_column(row);
          ends_in_totals = column >= 0 && words_seen.emplace(row.text(column, buffer)).second &&
                           row.index + 1 == batch.size();
          if (!ends_in_totals) visit(row);
        },
        [&](const BadRow& row) { source.file.reject(row.line, row.fault); });
    if (!ends_in_totals) continue;
    std::swap(batch, held);
    holding = true;
  }
  if (holding) count_totals(source.file, held.lines.back());
}

bool is_totals_word(std::string_view cell) {
  return !cell.empty() && cell.size() <= 12 &&
         std::string_view("gstGST").find(cell.front()) != std::string_view::npos &&
         is_in("total totals grandtotal subtotal sum summe gesamt totale totaal", plain_name(cell));
}

Index totals_column(const BatchRow& row) {
  std::string buffer;
  for (Index column = 0; column < std::ssize(row.batch.columns); ++column) {
    if (row.is_null(column)) continue;
    const auto type = row.column(column).type;
    const bool worded = type == ColumnType::text || type == ColumnType::category;
    return worded && is_totals_word(row.text(column, buffer)) ? column : -1;
  }
  return -1;
}

void count_totals(InputFile& file, Index line) {
  file.tally("totals_skipped", "skipped a row of totals", line);
}

}  // namespace graphad
