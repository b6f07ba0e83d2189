// The rows of a table as the signals that a dictionary sees.
#pragma once

#include <graphad/plugin.hpp>
#include <optional>

#include "linalg/omp.hpp"
#include "support/scaling.hpp"

namespace graphad::dictionary {

enum class RowLength : std::uint8_t { as_scale_says, unit, kept };

/// What is done to a row before it is coded: scaling by column, then to unit length.
struct Preparation {
  std::optional<Scaling> scaling{};
  bool robust = false;  ///< The scaling is about the median, and its asinh is taken.
  bool unit_rows = false;

  /// That of the step's model. A step that is learning first fits it as its `scale` says.
  [[nodiscard]] static Preparation of(const Call& call, ConstMatrix table, RowLength length);
  /// From a model or a dictionary. Rows are left alone if that says nothing.
  [[nodiscard]] static Preparation load(const Arrays& saved, Index columns);

  void save(WritableArrays& model) const;

  /// Throws Error on an unscaled row whose square could overflow.
  void apply(std::span<const double> row, std::span<double> signal) const;
};

/// Prepares rows as they are needed, so that a large table is never copied.
struct Signals {
  ConstMatrix table;
  Preparation preparation;

  /// The step's `features`.
  [[nodiscard]] static Signals of(const Call& call, RowLength length = RowLength::as_scale_says) {
    const auto values = call.input("features").features().values;
    return {values, Preparation::of(call, values, length)};
  }

  [[nodiscard]] Index size() const { return table.rows; }
  [[nodiscard]] Index dimension() const { return table.columns; }
  /// How many columns are not constant; all of them if columns are not scaled.
  [[nodiscard]] Index varying_columns() const;

  /// So many rows fit the cache.
  [[nodiscard]] Index block_size() const {
    return std::clamp<Index>(8192 / std::max<Index>(dimension(), 1), 24, 240);
  }

  [[nodiscard]] Matrix take(std::span<const std::int32_t> rows) const;
  /// Calls body(first row, signals) for blocks of rows, on any thread.
  void for_blocks(const Workers& workers,
                  const std::function<void(Index, ConstMatrix)>& body) const;
  /// Calls body(row, codes, the row's place in `codes`) for every row, on any thread.
  void for_each_code(const Omp& omp, const Workers& workers,
                     const std::function<void(Index, const SparseCodes&, Index)>& body) const;
};

}  // namespace graphad::dictionary
