#include "formats/sink/sinks.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <graphad/error.hpp>

#include "formats/arrow/load_module.hpp"
#include "formats/arrow/sink.hpp"
#include "formats/read/text.hpp"
#include "formats/sink/text_lines.hpp"

namespace graphad {
namespace {

struct Sink {
  std::string_view extension;
  void (*write)(OutputFile&, const OutputTable&, const Workers&);
  bool needs_arrow = false;
};

template <LineFormat Format>
void write_lines_as(OutputFile& file, const OutputTable& table, const Workers& workers) {
  write_lines(file, Format, table, workers);
}

template <ArrowFormat Format>
void write_arrow_as(OutputFile& file, const OutputTable& table, const Workers& workers) {
  write_arrow_file(file, Format, table, workers);
}

constexpr std::array sinks{
    Sink{".csv", write_lines_as<LineFormat::csv>},
    Sink{".jsonl", write_lines_as<LineFormat::json_lines>},
    Sink{".ndjson", write_lines_as<LineFormat::json_lines>},
    Sink{".parquet", write_arrow_as<ArrowFormat::parquet>, true},
    Sink{".arrow", write_arrow_as<ArrowFormat::ipc_file>, true},
    Sink{".feather", write_arrow_as<ArrowFormat::ipc_file>, true},
};

constexpr std::string_view known_extensions =
    ".7z .arrow .avro .bz2 .csv .db .docx .duckdb .feather .gexf .gml .graphml .gz .h5 .htm .html "
    ".ipc .json .jsonl .mtx .ndjson .npy .ods .orc .parquet .pdf .pkl .pq .sqlite .tsv .xls .xlsx "
    ".xml .xz .yaml .zip .zst";

}  // namespace

void write_table(OutputFile& file, const OutputTable& table, const Workers& workers) {
  const auto* sink = std::ranges::find(sinks, extension_of(file.name()), &Sink::extension);
  (sink == sinks.end() ? sinks.front() : *sink).write(file, table, workers);
}

std::vector<std::string> table_extensions() {
  std::vector<std::string> extensions(sinks.size());
  std::ranges::transform(sinks, extensions.begin(), &Sink::extension);
  return extensions;
}

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

void require_extension(const std::filesystem::path& path, const std::vector<std::string>& allowed,
                       std::string_view subject) {
  const auto extension = extension_of(path);
  const bool is_allowed = std::ranges::count(allowed, extension) > 0;
  // A missing module is better found before the run than after it.
  const auto* sink = std::ranges::find(sinks, extension, &Sink::extension);
  if (is_allowed && sink != sinks.end() && sink->needs_arrow) arrow_module(path);
  if (is_allowed || !is_in(known_extensions, extension)) return;
  throw Error("bad_output_name", fmt::format("{}: {} written as {}", path.string(), subject,
                                             fmt::join(allowed, " or ")));
}

}  // namespace graphad
