#include "formats/write/record_writer.hpp"

#include "formats/write/csv.hpp"
#include "host/elements.hpp"

namespace graphad {

RecordFormat record_format_of(const std::filesystem::path& path) {
  const auto extension = path.extension();
  return extension == ".jsonl" || extension == ".ndjson" ? RecordFormat::json_lines
                                                         : RecordFormat::csv;
}

void RecordWriter::header() {
  if (format_ != RecordFormat::csv) return;
  for (const auto& name : columns_) text(name);
}

void RecordWriter::text(std::string_view cell) {
  open_cell();
  (format_ == RecordFormat::csv ? append_csv_text : append_json_text)(lines, cell);
  close_cell();
}

void RecordWriter::number(double cell) {
  open_cell();
  (format_ == RecordFormat::csv ? append_number : append_json_number)(lines, cell);
  close_cell();
}

void RecordWriter::cell(const graphad_array& array, Index row) {
  if (array.type == GRAPHAD_TEXT) {
    text(texts_of(array)[row]);
  } else {
    number(number_at(array, row));
  }
}

void RecordWriter::open_cell() {
  if (column_ > 0) lines += ',';
  if (format_ == RecordFormat::csv) return;
  if (column_ == 0) lines += '{';
  append_json_text(lines, columns_[column_]);
  lines += ':';
}

void RecordWriter::close_cell() {
  if (++column_ < columns_.size()) return;
  column_ = 0;
  lines += format_ == RecordFormat::csv ? "\n" : "}\n";
}

}  // namespace graphad
