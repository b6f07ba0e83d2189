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
  if (!timed()) return;

  times_.resize(std::min(graph.edges(), background_sample));
  for (Index i = 0; i < std::ssize(times_); ++i) {
    times_[i] = graph.time[i * graph.edges() / std::ssize(times_)];
  }
  std::ranges::sort(times_);
  double distinct = 1;
  for (Index i = 1; i < std::ssize(times_); ++i) distinct += double(times_[i] != times_[i - 1]);
  tick_ = std::max(0.001, 1 / distinct);
}

double Background::activity(double first, double last) const {
  if (!timed()) return 1;
  const auto begin = std::ranges::lower_bound(times_, first);
  const auto count = std::upper_bound(begin, times_.end(), last) - begin;
  return double(count + 1) / double(times_.size() + 1);
}

}  // namespace graphad::patterns
