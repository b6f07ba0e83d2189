#include "formats/sniff/layout.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "formats/read/times.hpp"
#include "formats/sniff/separators.hpp"
#include "formats/source/records.hpp"

namespace graphad {
namespace {

constexpr std::size_t sample_bytes = 1 << 16;
constexpr std::size_t most_title_rows = 40;

bool has_digit(std::string_view cell) { return std::ranges::any_of(cell, is_digit); }
bool is_figure(std::string_view cell) { return is_number(cell) || is_date(cell); }
bool is_known_name(std::string_view cell) {
  return !plain_name(cell).empty() && (has_role(cell) || is_id_name(cell) || is_label_name(cell));
}

/// Removes the first line and its end from `text`.
std::string_view take_line(std::string_view& text) {
  const auto line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  return line;
}

/// Whole lines from the start of what is left of the file: `wanted` of them, if that is within
/// reason.
std::string_view peek_lines(ByteSource& bytes, Index wanted, std::size_t least_bytes) {
  for (std::size_t size = least_bytes;;) {
    const auto seen = bytes.peek(size);
    if (seen.size() < size) return seen;
    // A pipe may have given more than was asked for, which must not change the outcome.
    const auto text = least_bytes > 1 ? seen.substr(0, size) : seen;
    const auto lines = std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r'));
    if (lines >= wanted || (lines > 1 && size > largest_record / 8)) {
      return text.substr(0, text.find_last_of("\r\n") + 1);
    }
    if (text.size() > largest_record) return text;
    size = least_bytes > 1 || text.size() > sample_bytes ? 2 * text.size() : text.size() + 1;
  }
}

/// Takes comments, blank lines and "sep=;" from the top. Returns the separator that this names.
char read_preamble(InputFile& file, Layout& layout) {
  char separator = 0;
  for (bool after_return = false;; ++layout.first_line) {
    if (after_return && file.bytes.peek(1).starts_with('\n')) file.bytes.skip(1);
    auto rest = file.bytes.peek(1);
    if (rest.find_first_of("\r\n") == std::string_view::npos) rest = peek_lines(file.bytes, 1, 1);
    const auto raw = rest.substr(0, rest.find_first_of("\r\n"));
    const auto line = trimmed(raw);
    const auto hint = line.starts_with('"') ? line.substr(1, line.size() - 2) : line;
    const bool marked = line.starts_with('#') || line.starts_with('%') || line.starts_with("```");
    if (lower_case(hint.substr(0, 4)) == "sep=") {
      separator = hint.size() > 4 ? hint[4] : '\t';
    } else if (marked &&
               (line.find_first_of(",;|\t") == std::string_view::npos || line[1] == ' ')) {
      if (raw.size() > largest_field) {
        file.refuse("too_large", layout.first_line, "a comment is longer than 1 MiB, the limit");
      }
      if (layout.comments.size() < sample_rows) layout.comments.emplace_back(line);
    } else if (!line.empty() || rest.empty()) {
      return separator;
    }
    require_utf8(raw, layout.first_line, file);
    after_return = rest.substr(raw.size()).starts_with('\r');
    file.bytes.skip(std::min(raw.size() + 1, rest.size()));
    file.monitor.progress();
  }
}

void refuse_other_formats(InputFile& file) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 17> signatures{{
      {"PK\x03\x04", "a zip archive or an Excel workbook"},
      {"\xD0\xCF\x11\xE0", "an Excel workbook"},
      {"PAR1\x15", "Parquet"},
      {"BZh91AY", "bzip2"},
      {"\xFD"
       "7zXZ",
       "xz"},
      {"\x28\xB5\x2F\xFD", "Zstandard"},
      {"%PDF-", "a PDF"},
      {"{\"", "JSON"},
      {"{\n", "JSON"},
      {"[{", "JSON"},
      {"[\n", "JSON"},
      {"graph [", "GML"},
      {"graph\n", "GML"},
      {"Creator \"", "GML"},
      {"digraph ", "DOT"},
      {"*Vertices", "Pajek"},
      {"*vertices", "Pajek"},
  }};
  const auto head = file.bytes.peek(1);
  for (const auto& [start, format] : signatures) {
    if (!head.starts_with(start)) continue;
    file.refuse("unknown_format", 0,
                fmt::format("this is {}, which graphad does not read; save it as CSV", format));
  }
}

/// Passes over a title and export details: the row that has most known names, else the first full
/// one.
std::size_t first_table_row(const SeparatorTrial& trial) {
  const auto candidates = std::min(trial.rows.size(), most_title_rows);
  Index fullest = 0;
  for (const auto& row : trial.rows) fullest = std::max(fullest, row.count(is_filled));
  const auto is_full = [&](const SampleRow& row) {
    const auto filled = row.count(is_filled);
    return filled >= std::min<Index>(2, trial.width) &&
           2 * filled >= std::min(fullest, trial.width) && std::ssize(row.cells) + 1 >= trial.width;
  };
  std::size_t first = 0;
  while (first < candidates && !is_full(trial.rows[first])) ++first;
  if (first == candidates) return 0;
  // Without a header, short rows are data with something left out.
  const auto is_worded = [&](std::size_t i) { return trial.rows[i].count(is_figure) == 0; };
  std::size_t best = first;
  Index most = trial.rows[first].count(is_known_name);
  for (auto i = first + 1; i < candidates; ++i) {
    if (!is_worded(i)) continue;
    if (const auto known = trial.rows[i].count(is_known_name); known > std::max<Index>(most, 1)) {
      best = i;
      most = known;
    }
  }
  if (best == first && most == 0 &&
      trial.separator == ' ') {  // The words of a title look like fields.
    while (best + 1 < candidates && std::ssize(trial.rows[best].cells) > trial.width &&
           is_worded(best))
      ++best;
  }
  return best;
}

enum class HeaderSign : std::uint8_t { known_names, unlike_the_data, unclear, like_the_data };

HeaderSign header_sign(const SampleRow& top, const Layout& below, const Expected& expected) {
  const auto& cells = top.cells;
  const bool edges = expected.content == Expected::Content::edges;
  const auto recurs = [&](std::size_t column) {
    return is_filled(cells[column]) && std::ranges::any_of(below.sample, [&](const Names& row) {
             return row != cells &&
                    (row[column] == cells[column] ||
                     (edges && column < 2 && row.size() > 1 && row[1 - column] == cells[column]));
           });
  };
  Index known = 0;
  bool unlike = false;
  bool counts_up = cells.size() >= 3 && !edges;  // As pandas names columns.
  for (std::size_t column = 0; column < cells.size(); ++column) {
    const auto& cell = cells[column];
    if (known < 2 && is_known_name(cell) && !recurs(column)) ++known;
    counts_up = counts_up && (cells[0].empty() ? column == 0 || cell == std::to_string(column - 1)
                                               : cell == std::to_string(column));
    if (unlike || means_missing(cell) || is_figure(cell)) continue;
    unlike =
        (below.mostly(Index(column), is_figure) || (below.sample.size() >= 5 && !has_digit(cell) &&
                                                    below.mostly(Index(column), has_digit))) &&
        !recurs(column);
  }
  const bool worded = top.count(is_figure) == 0;
  if (!edges && expected.ids != nullptr && expected.ids->find(cells[0]) >= 0 && known < 2 &&
      !counts_up) {
    return HeaderSign::like_the_data;
  }
  if (edges ? known == 2 && (worded || unlike)
            : known == 2 || (known == 1 && (unlike || is_known_name(cells[0])))) {
    return HeaderSign::known_names;
  }
  if (counts_up || (unlike && (worded || cells.size() > 4))) return HeaderSign::unlike_the_data;
  if (!worded || recurs(0) || (cells.size() > 1 && recurs(1))) return HeaderSign::like_the_data;
  return expected.content == Expected::Content::table ? HeaderSign::unlike_the_data
                                                      : HeaderSign::unclear;
}

bool is_header(const SampleRow& top, const Layout& below, const Expected& expected,
               InputFile& file) {
  const auto sign = header_sign(top, below, expected);
  if (sign == HeaderSign::known_names) return true;
  if (file.options.header != Header::unknown) return file.options.header == Header::present;
  if (sign == HeaderSign::unclear && expected.content == Expected::Content::edges) {
    file.warn("no_header", fmt::format("took line {} ({}) for an edge; if it names the columns, "
                                       "pass --header yes",
                                       top.line, in_quotes(top.cells)));
  }
  return sign == HeaderSign::unlike_the_data;
}

/// As NumPy and SNAP write it: the last comment names the columns.
Names header_in_comment(const Layout& layout, Index width) {
  if (layout.comments.empty()) return {};
  const SeparatorTrial trial(std::string_view(layout.comments.back()).substr(1), layout.separator,
                             1);
  if (trial.width != width || trial.rows.empty() || trial.rows[0].count(is_known_name) < 2)
    return {};
  return trial.rows[0].cells;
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

std::string separator_name(char separator) {
  return separator == ' ' ? "spaces" : separator == '\t' ? "tab" : std::string(1, separator);
}

}  // namespace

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
  if (file.bytes.peek(1).starts_with("\xEF\xBB\xBF")) file.bytes.skip(3);
  Layout layout;
  const char named = read_preamble(file, layout);
  const auto head =
      expected.live ? peek_lines(file.bytes, 1, 1) : peek_lines(file.bytes, 20, sample_bytes);
  require_utf8(head.substr(0, head.find_last_of("\r\n") + 1), layout.first_line, file);

  const auto trial = best_trial(head, file.options.separator != 0 ? file.options.separator : named,
                                expected, layout.first_line);
  layout.separator = trial.separator;
  if (trial.rows.empty()) refuse_unsplit(head, layout.first_line, file);
  layout.dictionary = trial.has_dictionary();
  const auto rows = std::span(trial.rows).subspan(first_table_row(trial));
  const auto& top = rows.front();
  take_sample(layout, rows.subspan(1), std::ssize(top.cells));
  const bool top_is_header = !layout.dictionary && is_header(top, layout, expected, file);
  // Rows above are a title only if a header follows, or if they are too short to be data.
  const bool titled =
      rows.size() < trial.rows.size() && (top_is_header || trial.rows[0].count(is_filled) < 2);
  if (titled) {
    file.warn("lines_skipped", fmt::format("skipped what is above line {}, which starts with {}",
                                           top.line, in_quotes(trial.rows[0].cells[0])));
  }

  const auto data = top_is_header ? rows.subspan(1) : titled ? rows : std::span(trial.rows);
  Index width = layout.dictionary ? 3 : trial.width;
  layout.header = top_is_header ? top.cells : header_in_comment(layout, width);
  layout.has_header = !layout.header.empty();
  if (top_is_header) layout.header_line = top.line;
  const auto has_row_name = [&](const SampleRow& row) {
    return row.cells.size() == top.cells.size() + 1 && is_filled(row.cells.back());
  };
  if (top_is_header && !data.empty() && std::ranges::all_of(data, has_row_name) &&
      data[0].cells[0] == "1") {
    layout.header.insert(layout.header.begin(), "");  // As R writes a table.
  }
  if (layout.has_header) width = std::ssize(layout.header);
  if (!layout.has_header && layout.separator == ' ' && !layout.dictionary) {
    for (const auto& row : data) width = std::max(width, std::min<Index>(4, std::ssize(row.cells)));
  }
  name_columns(layout, width);
  take_sample(layout, data, width);
  skip_to_line(file, layout, head, top_is_header ? top.line : data[0].line);
  file.report.format = "delimited text";
  file.report.dialect = {{"separator", separator_name(layout.separator)},
                         {"header", layout.has_header ? "yes" : "no"}};
  return layout;
}

}  // namespace graphad
