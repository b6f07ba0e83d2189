#include "formats/sniff/layout.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "formats/read/text.hpp"
#include "formats/sniff/header.hpp"
#include "formats/sniff/preamble.hpp"
#include "formats/source/records.hpp"

namespace graphad {
namespace {

using SampleRows = std::span<const SampleRow>;

/// Removes the first line and its end from `text`.
std::string_view take_line(std::string_view& text) {
  const auto line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  return line;
}

/// Without the lines from the first that is not UTF-8 on, unless that is the very first. In a
/// stream such a line is only a bad row, whenever it arrives.
std::string_view lines_of_text(std::string_view head) {
  const auto valid = valid_text_length(head);
  const auto end = head.substr(0, valid).find_last_of("\r\n");
  return valid == head.size() || end == std::string_view::npos ? head : head.substr(0, end + 1);
}

void take_sample(Layout& layout, std::span<const SampleRow> rows, Index width) {
  constexpr Index most_cells = 1 << 18;
  layout.sample.clear();
  for (const auto& row : rows.first(std::min<std::size_t>(rows.size(), 2 + most_cells / width))) {
    auto& cells = layout.sample.emplace_back(row.cells);
    for (std::size_t i = 3; layout.dictionary && i < cells.size(); ++i) {
      cells[2] += layout.separator + cells[i];
    }
    cells.resize(width);
  }
}

void skip_to_line(InputFile& file, Layout& layout, std::string_view head, Index line) {
  auto rest = head;
  for (; layout.first_line < line && !rest.empty(); ++layout.first_line) take_line(rest);
  file.bytes.skip(head.size() - rest.size());
}

[[noreturn]] void refuse_unsplit(std::string_view head, Index line, const InputFile& file) {
  require_utf8(head.substr(0, sample_bytes), line, file);
  for (const char separator : {',', '\t', ';', '|', ' '}) {
    std::string text = std::string(head) + '\n';
    Records split;
    RecordSplitter splitter{separator, line};
    const auto used = splitter.split(text, split);
    splitter.require_limits(text.size() - used, true, file);
  }
  file.refuse("empty_file", 0, "the file has no rows; export it again");
}

SeparatorTrial find_separator(std::string_view head, char named, const Layout& layout,
                              const Expected& expected, const InputFile& file) {
  const char told = file.options.separator;
  const char likely = told != 0 ? told : named != 0 ? named : file.options.usual_separator;
  auto trial = best_trial(head, likely, expected, layout.first_line);
  if (trial.rows.empty()) refuse_unsplit(head, layout.first_line, file);
  // The flag is for all the files of a run, and may have been meant for another.
  if (told != 0 && trial.separator != told && trial.width > 1) {
    file.warn(
        "separator_unused",
        fmt::format("--separator {} does not cut its rows, so they were cut at {}",
                    in_quotes(separator_name(told)), in_quotes(separator_name(trial.separator))));
  }
  return trial;
}

/// R writes no name for its column of row numbers.
bool has_row_names(const SampleRow& header, SampleRows data) {
  return !data.empty() && data[0].cells[0] == "1" &&
         std::ranges::all_of(data, [&](const SampleRow& row) {
           return row.cells.size() == header.cells.size() + 1 && is_filled(row.cells.back());
         });
}

/// Sets the header, if there is one, and returns the rows of data.
SampleRows find_header(Layout& layout, const SeparatorTrial& trial, const Expected& expected,
                       const InputFile& file) {
  const auto table = SampleRows(trial.rows).subspan(first_table_row(trial));
  const auto& top = table.front();
  take_sample(layout, table.subspan(1), std::ssize(top.cells));
  const bool top_is_header = !layout.dictionary && is_header(top, layout, expected, file);
  // Rows above are a title only if a header follows, or if they are too short to be data.
  const bool titled =
      table.size() < trial.rows.size() && (top_is_header || trial.rows[0].count(is_filled) < 2);
  if (titled) {
    file.warn("lines_skipped", fmt::format("skipped what is above line {}, which starts with {}",
                                           top.line, in_quotes(trial.rows[0].cells[0])));
  }
  if (!top_is_header) {
    layout.header = header_in_comments(layout, layout.dictionary ? 3 : trial.width);
    return titled ? table : SampleRows(trial.rows);
  }
  layout.header = top.cells;
  layout.header_line = top.line;
  if (has_row_names(top, table.subspan(1))) layout.header.insert(layout.header.begin(), "");
  return table.subspan(1);
}

Index width_of(const Layout& layout, const SeparatorTrial& trial, SampleRows data) {
  if (layout.has_header) return std::ssize(layout.header);
  if (layout.dictionary) return 3;
  Index width = trial.width;
  if (layout.separator != ' ') return width;
  // Between blanks, some edges may go without an amount or a time.
  for (const auto& row : data) width = std::max(width, std::min<Index>(4, std::ssize(row.cells)));
  return width;
}

bool is_in_single_quotes(std::string_view cell) {
  return cell.size() >= 2 && cell.front() == '\'' && cell.back() == '\'';
}

/// They are quotes, and not part of the text, if a whole column has them.
void find_single_quotes(Layout& layout) {
  for (Index column = 0; column < layout.width() && !layout.single_quotes; ++column) {
    layout.single_quotes = layout.mostly(column, is_in_single_quotes) &&
                           std::ranges::all_of(layout.sample, [&](const Names& row) {
                             return means_missing(row[column]) || is_in_single_quotes(row[column]);
                           });
  }
  if (!layout.single_quotes) return;
  const auto unquote = [](Names& cells) {
    for (auto& cell : cells) {
      if (is_in_single_quotes(cell)) cell = cell.substr(1, cell.size() - 2);
    }
  };
  unquote(layout.names);
  unquote(layout.header);
  for (auto& row : layout.sample) unquote(row);
}

}  // namespace

std::string separator_name(char separator) {
  return separator == ' ' ? "spaces" : separator == '\t' ? "tab" : std::string(1, separator);
}

bool Layout::mostly(Index column, bool (*test)(std::string_view)) const {
  Index balance = 0;
  for (const auto& row : sample) {
    if (!means_missing(row[column])) balance += test(row[column]) ? 1 : -1;
  }
  return balance > 0;
}

bool is_comment(std::span<const std::string_view> cells, char separator, Index width) {
  const auto first = cells[0];
  if (!first.starts_with('#') && !first.starts_with('%')) return first.starts_with("```");
  return separator == ' ' || std::ssize(cells) != width || first.substr(1).starts_with(' ');
}

void require_utf8(std::string_view text, Index line, const InputFile& file) {
  const auto valid = valid_text_length(text);
  if (valid == text.size()) return;
  const auto before = text.substr(0, valid);
  file.refuse(
      "not_utf8",
      line + std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r')),
      fmt::format("byte 0x{:02X} is not UTF-8 text; if the file is text, name its encoding, "
                  "as in --encoding {}",
                  static_cast<unsigned char>(text[valid]),
                  text.find('\0') == std::string_view::npos ? "windows-1252" : "utf-16"));
}

void name_columns(Layout& layout, Index width) {
  layout.names = layout.header;
  layout.names.resize(width);
  std::unordered_map<std::string, int> seen;
  for (Index column = 0; column < width; ++column) {
    auto& name = layout.names[column];
    if (!layout.has_header) name = std::to_string(column + 1);
    if (const int earlier = seen[name]++; earlier > 0 && !name.empty())
      name += fmt::format(".{}", earlier);
  }
}

Layout read_layout(InputFile& file, const Expected& expected) {
  if (!expected.live) static_cast<void>(file.bytes.peek(sample_bytes));
  refuse_other_formats(file);
  Layout layout;
  const char named = read_preamble(file, layout);
  const auto head = expected.live ? lines_of_text(peek_lines(file.bytes, 1, 1))
                                  : peek_lines(file.bytes, 20, sample_bytes);
  require_utf8(head.substr(0, head.find_last_of("\r\n") + 1), layout.first_line, file);

  const auto trial = find_separator(head, named, layout, expected, file);
  layout.separator = trial.separator;
  layout.dictionary = trial.has_dictionary();
  const auto data = find_header(layout, trial, expected, file);
  layout.has_header = !layout.header.empty();
  name_columns(layout, width_of(layout, trial, data));
  take_sample(layout, data, layout.width());
  find_single_quotes(layout);

  skip_to_line(file, layout, head, layout.header_line > 0 ? layout.header_line : data[0].line);
  file.report.format = "delimited text";
  file.report.dialect = {{"separator", separator_name(layout.separator)},
                         {"header", layout.has_header ? "yes" : "no"}};
  return layout;
}

}  // namespace graphad
