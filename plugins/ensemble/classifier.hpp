// Logistic regression and boosted trees, side by side, for one class against the rest.
#pragma once

#include "plugins/ensemble/boosting.hpp"
#include "support/scaling.hpp"

namespace graphad::ensemble {

struct ClassifierOptions {
  double penalty;
  BoostingOptions boosting;
};

/// Each learner's chance that a row is in the class.
struct Chances {
  double linear = 0;
  double trees = 0;

  [[nodiscard]] double blend(double trees_share) const {
    return (1 - trees_share) * linear + trees_share * trees;
  }
};

class Classifier {
 public:
  /// Of more columns, those that tell the class apart best on their own are used.
  static constexpr Index most_columns = 256;

  /// One thread's working space. After `judge`, it says how far each of `columns()` raised each
  /// learner's log-odds.
  struct Attributions {
    std::vector<double> linear;
    std::vector<double> trees;
    std::vector<double> row;
  };

  /// The examples need at least one column.
  [[nodiscard]] static Classifier fit(Examples examples, const ClassifierOptions& options,
                                      const Workers& workers);

  [[nodiscard]] Chances judge(std::span<const double> row, Attributions& attributions) const;
  [[nodiscard]] std::span<const std::int32_t> columns() const { return columns_; }

  void save(WritableArrays& model, const std::string& prefix) const;
  /// Throws Error unless the model is sound for rows of this many columns.
  [[nodiscard]] static Classifier load(const Arrays& model, const std::string& prefix, Index width);

 private:
  std::vector<std::int32_t> columns_;
  Scaling scaling_;
  std::vector<double> weights_;
  Trees trees_;
};

}  // namespace graphad::ensemble
