// The quantiles of a series that lies in many buckets.
#pragma once

#include <graphad/plugin.hpp>

namespace graphad {

/// Ranks from the top, falling from `length` to 1: about 1000 at most, and densest at the top.
[[nodiscard]] std::vector<Index> thinned_ranks(Index length);

/// The highest 96 values are exact, and any other is off by about 1% of its rank at most.
class Digest {
 public:
  struct Entry {
    double value;
    double count;  ///< How many values it stands for.
  };

  /// Adds a bucket's share of the series, which has no NaN, to its report.
  static void put(Port report, const std::string& name, std::vector<double> values);
  Digest(std::span<const Port> reports, const std::string& name);

  /// From the highest down.
  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  [[nodiscard]] Index size() const { return reached_.empty() ? 0 : reached_.back(); }
  /// The highest has rank 1.
  [[nodiscard]] double at_rank(Index rank) const;
  /// As `quantile` in statistics.hpp.
  [[nodiscard]] double quantile(double level) const;

 private:
  std::vector<Entry> entries_;
  std::vector<Index> reached_;  ///< The last rank that each entry stands for.
};

}  // namespace graphad
