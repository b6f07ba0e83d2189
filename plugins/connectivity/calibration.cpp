#include "plugins/connectivity/calibration.hpp"

#include <array>
#include <cmath>
#include <numeric>

namespace graphad::connectivity {
namespace {

constexpr std::array sharpness_choices{1.0, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0, 4.0, 6.0};
constexpr double largest_lean = 1e4;

void sharpen(std::span<double> shares, double sharpness) {
  constexpr double least_share = 0.01;  // No class is ever ruled out.
  for (double& share : shares) share = std::pow(share + least_share, sharpness);
}

/// What the model makes of one row.
struct Belief {
  std::vector<double> truth;  ///< P(the true class is c).
  std::vector<double> joint;  ///< P(the true class is c, and the row got its label).

  explicit Belief(std::size_t classes) : truth(classes), joint(classes) {}

  /// Returns the likelihood of the label, which is the sum of `joint`.
  double update(const NoiseModel& model, std::span<const double> sharpened, std::int32_t label) {
    const double scale =
        1 / std::inner_product(sharpened.begin(), sharpened.end(), model.lean.begin(), 0.0);
    const double spread = 1 / double(truth.size() - 1);
    for (std::size_t c = 0; c < truth.size(); ++c) {
      truth[c] = sharpened[c] * model.lean[c] * scale;
      joint[c] = truth[c] * model.flip_rate[c] * spread;
    }
    joint[label] = truth[label] * (1 - model.flip_rate[label]);
    return std::accumulate(joint.begin(), joint.end(), 0.0);
  }
};

/// One round of expectation-maximisation, with a damped Newton step for the leans.
NoiseModel improved(NoiseModel model, ConstMatrix sharpened, std::span<const std::int32_t> label,
                    bool alike) {
  constexpr double highest_rate = 0.4;  // Near a half, two classes could swap their meanings.
  struct Tally {
    double members = 0, kept = 0, expected = 0, variance = 0;
  };
  std::vector<Tally> tallies(sharpened.columns);
  Belief belief(tallies.size());
  double all_kept = 0;
  for (Index i = 0; i < sharpened.rows; ++i) {
    const double scale = 1 / belief.update(model, sharpened.row(i), label[i]);
    for (std::size_t c = 0; c < tallies.size(); ++c) {
      tallies[c].members += belief.joint[c] * scale;
      tallies[c].expected += belief.truth[c];
      tallies[c].variance += belief.truth[c] * (1 - belief.truth[c]);
    }
    tallies[label[i]].kept += belief.joint[label[i]] * scale;
    all_kept += belief.joint[label[i]] * scale;
  }
  // Half a flip is added, since finding none does not show that there can be none.
  const auto rate = [&](double members, double kept) {
    return std::min((members - kept + 0.5) / (members + 1), highest_rate);
  };
  for (std::size_t c = 0; c < tallies.size(); ++c) {
    const auto [members, kept, expected, variance] = tallies[c];
    model.flip_rate[c] = alike ? rate(double(sharpened.rows), all_kept) : rate(members, kept);
    if (alike) continue;
    const double step = std::clamp((members - expected) / (2 * variance + 1), -1.0, 1.0);
    model.lean[c] = std::clamp(model.lean[c] * std::exp(step), 1 / largest_lean, largest_lean);
  }
  return model;
}

/// The chance that two labels differ: how much there is to predict.
double impurity(std::span<const std::int32_t> label, Index classes) {
  std::vector<double> share(classes);
  for (const auto c : label) share[c] += 1 / double(label.size());
  return std::max(1 - std::inner_product(share.begin(), share.end(), share.begin(), 0.0), 0.0);
}

struct FittedNoise {
  NoiseModel model;
  double merit = 0;  ///< The log likelihood, less the price of each class's own figures.
};

FittedNoise fit_rates(Matrix shares, std::span<const std::int32_t> label, double sharpness,
                      bool alike, const Workers& workers) {
  constexpr int most_rounds = 60;
  constexpr double tolerance = 2e-5;
  sharpen(shares.values, sharpness);
  NoiseModel model{sharpness, std::vector(shares.columns, 0.05), std::vector(shares.columns, 1.0)};
  for (int round = 0; round < most_rounds; ++round) {
    workers.poll();
    const auto before = std::exchange(model, improved(model, shares, label, alike));
    const auto near = [&](double a, double b) { return std::abs(a - b) < tolerance; };
    if (std::ranges::equal(before.flip_rate, model.flip_rate, near)) break;
  }

  // Where one class is rare, its few rows are all the data that the extra figures rest on.
  const double telling_rows = double(shares.rows) * impurity(label, shares.columns);
  double merit = alike ? 0 : -double(shares.columns - 1) * std::log1p(telling_rows);
  Belief belief(shares.columns);
  for (Index i = 0; i < shares.rows; ++i) {
    merit += std::log(belief.update(model, shares.row(i), label[i]));
  }
  return {model, merit};
}

}  // namespace

NoiseModel NoiseModel::fit(ConstMatrix shares, std::span<const std::int32_t> label,
                           std::span<const std::int32_t> rows, const Workers& workers) {
  // A few rates need no more rows than this.
  const Index most_rows = std::max<Index>(2000, 100'000 / shares.columns);
  const Index count = std::min(std::ssize(rows), most_rows);
  std::vector<std::int32_t> sample(count);
  std::vector<std::int32_t> their_label(count);
  for (Index i = 0; i < count; ++i) {
    sample[i] = rows[i * std::ssize(rows) / count];
    their_label[i] = label[sample[i]];
  }
  const auto their_shares = take_rows(shares, sample);

  std::vector<FittedNoise> fits(2 * sharpness_choices.size());
  workers.for_each(std::ssize(fits), [&](Index i) {
    fits[i] = fit_rates(their_shares, their_label, sharpness_choices[i / 2], i % 2 == 0, workers);
  });
  // Shares that predict the noisy labels perfectly fit as well with no flips at all, so likelihood
  // alone finds too few. Of the fits that are about as good as the best, take the sharpest.
  const double enough = std::ranges::max(fits, {}, &FittedNoise::merit).merit -
                        0.004 * double(count) * impurity(their_label, shares.columns);
  const auto preference = [&](const FittedNoise& fit) {
    return std::pair(fit.merit >= enough ? fit.model.sharpness : 0, fit.merit);
  };
  return std::ranges::max(fits, {}, preference).model;
}

double NoiseModel::probability_wrong(std::span<const double> shares, std::int32_t label) const {
  std::vector<double> sharpened(shares.begin(), shares.end());
  sharpen(sharpened, sharpness);
  Belief belief(shares.size());
  const double likelihood = belief.update(*this, sharpened, label);
  belief.joint[label] = 0;
  return std::accumulate(belief.joint.begin(), belief.joint.end(), 0.0) / likelihood;
}

void NoiseModel::save(WritableArrays& model) const {
  model.put_scalar("sharpness", sharpness);
  model.put_vector("flip_rate", flip_rate);
  model.put_vector("lean", lean);
}

NoiseModel NoiseModel::load(const Arrays& model, Index classes) {
  const double sharpness = model.scalar("sharpness");
  const auto rates = model.vector("flip_rate", classes);
  const auto leans = model.vector("lean", classes);
  const auto is_rate = [](double rate) { return rate > 0 && rate < 1; };
  const auto is_lean = [](double lean) { return lean >= 1 / largest_lean && lean <= largest_lean; };
  if (std::ranges::count(sharpness_choices, sharpness) == 0 ||
      !std::ranges::all_of(rates, is_rate) || !std::ranges::all_of(leans, is_lean)) {
    throw Error("bad_model", "the model's calibration is damaged; fit it again");
  }
  return {sharpness, {rates.begin(), rates.end()}, {leans.begin(), leans.end()}};
}

}  // namespace graphad::connectivity
