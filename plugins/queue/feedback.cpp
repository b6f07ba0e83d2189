// Corrects the queue by verdicts, from the first batch on, and hands over to `stack`.
#include <fmt/core.h>

#include <numeric>

#include "linalg/logistic.hpp"
#include "plugins/ensemble/reasons.hpp"
#include "plugins/queue/peers.hpp"
#include "plugins/queue/regression.hpp"
#include "plugins/queue/steps.hpp"
#include "support/scaling.hpp"
#include "support/statistics.hpp"

namespace graphad::queue {
namespace {

/// The queue promises that its head is often bad: even odds at a surprisal of about 8. So twenty
/// good verdicts are news, and lower the views that put those accounts there.
constexpr double queue_slope = 0.7;
constexpr double queue_intercept = -5.5;
constexpr Index presumed_good = 2000;
constexpr double presumed_good_weight = 0.1;
constexpr Index most_of_a_class = 10000;
constexpr Index most_columns_of_a_table = 100;
constexpr double wildest_z_score = 4;

/// The regression's columns: 1; the views' surprisals; the root of each evidence for the bad
/// class; and the features, as z-scores.
class Regressors {
 public:
  Regressors(const Call& call, std::int32_t positive, std::span<const std::int32_t> sample)
      : views_(call.input("views").features()),
        typical_(call.input("views").matrix("typical", views_.raw.rows, views_.raw.columns)),
        positive_(positive) {
    for (const auto& evidence : call.inputs("links")) {
      links_.push_back(
          evidence.matrix("values", evidence.rows(), call.model().texts("classes").size()));
      inherited_.emplace_back(evidence, causes);
    }
    view_causes_ = causes.add(views_.columns, views_.phrases);
    auto model = call.model();
    for (const auto& input : call.inputs("features")) {
      const auto features = input.features();
      if (features.values.columns > most_columns_of_a_table) continue;
      const auto name = fmt::format("features{}", tables_.size());
      if (call.learning()) {
        Scaling::fit(take_rows(features.values, sample)).save(model, name);
        model.put_vector(name + ".typical", typical_values(take_rows(features.raw, sample)));
      }
      tables_.push_back({features, Scaling::load(model, features.values.columns, name),
                         model.vector(name + ".typical", features.raw.columns),
                         causes.add(features.columns, features.phrases)});
    }
  }

  [[nodiscard]] GaussianPrior prior(double freedom) const {
    GaussianPrior prior{{0}, {1}};
    const auto add = [&](Index count, double mean, double spread) {
      prior.mean.insert(prior.mean.end(), count, mean);
      prior.spread.insert(prior.spread.end(), count, spread);
    };
    add(views_.values.columns, 0, 0.3 * freedom);
    add(std::ssize(links_), 4, 2);
    for (const auto& table : tables_) add(table.features.values.columns, 0, 0.2 * freedom);
    return prior;
  }

  void read(Index row, std::span<double> x) const {
    auto next = x.begin();
    *next++ = 1;
    for (const double surprisal : views_.values.row(row)) *next++ = surprisal - 1;
    for (const auto& support : links_) *next++ = std::sqrt(std::max(support(row, positive_), 0.0));
    for (const auto& table : tables_) {
      const auto values = table.features.values.row(row);
      table.scaling.apply(values, {next, values.size()}, wildest_z_score);
      next += std::ssize(values);
    }
  }

  /// Credits each column that is above the usual with its share of the score.
  void credit(Index row, std::span<const double> shares, ensemble::Tally& tally) const {
    constexpr double negligible = 0.02;
    auto share = shares.begin() + 1;
    for (Index j = 0; j < views_.raw.columns; ++j, ++share) {
      if (*share < negligible || views_.raw(row, j) <= typical_(row, j)) continue;
      tally.add({view_causes_[j], *share, views_.raw(row, j), typical_(row, j)});
    }
    for (const auto& source : inherited_) tally.add(source, row, *share++);
    for (const auto& table : tables_) {
      for (Index j = 0; j < table.features.raw.columns; ++j, ++share) {
        if (*share < negligible || table.features.raw(row, j) <= table.typical[j]) continue;
        tally.add({table.causes[j], *share, table.features.raw(row, j), table.typical[j]});
      }
    }
  }

  ensemble::Causes causes;

 private:
  struct Table {
    FeaturesView features;
    Scaling scaling;
    std::span<const double> typical;
    std::vector<std::int32_t> causes;
  };

  FeaturesView views_;
  ConstMatrix typical_;
  std::int32_t positive_;
  std::vector<std::int32_t> view_causes_;
  std::vector<ConstMatrix> links_;
  std::vector<ensemble::Inherited> inherited_;
  std::vector<Table> tables_;
};

double queue_log_odds(double score) {
  return queue_intercept + queue_slope * (std::isnan(score) ? 0 : std::clamp(score, 0.0, 100.0));
}

/// Fits the regression, and returns the log-odds of its rows without their own labels.
std::vector<std::pair<std::int32_t, double>> learn_feedback(const Call& call,
                                                            const Regressors& regressors,
                                                            std::span<const std::int32_t> order) {
  const auto labels = call.input("labels").labels();
  std::vector<std::int32_t> bad, good, unknown;
  for (const auto row : order) {
    const auto label = labels.label[row];
    (label == LabelsView::unknown ? unknown : label == labels.positive ? bad : good).push_back(row);
  }
  std::vector<std::int32_t> rows;
  Examples examples;
  const auto add = [&](std::span<const std::int32_t> some, Index most, bool is_bad, double weight) {
    std::ranges::copy(evenly_spaced(some, most), std::back_inserter(rows));
    examples.inside.resize(rows.size(), std::uint8_t(is_bad));
    examples.weight.resize(rows.size(), weight);
  };
  add(bad, most_of_a_class, true, std::max(1.0, double(bad.size()) / most_of_a_class));
  add(good, most_of_a_class, false, std::max(1.0, double(good.size()) / most_of_a_class));
  const auto labelled = std::ssize(rows);
  add(unknown, std::max<Index>(presumed_good - std::ssize(good), 0), false, presumed_good_weight);

  // Known bad accounts alone say less about the weights than reviewed alerts do.
  const auto prior = regressors.prior(0.4 + 0.6 * std::min(double(good.size()) / 20, 1.0));
  const auto score = call.input("queue").vector("score");
  examples.rows = Matrix(std::ssize(rows), std::ssize(prior.mean));
  std::vector<double> offset(rows.size());
  for (Index i = 0; i < examples.rows.rows; ++i) {
    regressors.read(rows[i], examples.rows.row(i));
    offset[i] = queue_log_odds(score[rows[i]]);
  }
  const auto posterior = fit_with_prior(examples, offset, prior, workers_of(call));

  const auto known = double(bad.size());
  const bool hands_over = call.has("learner") && known >= call.number("fewest_bad");
  const double say = hands_over ? known / (known + call.number("hand_over")) : 0;
  call.model().put_vector("weights", posterior.weights);
  call.model().put_scalar("learner_share", say);
  call.note("learner_share", say);
  std::vector<std::pair<std::int32_t, double>> held_out(labelled);
  for (Index i = 0; i < labelled; ++i) held_out[i] = {rows[i], posterior.held_out[i]};
  return held_out;
}

std::int32_t learn_classes(const Call& call) {
  auto model = call.model();
  if (call.learning()) {
    const auto labels = call.input("labels").labels();
    model.put_texts("classes", labels.classes);
    model.put_scalar("positive", labels.positive);
  }
  const auto positive = model.scalar<std::int32_t>("positive");
  if (positive < -1 || positive >= model.texts("classes").size()) {
    throw Error("bad_model", "the model's classes are damaged; fit it again");
  }
  return positive;
}

}  // namespace

void run_feedback(const Call& call) {
  const auto positive = learn_classes(call);
  const auto model = call.model();
  const auto classes = model.texts("classes");
  auto output = call.output("evidence");
  output.put_texts("classes", classes);
  output.put_scalar("positive", positive);
  const auto queue = call.input("queue");
  const auto chances = output.add_matrix("values", queue.rows(), classes.size());
  if (positive < 0) return;  // Nothing can be said until the user names the bad class.

  std::vector<std::int32_t> order;
  if (call.learning()) {
    order =
        by_activity(call.input("views").matrix("raw", queue.rows(), view_count), workers_of(call));
  }
  Regressors regressors(call, positive, evenly_spaced(order, 4096));
  std::vector<double> held_out(queue.rows(), NAN);
  if (call.learning()) {
    for (const auto& [row, odds] : learn_feedback(call, regressors, order)) held_out[row] = odds;
  }
  const auto weights = model.vector("weights", std::ssize(regressors.prior(1).mean));
  const double say = model.scalar("learner_share");
  const bool is_share = say >= 0 && say <= 1;
  if (!is_share || !std::ranges::all_of(weights, [](double w) { return std::abs(w) < 1e100; })) {
    throw Error("bad_model", "the model's weights are damaged; fit it again");
  }

  const auto score = queue.vector("score");
  const ensemble::Inherited from_queue(queue, regressors.causes);
  ensemble::Inherited from_learner;
  ConstMatrix learnt;
  if (say > 0) {
    from_learner = {call.input("learner"), regressors.causes};
    learnt = call.input("learner").matrix("values", queue.rows(), classes.size());
  }
  const auto why = regressors.causes.attach_to(output, queue.rows(), causes_kept);
  workers_of(call).for_blocks(queue.rows(), 1024, [&](Block block) {
    std::vector<double> terms(weights.size());
    ensemble::Tally tally;
    for (Index row = block.begin; row < block.end; ++row) {
      regressors.read(row, terms);
      double odds = queue_log_odds(score[row]);
      const double queued = odds - queue_intercept;
      double total = queued + 1e-300;
      for (std::size_t j = 0; j < terms.size(); ++j) {
        odds += terms[j] *= weights[j];
        if (j > 0) total += std::max(terms[j], 0.0);
      }
      if (!std::isnan(held_out[row])) odds = held_out[row];
      if (say > 0) {
        const double chance = std::clamp(learnt(row, positive), 1e-6, 1 - 1e-6);
        odds = (1 - say) * odds + say * log_odds_of(chance);
        tally.add(from_learner, row, say);
      }
      std::ranges::fill(chances.row(row),
                        sigmoid(-odds) / double(std::max<Index>(classes.size() - 1, 1)));
      chances(row, positive) = sigmoid(odds);

      for (double& term : terms) term *= (1 - say) / total;
      tally.add(from_queue, row, (1 - say) * queued / total);
      regressors.credit(row, terms, tally);
      tally.write(why, row);
    }
  });
}

}  // namespace graphad::queue
