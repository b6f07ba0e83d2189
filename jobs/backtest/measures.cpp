#include "jobs/backtest/measures.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "host/json.hpp"
#include "support/statistics.hpp"

namespace graphad {
namespace {

Json figure_or_null(double figure) { return std::isfinite(figure) ? Json(figure) : Json(); }

/// The trials in the order of some figure, and the alerts that this gives.
class Queue {
 public:
  Queue(std::span<const Trial> trials, double Trial::* figure)
      : trials_(trials), alert_(trials.size()) {
    figures_.reserve(trials.size());
    for (const auto& trial : trials) {
      figures_.push_back(std::isnan(trial.*figure) ? -HUGE_VAL : trial.*figure);
    }
    order_ = descending_order(figures_);
  }

  void alert_hits() {
    for (std::size_t i = 0; i < alert_.size(); ++i) alert_[i] = trials_[i].hit;
  }

  /// Adds alerts from the top, until each shift has its allowance.
  void fill(std::span<const Index> allowance) {
    std::vector left(allowance.begin(), allowance.end());
    for (const auto i : order_) left[trials_[i].shift] -= Index(alert_[i]);
    for (const auto i : order_) alert_[i] = alert_[i] || left[trials_[i].shift]-- > 0;
  }

  /// Replaces the alerts by as many from the top, whatever their shift. Returns the lowest score.
  double alert_by_threshold() {
    const auto alerts = std::count(alert_.begin(), alert_.end(), true);
    const double threshold = alerts > 0 ? figures_[order_[alerts - 1]] : HUGE_VAL;
    for (std::size_t i = 0; i < alert_.size(); ++i) alert_[i] = figures_[i] >= threshold;
    return threshold;
  }

  [[nodiscard]] Json measures(std::span<const std::int32_t> among) const {
    std::vector<double> scores;
    std::vector<std::uint8_t> truth;
    double alerts = 0, judged_alerts = 0, hits = 0, bad_money = 0, caught_money = 0;
    for (const auto i : among) {
      alerts += double(alert_[i]);
      if (trials_[i].truth == Trial::Truth::unknown) continue;
      const bool is_bad = trials_[i].truth == Trial::Truth::bad;
      scores.push_back(figures_[i]);
      truth.push_back(std::uint8_t(is_bad));
      judged_alerts += double(alert_[i]);
      if (!is_bad) continue;
      bad_money += trials_[i].money;
      hits += double(alert_[i]);
      caught_money += alert_[i] ? trials_[i].money : 0;
    }
    const Index bad = std::ranges::count(truth, 1);
    return {{"rows", among.size()},
            {"labelled", truth.size()},
            {"bad", bad},
            {"average_precision", figure_or_null(average_precision(scores, truth))},
            {"roc_auc", figure_or_null(roc_auc(scores, truth))},
            {"alerts", Index(alerts)},
            {"precision", figure_or_null(hits / judged_alerts)},
            {"recall", figure_or_null(hits / double(bad))},
            {"bad_money", bad_money},
            {"money_caught", caught_money},
            {"money_recall", figure_or_null(caught_money / bad_money)}};
  }

  /// Pairs of recall and precision, at most one for each hundredth of recall.
  [[nodiscard]] Json curve() const {
    const Index bad = std::ranges::count(trials_, Trial::Truth::bad, &Trial::truth);
    auto points = Json::array();
    Index seen = 0, hits = 0, hundredths = -1;
    for (std::size_t place = 0; place < order_.size(); ++place) {
      const auto i = order_[place];
      seen += Index(trials_[i].truth != Trial::Truth::unknown);
      hits += Index(trials_[i].truth == Trial::Truth::bad);
      const bool tied = place + 1 < order_.size() && figures_[order_[place + 1]] == figures_[i];
      if (hits == 0 || tied || 100 * hits / bad == hundredths) continue;
      hundredths = 100 * hits / bad;
      points.push_back({double(hits) / double(bad), double(hits) / double(seen)});
    }
    return points;
  }

 private:
  std::span<const Trial> trials_;
  std::vector<double> figures_;
  std::vector<std::int32_t> order_;
  std::vector<bool> alert_;
};

/// Empty unless the scores could be chances.
Json calibration_of(std::span<const Trial> trials) {
  constexpr std::array edges{0.0, 0.001, 0.01, 0.03, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0};
  struct Band {
    double rows, scores, bad;
  };
  std::array<Band, edges.size() - 1> bands{};
  auto table = Json::array();
  for (const auto& trial : trials) {
    if (trial.score < 0 || trial.score > 1) return table;
    if (std::isnan(trial.score) || trial.truth == Trial::Truth::unknown) continue;
    auto& band = bands[std::upper_bound(edges.begin() + 1, edges.end() - 1, trial.score) -
                       edges.begin() - 1];
    band.rows += 1;
    band.scores += trial.score;
    band.bad += double(trial.truth == Trial::Truth::bad);
  }
  for (std::size_t b = 0; b < bands.size(); ++b) {
    if (bands[b].rows == 0) continue;
    table.push_back({{"from", edges[b]},
                     {"to", edges[b + 1]},
                     {"rows", Index(bands[b].rows)},
                     {"mean_score", bands[b].scores / bands[b].rows},
                     {"bad_share", bands[b].bad / bands[b].rows}});
  }
  return table;
}

}  // namespace

Json measure_trials(std::span<const Trial> trials, Index periods, std::span<const Index> allowance,
                    bool with_rules) {
  std::vector<std::int32_t> all(trials.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<std::int32_t> untainted;
  std::vector<std::vector<std::int32_t>> of_period(periods);
  for (const auto i : all) {
    if (!trials[i].tainted) untainted.push_back(i);
    of_period[trials[i].period].push_back(i);
  }

  Queue by_score(trials, &Trial::score);
  by_score.alert_hits();
  auto of_rules = with_rules ? by_score.measures(all) : Json();
  by_score.fill(allowance);
  Queue by_money(trials, &Trial::money);
  by_money.fill(allowance);

  Json measured{{"overall", by_score.measures(all)},
                {"largest_amounts", by_money.measures(all)},
                {"no_earlier_bad_label", by_score.measures(untainted)},
                {"periods", Json::array()}};
  if (with_rules) {
    of_rules["average_precision"] = of_rules["roc_auc"] = nullptr;  // Hits have no order.
    measured["rules"] = std::move(of_rules);
  }
  for (const auto& own : of_period) {
    measured["periods"].emplace_back(by_score.measures(own))["largest_amounts"] =
        by_money.measures(own);
  }
  const double threshold = by_score.alert_by_threshold();
  measured["at_threshold"] = by_score.measures(all);
  measured["at_threshold"]["threshold"] = figure_or_null(threshold);
  measured["calibration"] = calibration_of(trials);
  measured["curves"] = {{"scores", by_score.curve()}, {"largest_amounts", by_money.curve()}};
  return measured;
}

}  // namespace graphad
