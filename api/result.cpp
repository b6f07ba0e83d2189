#include "api/result.hpp"

#include <fmt/core.h>

#include "api/request.hpp"
#include "jobs/outputs.hpp"

namespace graphad {

struct Result::State {
  Config config;
  Finished finished;
  std::vector<std::int32_t> listed{};
  std::vector<std::int32_t> ranks{};

  [[nodiscard]] const Ranking& ranking() const {
    if (finished.findings.ranking) return *finished.findings.ranking;
    throw Error("no_scores", "no step of this run gives scores; add one that does");
  }
  /// The same, once the row is known to exist.
  [[nodiscard]] const Ranking& ranking(Index row) const {
    if (row >= 0 && row < std::ssize(ranking().order)) return ranking();
    throw Error("no_such_row", fmt::format("there is no row {} among {}", row, ranks.size()));
  }
};

Result result_of(Config config, Finished finished) {
  Result::State state{std::move(config), std::move(finished)};
  if (const auto& ranking = state.finished.findings.ranking) {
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
  const auto& values = state_->finished.values;
  if (const auto found = values.find(name); found != values.end()) return found->second;
  throw Error(
      "unknown_value",
      fmt::format("this run did not keep \"{}\"; name it in the option \"keep-value\"", name));
}

std::string Result::summary() const { return pretty(*state_->finished.findings.summary); }

std::string Result::configuration() const {
  return pretty(*state_->finished.findings.configuration);
}

void Result::write(const Options& outputs, const Context& context) const {
  for (const char* name : {"top", "keep-value"}) {
    if (outputs.contains(name)) refuse_config(name, "give it to the run itself", "bad_arguments");
  }
  auto config = state_->config;
  config.output = request_of(Json::object(), {}, outputs, output_options).config.output;
  if (config.output.contains("scores") || config.output.contains("report")) std::ignore = scores();
  if (config.output.contains("patterns") && !state_->finished.findings.patterns) {
    refuse_config("patterns", "this run did not look for any; give the option to the run itself",
                  "nothing_to_write");
  }
  Monitor monitor(context);
  Outputs(config).write(state_->finished, monitor);
}

}  // namespace graphad
