#include "host/step_call.hpp"

#include <fmt/core.h>

#include "host/call_frame.hpp"
#include "host/check_value.hpp"

namespace graphad {
namespace {

using RowGroups = std::map<std::string, std::shared_ptr<const Rows>>;

RowGroups rows_of_inputs(const Step& step, const std::vector<StepInput>& inputs) {
  RowGroups groups;
  std::map<std::string, std::string> set_by;
  for (const auto& input : inputs) {
    const auto port = std::ranges::find(step.type->inputs, input.port, &PortType::name);
    if (port == step.type->inputs.end() || port->type != input.value.type) {
      throw Error("wrong_type", fmt::format("{}: has no port \"{}\" that takes {}", title_of(step),
                                            input.port, input.value.type));
    }
    if (port->rows == "none") continue;
    const auto& rows = groups.try_emplace(port->rows, input.value.rows).first->second;
    const auto& first = set_by.try_emplace(port->rows, input.name).first->second;
    if (rows != input.value.rows) {
      throw Error("different_rows",
                  fmt::format("{}: {} and {} are about different rows; choose matching values "
                              "with \"from\"",
                              title_of(step), first, input.name));
    }
  }
  return groups;
}

/// Takes the rows that an output brings out of its arrays.
std::shared_ptr<const Rows> take_new_rows(Value& output, const std::string& name,
                                          const std::shared_ptr<const Rows>& main) {
  auto rows = std::make_shared<Rows>(Rows{name, {}});
  const auto ids = output.texts("ids");
  for (Index i = 0; i < ids.size(); ++i) rows->ids.push_back(ids[i]);
  if (output.has("parent")) {
    const auto parent = output.vector<std::int32_t>("parent", ids.size());
    const auto inside = [&](Index row) { return main && row >= 0 && row < main->ids.size(); };
    if (!std::ranges::all_of(parent, inside)) {
      throw Error("bad_array", "array \"parent\" points outside the input's rows");
    }
    rows->parent = main;
    rows->in_parent.assign(parent.begin(), parent.end());
  }
  output.remove("ids");
  output.remove("parent");
  return rows;
}

void check_outputs(const Step& step, RowGroups groups, bool applied_model, StepResult& result) {
  for (const auto& port : step.type->outputs) {
    const auto found = result.outputs.find(port.name);
    if (found == result.outputs.end()) continue;
    auto& output = found->second;
    try {
      if (port.rows != "none") {
        if (!groups[port.rows])
          groups[port.rows] = take_new_rows(output, port.rows, groups["main"]);
        output.rows = groups[port.rows];
      }
      // Rounds are our own, and give their outputs in parts.
      if (!step.in_bucket || !result.outputs.contains("round.report"))
        check_value(output, step.in_bucket);
    } catch (const Error& error) {
      if (applied_model) {
        throw Error("damaged_model",
                    fmt::format("{}: its model gives an impossible \"{}\" ({}) and may be damaged; "
                                "restore it from a copy, or fit again",
                                title_of(step), port.name, error.what()));
      }
      throw Error("bad_output",
                  fmt::format("{}, from {}: returned a wrong \"{}\": {}", title_of(step),
                              step.type->module, port.name, error.what()),
                  Error::Kind::failure);
    }
  }
}

StepResult checked_call(const Step& step, const std::vector<StepInput>& inputs, const Value* model,
                        Monitor& monitor, const std::set<std::string>& unwanted,
                        const std::function<std::int32_t(graphad_call*)>& function) {
  auto groups = rows_of_inputs(step, inputs);
  auto result = CallFrame(step, inputs, model, monitor, unwanted).invoke(function);
  check_outputs(step, std::move(groups), model != nullptr && !model->empty(), result);
  return result;
}

}  // namespace

std::string title_of(const Step& step) {
  return step.name == step.type->name ? step.name
                                      : fmt::format("{} ({})", step.name, step.type->name);
}

StepResult run_step(const Step& step, const std::vector<StepInput>& inputs, const Value* model,
                    Monitor& monitor, const std::set<std::string>& unwanted) {
  if (model != nullptr) require_scores_new_data(step);
  return checked_call(step, inputs, model, monitor, unwanted, step.type->functions.run);
}

void require_scores_new_data(const Step& step) {
  if (step.type->scores_new_data) return;
  throw Error("cannot_score",
              fmt::format("{}: this step cannot score new data, so it cannot be part of a model; "
                          "choose another method, or run it on each new file",
                          title_of(step)));
}

StepStream::StepStream(Step step, const Value* model, Monitor& monitor)
    : step_(std::move(step)), monitor_(monitor), state_(nullptr, step_.type->functions.close) {
  if (!step_.type->streams()) throw Error("cannot_stream", title_of(step_) + ": does not stream");
  std::ignore = checked_call(step_, {}, model, monitor_, {}, [&](graphad_call* call) {
    void* state = nullptr;
    const auto status = step_.type->functions.open(call, &state);
    if (status == GRAPHAD_OK) state_.reset(state);
    return status;
  });
}

StepResult StepStream::push(const std::vector<StepInput>& batch) {
  const Value no_model;
  return checked_call(step_, batch, &no_model, monitor_, {}, [&](graphad_call* call) {
    return step_.type->functions.push(call, state_.get());
  });
}

Value StepStream::save() {
  const auto save = [&](graphad_call* call) {
    return step_.type->functions.save(call, state_.get());
  };
  return checked_call(step_, {}, nullptr, monitor_, {}, save).model;
}

}  // namespace graphad
