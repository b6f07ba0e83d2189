#include "formats/sniff/preamble.hpp"

#include <fmt/core.h>

#include "formats/read/text.hpp"

namespace graphad {
namespace {

/// Of a line such as "sep=;", which tells a spreadsheet the separator; else 0.
char separator_named_in(std::string_view line) {
  const auto hint = line.starts_with('"') ? line.substr(1, line.size() - 2) : line;
  if (lower_case(hint.substr(0, 4)) != "sep=") return 0;
  return hint.size() > 4 ? hint[4] : '\t';
}

/// A marked line that holds a separator may instead be a header or a row, as "#,from,to" is.
bool is_top_comment(std::string_view line, const Names& earlier) {
  if (!line.starts_with('#') && !line.starts_with('%') && !line.starts_with("```")) return false;
  const bool of_zeek = !earlier.empty() && earlier[0].starts_with("#separator");
  return of_zeek || line.find_first_of(",;|\t") == std::string_view::npos || line[1] == ' ';
}

}  // namespace

void refuse_other_formats(InputFile& file) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 18> signatures{{
      {"PK\x03\x04", "a zip archive or an Excel workbook"},
      {"\xD0\xCF\x11\xE0", "an Excel workbook"},
      {"PAR1\x15", "Parquet"},
      {"BZh91AY", "bzip2"},
      {"\xFD"
       "7zXZ",
       "xz"},
      {"\x28\xB5\x2F\xFD", "Zstandard"},
      {"SQLite format 3", "an SQLite database"},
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

char read_preamble(InputFile& file, Layout& layout) {
  if (file.bytes.peek(1).starts_with("\xEF\xBB\xBF")) file.bytes.skip(3);
  char separator = 0;
  for (bool after_return = false;; ++layout.first_line) {
    if (after_return && file.bytes.peek(1).starts_with('\n')) file.bytes.skip(1);
    auto rest = file.bytes.peek(1);
    if (rest.find_first_of("\r\n") == std::string_view::npos) rest = peek_lines(file.bytes, 1, 1);
    const auto raw = rest.substr(0, rest.find_first_of("\r\n"));
    const auto line = trimmed(raw);
    if (const char named = separator_named_in(line); named != 0) {
      separator = named;
    } else if (is_top_comment(line, layout.comments)) {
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

}  // namespace graphad
