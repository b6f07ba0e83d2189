#include "formats/sink/text_lines.hpp"

#include <cmath>

#include "formats/read/times.hpp"
#include "formats/sink/cells.hpp"

namespace graphad {

void append_header(std::string& lines, LineFormat format, const OutputTable& table) {
  if (format != LineFormat::csv) return;
  for (const auto& column : table.columns) {
    append_csv_text(lines, column.name);
    lines += &column == &table.columns.back() ? '\n' : ',';
  }
}

void append_rows(std::string& lines, LineFormat format, const OutputTable& table, Index begin,
                 Index end) {
  const bool csv = format == LineFormat::csv;
  const auto append_text = csv ? append_csv_text : append_json_text;
  const auto append_figure = csv ? append_number : append_json_number;
  std::string text;
  for (Index row = begin; row < end; ++row) {
    if (!csv) lines += '{';
    for (const auto& column : table.columns) {
      if (&column != table.columns.data()) lines += ',';
      if (!csv) {
        append_json_text(lines, column.name);
        lines += ':';
      }
      if (column.type == OutputTable::Type::text) {
        text.clear();
        column.text(row, text);
        append_text(lines, text);
      } else if (const double number = column.number(row);
                 column.type == OutputTable::Type::time && !std::isnan(number)) {
        append_text(lines, iso_time(number));
      } else {
        append_figure(lines, number);
      }
    }
    lines += csv ? "\n" : "}\n";
  }
}

void write_lines(OutputFile& file, LineFormat format, const OutputTable& table,
                 const Workers& workers) {
  std::string header;
  append_header(header, format, table);
  file.write(header);

  // While one round of blocks is formatted, one more task writes the round before it.
  const Index block_size = std::max<Index>(1, 16384 / std::ssize(table.columns));
  const Index round_size = 8 * Index(workers.threads);
  const Index round_rows = round_size * block_size;
  std::vector<std::string> ready(round_size);
  std::vector<std::string> making(round_size);
  for (Index first = 0; first < table.rows + round_rows; first += round_rows) {
    workers.for_each(round_size + 1, [&](Index task) {
      if (task == 0) {
        for (const auto& lines : ready) file.write(lines);
        return;
      }
      // Moved out, since neighbouring strings share a cache line.
      auto lines = std::move(making[task - 1]);
      lines.clear();
      const Index begin = first + (task - 1) * block_size;
      append_rows(lines, format, table, begin, std::min(table.rows, begin + block_size));
      making[task - 1] = std::move(lines);
    });
    std::swap(ready, making);
  }
}

std::string cell_text(const OutputTable::Column& column, Index row) {
  std::string text;
  if (column.type == OutputTable::Type::text) {
    column.text(row, text);
    return text;
  }
  const double number = column.number(row);
  if (column.type == OutputTable::Type::time && !std::isnan(number)) return iso_time(number);
  append_number(text, number);
  return text;
}

}  // namespace graphad
