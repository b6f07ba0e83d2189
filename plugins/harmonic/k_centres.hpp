// Incremental k-centres (Charikar et al. 1997): a bounded summary of an unbounded stream.
#pragma once

#include <optional>

#include "graph/knn.hpp"
#include "plugins/harmonic/quantised.hpp"

namespace graphad::harmonic {

struct KCentresOptions {
  Index limit;    ///< The most centres that are kept.
  Index k;        ///< Each centre's number of neighbours.
  double growth;  ///< g > 1: the radius grows by at least this factor when centres are merged.
};

struct NearCentre {
  double distance2;
  std::int32_t centre;

  bool operator<(const NearCentre& other) const {
    return distance2 != other.distance2 ? distance2 < other.distance2 : centre < other.centre;
  }
};

/// Centres are farther than the radius R apart. Unless `fade` or `narrow` is used, their sizes add
/// up to the rows seen, and each row is within R g / (g - 1) of the centre that counts it.
class KCentres {
 public:
  KCentres(Centres centres, double radius2, const KCentresOptions& options);

  [[nodiscard]] const Centres& centres() const { return centres_; }
  [[nodiscard]] double radius2() const { return radius2_; }
  /// The k centres nearest to a point, or all if there are fewer; the nearest first.
  [[nodiscard]] std::vector<NearCentre> nearest(std::span<const double> point) const;
  /// Among the centres. Kept up to date, so this costs only a copy.
  [[nodiscard]] Neighbours neighbours() const;

  void add_class();
  /// Counts a row with its `nearest` centre if that is within R. Otherwise the row becomes the last
  /// centre, and the result is true.
  bool add(std::span<const double> point, std::int32_t label, std::span<const NearCentre> nearest);
  /// Grows R and merges centres until they are within the limit. False if they already were.
  bool merge();
  /// Multiplies all counts, and drops the centres that have faded away. Returns the old positions
  /// of those that stay, or nothing if all do.
  std::optional<std::vector<std::int32_t>> fade(double factor);
  /// Lets R shrink one step if less than half of the limit is in use.
  void narrow();

 private:
  void merge_within_radius();
  void keep_only(std::span<const std::int32_t> kept);
  [[nodiscard]] std::vector<NearCentre> nearest_but(std::span<const double> point,
                                                    Index excluded) const;

  KCentresOptions options_;
  Centres centres_;
  double radius2_;
  std::vector<std::vector<NearCentre>> near_;
};

}  // namespace graphad::harmonic
