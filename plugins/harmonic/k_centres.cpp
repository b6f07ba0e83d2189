#include "plugins/harmonic/k_centres.hpp"

#include <cmath>

#include "support/statistics.hpp"

namespace graphad::harmonic {
namespace {

constexpr double faded_size = 0.05;

void offer_centre(std::vector<NearCentre>& nearest, Index k, NearCentre item) {
  if (std::ssize(nearest) == k) {
    if (!(item < nearest.back())) return;
    nearest.pop_back();
  }
  nearest.insert(std::upper_bound(nearest.begin(), nearest.end(), item), item);
}

}  // namespace

KCentres::KCentres(Centres centres, double radius2, const KCentresOptions& options)
    : options_(options), centres_(std::move(centres)), radius2_(radius2) {
  for (Index a = 0; a < centres_.count(); ++a) {
    near_.push_back(nearest_but(centres_.points.row(a), a));
  }
}

std::vector<NearCentre> KCentres::nearest(std::span<const double> point) const {
  return nearest_but(point, -1);
}

std::vector<NearCentre> KCentres::nearest_but(std::span<const double> point, Index excluded) const {
  std::vector<NearCentre> found;
  found.reserve(options_.k);
  for (std::int32_t a = 0; a < centres_.count(); ++a) {
    if (a == excluded) continue;
    offer_centre(found, options_.k, {squared_distance(point, centres_.points.row(a)), a});
  }
  return found;
}

Neighbours KCentres::neighbours() const {
  Neighbours all{centres_.count(), near_.empty() ? 0 : std::ssize(near_.front())};
  for (const auto& list : near_) {
    for (const auto& [distance2, centre] : list) {
      all.index.push_back(centre);
      all.distance2.push_back(distance2);
    }
  }
  return all;
}

void KCentres::add_class() {
  Matrix wider(centres_.count(), centres_.labels.columns + 1);
  for (Index a = 0; a < wider.rows; ++a) {
    std::ranges::copy(centres_.labels.row(a), wider.row(a).begin());
  }
  centres_.labels = std::move(wider);
}

bool KCentres::add(std::span<const double> point, std::int32_t label,
                   std::span<const NearCentre> nearest) {
  auto& [points, size, labels] = centres_;
  const bool is_new = nearest.empty() || nearest.front().distance2 > radius2_;
  const auto centre = is_new ? std::int32_t(points.rows) : nearest.front().centre;
  if (is_new) {
    for (Index a = 0; a < points.rows; ++a) {
      offer_centre(near_[a], options_.k, {squared_distance(point, points.row(a)), centre});
    }
    near_.emplace_back(nearest.begin(), nearest.end());
    points.values.insert(points.values.end(), point.begin(), point.end());
    labels.values.resize(++labels.rows * labels.columns);
    size.resize(++points.rows);
  }
  ++size[centre];
  if (label >= 0) ++labels(centre, label);
  return is_new;
}

bool KCentres::merge() {
  const bool crowded = centres_.count() > options_.limit;
  while (centres_.count() > options_.limit) {
    double closest = HUGE_VAL;
    for (const auto& list : near_) closest = std::min(closest, list.front().distance2);
    radius2_ = std::max(options_.growth * options_.growth * radius2_, closest);
    merge_within_radius();
  }
  return crowded;
}

void KCentres::merge_within_radius() {
  auto& [points, size, labels] = centres_;
  std::vector<std::int32_t> kept, merged;
  const auto nearest_kept = [&](Index a) {
    NearCentre best{HUGE_VAL, -1};
    for (const std::int32_t b : kept) {
      best = std::min(best, {squared_distance(centres_.points.row(a), centres_.points.row(b)), b});
    }
    return best;
  };
  for (const std::int32_t a : descending_order(size)) {
    const bool apart = kept.empty() || near_[a].front().distance2 > radius2_ ||
                       nearest_kept(a).distance2 > radius2_;
    (apart ? kept : merged).push_back(a);
  }
  for (const std::int32_t a : merged) {
    const Index into = nearest_kept(a).centre;
    size[into] += size[a];
    for (Index c = 0; c < labels.columns; ++c) labels(into, c) += labels(a, c);
  }
  std::ranges::sort(kept);
  keep_only(kept);
}

std::optional<std::vector<std::int32_t>> KCentres::fade(double factor) {
  // Left alone, a count would sink into the subnormal numbers, which are slow.
  for (double& count : centres_.labels.values) count = count < 1e-30 ? 0 : count * factor;
  for (double& size : centres_.size) size *= factor;
  if (std::ranges::none_of(centres_.size, [](double size) { return size < faded_size; })) return {};

  std::vector<std::int32_t> kept;
  for (std::int32_t a = 0; a < centres_.count(); ++a) {
    if (centres_.size[a] >= faded_size) kept.push_back(a);
  }
  keep_only(kept);
  return kept;
}

void KCentres::narrow() {
  if (2 * centres_.count() < options_.limit) radius2_ /= options_.growth * options_.growth;
}

/// `kept` rises, so ties between distances fall as they would in a fresh search.
void KCentres::keep_only(std::span<const std::int32_t> kept) {
  std::vector<std::int32_t> moved_to(centres_.count(), -1);
  std::vector<double> sizes;
  std::vector<std::vector<NearCentre>> lists;
  for (const std::int32_t a : kept) {
    moved_to[a] = std::int32_t(sizes.size());
    sizes.push_back(centres_.size[a]);
    lists.push_back(std::move(near_[a]));
  }
  centres_ = {take_rows(centres_.points, kept), std::move(sizes), take_rows(centres_.labels, kept)};
  near_ = std::move(lists);

  for (Index a = 0; a < centres_.count(); ++a) {
    for (NearCentre& item : near_[a]) item.centre = moved_to[item.centre];
    if (std::ranges::count(near_[a], -1, &NearCentre::centre) > 0) {
      near_[a] = nearest_but(centres_.points.row(a), a);
    }
  }
}

}  // namespace graphad::harmonic
