#include "tests/support/steps.hpp"

#include <graphad/registry.hpp>

#include "host/json.hpp"
#include "host/step_call.hpp"

namespace graphad::testing {
namespace {

Texts numbered(Index count, const std::string& prefix = "") {
  Texts texts;
  for (Index i = 0; i < count; ++i) texts.push_back(prefix + std::to_string(i));
  return texts;
}

Step step_of(const std::string& name, const Setup& setup) {
  static const auto registry = Registry::installed();
  const auto type = find_step(registry, name, "test");
  const auto with = complete_parameters(type->parameters(), parse_json(setup.with, name), name);
  return {name, type, std::make_shared<const Json>(with), setup.seed};
}

std::vector<StepInput> named(const Inputs& inputs) {
  std::vector<StepInput> all;
  for (const auto& [port, value] : inputs) {
    all.push_back({port, "given" + std::to_string(all.size()) + "." + port, value});
  }
  return all;
}

Outcome outcome_of(StepResult result, const Monitor& monitor) {
  Outcome outcome{std::move(result.outputs), std::move(result.model), {}, monitor.warnings()};
  for (const auto& [key, json] : result.notes) outcome.notes[key] = parse_json(json, key).dump();
  return outcome;
}

}  // namespace

std::shared_ptr<const Rows> numbered_rows(Index count) {
  return std::make_shared<const Rows>(Rows{"rows", numbered(count)});
}

Value graph_of(const std::shared_ptr<const Rows>& rows, const std::vector<Edge>& edges) {
  Value graph("graph", rows);
  const auto source = graph.add_vector<std::int32_t>("source", std::ssize(edges));
  const auto target = graph.add_vector<std::int32_t>("target", std::ssize(edges));
  const auto weight = graph.add_vector("weight", std::ssize(edges));
  for (std::size_t e = 0; e < edges.size(); ++e) {
    source[e] = edges[e].source;
    target[e] = edges[e].target;
    weight[e] = edges[e].weight;
  }
  return graph;
}

Value features_of(ConstMatrix values, std::shared_ptr<const Rows> rows) {
  Value features("features", rows ? std::move(rows) : numbered_rows(values.rows));
  features.put_matrix("values", values);
  features.put_texts("columns", numbered(values.columns, "f"));
  return features;
}

Value labels_of(const std::shared_ptr<const Rows>& rows, const std::vector<std::int32_t>& labels) {
  std::int32_t classes = 2;
  for (const auto label : labels) classes = std::max(classes, label + 1);
  Value value("labels", rows);
  value.put_vector("label", labels);
  value.put_texts("classes", numbered(classes));
  value.put_scalar<std::int32_t>("positive", classes == 2 ? 1 : -1);
  return value;
}

bool Outcome::warned(std::string_view code) const {
  return std::ranges::count(warnings, code, &Warning::code) > 0;
}

Outcome run(const std::string& step, const Inputs& inputs, const Setup& setup) {
  Monitor monitor({.threads = setup.threads});
  const auto* model = setup.model ? &*setup.model : nullptr;
  return outcome_of(run_step(step_of(step, setup), named(inputs), model, monitor), monitor);
}

struct Stream::State {
  State(const std::string& step, const Setup& setup)
      : monitor({.threads = setup.threads}),
        stream(step_of(step, setup), setup.model ? &*setup.model : nullptr, monitor) {}

  Monitor monitor;
  StepStream stream;
};

Stream::Stream(const std::string& step, const Setup& setup)
    : state_(std::make_unique<State>(step, setup)) {}

Stream::~Stream() = default;

Outcome Stream::push(const Inputs& batch) {
  return outcome_of(state_->stream.push(named(batch)), state_->monitor);
}

Value Stream::save() { return state_->stream.save(); }

std::string error_of(const std::function<void()>& body) {
  try {
    body();
  } catch (const Error& error) {
    return error.code() + ": " + error.what();
  }
  return "";
}

}  // namespace graphad::testing
