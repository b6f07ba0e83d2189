#include "jobs/backtest/backtest.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "formats/read/text.hpp"
#include "jobs/backtest/walk.hpp"
#include "jobs/input/payment_rows.hpp"
#include "jobs/outputs.hpp"
#include "jobs/run.hpp"
#include "jobs/version.hpp"

namespace graphad {
namespace {

void require_labelled_payments(const Dataset& dataset) {
  if (dataset.find("graph") == nullptr) {
    throw Error("bad_arguments", "a backtest needs a file of payments as its input");
  }
  if (dataset.label_columns.size() != 1) {
    throw Error("needs_labels",
                "a backtest needs one column of labels; give it with --labels or --label-column");
  }
  if (dataset.find("labels")->labels().positive < 0) {
    throw Error("no_positive_class", "which of the labels means bad? Name it with --positive");
  }
}

bool has_rules(const Dataset& dataset) {
  return dataset.find("rules") != nullptr || dataset.find("watch") != nullptr;
}

void settle_arrivals(Dataset& dataset, const Config& config, Monitor& monitor) {
  auto& labels = dataset.values.at("input.labels");
  const auto options = InputOptions::of(config.input);
  if (!labels.has("arrived") && dataset.find("payments") == nullptr) {
    monitor.warn("no_label_times",
                 "the labels have no times, so each is taken to arrive after its account's last "
                 "payment, and later payments can change earlier scores; give them a time column");
  } else if (!labels.has("arrived") && options.label_delay.empty()) {
    monitor.warn("no_label_delay",
                 "the labels are taken to arrive at once, which flatters the result; give them a "
                 "time column, or --label-delay");
  }
  add_arrival_times(labels, *dataset.find("graph"), options, monitor);
}

/// Gives the trials their shifts, and returns the alerts of each: a day's, or else a period's.
std::vector<Index> share_out_budget(Walk& walk, const Schedule& schedule,
                                    std::span<const double> payment_times, Index& budget) {
  constexpr double day = 86400;
  const double unit = schedule.dated() ? day : schedule.length();
  const bool by_day = schedule.dated() && !payment_times.empty();
  const double shift = by_day ? day : schedule.length();
  Index shifts = 1;
  for (std::size_t i = 0; i < walk.trials.size(); ++i) {
    auto& trial = walk.trials[i];
    trial.shift =
        by_day ? Index((payment_times[walk.rows[i]] - schedule.start(0)) / day) : trial.period;
    shifts = std::max(shifts, trial.shift + 1);
  }
  // A date with no time of day stands for the whole day.
  const double tick = schedule.dated() && std::fmod(schedule.last(), day) == 0 ? day : 1;
  const double span = schedule.last() - schedule.start(0) + tick;
  if (budget == 0) {
    const double one_in_a_hundred = double(walk.trials.size()) / 100 * std::min(unit / span, 1e6);
    budget = std::max<Index>(1, std::llround(one_in_a_hundred));
  }
  // Rounding the running total keeps a budget that short shifts share.
  const auto spent_before = [&](Index at) {
    return Index(
        std::ceil(std::min(double(budget) * std::min(double(at) * shift, span) / unit, 1e15)));
  };
  std::vector<Index> allowance(shifts);
  for (Index at = 0; at < shifts; ++at) allowance[at] = spent_before(at + 1) - spent_before(at);
  return allowance;
}

/// Payments keep the input's rows, of which the earlier have no score. An account has a row for
/// each period in which it was judged.
Value scores_of(const Walk& walk, const Dataset& dataset, const Schedule& schedule) {
  const auto* payments = dataset.find("payments");
  std::vector<Index> trial_of(payments != nullptr ? payments->row_count() : walk.rows.size(), -1);
  Rows accounts{dataset.rows->name, {}};
  for (Index trial = 0; trial < std::ssize(walk.rows); ++trial) {
    trial_of[payments != nullptr ? walk.rows[trial] : trial] = trial;
    if (payments == nullptr) accounts.ids.push_back(dataset.rows->ids[walk.rows[trial]]);
  }
  Value scores("scores", payments != nullptr ? payments->rows
                                             : std::make_shared<const Rows>(std::move(accounts)));
  std::vector<std::string> starts(schedule.periods());
  for (Index at = 0; at < schedule.periods(); ++at)
    starts[at] = schedule.text_of(schedule.start(at));
  constexpr std::array truth_words{"", "good", "bad"};
  const auto score = scores.add_vector("score", scores.row_count());
  Texts period, truth, rule, reason;
  for (Index row = 0; row < scores.row_count(); ++row) {
    const auto* trial = trial_of[row] < 0 ? nullptr : &walk.trials[trial_of[row]];
    score[row] = trial != nullptr ? trial->score : NAN;
    period.push_back(trial != nullptr ? std::string_view(starts[trial->period]) : "");
    truth.push_back(trial != nullptr ? truth_words[int(trial->truth)] : "");
    rule.push_back(trial != nullptr ? walk.rules[trial_of[row]] : "");
    reason.push_back(trial != nullptr ? walk.reasons[trial_of[row]] : "");
  }
  scores.put_texts("column.period", period);
  scores.put_texts("column.truth", truth);
  if (has_rules(dataset)) scores.put_texts("column.rule", rule);
  scores.put_texts("column.reason", reason);
  return scores;
}

/// Names each period, and warns of those that cannot be measured.
void describe_periods(Json& periods, const Walk& walk, const Schedule& schedule, Monitor& monitor) {
  std::vector<std::string> without_bad;
  for (Index at = 0; at < schedule.periods(); ++at) {
    const auto from = schedule.text_of(schedule.start(at));
    Json period{{"from", from}, {"bad_labels_known", walk.bad_labels_known[at]}};
    period.update(periods[at]);
    if (period["bad"] == 0) without_bad.push_back(from);
    periods[at] = std::move(period);
  }
  if (without_bad.empty()) return;
  monitor.warn(
      "period_without_bad_label",
      fmt::format("no bad label in {} of {}, the first from {}, so recall and average "
                  "precision are blank there; a longer --refit makes longer periods",
                  without_bad.size(), counted(schedule.periods(), "period"), without_bad[0]));
}

}  // namespace

Findings backtest(const Request& request) {
  const Job job(request);
  const auto& config = job.config();
  Monitor monitor(request.context);
  Outputs outputs(config);
  auto dataset = job.load(monitor);
  require_labelled_payments(dataset);
  const auto graph = *dataset.find("graph");
  const auto payments = PaymentsView::of(graph, graph.row_count());
  const Schedule schedule(request, config, payments);
  settle_arrivals(dataset, config, monitor);

  const bool of_payments = dataset.find("payments") != nullptr;
  auto walk = (of_payments ? walk_payments : walk_accounts)(request, dataset, schedule, monitor);
  if (walk.trials.empty()) {
    throw Error("bad_period",
                "every account's label had arrived before it was to be judged, so there is nothing "
                "to test; give an earlier --from");
  }
  Index budget = request.count("budget");
  const auto allowance = share_out_budget(
      walk, schedule, of_payments ? payments.time : std::span<const double>{}, budget);

  Json summary{{"graphad", version_text},
               {"task", "backtest"},
               {"seed", config.seed},
               {"rank", of_payments ? "payments" : dataset.rows->name},
               {"from", schedule.text_of(schedule.start(0))},
               {"until", schedule.text_of(schedule.last())},
               {"refit", schedule.length()},
               {"budget", budget},
               {"budget_per", schedule.dated() ? "day" : "period"}};
  summary.update(measure_trials(walk.trials, schedule.periods(), allowance, has_rules(dataset)));
  describe_periods(summary["periods"], walk, schedule, monitor);
  summary["input"] = dataset.description ? *dataset.description : Json::object();
  summary["warnings"] = Json::array();
  for (const auto& [code, message] : monitor.warnings()) {
    summary["warnings"].push_back({{"code", code}, {"message", message}});
  }

  const auto trials = std::ssize(walk.trials);
  Findings findings{.ranking = Ranking(scores_of(walk, dataset, schedule), nullptr,
                                       config.top() > 0 ? std::min(config.top(), trials) : trials),
                    .graph = graph,
                    .origins = dataset.origins,
                    .values = dataset.values,
                    .summary = std::make_shared<const Json>(std::move(summary))};
  outputs.write(findings, monitor);
  return findings;
}

}  // namespace graphad
