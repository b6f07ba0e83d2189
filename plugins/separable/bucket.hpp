// Separable Laplacian classification (Băltoiu, Pătrașcu and Irofti 2020) for graphs of one size.
#pragma once

#include <optional>

#include "linalg/separable.hpp"

namespace graphad::separable {

/// Each fold has dictionaries that have not seen its examples.
constexpr Index fold_count = 4;
/// In nodes.
constexpr Index largest_bucket = 256;

/// Signals of size x size. Each group gets dictionaries of its own, and needs examples in two
/// folds.
struct Examples {
  Index size = 0;
  Matrix signals;
  std::vector<std::int32_t> group;
  std::vector<std::int32_t> fold;
  std::vector<double> prior;  ///< For each group; positive.
};

/// What is left empty is chosen from the signals, whatever their group.
struct BucketOptions {
  std::optional<Index> sparsity;  ///< At most the size is used: more would fit any Laplacian.
  std::optional<Index> atoms;
  Index iterations = 0;
};

/// Both are signals x groups.
struct Verdicts {
  Matrix error;  ///< Squared.
  Matrix probability;
};

class Bucket {
 public:
  [[nodiscard]] static Bucket fit(const Examples& examples, const BucketOptions& options,
                                  std::uint64_t seed, const Workers& workers);

  /// A signal with a fold is judged by that fold's dictionaries, and one with -1 by the mean of
  /// all.
  [[nodiscard]] Verdicts judge(ConstMatrix signals, std::span<const std::int32_t> fold) const;

  [[nodiscard]] Index size() const { return dictionaries_[0].left.columns; }
  [[nodiscard]] Index sparsity() const { return sparsity_; }
  [[nodiscard]] Index left_atoms() const { return dictionaries_[0].left.rows; }
  [[nodiscard]] Index right_atoms() const { return dictionaries_[0].right.rows; }

  void save(WritableArrays& model, const std::string& prefix) const;
  [[nodiscard]] static Bucket load(const Arrays& model, const std::string& prefix, Index groups);

 private:
  [[nodiscard]] Index groups() const { return Index(prior_.size()); }
  [[nodiscard]] Matrix errors(ConstMatrix signals, Index fold) const;
  void calibrate(const Examples& examples, ConstMatrix held_out, Index fold);
  [[nodiscard]] std::vector<double> probabilities(std::span<const double> error, Index fold) const;

  Index sparsity_ = 0;
  std::vector<SeparableDictionary> dictionaries_;  ///< Folds x groups.
  /// For each fold and group, where that group's errors lie in the other folds.
  Matrix centres_;
  std::vector<double> variance_;  ///< About those centres, for each fold.
  std::vector<double> prior_;
};

}  // namespace graphad::separable
