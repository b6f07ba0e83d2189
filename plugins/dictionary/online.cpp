#include "plugins/dictionary/online.hpp"

#include <array>

#include "linalg/lanes.hpp"
#include "plugins/dictionary/checks.hpp"

namespace graphad::dictionary {
namespace {

/// matrix = scale * (matrix + sign * left' right)
GRAPHAD_VECTORISED void add_outer_product(MatrixView<double> matrix, double scale, double sign,
                                          const double* left, const double* right) noexcept {
  for (Index i = 0; i < matrix.rows; ++i) {
    double* __restrict row = matrix.data + i * matrix.columns;
    const double factor = sign * left[i];
    for (Index j = 0; j < matrix.columns; ++j) row[j] = scale * (row[j] + factor * right[j]);
  }
}

/// Follows G <- keep G + z' z by Sherman and Morrison, and returns z G^-1 for the new G.
std::vector<double> absorb_code(Matrix& inverse, std::span<const std::int32_t> atoms,
                                std::span<const double> z, double keep) {
  std::vector<double> gain(inverse.rows);
  for (std::size_t k = 0; k < z.size(); ++k) {
    lanes::add_scaled(gain.data(), z[k], inverse.row(atoms[k]).data(), inverse.rows);
  }
  double leverage = 0;
  for (std::size_t k = 0; k < z.size(); ++k) leverage += z[k] * gain[atoms[k]];
  // Splitting the divisor between the two factors keeps the inverse symmetric to the last bit.
  const double root = std::sqrt(keep + std::max(leverage, 0.0));
  for (double& value : gain) value /= root;
  add_outer_product(inverse.view(), 1 / keep, -1, gain.data(), gain.data());
  for (double& value : gain) value /= root;
  return gain;
}

}  // namespace

RecursiveLeastSquares RecursiveLeastSquares::load(const Arrays& model, Index atoms) {
  return {Matrix(model_matrix(model, "history", atoms, atoms)),
          model_count(model, "turn", atoms - 1)};
}

void RecursiveLeastSquares::save(WritableArrays& model) const {
  model.put_matrix("history", inverse.view());
  model.put_scalar("turn", turn);
}

void RecursiveLeastSquares::update(Matrix& atoms, std::span<const double> signal,
                                   const SparseCodes& code, double forgetting) {
  const auto gain = absorb_code(inverse, code.atoms_of(0), code.coefficients_of(0), forgetting);
  std::vector<double> residual(signal.begin(), signal.end());
  subtract_code(atoms, code, 0, residual);
  add_outer_product(atoms.view(), 1, 1, gain.data(), residual.data());

  const double lost = (1 - forgetting) * double(inverse.rows);
  for (auto left = Index(std::ceil(lost)); left > 0; --left) {
    absorb_code(inverse, std::array{std::int32_t(turn)},
                std::array{std::sqrt(lost / std::ceil(lost))}, 1);
    turn = (turn + 1) % inverse.rows;
  }
}

void temper_heads(Matrix& heads, std::vector<double> target, const SparseCodes& code,
                  double inertia) {
  subtract_code(heads, code, 0, target);
  const auto x = code.coefficients_of(0);
  const double divisor = inertia + lanes::dot(x.data(), x.data(), std::ssize(x));
  for (std::size_t k = 0; k < x.size(); ++k) {
    lanes::add_scaled(heads.row(code.atoms_of(0)[k]).data(), x[k] / divisor, target.data(),
                      heads.columns);
  }
}

void toddle(LabelledDictionary& dictionary, RecursiveLeastSquares& history,
            std::span<const double> signal, const SparseCodes& code, std::int32_t label,
            const ToddlerOptions& options) {
  auto target = dictionary.target(label);
  std::vector<double> stacked(dictionary.stacked_dimension());
  dictionary.stack(signal, target, stacked);
  auto packed = dictionary.pack();
  history.update(packed, stacked, omp_once(packed, stacked, dictionary.sparsity),
                 options.forgetting);
  dictionary.unpack(packed);
  temper_heads(dictionary.heads, std::move(target), code, options.inertia);
}

}  // namespace graphad::dictionary
