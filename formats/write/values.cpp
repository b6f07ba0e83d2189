#include "formats/write/values.hpp"

#include <fmt/core.h>

#include "formats/write/csv.hpp"
#include "formats/write/scores.hpp"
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

void write_edges(OutputFile& file, RecordFormat format, const Value& value,
                 const Workers& workers) {
  const auto graph = value.graph();
  std::vector<std::string> columns{"source", "target"};
  std::vector<std::span<const double>> figures;
  for (const char* name : {"weight", "count", "time"}) {
    if (!value.has(name)) continue;
    columns.emplace_back(name);
    figures.push_back(value.vector(name));
  }
  write_records(file, format, columns, graph.edges(), workers, [&](RecordWriter& records, Index e) {
    records.text(value.rows->ids[graph.source[e]]);
    records.text(value.rows->ids[graph.target[e]]);
    for (const auto figure : figures) records.number(figure[e]);
  });
}

void write_table(OutputFile& file, RecordFormat format, const Value& value,
                 const Workers& workers) {
  const auto write = [&](TextView names, const std::function<void(RecordWriter&, Index)>& cells) {
    std::vector<std::string> columns{"id"};
    for (Index j = 0; j < names.size(); ++j) columns.emplace_back(names[j]);
    write_records(file, format, columns, value.row_count(), workers,
                  [&](RecordWriter& records, Index row) {
                    records.text(value.rows->ids[row]);
                    cells(records, row);
                  });
  };
  const auto numbers = [](MatrixView<const double> matrix) {
    return [matrix](RecordWriter& records, Index row) {
      for (const double number : matrix.row(row)) records.number(number);
    };
  };
  if (value.type == "features") {
    write(value.features().columns, numbers(value.features().raw));
  } else if (value.type == "evidence") {
    write(value.texts("classes"), numbers(value.matrix("values")));
  } else if (value.type == "labels") {
    write(Texts{"label"}, [labels = value.labels()](RecordWriter& records, Index row) {
      records.text(labels.label[row] < 0 ? "" : labels.classes[labels.label[row]]);
    });
  } else {
    write(Texts{"selected"},
          [&](RecordWriter& records, Index row) { records.cell(*value.find("selected"), row); });
  }
}

}  // namespace

void require_savable(const std::string& type, const std::filesystem::path& path,
                     const std::string& place) {
  const bool sparse = type == "graph" || type == "matrix";
  const bool table = type == "graph" || type == "features" || type == "evidence" ||
                     type == "labels" || type == "scores" || type == "selection";
  if (path.extension() == ".json" || (path.extension() == ".mtx" ? sparse : table)) return;
  throw Error(
      "bad_output_name",
      fmt::format("{}: a value of type {} is saved as {}{}.json; rename \"{}\"", place, type,
                  table ? ".csv, .jsonl, " : "", sparse ? ".mtx, " : "", path.filename().string()));
}

void write_value(OutputFile& file, const std::filesystem::path& path, const Value& value,
                 const Workers& workers) {
  if (path.extension() == ".json") {
    write_as_json(file, value);
  } else if (path.extension() == ".mtx") {
    write_matrix_market(file, value);
  } else if (value.type == "graph") {
    write_edges(file, record_format_of(path), value, workers);
  } else if (value.type == "scores") {
    write_scores(file, record_format_of(path), Ranking(value, nullptr, 0), false, workers);
  } else {
    write_table(file, record_format_of(path), value, workers);
  }
}

}  // namespace graphad
