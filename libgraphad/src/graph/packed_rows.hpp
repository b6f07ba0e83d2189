// The brute-force part of the neighbour search: filter in single precision, refine in double.
#pragma once

#include "graph/knn.hpp"

namespace graphad {

/// Some rows of a matrix, laid out so that a query is compared with many at a time.
///
/// They are held in single precision, about an origin nearby, and give a lower bound on each
/// distance. Where that leaves an order in doubt, rows are measured again in double precision, so
/// rounding never changes an answer. The matrix must outlive this.
class PackedRows {
 public:
  PackedRows() = default;
  PackedRows(ConstMatrix reference, std::vector<std::int32_t> members,
             std::span<const double> origin);

  [[nodiscard]] Index size() const { return std::ssize(members_); }

  /// Enters the members into the lists of the chosen queries. Of two rows at one distance, the
  /// earlier is the nearer. Squared distances may be too small by the factor `slack`.
  void scan(ConstMatrix queries, std::span<const std::int32_t> chosen, Neighbours& best) const;
  /// Where the reference rows are the queries: scans two sets of members for each other, at the
  /// cost of one direction.
  void scan_both_ways(const PackedRows& other, Neighbours& best) const;
  [[nodiscard]] static double slack(Index columns);
  /// Makes the distances of full lists exact, whichever rows of the matrix filled them.
  void refine(ConstMatrix queries, std::span<const std::int32_t> chosen, Neighbours& best) const;

  /// Calls `take` for each chosen query, with a close lower bound on its squared distance to each
  /// member.
  using TakeBounds = std::function<void(std::int32_t query, std::span<const double> bounds)>;
  void lower_bounds(ConstMatrix queries, std::span<const std::int32_t> chosen,
                    const TakeBounds& take) const;

 private:
  struct Scan;

  ConstMatrix reference_;
  std::vector<std::int32_t> members_;
  std::vector<double> origin_;
  double unit_ = 1;  ///< A power of two that brings the coordinates near 1.
  /// For each strip of members: their squared lengths, and then their coordinates by column.
  std::vector<float> strips_;
};

}  // namespace graphad
