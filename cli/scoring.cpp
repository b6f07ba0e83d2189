// The commands that end in a ranked list.
#include <fmt/core.h>

#include <cmath>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "formats/write/scores.hpp"
#include "host/elements.hpp"
#include "jobs/choose.hpp"
#include "jobs/model.hpp"
#include "jobs/outputs.hpp"

namespace graphad::cli {
namespace {

std::string cell_text(const graphad_array& column, Index row) {
  if (column.type == GRAPHAD_TEXT) return std::string(texts_of(column)[row]);
  const double number = number_at(column, row);
  if (std::isnan(number)) return "";
  return number == std::floor(number) ? fmt::format("{}", number) : fmt::format("{:.4g}", number);
}

void show_top(const Ranking& ranking, Index asked) {
  // Where every row has a verdict there is no queue, and the rows are shown all the same.
  const Index available = ranking.queue > 0 ? ranking.queue : std::ssize(ranking.order);
  const Index shown = std::min(available, asked > 0 ? asked : 20);
  std::vector<std::string> header{"rank", "id", "score"};
  std::vector<const graphad_array*> columns{ranking.scores.find("score")};
  for (const auto& name : ranking.further_columns()) {
    const auto* column = ranking.scores.find("column." + name);
    const auto filled = [&](auto row) { return !cell_text(*column, row).empty(); };
    if (std::ranges::none_of(std::span(ranking.order).first(shown), filled)) continue;
    header.push_back(name);
    columns.push_back(column);
  }
  header.emplace_back("reason");

  std::vector<std::vector<std::string>> rows{header};
  for (Index position = 0; position < shown; ++position) {
    const Index row = ranking.order[position];
    auto& cells = rows.emplace_back(
        std::vector{std::to_string(position + 1), std::string(ranking.scores.rows->ids[row])});
    for (const auto* column : columns) cells.push_back(cell_text(*column, row));
    cells.push_back(ranking.reasons.of(row));
  }
  print(table_of(rows, terminal_width()));
  if (shown < std::ssize(ranking.order)) {
    print(fmt::format(
        "\nThe first {} of {} {}. For more: --top N, -o scores.csv or --report report.html\n",
        shown, figure_in_words(double(ranking.order.size())),
        printable(ranking.scores.rows->name)));
  }
}

Config config_of(const Invocation& invocation, const char* task) {
  if (!invocation.has("input")) {
    refuse_config("no input", "give a file of transactions, --table FILE or --graphs DIR",
                  "bad_arguments");
  }
  Json json{{"task", task}};
  for (const char* key : {"seed", "input", "output"}) {
    if (invocation.has(key)) json[key] = invocation.arguments[key];
  }
  return Config::of(json, {}, "");
}

/// With no file for the scores, a terminal gets the top of the list and a pipe all of it.
void show_unsaved(const Config& config, const Finished& finished, Monitor& monitor) {
  const auto& findings = finished.findings;
  const auto to_standard_output = [&](const auto& key) { return config.output[key] == "-"; };
  if (!findings.ranking || config.output.contains("scores") || config.output.contains("model") ||
      std::ranges::any_of(config.written_keys(), to_standard_output)) {
    return;
  }
  if (terminal_width() > 0) return show_top(*findings.ranking, config.top());
  OutputFile out("-");
  write_scores(out, RecordFormat::csv, *findings.ranking, !findings.audit, monitor.workers());
  out.commit();
}

void finish(const Config& config, Outputs& outputs, const Finished& finished, Monitor& monitor) {
  outputs.write(finished, monitor);
  show_unsaved(config, finished, monitor);
}

void choose_and_run(const Invocation& invocation, const char* task) {
  auto config = config_of(invocation, task);
  const auto registry = invocation.registry();
  const Choice choice{invocation.text("preset"), invocation.text("method"),
                      invocation.text("window"), invocation.texts("set")};
  check_names(choice, registry);
  std::optional<Outputs> outputs;
  if (!invocation.has("print_config")) outputs.emplace(config);

  Monitor monitor(invocation.context);
  const auto loaded = load_input(config.input, monitor);
  config.steps = choose_steps(choice, config, loaded, registry);
  const auto plan = plan_of(config, inputs_in(loaded), registry);
  if (!outputs) return print(pretty(config.to_json(plan)));
  finish(config, *outputs, execute(config, plan, loaded, {}, monitor), monitor);
}

}  // namespace

void run_detect(const Invocation& invocation) { choose_and_run(invocation, "detect"); }

void run_audit(const Invocation& invocation) { choose_and_run(invocation, "audit"); }

void run_config(const Invocation& invocation) {
  auto config = Config::read(invocation.text("config"));
  config.output.update(
      Config::of({{"output", invocation.arguments.value("output", Json::object())}}, {}, "")
          .output);
  config.seed = invocation.arguments.value("seed", config.seed);
  const auto registry = invocation.registry();
  auto plan = plan_of(config, expected_inputs(config), registry);
  for (const auto& assignment : invocation.texts("set")) {
    set_parameter(config.steps, assignment, registry);
    plan = plan_of(config, expected_inputs(config), registry);
  }
  if (invocation.has("print_config")) return print(pretty(config.to_json(plan)));

  Outputs outputs(config);
  Monitor monitor(invocation.context);
  finish(config, outputs, execute(config, plan, load_input(config.input, monitor), {}, monitor),
         monitor);
}

void run_score(const Invocation& invocation) {
  auto config = config_of(invocation, "detect");
  const auto path = invocation.text("model");
  const Model model(read_model_file(path), path, invocation.registry());
  model.configure(config);

  Outputs outputs(config, path);
  Monitor monitor(invocation.context);
  const auto loaded = load_input(config.input, monitor, model.encoding());
  finish(config, outputs, model.score(config, loaded, {}, monitor), monitor);
}

}  // namespace graphad::cli
