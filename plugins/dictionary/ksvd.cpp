#include "plugins/dictionary/ksvd.hpp"

#include <numeric>

#include "linalg/lanes.hpp"
#include "support/statistics.hpp"

namespace graphad::dictionary {
namespace {

constexpr double same_direction = 0.99;

/// A signal that uses an atom, and its coefficient there.
struct Use {
  double* residual;
  double* coefficient;
};

void draw_atom(std::span<double> atom, Random& random) {
  for (double& value : atom) value = random.normal();
  lanes::normalise(atom.data(), std::ssize(atom));
}

/// With F = R + x d' the residuals without the atom d, a power step is d <- F' x / |F' x| and
/// x <- F d. F is never formed. False if the atom explains nothing. `scratch` holds two atoms.
GRAPHAD_VECTORISED bool refit_atom(double* atom, Index size, const Use* uses, Index count,
                                   int power_steps, double* scratch) noexcept {
  double* fitted = scratch;
  double* previous = scratch + size;
  double overlap = 1;
  for (int step = 0; step < power_steps; ++step) {
    for (Index i = 0; i < size; ++i) previous[i] = std::exchange(fitted[i], 0);
    double along_atom = 0;
    for (Index k = 0; k < count; ++k) {
      const double old = *uses[k].coefficient;
      const double x =
          step == 0 ? old : lanes::dot(uses[k].residual, previous, size) + old * overlap;
      lanes::add_scaled(fitted, x, uses[k].residual, size);
      along_atom += x * old;
    }
    lanes::add_scaled(fitted, along_atom, atom, size);
    if (lanes::normalise(fitted, size) == 0) return false;
    overlap = lanes::dot(atom, fitted, size);
    if (step > 0 && lanes::dot(previous, fitted, size) > 1 - 1e-14) break;
  }
  for (Index k = 0; k < count; ++k) {
    double* residual = uses[k].residual;
    const double old = *uses[k].coefficient;
    const double x = lanes::dot(residual, fitted, size) + old * overlap;
    for (Index i = 0; i < size; ++i) residual[i] += old * atom[i] - x * fitted[i];
    *uses[k].coefficient = x;
  }
  std::copy_n(fitted, size, atom);
  return true;
}

GRAPHAD_VECTORISED bool repeats_earlier_atom(ConstMatrix atoms, Index atom) noexcept {
  for (Index j = 0; j < atom; ++j) {
    if (std::abs(lanes::dot(&atoms(j, 0), &atoms(atom, 0), atoms.columns)) > same_direction) {
      return true;
    }
  }
  return false;
}

/// Those that repeat another, or have less than `least_power` times the median power.
void replace_wasted_atoms(Matrix& atoms, ConstMatrix signals, const SparseCodes& codes,
                          double least_power) {
  const auto power = atom_power(codes, atoms.rows);
  const double negligible = least_power * median(power);
  const auto worst = descending_order(codes.error);
  auto next = worst.begin();
  for (Index j = 0; j < atoms.rows && next != worst.end() && codes.error[*next] > 0; ++j) {
    if (power[j] >= negligible && !repeats_earlier_atom(atoms, j)) continue;
    std::ranges::copy(signals.row(*next++), atoms.row(j).begin());
    lanes::normalise(atoms.row(j).data(), atoms.columns);
  }
}

}  // namespace

Matrix initial_atoms(ConstMatrix signals, Index count, Random& random) {
  Matrix atoms(count, signals.columns);
  Index filled = 0;
  // Spare candidates stand in for zero and repeated signals.
  for (const auto row : random.sample(signals.rows, 8 * count)) {
    if (filled == count) break;
    std::ranges::copy(signals.row(row), atoms.row(filled).begin());
    const double length = lanes::normalise(atoms.row(filled).data(), atoms.columns);
    if (length > 0 && !repeats_earlier_atom(atoms, filled)) ++filled;
  }
  for (; filled < count; ++filled) draw_atom(atoms.row(filled), random);
  return atoms;
}

void update_atoms(Matrix& atoms, SparseCodes& codes, Matrix& residuals, AtomUpdate update,
                  Random& random, const Workers& workers) {
  std::vector<Index> start(atoms.rows + 1);
  for (Index k = 0; k < codes.size(); ++k) {
    for (const auto atom : codes.atoms_of(k)) ++start[atom + 1];
  }
  std::partial_sum(start.begin(), start.end(), start.begin());
  std::vector<Use> uses(start.back());
  auto next = start;
  for (Index k = 0; k < codes.size(); ++k) {
    for (Index place = k * codes.width; place < k * codes.width + codes.count[k]; ++place) {
      uses[next[codes.atom[place]]++] = {residuals.row(k).data(), &codes.coefficient[place]};
    }
  }

  const int power_steps = update == AtomUpdate::exact ? 200 : 1;
  std::vector<double> scratch(2 * atoms.columns);
  for (Index j = 0; j < atoms.rows; ++j) {
    workers.poll();
    const Index count = start[j + 1] - start[j];
    if (!refit_atom(atoms.row(j).data(), atoms.columns, uses.data() + start[j], count, power_steps,
                    scratch.data()) &&
        count == 0) {
      draw_atom(atoms.row(j), random);
    }
  }
}

Matrix refine_atoms(ConstMatrix signals, Matrix atoms, const LearningOptions& options,
                    Random& random, const Workers& workers) {
  const bool sampled = options.batch > 0 && options.batch < signals.rows;
  const Index first = std::min<Index>(3, options.sparsity);
  Matrix sample;
  for (Index done = 0; done < options.iterations; ++done) {
    const bool warming = done < options.warm_up;
    const Index sparsity =
        warming ? first + (options.sparsity - first) * done / options.warm_up : options.sparsity;
    if (sampled) sample = take_rows(signals, random.sample(signals.rows, options.batch));
    const ConstMatrix batch = sampled ? sample : signals;
    auto codes = Omp(atoms, sparsity).encode(batch, workers);
    auto residuals = residuals_of(batch, atoms, codes);
    update_atoms(atoms, codes, residuals, options.update, random, workers);
    // A new atom needs a few iterations to settle. Kept up, the higher bar would lose rare atoms.
    if (options.replace_atoms && options.iterations - done > 3) {
      replace_wasted_atoms(atoms, batch, codes, warming ? 0.3 : 0.1);
    }
  }
  return atoms;
}

Matrix learn_atoms(ConstMatrix signals, Index count, const LearningOptions& options, Random& random,
                   const Workers& workers) {
  return refine_atoms(signals, initial_atoms(signals, count, random), options, random, workers);
}

void append_atoms(Matrix& atoms, const Matrix& more) {
  atoms.values.insert(atoms.values.end(), more.values.begin(), more.values.end());
  atoms.rows += more.rows;
}

std::vector<double> atom_power(const SparseCodes& codes, Index atoms) {
  std::vector<double> power(atoms);
  for (Index k = 0; k < codes.size(); ++k) {
    for (Index i = 0; i < codes.count[k]; ++i) {
      power[codes.atoms_of(k)[i]] += codes.coefficients_of(k)[i] * codes.coefficients_of(k)[i];
    }
  }
  return power;
}

std::vector<double> weights_by_column(ConstMatrix atoms, std::span<const std::int32_t> chosen,
                                      std::span<const double> per_coefficient) {
  // They are the shortest vector whose product with each chosen atom is that atom's figure.
  // Gram-Schmidt meets these conditions one at a time.
  const Index size = atoms.columns;
  std::vector<double> weights(size);
  auto basis = take_rows(atoms, chosen);
  for (Index k = 0; k < basis.rows; ++k) {
    double* direction = basis.row(k).data();
    const double lacking = per_coefficient[k] - lanes::dot(weights.data(), direction, size);
    for (Index i = 0; i < k; ++i) {
      const double* earlier = basis.row(i).data();
      lanes::add_scaled(direction, -lanes::dot(earlier, direction, size), earlier, size);
    }
    const double length = lanes::normalise(direction, size);
    if (length > 0) lanes::add_scaled(weights.data(), lacking / length, direction, size);
  }
  return weights;
}

Matrix residuals_of(ConstMatrix signals, ConstMatrix atoms, const SparseCodes& codes) {
  Matrix residuals(signals);
  for (Index k = 0; k < signals.rows; ++k) subtract_code(atoms, codes, k, residuals.row(k));
  return residuals;
}

}  // namespace graphad::dictionary
