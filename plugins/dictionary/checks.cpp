#include "plugins/dictionary/checks.hpp"

#include <fmt/core.h>

namespace graphad::dictionary {
namespace {

[[noreturn]] void refuse_sparsity(Index sparsity, const std::string& obstacle) {
  throw Error("sparsity_too_large",
              fmt::format(R"("sparsity" is {}, but {}; lower it)", sparsity, obstacle));
}

}  // namespace

double number_or(const Call& call, const char* name, double automatic) {
  return call.is(name, "auto") ? automatic : call.number(name);
}

Index integer_or(const Call& call, const char* name, Index automatic) {
  return call.is(name, "auto") ? automatic : call.integer(name);
}

Index sparsity_of(const Call& call, Index automatic, Index atoms, Index dimension) {
  const Index sparsity = integer_or(call, "sparsity", std::min({automatic, atoms, dimension}));
  if (sparsity > dimension) {
    refuse_sparsity(sparsity, fmt::format("the rows have only {} dimensions", dimension));
  }
  if (sparsity > atoms) refuse_sparsity(sparsity, fmt::format("there are only {} atoms", atoms));
  return sparsity;
}

Index inexact_sparsity_of(const Call& call, Index automatic, Index atoms, Index dimension) {
  if (dimension == 0) return 0;  // All rows are equal, and no setting could tell them apart.
  const Index sparsity =
      sparsity_of(call, std::clamp<Index>(dimension - 1, 0, automatic), atoms, dimension);
  if (sparsity > 0 && sparsity == dimension) {
    refuse_sparsity(sparsity, fmt::format("that fits any row of {} dimensions exactly", dimension));
  }
  return sparsity;
}

void require_atom_limit(Index atoms, std::string_view parameter) {
  if (atoms <= most_atoms) return;
  throw Error("too_many_atoms", fmt::format(R"(a dictionary may have {} atoms, not {}; lower "{}")",
                                            most_atoms, atoms, parameter));
}

void require_rows(Index rows, Index needed, Index atoms, std::string_view parameter) {
  require_atom_limit(atoms, parameter);
  if (rows >= needed) return;
  throw Error("too_few_rows",
              fmt::format(R"(learning {} atoms takes at least {} rows, and there are {}; give )"
                          R"(more rows, or lower "{}")",
                          atoms, needed, rows, parameter));
}

void require_pair_limit(Index left, Index right) {
  constexpr Index most_pairs = 65536;
  if (left * right <= most_pairs) return;
  throw Error("too_many_atoms",
              fmt::format(R"({} x {} atoms make more than {} pairs; lower "atoms")", left, right,
                          most_pairs));
}

void require_columns(Index of_rows, Index of_model) {
  if (of_rows == of_model) return;
  throw Error("dimension_mismatch",
              fmt::format("the rows have {} columns, but the model has {}", of_rows, of_model));
}

void refuse_model(const std::string& array) {
  throw Error("bad_model",
              fmt::format(R"(the model's array "{}" is damaged; fit the model again)", array));
}

ConstMatrix model_matrix(const Arrays& model, const std::string& name, Index rows, Index columns) {
  const auto matrix = model.matrix(name, rows, columns);
  const auto moderate = [](double value) { return std::abs(value) < 1e120; };
  if (matrix.rows > most_atoms || !std::ranges::all_of(matrix.flat(), moderate)) refuse_model(name);
  return matrix;
}

Index model_count(const Arrays& model, const std::string& name, Index most) {
  const auto count = model.scalar<Index>(name);
  if (count < 0 || count > most) refuse_model(name);
  return count;
}

}  // namespace graphad::dictionary
