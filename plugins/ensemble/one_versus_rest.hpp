// A classifier for each class against the rest, and how its two learners and the prior are weighed.
#pragma once

#include "plugins/ensemble/classifier.hpp"
#include "plugins/ensemble/design_matrix.hpp"
#include "plugins/ensemble/training_set.hpp"

namespace graphad::ensemble {

struct Weighing {
  double trees_share = 0.5;  ///< Of the blended chance; the rest is the regression's.
  double prior_weight = 0;   ///< Log-odds of being bad that one unit of prior surprisal adds.
  double prior_centre = 0;   ///< The surprisal that adds nothing.
};

/// Of two classes only one has a classifier: the bad one, or else the second.
class OneVersusRest {
 public:
  struct Scratch {
    std::vector<double> row;
    std::vector<Classifier::Attributions> attributions;
    std::vector<double> parts;
    Tally tally;
  };

  OneVersusRest(Index classes, std::int32_t positive);

  [[nodiscard]] Index size() const { return std::ssize(classifiers_); }
  [[nodiscard]] std::int32_t class_of(Index member) const;
  [[nodiscard]] Classifier& operator[](Index member) { return classifiers_[member]; }

  /// Writes the chance of each class.
  void predict(const DesignMatrix& design, Index row, const Weighing& weighing,
               std::span<double> chances, Scratch& scratch) const;
  /// Writes the row's chance of each class, and what speaks for the bad class or else the
  /// likeliest.
  void judge(const DesignMatrix& design, Index row, const Weighing& weighing,
             std::span<double> chances, const Contributions& why, Scratch& scratch) const;

 private:
  void explain(const DesignMatrix& design, Index row, const Weighing& weighing,
               std::int32_t subject, Scratch& scratch) const;

  Index classes_;
  std::int32_t positive_;
  std::vector<Classifier> classifiers_;
};

/// Classifiers for cross-validation: the one at position f has not seen fold f, and the last saw
/// all.
struct FoldModels {
  std::vector<OneVersusRest> models;
  std::vector<std::int32_t> fold;  ///< Of each row of the training set.
  Weighing weighing;
};

/// The trees' share is the one, from 0.1 to 0.9, under which the held-out labels are likeliest.
/// The prior counts where rows had to be presumed good, and fades as bad labels pass ten.
[[nodiscard]] FoldModels fit_folds(const DesignMatrix& design, const TrainingSet& training,
                                   const LabelsView& labels, Index folds,
                                   const ClassifierOptions& options, const Workers& workers);

}  // namespace graphad::ensemble
