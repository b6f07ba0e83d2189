#include "plugins/patterns/background.hpp"

#include "support/random.hpp"
#include "support/statistics.hpp"

namespace graphad::patterns {
namespace {

constexpr Index background_sample = 4096;

double mean_of_active(const Ledger& ledger, Payments (Ledger::*side)(Index) const) {
  Index active = 0;
  for (Index account = 0; account < ledger.accounts(); ++account) {
    active += Index(!(ledger.*side)(account).empty());
  }
  return active == 0 ? 1 : double(ledger.payments()) / double(active);
}

/// The gap below which a quarter of the pairs of payments lie.
double lower_quartile_gap(std::span<const double> amounts) {
  Random random(0);
  const auto draw = [&] { return std::abs(amounts[random.below(std::ssize(amounts))]); };
  std::vector<double> gaps(background_sample);
  for (auto& gap : gaps) {
    const double first = draw();
    gap = amount_gap(first, draw());
  }
  return quantile(std::move(gaps), 0.25);
}

std::vector<double> evenly_spaced(std::span<const double> all) {
  std::vector<double> sample(std::min(std::ssize(all), background_sample));
  for (Index i = 0; i < std::ssize(sample); ++i) {
    sample[i] = all[i * std::ssize(all) / std::ssize(sample)];
  }
  return sample;
}

}  // namespace

double excess_surprise(double count, double expected) {
  constexpr double shape = 8;  // An account's rate varies by about a third from window to window.
  if (count <= expected) return 0;
  return count * std::log(count / expected) -
         (count + shape) * std::log((count + shape) / (expected + shape));
}

Background::Background(const GraphView& graph, const Ledger& ledger)
    : span_(time_span(graph)),
      has_amounts_(!graph.weight.empty()),
      log_accounts_(std::log(double(std::max<Index>(graph.nodes, 1)))),
      typical_in_(mean_of_active(ledger, &Ledger::in)),
      typical_out_(mean_of_active(ledger, &Ledger::out)) {
  if (has_amounts_) per_gap_ = 1 / std::clamp(4 * lower_quartile_gap(graph.weight), 0.01, 1.0);
  sizes_ = evenly_spaced(graph.weight);
  for (auto& size : sizes_) size = std::abs(size);
  std::ranges::sort(sizes_);
  if (!sizes_.empty() && sizes_.front() == sizes_.back()) sizes_.clear();
  if (!timed()) return;

  times_ = evenly_spaced(graph.time);
  std::ranges::sort(times_);
  double distinct = 1;
  for (Index i = 1; i < std::ssize(times_); ++i) distinct += double(times_[i] != times_[i - 1]);
  tick_ = std::max(0.001, 1 / distinct);
  const auto has_minutes = [](double time) { return std::fmod(time, 3600) != 0; };
  if (graph.dated && std::ranges::any_of(times_, has_minutes)) {
    batch_gap_ = std::min(30.0, span_ / 20'000);  // Less in a file of a few days.
  }
}

double Background::chance_of_size(double amount) const {
  const auto as_large = sizes_.end() - std::ranges::lower_bound(sizes_, amount);
  return double(as_large + 1) / double(sizes_.size() + 1);
}

double Background::activity(double first, double last) const {
  if (!timed()) return 1;
  const auto begin = std::ranges::lower_bound(times_, first);
  const auto count = std::upper_bound(begin, times_.end(), last) - begin;
  return double(count + 1) / double(times_.size() + 1);
}

}  // namespace graphad::patterns
