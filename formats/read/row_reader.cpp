#include "formats/read/row_reader.hpp"

#include <fmt/core.h>

#include "formats/read/frame_cells.hpp"
#include "formats/read/text.hpp"

namespace graphad {

void append_id(std::string& id, std::span<const Index> parts, Cells cells) {
  for (const Index column : parts.first(parts.size() - 1)) {
    for (const char c : cells[column]) {
      if (c == '_' || c == '\\') id += '\\';
      id += c;
    }
    id += '_';
  }
  id += cells[parts.back()];
}

RowReader::RowReader(InputFile& file, const Expected& expected)
    : file_(file),
      layout_(file.frame != nullptr ? frame_layout(file) : read_layout(file, expected)),
      records_(file, layout_.separator, layout_.first_line, expected.live),
      least_width_(layout_.width()) {
  while (least_width_ > 1 && layout_.names[least_width_ - 1].empty()) --least_width_;
  // Between blanks, a value can only be left out by ending the line.
  if (layout_.separator == ' ' && !layout_.has_header &&
      expected.content == Expected::Content::edges) {
    least_width_ = 2;
  }
}

bool RowReader::next(RowBlock& block) {
  if (file_.frame != nullptr) {
    const Index count = read_frame_rows(file_, frame_rows_read_, block);
    frame_rows_read_ += count;
    return count > 0;
  }
  if (!records_.next(block)) return false;
  const auto width = std::uint32_t(layout_.width());
  const std::string_view header_start =
      layout_.has_header ? std::string_view(layout_.header[0]) : "";
  auto kept = block.records.begin();
  for (auto record : block.records) {
    const auto first = block.fields[record.first];
    const bool usual = record.size == width && !first.empty() && first[0] != '#' &&
                       first[0] != '%' && first[0] != '`' && first != header_start;
    if (usual || keep_unusual(block, record)) *kept++ = record;
  }
  block.records.erase(kept, block.records.end());
  return true;
}

bool RowReader::keep_unusual(RowBlock& block, Record& record) {
  auto cells = block[record];
  const auto is_blank = [](std::string_view cell) { return cell.empty(); };
  if (record.line == layout_.header_line || std::ranges::all_of(cells, is_blank)) return false;
  if (std::ranges::equal(cells, layout_.header)) {
    file_.tally("header_repeated", "skipped a repeat of the header", record.line);
    return false;
  }
  const auto width = layout_.width();
  if (is_comment(cells, layout_.separator, width)) {
    if (!cells[0].starts_with('`'))
      file_.tally("comment_skipped", "skipped a comment among the rows", record.line);
    return false;
  }
  if (layout_.dictionary && record.size > width) {
    block.fields[record.first + 2] = {cells[2].begin(), cells.back().end()};
    cells = cells.first(width);
  }
  while (std::ssize(cells) > width &&
         (cells.back().empty() ||
          (layout_.separator == ' ' && std::ranges::any_of(cells.subspan(width, 1), [](auto cell) {
             return cell.starts_with('#');
           })))) {
    cells = cells.first(cells.size() - 1);
  }
  if (std::ssize(cells) != width && is_totals(cells)) {
    count_totals(record.line);
    return false;
  }
  if (std::ssize(cells) < least_width_ || std::ssize(cells) > width) {
    file_.reject(
        record.line,
        fmt::format(
            "the row that starts with {} has {}, not {}{}", in_quotes(cells[0]),
            counted(std::ssize(cells), "field"), width,
            std::ssize(cells) > width ? " (a value that holds the separator needs quotes)" : ""));
    return false;
  }
  if (std::ssize(cells) < width) {
    const auto first = block.fields.size();
    block.fields.resize(first + width);
    std::copy_n(block.fields.begin() + record.first, record.size,
                block.fields.begin() + Index(first));
    record.first = std::uint32_t(first);
  }
  record.size = std::uint32_t(width);
  return true;
}

void RowReader::for_each(const RowVisitor& visit) {
  RowBlock block;
  Names held;  // A row of totals, until it is known whether it is the last.
  Index held_line = 0;
  while (next(block)) {
    for (const auto& record : block.records) {
      if (!held.empty()) visit(std::vector<std::string_view>(held.begin(), held.end()), held_line);
      held.clear();
      const auto cells = block[record];
      if (is_totals(cells)) {
        held.assign(cells.begin(), cells.end());
        held_line = record.line;
      } else {
        visit(cells, record.line);
      }
    }
  }
  if (!held.empty()) count_totals(held_line);
}

bool RowReader::is_totals(Cells cells) {
  const auto filled = std::ranges::find_if(cells, [](auto cell) { return !cell.empty(); });
  return filled != cells.end() && filled->size() <= 12 &&
         std::string_view("gstGST").find(filled->front()) != std::string_view::npos &&
         is_in("total totals grandtotal subtotal sum summe gesamt totale totaal",
               plain_name(*filled));
}

void RowReader::count_totals(Index line) {
  file_.tally("totals_skipped", "skipped a row of totals", line);
}

}  // namespace graphad
