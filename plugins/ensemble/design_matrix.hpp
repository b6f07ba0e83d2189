// The inputs of `stack` as one table.
#pragma once

#include <optional>

#include "plugins/ensemble/reasons.hpp"
#include "plugins/ensemble/surprisal.hpp"

namespace graphad::ensemble {

/// A row holds the columns of each table of features; then, for each evidence and class, its lead
/// over the class's base rate, both as it is and as a share of all the row's support; then the
/// surprisal of each prior score. Of two classes only the second has columns. Nothing is copied.
class DesignMatrix {
 public:
  /// Evidence may come with a second array, in which every row lacks one fold of the labels. Only
  /// that is safe to learn from, as how much a row has seen then says nothing of its label.
  enum class Purpose : std::uint8_t { judging, learning };

  /// Puts what the constructor needs in the model.
  static void learn(const Call& call, std::span<const double> base_rates);
  /// Throws Error if the inputs have no columns, or not those of the model.
  explicit DesignMatrix(const Call& call, Purpose purpose = Purpose::judging);

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index width() const { return std::ssize(columns_); }
  [[nodiscard]] const Causes& causes() const { return causes_; }
  [[nodiscard]] bool has_prior() const { return !priors_.empty(); }
  /// The surprisal of the last prior; 0 without one.
  [[nodiscard]] double prior(Index row) const {
    return has_prior() ? (*surprisals_)(std::ssize(priors_) - 1, priors_.back()[row]) : 0;
  }

  void read(Index row, std::span<double> values) const;
  [[nodiscard]] Matrix take(std::span<const std::int32_t> rows) const;

  /// Credits the causes behind a column with this share of the row's score.
  void credit(Index row, Index column, double share, Tally& tally) const;

 private:
  struct Column {
    std::int32_t cause = -1;
    const double* figure = nullptr;  ///< The first row's, in the user's units.
    Index stride = 0;
    double typical = 0;
    Index inherited = -1;  ///< A position in `inherited_`, for a column made from another value.
  };

  void add_features(const Call& call);
  void add_evidence(const Port& evidence, TextView classes, Purpose purpose);
  void add_prior(const Port& prior);
  [[nodiscard]] Index first_class() const { return base_rates_.size() == 2 ? 1 : 0; }

  Index rows_ = 0;
  std::span<const double> base_rates_;
  std::vector<ConstMatrix> tables_;
  std::vector<ConstMatrix> evidence_;
  std::vector<std::span<const double>> priors_;
  std::optional<Surprisals> surprisals_;
  std::vector<Column> columns_;
  std::vector<Inherited> inherited_;
  Causes causes_;
};

}  // namespace graphad::ensemble
