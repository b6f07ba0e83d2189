#include "plugins/dictionary/signals.hpp"

#include <fmt/core.h>

#include "linalg/lanes.hpp"

namespace graphad::dictionary {
namespace {

bool scales_columns(const Call& call) {
  return call.is("scale", "columns") || call.is("scale", "both");
}

[[noreturn]] void refuse_model(const std::string& array) {
  throw Error("bad_model",
              fmt::format(R"(the model's array "{}" is damaged; fit the model again)", array));
}

}  // namespace

Preparation Preparation::of(const Call& call, ConstMatrix table) {
  if (call.learning() && scales_columns(call)) {
    auto model = call.model();
    Scaling::fit(table).save(model);
  }
  return load(call, table.columns);
}

Preparation Preparation::load(const Call& call, Index columns) {
  Preparation preparation{.unit_rows = call.is("scale", "rows") || call.is("scale", "both")};
  if (scales_columns(call)) preparation.scaling = Scaling::load(call.model(), columns);
  return preparation;
}

void Preparation::apply(std::span<const double> row, std::span<double> signal) const {
  if (scaling) {
    scaling->apply(row, signal);
  } else {
    std::ranges::copy(row, signal.begin());
  }
  if (unit_rows) {
    lanes::normalise(signal.data(), std::ssize(signal));
  } else if (!scaling && !(lanes::dot(row.data(), row.data(), std::ssize(row)) < 1e200)) {
    throw Error("value_too_large",
                R"(a row is longer than 1e100, too long to square; set "scale" to "columns")");
  }
}

Index Signals::varying_columns() const {
  if (!preparation.scaling) return dimension();
  return std::ranges::count_if(preparation.scaling->deviation, [](double d) { return d > 0; });
}

Matrix Signals::take(std::span<const std::int32_t> rows) const {
  Matrix signals(std::ssize(rows), dimension());
  for (Index i = 0; i < signals.rows; ++i) preparation.apply(table.row(rows[i]), signals.row(i));
  return signals;
}

void Signals::for_blocks(const Workers& workers,
                         const std::function<void(Index, ConstMatrix)>& body) const {
  const Index block_size = std::clamp<Index>(8192 / std::max<Index>(dimension(), 1), 24, 240);
  workers.for_blocks(size(), block_size, [&](Block block) {
    Matrix signals(block.end - block.begin, dimension());
    for (Index i = 0; i < signals.rows; ++i) {
      preparation.apply(table.row(block.begin + i), signals.row(i));
    }
    body(block.begin, signals);
  });
}

Index integer_or(const Call& call, const char* name, Index automatic) {
  return call.is(name, "auto") ? automatic : call.integer(name);
}

void require_sparsity(Index sparsity, Index atoms, Index dimension) {
  if (sparsity > dimension) {
    throw Error("sparsity_too_large",
                fmt::format(R"("sparsity" is {}, but the rows have only {} columns; lower it)",
                            sparsity, dimension));
  }
  if (sparsity > atoms) {
    throw Error(
        "sparsity_too_large",
        fmt::format(R"("sparsity" is {}, but there are only {} atoms; lower it)", sparsity, atoms));
  }
}

ConstMatrix model_matrix(const Arrays& model, const std::string& name, Index rows, Index columns) {
  const auto matrix = model.matrix(name, rows, columns);
  const auto moderate = [](double value) { return std::abs(value) < 1e100; };
  if (matrix.rows > most_atoms || !std::ranges::all_of(matrix.flat(), moderate)) {
    refuse_model(name);
  }
  return matrix;
}

Index model_sparsity(const Arrays& model) {
  const auto sparsity = model.scalar<Index>("sparsity");
  if (sparsity < 0) refuse_model("sparsity");
  return sparsity;
}

}  // namespace graphad::dictionary
