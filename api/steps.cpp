// Single steps on values that a caller has made.
#include <fmt/core.h>

#include <graphad/graphad.hpp>

#include "host/check_value.hpp"
#include "host/json.hpp"
#include "host/step_call.hpp"

namespace graphad {
namespace {

bool same_ids(const std::shared_ptr<const Rows>& a, const std::shared_ptr<const Rows>& b) {
  if (!a || !b || a->ids.size() != b->ids.size()) return false;
  return a == b || std::ranges::all_of(std::views::iota(Index{0}, a->ids.size()),
                                       [&](Index row) { return a->ids[row] == b->ids[row]; });
}

void check_ports(const StepType& step, const std::multimap<std::string, Value>& inputs) {
  std::vector<std::string> ports;
  ports.reserve(step.inputs.size());
  for (const auto& port : step.inputs) ports.push_back(port.name);
  for (const auto& [port, value] : inputs) {
    if (std::ranges::count(ports, port) == 0) {
      refuse_config(step.name, fmt::format("has no port \"{}\"; {}", port, suggest(port, ports)),
                    "unknown_key");
    }
  }
  for (const auto& port : step.inputs) {
    const auto place = fmt::format("{}: the port \"{}\"", step.name, port.name);
    const auto count = inputs.count(port.name);
    if (count == 0 && !port.optional) refuse_config(place, "needs a value", "unconnected_port");
    if (count > 1 && !port.many) refuse_config(place, "takes one value, not a list");
    for (auto [at, end] = inputs.equal_range(port.name); at != end; ++at) {
      if (port.rows != "none" && !at->second.rows) refuse_config(place, "needs a value with rows");
      try {
        check_value(at->second);
      } catch (const Error& error) {
        refuse_config(place, error.what(), "bad_array");
      }
    }
  }
}

}  // namespace

std::shared_ptr<const Rows> numbered(Index count) {
  auto rows = std::make_shared<Rows>(Rows{"rows", {}});
  for (Index row = 0; row < count; ++row) rows->ids.push_back(std::to_string(row));
  return rows;
}

std::map<std::string, Value> call_step(const std::string& step,
                                       const std::multimap<std::string, Value>& inputs,
                                       const StepOptions& options, const Context& context,
                                       const Registry& registry) {
  const auto type = find_step(registry, step, "step");
  auto parameters = complete_parameters(type->parameters(), parse_json(options.with, step), step);
  check_ports(*type, inputs);
  std::vector<StepInput> given;
  for (auto [port, value] : inputs) {
    // Values that were made apart are about the same rows if their ids say so.
    const auto same = std::ranges::find_if(given, [&rows = value.rows](const auto& other) {
      return same_ids(other.value.rows, rows);
    });
    if (same != given.end()) value.rows = same->value.rows;
    const auto earlier = std::ranges::count(given, port, &StepInput::port);
    given.push_back({port, fmt::format("{}_{}.{}", port, earlier + 1, value.type), value});
  }
  Monitor monitor(context);
  monitor.begin(step);
  return run_step({step, type, std::make_shared<const Json>(std::move(parameters)), options.seed},
                  given, nullptr, monitor)
      .outputs;
}

Value knn_graph(MatrixView<const double> points, const StepOptions& options, const Context& context,
                const Registry& registry) {
  Value features("features", numbered(points.rows));
  features.put_matrix("values", points);
  Texts columns;
  for (Index j = 0; j < points.columns; ++j) columns.push_back(fmt::format("x{}", j));
  features.put_texts("columns", columns);
  return call_step("knn_graph", {{"features", features}}, options, context, registry).at("graph");
}

Value laplacian(const Value& graph, const StepOptions& options, const Context& context,
                const Registry& registry) {
  return call_step("laplacian", {{"graph", graph}}, options, context, registry).at("matrix");
}

}  // namespace graphad
