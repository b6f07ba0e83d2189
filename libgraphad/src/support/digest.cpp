#include "support/digest.hpp"

#include "support/statistics.hpp"

namespace graphad {

std::vector<Index> thinned_ranks(Index length) {
  std::vector<Index> ranks;
  for (Index rank = length; rank > 0;) {
    ranks.push_back(rank);
    rank -= std::max<Index>(1, std::min(rank / 48, length / 512));
  }
  return ranks;
}

void Digest::put(Port report, const std::string& name, std::vector<double> values) {
  sort_rising(values);
  const auto ranks = thinned_ranks(std::ssize(values));
  const auto entries = report.add_matrix(name, std::ssize(ranks), 2);
  for (Index k = 0; k < entries.rows; ++k) {
    const Index count = ranks[k] - (k + 1 < entries.rows ? ranks[k + 1] : 0);
    entries(k, 0) = values[values.size() - ranks[k] + count / 2];
    entries(k, 1) = double(count);
  }
}

Digest::Digest(std::span<const Port> reports, const std::string& name) {
  for (const auto& report : reports) {
    const auto own = report.matrix(name, Arrays::any, 2);
    for (Index k = 0; k < own.rows; ++k) entries_.push_back({own(k, 0), own(k, 1)});
  }
  std::ranges::stable_sort(entries_, std::greater{}, &Entry::value);
  for (const auto& entry : entries_) reached_.push_back(size() + Index(entry.count));
}

double Digest::at_rank(Index rank) const {
  return entries_[std::ranges::lower_bound(reached_, rank) - reached_.begin()].value;
}

double Digest::quantile(double level) const {
  if (size() == 0) return 0;
  const double place = level * double(size() - 1);
  const Index rank = size() - Index(place);
  return std::lerp(at_rank(rank), at_rank(std::max<Index>(rank - 1, 1)), place - std::floor(place));
}

}  // namespace graphad
