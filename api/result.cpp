#include <fmt/core.h>

#include "api/calls.hpp"
#include "api/client.hpp"
#include "formats/sink/text_lines.hpp"
#include "jobs/outputs.hpp"

namespace graphad {

struct Result::State {
  Json configuration;  ///< Its task, input and output.
  Findings findings;
  std::vector<std::int32_t> listed{};
  std::vector<std::int32_t> ranks{};

  [[nodiscard]] const Ranking& ranking() const {
    if (findings.ranking) return *findings.ranking;
    throw Error("no_scores", "no step of this run gives scores; add one that does");
  }
  /// The same, once the row is known to exist.
  [[nodiscard]] const Ranking& ranking(Index row) const {
    if (row >= 0 && row < std::ssize(ranking().order)) return ranking();
    throw Error("no_such_row", fmt::format("there is no row {} among {}", row, ranks.size()));
  }
};

Result result_of(const Request& request, Findings findings) {
  Result::State state{findings.configuration ? *findings.configuration : request.arguments,
                      std::move(findings)};
  if (const auto& ranking = state.findings.ranking) {
    for (Index item = 0; item < ranking->listed(); ++item) {
      state.listed.push_back(ranking->order[ranking->position(item)]);
    }
    state.ranks.resize(ranking->order.size());
    for (std::int32_t rank = 0; const auto row : ranking->order) state.ranks[row] = ++rank;
  }
  return Result(std::make_shared<const Result::State>(std::move(state)));
}

std::span<const std::int32_t> Result::ranked() const {
  std::ignore = state_->ranking();
  return state_->listed;
}

std::string_view Result::id(Index row) const { return state_->ranking(row).scores.rows->ids[row]; }

double Result::score(Index row) const { return state_->ranking(row).scores.vector("score")[row]; }

Index Result::rank(Index row) const {
  std::ignore = state_->ranking(row);
  return state_->ranks[row];
}

std::string Result::reason(Index row) const { return state_->ranking(row).reasons.of(row); }

std::string_view Result::verdict(Index row) const { return state_->ranking(row).verdict(row); }

const Value& Result::scores() const { return state_->ranking().scores; }

const Value& Result::value(const std::string& name) const {
  const auto& values = state_->findings.values;
  if (const auto found = values.find(name); found != values.end()) return found->second;
  throw Error(
      "unknown_value",
      fmt::format("this run did not keep \"{}\"; name it in the option \"keep-value\"", name));
}

std::string Result::summary() const {
  return pretty(state_->findings.summary ? *state_->findings.summary : Json::object());
}

std::string Result::configuration() const { return pretty(state_->configuration); }

void Result::write(const Options& outputs, const Context& context) const {
  for (const char* name : {"top", "store", "keep-value"}) {
    if (outputs.contains(name)) refuse_config(name, "give it to the run itself", "bad_arguments");
  }
  auto declared = Json::array();
  for (const auto& option : command_table()["detect"]["options"]) {
    if (option["key"].get<std::string>().starts_with("/output/")) declared.push_back(option);
  }
  auto arguments = arguments_of(outputs, declared);
  for (const char* key : {"/task", "/input", "/output/top"}) {
    const Json::json_pointer at(key);
    if (state_->configuration.contains(at)) arguments[at] = state_->configuration[at];
  }
  const auto config = Config::of(Json::object(), {}, "", arguments);
  if (config.output.contains("scores")) std::ignore = table_of(*this);
  if (config.output.contains("report")) std::ignore = scores();
  if (config.output.contains("patterns")) std::ignore = table_of(*this, "patterns");
  Monitor monitor(context);
  Outputs(config).write(state_->findings, monitor);
}

const Findings& findings_of(const Result& result) { return state_of(result)->findings; }

bool has_scores(const Result& result) { return state_of(result)->findings.ranking.has_value(); }

bool has_unsaved_rows(const Result& result) {
  const auto& state = *state_of(result);
  const auto output = state.configuration.value("output", Json::object());
  const bool piped =
      std::any_of(output.begin(), output.end(), [&](const Json& path) { return path == "-"; });
  return (state.findings.ranking || state.findings.table) && !output.contains("scores") &&
         !output.contains("model") && (!piped || output.value("truth", "") == "-");
}

std::string plain_cell(const OutputTable::Column& column, Index row) {
  return cell_text(column, row);
}

void write_standard_output(std::string_view text) {
  OutputFile out("-");
  out.write(text);
  out.commit();
}

}  // namespace graphad
