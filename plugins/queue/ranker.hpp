// The order in which accounts deserve a look, before any verdict. docs/detection.md has the
// formula.
#pragma once

#include "plugins/ensemble/reasons.hpp"
#include "plugins/ensemble/surprisal.hpp"
#include "plugins/queue/peers.hpp"

namespace graphad::queue {

/// The figures of money, and then the scores of shape, from the ports of review_queue.
class ViewFigures {
 public:
  explicit ViewFigures(const Call& call);

  [[nodiscard]] double operator()(Index account, Index view) const;
  [[nodiscard]] std::vector<double> column(Index view) const;
  /// Of the accounts that have any.
  [[nodiscard]] std::vector<double> one_offs() const;

  MoneyView money;

 private:
  std::array<std::span<const double>, 2> shapes_;
};

/// Each account's most suspect partner, and what that adds to its sum.
struct Company {
  std::vector<double> suspicion;
  std::vector<std::int32_t> partner;

  /// What an account shows its partners: its sum, discounted if it is a hub.
  [[nodiscard]] static std::vector<float> shown(std::span<const double> sum,
                                                std::span<const double> obscurity);
  /// `shown` is of every node, and the others are of the accounts. Adds the suspicion to `sum`.
  [[nodiscard]] static Company join(const GraphView& graph, std::span<const float> shown,
                                    std::span<double> sum, std::span<const double> obscurity);
};

class Ranker {
 public:
  /// The model must have the surprisals of the views, and `one_off`. A step that is learning then
  /// saves its peers.
  explicit Ranker(const Call& call);

  /// What each account's own views add up to.
  [[nodiscard]] std::vector<double> sums() const;
  /// `sum` is of every node, with its company, and the model must have its surprisals as "sum".
  void write_outputs(std::span<const double> sum, const Company& company) const;

 private:
  struct Row {
    Index account;
    std::array<double, view_count> raw, surprisal;
  };
  /// What each view adds to an account's sum.
  struct Parts {
    std::array<double, view_count> of{};

    [[nodiscard]] double sum() const;
  };

  [[nodiscard]] Index rows() const { return money_.figure.rows; }
  [[nodiscard]] Row row_of(Index account) const;
  [[nodiscard]] double ceiling_of(const Row& row, int view) const;
  [[nodiscard]] double outward_share(const Row& row) const;
  [[nodiscard]] Parts parts_of(const Row& row) const;
  [[nodiscard]] std::pair<double, int> second_lane(const Row& row) const;
  void explain_shape(const ensemble::Inherited& source, std::span<const Index> column,
                     std::span<const std::int32_t> plain, Index account, double share,
                     ensemble::Tally& tally) const;
  void write_scores(std::span<const double> sum, const Company& company) const;
  void write_views() const;

  const Call& call_;
  Workers workers_;
  ViewFigures figures_;
  const MoneyView& money_ = figures_.money;
  FeaturesView shape_;
  ConstMatrix scheme_surprise_;
  ensemble::Surprisals surprisals_;
  Peers peers_;
  Matrix peers_surprisal_;  ///< Of each anchor's typical figures.
  std::array<Index, 2> counts_{shape_.columns.find("count_out"), shape_.columns.find("count_in")};
  double usual_one_off_ = 0;
  double identity_views_ = 0;  ///< How many the input has.
};

}  // namespace graphad::queue
