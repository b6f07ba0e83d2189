// The rows of a table as the signals that a dictionary sees.
#pragma once

#include <graphad/plugin.hpp>
#include <optional>

#include "support/matrix.hpp"
#include "support/parallel.hpp"
#include "support/scaling.hpp"

namespace graphad::dictionary {

/// What is done to a row before it is coded: z-scores by column, then scaling to unit length.
struct Preparation {
  std::optional<Scaling> scaling{};
  bool unit_rows = false;

  /// Follows the step's parameter `scale`. The column statistics are fitted to `table` and saved
  /// when the step is learning, and are read from its model.
  [[nodiscard]] static Preparation of(const Call& call, ConstMatrix table);
  [[nodiscard]] static Preparation load(const Call& call, Index columns);

  /// Throws Error on an unscaled value whose square could overflow.
  void apply(std::span<const double> row, std::span<double> signal) const;
};

/// Prepares rows as they are needed, so that a large table is never copied.
struct Signals {
  ConstMatrix table;
  Preparation preparation;

  Signals(const Call& call, ConstMatrix rows)
      : table(rows), preparation(Preparation::of(call, rows)) {}

  [[nodiscard]] Index size() const { return table.rows; }
  [[nodiscard]] Index dimension() const { return table.columns; }
  /// How many columns are not constant; all of them if columns are not scaled.
  [[nodiscard]] Index varying_columns() const;

  [[nodiscard]] Matrix take(std::span<const std::int32_t> rows) const;
  /// Calls body(first row, signals) for runs of rows that fit the cache, on any thread.
  void for_blocks(const Workers& workers,
                  const std::function<void(Index, ConstMatrix)>& body) const;
};

/// An integer parameter that may be "auto".
[[nodiscard]] Index integer_or(const Call& call, const char* name, Index automatic);

/// Throws Error unless `sparsity` atoms can be chosen from `atoms` in so many dimensions.
void require_sparsity(Index sparsity, Index atoms, Index dimension);

/// A matrix of a model, which may come from a file: throws Error unless it has this shape, at most
/// `most_atoms` rows and finite entries.
[[nodiscard]] ConstMatrix model_matrix(const Arrays& model, const std::string& name, Index rows,
                                       Index columns);

/// The model's `sparsity`; throws Error if it is negative.
[[nodiscard]] Index model_sparsity(const Arrays& model);

/// Gram matrices take the square of this.
inline constexpr Index most_atoms = 8192;

}  // namespace graphad::dictionary
