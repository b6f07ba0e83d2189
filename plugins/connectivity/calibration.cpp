#include "plugins/connectivity/calibration.hpp"

#include <array>
#include <cmath>
#include <numeric>

namespace graphad::connectivity {
namespace {

constexpr std::array sharpness_choices{1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0, 6.0};

void sharpen(std::span<const double> shares, double sharpness, std::span<double> truth) {
  constexpr double least_share = 0.01;  // No class is ever ruled out.
  std::ranges::transform(shares, truth.begin(),
                         [&](double share) { return std::pow(share + least_share, sharpness); });
  const double sum = std::accumulate(truth.begin(), truth.end(), 0.0);
  for (double& part : truth) part /= sum;
}

/// Writes P(true class is c, and the label is `label`) for each c, and returns their sum.
double joint_with_label(std::span<const double> truth, std::span<const double> flip_rate,
                        std::int32_t label, std::span<double> joint) {
  const double spread = 1 / double(truth.size() - 1);
  for (std::size_t c = 0; c < truth.size(); ++c) joint[c] = truth[c] * flip_rate[c] * spread;
  joint[label] = truth[label] * (1 - flip_rate[label]);
  return std::accumulate(joint.begin(), joint.end(), 0.0);
}

/// One round of expectation-maximisation.
std::vector<double> better_rates(ConstMatrix truth, std::span<const std::int32_t> label,
                                 std::span<const double> rates, bool shared) {
  constexpr double highest_rate = 0.4;  // Near a half, two classes could swap their meanings.
  std::vector<double> joint(rates.size());
  std::vector<double> members(rates.size());
  std::vector<double> kept(rates.size());
  for (Index i = 0; i < truth.rows; ++i) {
    const double scale = 1 / joint_with_label(truth.row(i), rates, label[i], joint);
    for (std::size_t c = 0; c < joint.size(); ++c) members[c] += joint[c] * scale;
    kept[label[i]] += joint[label[i]] * scale;
  }
  if (shared) {
    std::ranges::fill(members, std::accumulate(members.begin(), members.end(), 0.0));
    std::ranges::fill(kept, std::accumulate(kept.begin(), kept.end(), 0.0));
  }
  // Half a flip is added, since finding none does not show that there can be none.
  std::vector<double> better(rates.size());
  for (std::size_t c = 0; c < better.size(); ++c) {
    better[c] = std::min((members[c] - kept[c] + 0.5) / (members[c] + 1), highest_rate);
  }
  return better;
}

struct FittedNoise {
  NoiseModel model;
  double log_likelihood = 0;
};

FittedNoise fit_rates(ConstMatrix shares, std::span<const std::int32_t> label, double sharpness,
                      bool shared, const Workers& workers) {
  constexpr int most_rounds = 100;
  constexpr double tolerance = 1e-5;
  Matrix truth(shares.rows, shares.columns);
  for (Index i = 0; i < shares.rows; ++i) sharpen(shares.row(i), sharpness, truth.row(i));

  std::vector<double> rates(shares.columns, 0.05);
  for (int round = 0; round < most_rounds; ++round) {
    workers.poll();
    const auto before = std::exchange(rates, better_rates(truth, label, rates, shared));
    const auto near = [&](double a, double b) { return std::abs(a - b) < tolerance; };
    if (std::ranges::equal(before, rates, near)) break;
  }

  double log_likelihood = 0;
  std::vector<double> joint(shares.columns);
  for (Index i = 0; i < shares.rows; ++i) {
    log_likelihood += std::log(joint_with_label(truth.row(i), rates, label[i], joint));
  }
  return {{sharpness, rates}, log_likelihood};
}

/// The chance that two labels differ: how much there is to predict.
double impurity(std::span<const std::int32_t> label, Index classes) {
  std::vector<double> share(classes);
  for (const auto c : label) share[c] += 1 / double(label.size());
  return std::max(1 - std::inner_product(share.begin(), share.end(), share.begin(), 0.0), 0.0);
}

}  // namespace

NoiseModel NoiseModel::fit(ConstMatrix shares, std::span<const std::int32_t> label,
                           std::span<const std::int32_t> rows, const Workers& workers) {
  // A few rates need no more rows than this.
  const Index most_rows = std::max<Index>(2000, 400'000 / shares.columns);
  const Index count = std::min(std::ssize(rows), most_rows);
  std::vector<std::int32_t> sample(count);
  std::vector<std::int32_t> their_label(count);
  for (Index i = 0; i < count; ++i) {
    sample[i] = rows[i * std::ssize(rows) / count];
    their_label[i] = label[sample[i]];
  }
  const auto their_shares = take_rows(shares, sample);

  std::vector<FittedNoise> fits(sharpness_choices.size());
  workers.for_each(std::ssize(fits), [&](Index i) {
    fits[i] = fit_rates(their_shares, their_label, sharpness_choices[i], false, workers);
  });
  // Shares that predict the noisy labels perfectly fit as well with no flips at all, so likelihood
  // alone finds too few. Of the fits that are about as good as the best, take the sharpest.
  const double enough = std::ranges::max(fits, {}, &FittedNoise::log_likelihood).log_likelihood -
                        0.004 * double(count) * impurity(their_label, shares.columns);
  while (fits.back().log_likelihood < enough) fits.pop_back();

  const auto& separate = fits.back();
  const auto shared = fit_rates(their_shares, their_label, separate.model.sharpness, true, workers);
  const double price = 0.5 * double(shares.columns - 1) * std::log(double(count + 1));
  return separate.log_likelihood - price > shared.log_likelihood ? separate.model : shared.model;
}

double NoiseModel::probability_wrong(std::span<const double> shares, std::int32_t label) const {
  std::vector<double> joint(shares.size());
  sharpen(shares, sharpness, joint);
  const auto truth = joint;
  const double likelihood = joint_with_label(truth, flip_rate, label, joint);
  joint[label] = 0;
  return std::accumulate(joint.begin(), joint.end(), 0.0) / likelihood;
}

void NoiseModel::save(WritableArrays& model) const {
  model.put_scalar("sharpness", sharpness);
  model.put_vector("flip_rate", flip_rate);
}

NoiseModel NoiseModel::load(const Arrays& model, Index classes) {
  const double sharpness = model.scalar("sharpness");
  const auto rates = model.vector("flip_rate", classes);
  if (std::ranges::count(sharpness_choices, sharpness) == 0 ||
      !std::ranges::all_of(rates, [](double rate) { return rate > 0 && rate < 1; })) {
    throw Error("bad_model", "the model's calibration is damaged");
  }
  return {sharpness, {rates.begin(), rates.end()}};
}

}  // namespace graphad::connectivity
