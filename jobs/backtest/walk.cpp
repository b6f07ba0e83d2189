#include "jobs/backtest/walk.hpp"

#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <set>

#include "jobs/backtest/earlier.hpp"
#include "jobs/model.hpp"
#include "jobs/run.hpp"

namespace graphad {
namespace {

/// What the two walks share.
class Walker {
 public:
  Walker(Request request, const Dataset& dataset, const Schedule& schedule, Monitor& monitor)
      : payments(PaymentsView::of(*dataset.find("graph"), dataset.rows->ids.size())),
        labels(dataset.find("labels")->labels()),
        arrival(dataset.find("labels")->vector("time")),
        request_(std::move(request)),
        schedule_(schedule),
        monitor_(monitor),
        only_bad_(std::ranges::all_of(
            labels.label, [&](auto label) { return label < 0 || label == labels.positive; })) {
    request_.arguments.erase("output");
  }

  void begin(Index period) const {
    monitor_.begin(fmt::format("period {} of {}", period + 1, schedule_.periods()));
  }
  [[nodiscard]] bool is_in(Index period, double time) const {
    return time >= schedule_.start(period) && time < schedule_.start(period + 1);
  }
  [[nodiscard]] bool has_payments(Index period) const {
    return std::ranges::any_of(payments.time, [&](double time) { return is_in(period, time); });
  }
  [[nodiscard]] Index bad_labels_before(double time) const {
    Index count = 0;
    for (std::size_t row = 0; row < arrival.size(); ++row) {
      count += Index(labels.label[row] == labels.positive && arrival[row] < time);
    }
    return count;
  }

  /// Passes on each kind of warning once. Those of applying a model speak of the backtest's own
  /// replay of the past, and are left out.
  [[nodiscard]] Findings analyse(const Dataset& dataset, bool keeps_model = false,
                                 std::shared_ptr<const Model> model = {}) {
    auto request = request_;
    request.keeps_model = keeps_model;
    request.model = std::move(model);
    Monitor quiet({.threads = request.context.threads, .cancelled = request.context.cancelled});
    auto findings = Job(request).analyse(dataset, quiet);
    for (const auto& [code, message] : quiet.warnings()) {
      if (keeps_model && code == "blank_scores") continue;  // None was asked for.
      if (!request.model && heard_.insert(code).second) monitor_.warn(code, message);
    }
    return findings;
  }

  /// `row` is the trial's in the whole input, and `ranked` in the ranking.
  void add(Trial trial, std::int32_t row, const Ranking& ranking, Index ranked) {
    const auto listed = ranking.scores.optional<std::uint8_t>("listed");
    if (!listed.empty() && listed[ranked] == 0) return;
    trial.score = ranking.scores.vector("score")[ranked];
    if (labels.label[row] >= 0 || only_bad_) {
      trial.truth = labels.label[row] == labels.positive ? Trial::Truth::bad : Trial::Truth::good;
    }
    const auto& scores = ranking.scores;
    trial.hit = scores.has("alert") && !scores.texts("alert")[ranked].empty();
    walk.rules.push_back(scores.has("column.rule") ? scores.texts("column.rule")[ranked] : "");
    walk.trials.push_back(trial);
    walk.rows.push_back(row);
    walk.reasons.push_back(ranking.reasons.of(ranked));
  }

  const PaymentsView payments;
  const LabelsView labels;
  const std::span<const double> arrival;
  Walk walk;

 private:
  Request request_;
  const Schedule& schedule_;
  Monitor& monitor_;
  bool only_bad_;  ///< Then every other row is good.
  std::set<std::string> heard_;
};

const Ranking& ranking_of(const Findings& findings, const std::shared_ptr<const Rows>& rows) {
  if (findings.ranking && findings.ranking->scores.rows == rows) return *findings.ranking;
  throw Error("bad_arguments", fmt::format("these steps do not score {}, which the labels name; "
                                           "choose another --preset or --method",
                                           rows->name));
}

/// Spares the steps the scoring of payments that are only history.
void score_only_from(Dataset& dataset, double time) {
  dataset.values.at("input.payments").put_scalar("from", time);
}

/// For each account, when a payment of its own was first known to be bad.
std::vector<double> first_bad_labels(const Walker& walker) {
  std::vector<double> first(walker.payments.accounts, HUGE_VAL);
  for (Index i = 0; i < walker.payments.size(); ++i) {
    if (walker.labels.label[i] != walker.labels.positive) continue;
    // Not even a label that arrives at once is earlier than its own payment.
    const double known =
        std::max(walker.arrival[i], std::nextafter(walker.payments.time[i], HUGE_VAL));
    for (const auto end : {walker.payments.source[i], walker.payments.target[i]}) {
      if (end != PaymentsView::outside) first[end] = std::min(first[end], known);
    }
  }
  return first;
}

}  // namespace

Walk walk_payments(const Request& request, const Dataset& dataset, const Schedule& schedule,
                   Monitor& monitor) {
  Walker walker(request, dataset, schedule, monitor);
  if (walker.bad_labels_before(schedule.start(0)) == 0) {
    throw Error("no_bad_labels",
                fmt::format("no bad label had arrived by {}, so there is nothing to learn from; "
                            "give a later --from, or a shorter --label-delay",
                            schedule.text_of(schedule.start(0))));
  }
  const auto& payments = walker.payments;
  const auto first_bad = first_bad_labels(walker);
  for (Index period = 0; period < schedule.periods(); ++period) {
    walker.begin(period);
    const double start = schedule.start(period);
    walker.walk.bad_labels_known.push_back(walker.bad_labels_before(start));
    if (!walker.has_payments(period)) continue;

    auto past = input_before(dataset, start).dataset;
    drop_labels_from(past, start);
    score_only_from(past, start);
    for (const char* unlearnt : {"input.rules", "input.watch"}) past.values.erase(unlearnt);
    const auto model = std::make_shared<const Model>(*walker.analyse(past, true).model, "the model",
                                                     *request.registry);
    past = {};

    // The past is replayed, since labels of its payments go on arriving in the period.
    auto present = input_before(dataset, schedule.start(period + 1));
    drop_labels_from(present.dataset, schedule.start(period + 1));
    score_only_from(present.dataset, start);
    const auto findings = walker.analyse(present.dataset, false, model);
    const auto& ranking = ranking_of(findings, present.dataset.find("payments")->rows);
    for (Index ranked = 0; ranked < std::ssize(present.payments); ++ranked) {
      const auto i = present.payments[ranked];
      if (payments.time[i] < start) continue;
      const auto was_bad = [&](std::int32_t end) {
        return end != PaymentsView::outside && first_bad[end] <= payments.time[i];
      };
      walker.add({.money = std::abs(payments.amount_of(i)),
                  .period = period,
                  .tainted = was_bad(payments.source[i]) || was_bad(payments.target[i])},
                 i, ranking, ranked);
    }
  }
  return std::move(walker.walk);
}

Walk walk_accounts(const Request& request, const Dataset& dataset, const Schedule& schedule,
                   Monitor& monitor) {
  Walker walker(request, dataset, schedule, monitor);
  if (walker.bad_labels_before(schedule.start(0)) == 0) {
    monitor.warn("no_bad_labels",
                 fmt::format("no bad label had arrived by {}, so the first periods are ranked "
                             "without one; give a later --from, or the labels a time column",
                             schedule.text_of(schedule.start(0))));
  }
  const auto& payments = walker.payments;
  for (Index period = 0; period < schedule.periods(); ++period) {
    walker.begin(period);
    const double start = schedule.start(period);
    walker.walk.bad_labels_known.push_back(walker.bad_labels_before(start));
    if (!walker.has_payments(period)) continue;

    auto present = input_before(dataset, schedule.start(period + 1));
    drop_labels_from(present.dataset, start);
    const auto findings = walker.analyse(present.dataset);
    const auto& ranking = ranking_of(findings, present.dataset.rows);

    const auto known_as = [&](std::int32_t end) {
      const bool known = end != PaymentsView::outside && walker.arrival[end] < start;
      return known ? walker.labels.label[end] : LabelsView::unknown;
    };
    std::vector<std::optional<Trial>> active(payments.accounts);
    for (const auto i : present.payments) {
      if (payments.time[i] < start) continue;
      const std::array ends{payments.source[i], payments.target[i]};
      for (const int side : {0, 1}) {
        if (ends[side] == PaymentsView::outside || (side == 1 && ends[0] == ends[1])) continue;
        auto& trial = active[ends[side]];
        if (!trial) trial = Trial{.period = period};
        trial->money += std::abs(payments.amount_of(i));
        trial->tainted |= known_as(ends[1 - side]) == walker.labels.positive;
      }
    }
    for (Index ranked = 0; ranked < std::ssize(present.accounts); ++ranked) {
      const auto account = present.accounts[ranked];
      if (active[account] && known_as(account) == LabelsView::unknown) {
        walker.add(*active[account], account, ranking, ranked);
      }
    }
  }
  return std::move(walker.walk);
}

}  // namespace graphad
