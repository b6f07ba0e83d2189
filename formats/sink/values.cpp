#include "formats/sink/values.hpp"

#include <fmt/ranges.h>

#include "formats/findings/tables.hpp"
#include "formats/sink/cells.hpp"
#include "formats/sink/sinks.hpp"
#include "host/elements.hpp"

namespace graphad {
namespace {

void write_json_array(OutputFile& file, const graphad_array& array) {
  file.write("[");
  for (Index i = 0; i < array.rows; ++i) {
    std::string row = i > 0 ? "," : "";
    if (array.type == GRAPHAD_TEXT) {
      append_json_text(row, texts_of(array)[i]);
    } else if (array.columns == 1) {
      append_json_number(row, number_at(array, i));
    } else {
      row += "\n[";
      for (Index j = 0; j < array.columns; ++j) {
        if (j > 0) row += ',';
        append_json_number(row, number_at(array, i * array.columns + j));
      }
      row += ']';
    }
    file.write(row);
  }
  file.write("]");
}

void write_as_json(OutputFile& file, const Value& value) {
  std::string text = "{\"type\":";
  append_json_text(text, value.type);
  file.write(text);
  const auto member = [&](const std::string& name, const graphad_array& array) {
    text = ",\n";
    append_json_text(text, name);
    file.write(text + ":");
    write_json_array(file, array);
  };
  if (value.rows) member("ids", array_of(value.rows->ids));
  for (const auto& name : value.names()) member(name, *value.find(name));
  file.write("}\n");
}

void write_matrix_market(OutputFile& file, const Value& value) {
  const auto entries = value.type == "graph"
                           ? value.graph()
                           : GraphView{value.row_count(), true, value.vector<std::int32_t>("row"),
                                       value.vector<std::int32_t>("column"), value.vector("value")};
  file.write(fmt::format("%%MatrixMarket matrix coordinate real {}\n",
                         entries.directed ? "general" : "symmetric"));
  for (Index row = 0; row < entries.nodes; ++row) {
    auto line = fmt::format("% {} ", row + 1);
    append_json_text(line, value.rows->ids[row]);
    file.write(line + '\n');
  }
  file.write(fmt::format("{0} {0} {1}\n", entries.nodes, entries.edges()));
  for (Index e = 0; e < entries.edges(); ++e) {
    auto row = entries.source[e];
    auto column = entries.target[e];
    if (!entries.directed && row < column) std::swap(row, column);  // The lower triangle is stored.
    file.write(fmt::format("{} {} {}\n", row + 1, column + 1, entries.weight_of(e)));
  }
}

}  // namespace

void require_savable(const std::string& type, const std::filesystem::path& path,
                     const std::string& place) {
  auto allowed = is_table(type) ? table_extensions() : std::vector<std::string>{};
  if (type == "graph" || type == "matrix") allowed.emplace_back(".mtx");
  allowed.emplace_back(".json");
  const auto subject = fmt::format("a value of type {} is", type);
  if (is_table(type)) return require_extension(path, allowed, subject);
  if (std::ranges::count(allowed, extension_of(path)) > 0) return;
  throw Error("bad_output_name", fmt::format("{}: {} saved as {}; rename \"{}\"", place, subject,
                                             fmt::join(allowed, ", "), path.filename().string()));
}

void write_value(OutputFile& file, const Value& value, const Workers& workers) {
  if (const auto extension = extension_of(file.name()); extension == ".json") {
    write_as_json(file, value);
  } else if (extension == ".mtx") {
    write_matrix_market(file, value);
  } else {
    write_table(file, value_table(value), workers);
  }
}

}  // namespace graphad
