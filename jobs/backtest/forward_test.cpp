#include "jobs/backtest/forward_test.hpp"

#include <cmath>

#include "jobs/input/payment_rows.hpp"
#include "support/random.hpp"
#include "support/statistics.hpp"

namespace graphad {
namespace {

/// Empty if the labels' times cannot be read, which must not fail a run that does not need them.
std::vector<double> account_label_times(const Dataset& dataset, const Config& config,
                                        Monitor& monitor) try {
  Value labels = *dataset.find("labels");
  add_arrival_times(labels, *dataset.find("graph"), InputOptions::of(config.input), monitor);
  const auto times = labels.vector("time");
  return {times.begin(), times.end()};
} catch (const Error& error) {
  monitor.warn("no_forward_test", std::string("made no split by time: ") + error.what());
  return {};
}

/// Each class is cut apart, since good accounts stay active, and would all come last.
std::vector<std::int32_t> without_latest_third(const LabelsView& labels,
                                               std::span<const double> times, std::uint64_t seed) {
  std::vector<std::int32_t> known(labels.label.begin(), labels.label.end());
  for (const bool bad : {false, true}) {
    std::vector<std::int32_t> rows;
    for (std::int32_t row = 0; row < std::ssize(known); ++row) {
      if (labels.label[row] >= 0 && (labels.label[row] == labels.positive) == bad)
        rows.push_back(row);
    }
    Random(seed).shuffle(rows);
    std::ranges::stable_sort(rows, {}, [&](Index row) { return times[row]; });
    for (const auto row : std::span(rows).last(rows.size() / 3)) known[row] = LabelsView::unknown;
  }
  return known;
}

}  // namespace

std::optional<ForwardTest> ForwardTest::of(const Config& config, const Plan& plan,
                                           const Dataset& dataset) {
  const auto* graph = dataset.find("graph");
  const auto* given = dataset.find("labels");
  if (config.audit || graph == nullptr || !graph->has("time") || given == nullptr ||
      given->rows != dataset.rows || plan.last("scores") == nullptr) {
    return {};
  }
  const auto labels = given->labels();
  constexpr Index fewest_bad = 9;
  if (labels.positive < 0 || std::ranges::count(labels.label, labels.positive) < fewest_bad)
    return {};
  return ForwardTest(config, plan, dataset);
}

ForwardTest::ForwardTest(const Config& config, const Plan& plan, const Dataset& dataset)
    : config_(config),
      dataset_(dataset),
      scores_(plan.last("scores")->name),
      steps_(split_at_labels(plan.steps_needed_for({scores_}))) {}

void ForwardTest::add_to(Findings& findings, const Context& context, Monitor& monitor) const {
  if (!findings.ranking || findings.ranking->scores.rows != dataset_.rows) return;
  const auto times = account_label_times(dataset_, config_, monitor);
  if (times.empty()) return;

  const auto labels = dataset_.find("labels")->labels();
  const auto known = without_latest_third(labels, times, config_.seed);
  auto values = findings.values;
  values.at("input.labels").put_vector("label", known);
  monitor.begin("testing on the latest labels");
  Monitor quiet({.threads = context.threads, .cancelled = context.cancelled});
  const auto again = run_pipeline(steps_.dependent, std::move(values), {.keep = {scores_}}, quiet);
  const auto ranked = final_scores(again.values, scores_);
  const auto score = ranked.vector("score");

  const bool hid_good = std::ranges::count(known, LabelsView::unknown) -
                            std::ranges::count(labels.label, LabelsView::unknown) >
                        std::ranges::count(labels.label, labels.positive) / 3;
  std::vector<double> tested;
  std::vector<std::uint8_t> truth;
  for (std::size_t row = 0; row < known.size(); ++row) {
    // With no good label to test on, unlabelled accounts count as good.
    if (known[row] >= 0 || (labels.label[row] < 0 && hid_good)) continue;
    tested.push_back(std::isnan(score[row]) ? -HUGE_VAL : score[row]);
    truth.push_back(std::uint8_t(labels.label[row] == labels.positive));
  }
  const Index bad = std::ranges::count(truth, 1);

  auto summary = *findings.summary;
  auto& steps = summary["steps"];
  const auto learner = std::find_if(steps.begin(), steps.end() - 1, [](const Json& step) {
    return step["notes"].contains("chance_precision");
  });
  (*learner)["notes"].update({{"forward_average_precision", average_precision(tested, truth)},
                              {"forward_precision", precision_at(bad, tested, truth)},
                              {"forward_roc_auc", roc_auc(tested, truth)},
                              {"forward_chance_precision", double(bad) / double(truth.size())}});
  findings.summary = std::make_shared<const Json>(std::move(summary));
}

}  // namespace graphad
