#include "jobs/input/describe.hpp"

#include <numeric>

#include "formats/read/times.hpp"
#include "formats/sniff/schema_json.hpp"
#include "graph/payments_view.hpp"
#include "host/json.hpp"

namespace graphad {
namespace {

Json describe_file(const FileReport& file) {
  Json json{{"path", file.path},   {"format", file.format}, {"checksum", file.checksum},
            {"bytes", file.bytes}, {"rows", file.rows},     {"skipped", file.skipped}};
  for (const auto& [key, value] : file.dialect) json[key] = value;
  if (!file.columns_left_out.empty()) json["columns_left_out"] = file.columns_left_out;
  json["roles"] = Json::object();
  for (const auto& [role, names] : file.roles) {
    for (const auto& name : names) json["roles"][role].push_back(name);
  }
  return json;
}

void describe_graph(const GraphView& graph, Json& json) {
  json["nodes"] = graph.nodes;
  json["edges"] = graph.edges();
  json["total_weight"] = graph.weight.empty()
                             ? double(graph.edges())
                             : std::reduce(graph.weight.begin(), graph.weight.end());
  json["directed"] = graph.directed;
  json["weighted"] = !graph.weight.empty();
}

void describe_payments(const PaymentsView& payments, Index edges, Json& json) {
  if (payments.size() > edges) json["one_ended"] = payments.size() - edges;
  for (Index i = 0; i < payments.currencies.size(); ++i) {
    json["currencies"].push_back(payments.currencies[i]);
  }
  for (const auto& column : payments.columns) {
    json["columns"][column.name] = column.codes.empty() ? "numbers" : "categories";
  }
  if (payments.time.empty()) return;
  const auto [first, last] = std::ranges::minmax(payments.time);
  const auto shown = [&](double time) {
    return payments.dated ? Json(iso_time(time)) : Json(time);
  };
  json["time"] = {{"first", shown(first)}, {"last", shown(last)}};
}

Json describe_labels(const LabelColumn& column) {
  const auto labels = column.labels.labels();
  std::vector<Index> sizes(labels.classes.size());
  for (const auto label : labels.label) {
    if (label >= 0) ++sizes[label];
  }
  auto classes = Json::array();
  for (Index k = 0; k < labels.classes.size(); ++k) {
    classes.push_back({{"name", labels.classes[k]}, {"rows", sizes[k]}});
  }
  return {{"column", column.name},
          {"classes", classes},
          {"positive", labels.positive < 0 ? Json() : Json(labels.classes[labels.positive])}};
}

}  // namespace

Json describe_files(const std::vector<FileReport>& files) {
  auto json = Json::array();
  for (const auto& file : files) json.push_back(describe_file(file));
  return json;
}

std::shared_ptr<const Json> describe_input(const Dataset& dataset,
                                           const std::vector<FileReport>& files) {
  Json json{{"rows", dataset.rows->ids.size()}};
  if (const auto* graph = dataset.find("graph")) {
    describe_graph(graph->graph(), json);
    describe_payments(PaymentsView::of(*graph, graph->row_count()), graph->graph().edges(), json);
  }
  if (const auto* subgraphs = dataset.find("subgraphs")) {
    json["graphs"] = dataset.rows->ids.size();
    json["nodes"] = subgraphs->vector<Index>("node_start").back();
    json["edges"] = subgraphs->vector<Index>("edge_start").back();
  }
  if (const auto* features = dataset.find("features")) {
    const auto columns = features->features().columns;
    for (Index i = 0; i < columns.size(); ++i) json["features"].push_back(columns[i]);
  }
  for (const auto& column : dataset.label_columns)
    json["labels"].push_back(describe_labels(column));
  const auto of_edges =
      std::ranges::find_if(files, [](const FileReport& file) { return file.schema != nullptr; });
  if (of_edges != files.end() && dataset.find("graph") != nullptr)
    json["schema"] = schema_json(*of_edges->schema);
  json["files"] = describe_files(files);
  return std::make_shared<const Json>(std::move(json));
}

}  // namespace graphad
