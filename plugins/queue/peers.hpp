// What is typical of the accounts most like each one.
#pragma once

#include "plugins/queue/figures.hpp"
#include "support/parallel.hpp"

namespace graphad::queue {

/// Peers are alike in their numbers of payments and partners, and in those columns of the step's
/// `table` that go with those numbers and with turnover: the kind of customer does, and a country
/// that has nothing to do with them does not.
///
/// At most 1,024 anchors each take the median figures of their nearest accounts in a sample of
/// 4,096, and every account takes those of its nearest anchor. So the time is linear. The sample
/// depends on the figures alone, and not on ids, the order of the rows or the seed.
class Peers {
 public:
  /// A step that is learning first saves the anchors in its model.
  Peers(const Call& call, ConstMatrix figure, ConstMatrix shape);

  /// The figures, and then the columns of the shape. Each is the figure of one of the peers.
  [[nodiscard]] std::span<const double> typical(Index account) const {
    return typical_.row(anchor_[account]);
  }
  [[nodiscard]] ConstMatrix of_anchors() const { return typical_; }
  [[nodiscard]] Index anchor(Index account) const { return anchor_[account]; }
  [[nodiscard]] std::span<const std::int32_t> anchors() const { return anchor_; }

 private:
  ConstMatrix typical_;
  std::vector<std::int32_t> anchor_;
};

/// The accounts from the least busy to the most, whatever their ids and order in the file.
[[nodiscard]] std::vector<std::int32_t> by_activity(ConstMatrix figure, const Workers& workers);

/// At most `most` of the rows, at equal steps.
[[nodiscard]] std::vector<std::int32_t> evenly_spaced(std::span<const std::int32_t> rows,
                                                      Index most);

}  // namespace graphad::queue
