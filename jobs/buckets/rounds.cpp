#include "jobs/buckets/rounds.hpp"

#include <fmt/core.h>

#include "jobs/buckets/take.hpp"
#include "support/random.hpp"

namespace graphad::buckets {
namespace {

/// The same step, with the ports that graph/round.hpp uses.
PlannedStep in_buckets(PlannedStep step) {
  step.in_bucket = true;
  if (way_of(*step.type) != Way::rounds) return step;
  auto type = *step.type;
  for (const char* port : {"round.facts", "round.letters", "round.states", "round.reports"}) {
    type.inputs.push_back({port, "round", "none", true, true});
  }
  for (const char* port : {"round.mail", "round.state", "round.report"})
    type.outputs.push_back({port, "round", "none"});
  step.type = std::make_shared<const StepType>(std::move(type));
  return step;
}

StepInput round_input(const char* port, Value value) {
  value.type = "round";
  return {port, port, std::move(value)};
}

std::string state_name(const std::string& step, Index round) {
  return fmt::format("{}.state{}", step, round);
}

std::string facts_name(Index exchange_of_step, const std::string& step) {
  return fmt::format("{}.facts{}", step, exchange_of_step);
}

Json notes_of(const StepResult& result) {
  auto notes = Json::object();
  for (const auto& [key, text] : result.notes)
    notes[key] = Json::accept(text) ? parse_json(text, key) : Json(text);
  return notes;
}

Values sampled_inputs(const Centre& centre, const PlannedStep& step) {
  const auto selection = sample_accounts(centre, step.reads("input.labels"));
  const auto rows = centre.rows_of(selection);
  Values values;
  for (std::size_t port = 0; port < step.from.size(); ++port) {
    const auto& type = step.type->inputs[port].type;
    for (const auto& name : step.from[port]) {
      if (!centre.folder.has(name) || values.contains(name)) continue;
      values[name] = type == "graph"                       ? sample_graph(centre.folder, rows)
                     : type == "links" || type == "owners" ? Value(type, rows)
                                                           : centre.collect(name, selection);
      values[name].rows = rows;
    }
  }
  return values;
}

/// One step, from the centre's side.
class StepRun {
 public:
  StepRun(Centre& centre, const PlannedStep& step, const Value* model)
      : centre_(centre),
        step_(in_buckets(step)),
        learning_(model == nullptr),
        model_(learning_ ? Value() : *model) {
    if (learning_) facts_.put_scalar("learning", 1.0);
  }

  std::pair<Value, Json> run(const std::set<std::string>& wanted) && {
    const bool has_rounds = way_of(*step_.type) == Way::rounds;
    Json order{{"kind", "round"},
               {"use", step_.type->name},
               {"as", step_.name},
               {"with", *step_.parameters},
               {"from", step_.from},
               {"seed", step_.seed},
               {"saved_version", step_.saved_version},
               {"wanted", wanted}};
    Index round = 0;
    for (bool finished = false; !finished; ++round) {
      facts_.put_scalar("number", round);
      if (learning_) learn(round, has_rounds);
      centre_.once(facts_name(round, step_.name), [&] {
        if (round == 0 || model_changed_) centre_.folder.write(step_.name + ".model", 0, model_);
        return facts_;
      });
      order["round"] = round;
      const auto outcome = centre_.exchange(order);
      for (const char* prefix : {"total.", "greatest."}) facts_.put_all(outcome, prefix);
      finished = outcome.has("finished");
      if (finished && (has_rounds || !learning_)) notes_.update(json_in(outcome, "notes"));
    }
    while (round > 0) centre_.folder.remove(state_name(step_.name, --round), centre_.buckets);
    return {std::move(model_), std::move(notes_)};
  }

 private:
  void learn(Index round, bool has_rounds) {
    auto learnt = centre_.once(fmt::format("{}.learnt{}", step_.name, round), [&] {
      if (sample_.empty()) sample_ = set_aside(sampled_inputs(centre_, step_));
      auto inputs = inputs_of(step_, sample_in_use(), true);
      if (has_rounds) inputs.push_back(round_input("round.facts", facts_));
      for (auto& report : has_rounds&& round > 0 ? centre_.reports() : std::vector<Value>()) {
        inputs.push_back(round_input("round.reports", std::move(report)));
      }
      auto result = run_step(step_, inputs, nullptr, centre_.monitor);
      put_json(result.model, "centre.notes", notes_of(result));
      return std::move(result.model);
    });
    notes_.update(json_in(learnt, "centre.notes"));
    learnt.remove("centre.notes");
    model_changed_ = !learnt.empty();
    model_.put_all(learnt);
  }

  /// The sample waits on disk while the buckets need the memory.
  std::vector<std::string> set_aside(const Values& sample) {
    std::vector<std::string> names;
    for (const auto& [name, value] : sample) {
      centre_.folder.write("sampled", std::ssize(names), value);
      names.push_back(name);
      sample_rows_ = value.rows;
    }
    return names;
  }

  [[nodiscard]] Values sample_in_use() const {
    Values values;
    for (Index k = 0; k < std::ssize(sample_); ++k) {
      (values[sample_[k]] = centre_.folder.read("sampled", k)).rows = sample_rows_;
    }
    return values;
  }

  Centre& centre_;
  PlannedStep step_;
  bool learning_;
  Value model_;
  bool model_changed_ = false;
  Value facts_;
  Json notes_ = Json::object();
  std::vector<std::string> sample_;
  std::shared_ptr<const Rows> sample_rows_;
};

}  // namespace

Way way_of(const StepType& type, const Json& parameters) {
  const auto refuse = [&](const std::string& how) {
    return Error("cannot_run_by_buckets",
                 fmt::format("{}: this step needs the whole graph in memory{}; choose other steps, "
                             "or leave out --memory",
                             type.name, how));
  };
  const auto needed = type.manifest->value("buckets_need", Json::object());
  for (const auto& [name, value] : needed.items()) {
    if (parameters.value(name, value) != value)
      throw refuse(fmt::format(" unless its {} is {}", name, value.dump()));
  }
  const auto way = type.manifest->value("buckets", Json());
  if (way == "rounds") return Way::rounds;
  if (way == "top") return Way::top;
  if (way == "rows" && type.scores_new_data) return Way::rows;
  throw refuse("");
}

Value sample_graph(const WorkFolder& folder, std::shared_ptr<const Rows> rows) {
  auto graph = folder.read("sample");
  share_all(graph, folder.read("whole"));
  const Index size = std::ssize(graph.vector<Index>("position"));
  for (const char* end : {"source", "target"})
    std::ignore = graph.add_vector<std::int32_t>(end, size);
  graph.type = "graph";
  graph.rows = std::move(rows);
  return graph;
}

Centre::Selection sample_accounts(const Centre& centre, bool with_labelled) {
  const auto most = double(centre.budget.sample_rows());
  const double share = most / double(centre.folder.read("whole").scalar<Index>("whole.accounts"));
  std::vector<double> class_size;
  with_labelled = with_labelled && centre.folder.has("input.labels");
  if (with_labelled) {
    const auto all = centre.folder.read("all.input.labels");
    class_size.resize(all.texts("classes").size());
    for (const auto label : all.vector<std::int32_t>("label")) {
      if (label >= 0) ++class_size[label];
    }
  }
  return centre.select([&](Index bucket) {
    const auto graph = centre.folder.read("input.graph", bucket);
    const auto labels = with_labelled ? centre.folder.read("input.labels", bucket) : Value();
    const auto label = labels.optional<std::int32_t>("label");
    const auto key = graph.vector<AccountKey>("bucket.key");
    auto rows = first_rows(std::ssize(graph.vector<std::int32_t>("bucket.load")));
    std::erase_if(rows, [&](auto row) {
      const double chance = label.empty() || label[row] < 0 ? share : most / class_size[label[row]];
      return Random(0, key[row] / most_buckets).uniform() >= chance;
    });
    return rows;
  });
}

std::pair<Value, Json> run_by_buckets(Centre& centre, const PlannedStep& step, const Value* model,
                                      const std::set<std::string>& wanted) {
  return StepRun(centre, step, model).run(wanted);
}

void run_round(Task& task) {
  const auto& order = task.order;
  const auto& folder = task.folder;
  const auto step = in_buckets(
      {{order["as"], find_step(task.registry, order["use"], ""),
        std::make_shared<const Json>(order["with"]), order["seed"], order["saved_version"]},
       order["from"]});
  const auto rows = folder.rows(task.index);
  Values values;
  for (const auto& names : step.from) {
    for (const auto& name : names) {
      if (folder.has(name, task.index)) (values[name] = folder.value(name, task.index)).rows = rows;
    }
  }
  auto inputs = inputs_of(step, values, false);
  const bool has_rounds = way_of(*step.type) == Way::rounds;
  const Index round = order["round"];
  if (has_rounds) {
    inputs.push_back(round_input("round.facts", folder.read(facts_name(round, step.name))));
    const auto first = inputs.size();
    inputs.resize(first + task.buckets(), round_input("round.letters", {}));
    for (auto& [from, letter] : task.letters)
      inputs[first + from] = round_input("round.letters", std::move(letter));
    for (Index earlier = 0; earlier < round; ++earlier) {
      const auto name = state_name(step.name, earlier);
      inputs.push_back(round_input(
          "round.states", folder.has(name, task.index) ? folder.read(name, task.index) : Value()));
    }
  }
  const std::set<std::string> wanted = order["wanted"];
  std::set<std::string> unwanted;
  for (const auto& port : step.type->outputs) {
    if (port.type != "round" && !wanted.contains(step.name + "." + port.name))
      unwanted.insert(port.name);
  }
  const auto model = folder.read(step.name + ".model");
  auto result = run_step(step, inputs, &model, task.monitor, unwanted);

  task.report = result.outputs["round.report"];
  if (!has_rounds) task.report.put_scalar("finished", 1.0);
  put_json(task.report, "notes", notes_of(result));
  if (!task.report.has("finished")) {
    task.post_mail(result.outputs["round.mail"]);
    if (const auto& state = result.outputs["round.state"]; !state.empty())
      folder.write(state_name(step.name, round), task.index, state);
    return;
  }
  for (const auto& [port, value] : result.outputs) {
    if (wanted.contains(step.name + "." + port))
      folder.write(step.name + "." + port, task.index, value);
  }
}

}  // namespace graphad::buckets
