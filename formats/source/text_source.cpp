#include "formats/source/text_source.hpp"

#include <fmt/core.h>

#include "formats/read/text.hpp"
#include "formats/source/records.hpp"

namespace graphad {
namespace {

bool is_whole_text(std::string_view text) { return valid_text_length(text) == text.size(); }

class TextSource final : public Source {
 public:
  TextSource(InputFile& its_file, const Expected& expected, Layout found)
      : Source(its_file),
        records_(file, found.separator, found.first_line, expected.live),
        live_(expected.live),
        width_(found.width()),
        least_width_(width_) {
    while (least_width_ > 1 && found.names[least_width_ - 1].empty()) --least_width_;
    // Between blanks, a value can only be left out by ending the line.
    if (found.separator == ' ' && !found.has_header &&
        expected.content == Expected::Content::edges) {
      least_width_ = 2;
    }
    start(std::move(found));
  }

 private:
  struct Storage {
    RecordBlock block;
    std::vector<std::string_view> cells;  ///< Of the rows, if they are not just the block's fields.
  };

  bool read(Batch& batch) override {
    auto& storage = batch.storage<Storage>();
    auto& block = storage.block;
    if (!records_.next(block)) return false;
    if (layout().single_quotes) {
      for (auto& field : block.fields) {
        if (field.size() < 2 || field.front() != '\'' || field.back() != '\'') continue;
        field = trimmed(field.substr(1, field.size() - 2));
      }
    }
    batch.lines.clear();
    const std::string_view header_start = layout().has_header ? layout().header[0].c_str() : "";
    const auto is_usual = [&](const Record& record) {
      const auto first = block.fields[record.first];
      return record.size == width_ && !first.empty() && first[0] != '#' && first[0] != '%' &&
             first[0] != '`' && first != header_start && record.line != layout().header_line;
    };
    if (!live_ && std::ranges::all_of(block.records, is_usual)) {
      batch.lines.resize(block.records.size());
      std::ranges::transform(block.records, batch.lines.begin(), &Record::line);
      batch.set_texts(block.fields.data(), types());
      return true;
    }
    storage.cells.clear();
    for (const auto& record : block.records) {
      if (is_usual(record) || !passes_over(block[record], record.line)) {
        add_row(block[record], record.line, storage.cells, batch);
      }
    }
    batch.set_texts(storage.cells.data(), types());
    return true;
  }

  bool passes_over(Cells cells, Index line) {
    const auto filled = std::ranges::find_if_not(cells, &std::string_view::empty);
    if (line == layout().header_line || filled == cells.end()) return true;
    if (std::ranges::equal(cells, layout().header)) {
      file.tally("header_repeated", "skipped a repeat of the header", line);
    } else if (is_comment(cells, layout().separator, width_)) {
      if (cells[0].starts_with('`')) return true;
      file.tally("comment_skipped", "skipped a comment among the rows", line);
    } else if (std::ssize(without_padding(cells)) != width_ && is_totals_word(*filled)) {
      count_totals(file, line);
    } else {
      return false;
    }
    return true;
  }

  /// Without what lies past the last column and is no value: blanks, or a comment.
  [[nodiscard]] Cells without_padding(Cells cells) const {
    if (std::ssize(cells) <= width_) return cells;
    if (layout().dictionary || (layout().separator == ' ' && cells[width_].starts_with('#'))) {
      return cells.first(width_);
    }
    while (std::ssize(cells) > width_ && cells.back().empty())
      cells = cells.first(cells.size() - 1);
    return cells;
  }

  void add_row(Cells record, Index line, std::vector<std::string_view>& rows, Batch& batch) const {
    const auto cells = without_padding(record);
    const auto attributes = layout().dictionary && record.size() > 3
                                ? std::string_view(cells[2].begin(), record.back().end())
                                : std::string_view();
    if (auto fault = fault_of(cells, attributes); !fault.empty()) {
      batch.bad_rows.push_back(
          {batch.size(), line, std::move(fault), Names(record.begin(), record.end())});
      return;
    }
    rows.insert(rows.end(), cells.begin(), cells.end());
    rows.resize(rows.size() + width_ - cells.size());
    if (!attributes.empty()) rows.back() = attributes;
    batch.lines.push_back(line);
  }

  [[nodiscard]] std::string fault_of(Cells cells, std::string_view attributes) const {
    if (live_ && (!std::ranges::all_of(cells, is_whole_text) || !is_whole_text(attributes))) {
      return "the row is not UTF-8 text (--encoding names another, such as windows-1252)";
    }
    const Index size = std::ssize(cells);
    if (size >= least_width_ && size <= width_) return {};
    return fmt::format("the row that starts with {} has {}, not {}{}", in_quotes(cells[0]),
                       counted(size, "field"), width_,
                       size > width_ ? " (a value that holds the separator needs quotes)" : "");
  }

  RecordReader records_;
  bool live_;
  Index width_;
  Index least_width_;
};

}  // namespace

std::unique_ptr<Source> text_source(InputFile& file, const Expected& expected) {
  return std::make_unique<TextSource>(file, expected, read_layout(file, expected));
}

}  // namespace graphad
