#include "linalg/separable_learning.hpp"

#include <limits>
#include <numeric>

#include "linalg/dense.hpp"
#include "linalg/growing_cholesky.hpp"
#include "linalg/lanes.hpp"
#include "support/statistics.hpp"

namespace graphad {
namespace {

constexpr Index fewest_adapted_atoms = 4;
constexpr Index iterations_per_size = 5;
constexpr Index sizes_tried = 3;
constexpr Index sizes_averaged = 3;

enum class Factor : std::uint8_t { left, right };

/// Y b for a right atom b, or Y' b for a left one.
GRAPHAD_VECTORISED void apply_to_atom(ConstMatrix signal, const double* atom, Factor of_atom,
                                      double* result) noexcept {
  for (Index p = 0; p < signal.rows; ++p) {
    if (of_atom == Factor::right) {
      result[p] = lanes::dot(&signal(p, 0), atom, signal.columns);
    } else {
      lanes::add_scaled(result, atom[p], &signal(p, 0), signal.columns);
    }
  }
}

/// Updates one dictionary while its partner stays fixed. The update meets a signal only through its
/// products with the partners in its code, so those are taken once and no residual is kept.
class FactorSweep {
 public:
  FactorSweep(SeparableDictionary& dictionary, Factor factor, ConstMatrix signals,
              SparseCodes& codes, const Workers& workers)
      : atoms_(factor == Factor::left ? dictionary.left : dictionary.right),
        codes_(codes),
        own_(codes.atom.size()),
        partner_(codes.atom.size()),
        seen_(Index(codes.atom.size()), atoms_.columns),
        users_(atoms_.rows),
        fit_(codes.width),
        solved_(codes.width) {
    const bool left = factor == Factor::left;
    const Matrix& partners = left ? dictionary.right : dictionary.left;
    partner_gram_ = multiply(partners, partners, Transposed::right);
    workers.for_blocks(signals.rows, 128, [&](Block block) {
      for (Index k = block.begin; k < block.end; ++k) {
        const ConstMatrix signal{&signals(k, 0), dictionary.left.columns, dictionary.right.columns};
        for (Index e = first(k); e < last(k); ++e) {
          own_[e] = codes.atom[e] / std::int32_t(dictionary.right.rows);
          partner_[e] = codes.atom[e] % std::int32_t(dictionary.right.rows);
          if (!left) std::swap(own_[e], partner_[e]);
          apply_to_atom(signal, partners.row(partner_[e]).data(),
                        left ? Factor::right : Factor::left, seen_.row(e).data());
        }
      }
    });
    for (Index k = 0; k < signals.rows; ++k) {
      for (Index e = first(k); e < last(k); ++e) {
        auto& users = users_[own_[e]];
        if (users.empty() || users.back() != k) users.push_back(k);
      }
    }
  }

  void update(Index atom, Random& random) {
    if (users_[atom].empty()) {
      replace(atom, random_unit_atoms(1, atoms_.columns, random).values);
      return;
    }
    auto direction = best_direction(atom);
    if (lanes::normalise(direction.data(), atoms_.columns) == 0) return;
    replace(atom, direction);
    std::vector<double> overlap(atoms_.rows);
    apply_to_atom(atoms_, direction.data(), Factor::right, overlap.data());
    for (const Index k : users_[atom]) refit(k, atom, overlap);
  }

 private:
  [[nodiscard]] Index first(Index signal) const { return signal * codes_.width; }
  [[nodiscard]] Index last(Index signal) const { return first(signal) + codes_.count[signal]; }
  void replace(Index atom, const std::vector<double>& values) {
    std::ranges::copy(values, atoms_.row(atom).begin());
  }

  /// The sum of F v over the atom's users: F is the signal less the terms of all other atoms, and
  /// v the combination of partners that goes with this atom.
  [[nodiscard]] std::vector<double> best_direction(Index atom) const {
    const auto& x = codes_.coefficient;
    std::vector<double> direction(atoms_.columns);
    std::vector<double> explained(atoms_.rows);
    for (const Index k : users_[atom]) {
      for (Index e = first(k); e < last(k); ++e) {
        if (own_[e] != atom) continue;
        lanes::add_scaled(direction.data(), x[e], seen_.row(e).data(), atoms_.columns);
        const auto gram = partner_gram_.row(partner_[e]);
        for (Index f = first(k); f < last(k); ++f) {
          explained[own_[f]] -= x[e] * x[f] * gram[partner_[f]];
        }
      }
    }
    explained[atom] = 0;
    apply_to_atom(atoms_, explained.data(), Factor::left, direction.data());
    return direction;
  }

  /// An atom's partners are not orthogonal, so their coefficients need a small solve.
  void refit(Index signal, Index atom, std::span<const double> overlap) {
    auto& x = codes_.coefficient;
    fit_.clear();
    fitted_.clear();
    for (Index e = first(signal); e < last(signal); ++e) {
      if (own_[e] != atom) continue;
      const auto gram = partner_gram_.row(partner_[e]);
      double match = lanes::dot(seen_.row(e).data(), &atoms_(atom, 0), atoms_.columns);
      for (Index f = first(signal); f < last(signal); ++f) {
        if (own_[f] != atom) match -= x[f] * overlap[own_[f]] * gram[partner_[f]];
      }
      x[e] = 0;
      if (fit_.add([&](Index i) { return gram[partner_[fitted_[i]]]; }, match) >= 0) {
        fitted_.push_back(e);
      }
    }
    fit_.solve(solved_.data());
    for (Index i = 0; i < fit_.size(); ++i) x[fitted_[i]] = solved_[i];
  }

  Matrix& atoms_;
  SparseCodes& codes_;
  Matrix partner_gram_;
  std::vector<std::int32_t> own_;      // For each place in the codes, its atom on this side,
  std::vector<std::int32_t> partner_;  // its atom on the other,
  Matrix seen_;                        // and the signal times the latter.
  std::vector<std::vector<Index>> users_;
  GrowingCholesky fit_;
  std::vector<Index> fitted_;
  std::vector<double> solved_;
};

/// The signals at a scale at which squares are safe, and a dictionary that improves on them.
struct PairLearner {
  PairLearner(ConstMatrix given, const SeparableOptions& options, std::uint64_t seed)
      : signals(given),
        sparsity(options.sparsity),
        random(seed),
        dictionary{random_unit_atoms(options.left_atoms, options.rows, random),
                   random_unit_atoms(options.right_atoms, options.columns, random)} {
    require_signal_shape(dictionary, signals);
    lanes::normalise(signals.values.data(), Index(signals.values.size()));
  }

  void iterate(Index iterations, const Workers& workers) {
    for (Index iteration = 0; iteration < iterations; ++iteration) {
      auto codes = omp_2d(dictionary, signals, sparsity, workers);
      update_pairs(dictionary, signals, codes, random, workers);
    }
  }

  /// Drops the last atoms or adds random ones.
  void resize(Matrix& atoms, Index count) {
    const auto added =
        random_unit_atoms(std::max<Index>(count - atoms.rows, 0), atoms.columns, random);
    atoms.values.insert(atoms.values.end(), added.values.begin(), added.values.end());
    atoms = Matrix(ConstMatrix{atoms.values.data(), count, atoms.columns});
  }

  Matrix signals;
  Index sparsity;
  Random random;
  SeparableDictionary dictionary;
};

void sort_by_power(SeparableDictionary& dictionary, const SparseCodes& codes) {
  auto& [left, right] = dictionary;
  std::vector<double> left_power(left.rows);
  std::vector<double> right_power(right.rows);
  for (Index k = 0; k < codes.size(); ++k) {
    for (Index e = 0; e < codes.count[k]; ++e) {
      const double x = codes.coefficients_of(k)[e];
      left_power[codes.atoms_of(k)[e] / right.rows] += x * x;
      right_power[codes.atoms_of(k)[e] % right.rows] += x * x;
    }
  }
  left = take_rows(left, descending_order(left_power));
  right = take_rows(right, descending_order(right_power));
}

/// The size for the next round, given the best size of each round so far.
Index next_atom_count(Index size, const std::vector<Index>& best) {
  const Index recent = std::min(Index(best.size()), sizes_averaged);
  const Index sum = std::accumulate(best.end() - recent, best.end(), Index{0});
  const Index mean = (2 * sum + recent) / (2 * recent);
  // The mean lags behind a dictionary that is still growing, and alone would stop it too early.
  if (best.back() == size || mean == size) return std::max(size + 1, mean);
  return std::max(mean, fewest_adapted_atoms);
}

double log_binomial(double n, double k) {
  double sum = 0;
  for (Index i = 0; i < Index(k); ++i) sum += std::log((n - double(i)) / double(i + 1));
  return sum;
}

}  // namespace

Matrix random_unit_atoms(Index count, Index dimension, Random& random) {
  Matrix atoms(count, dimension);
  for (double& value : atoms.values) value = random.normal();
  for (Index i = 0; i < count; ++i) lanes::normalise(atoms.row(i).data(), dimension);
  return atoms;
}

void update_pairs(SeparableDictionary& dictionary, ConstMatrix signals, SparseCodes& codes,
                  Random& random, const Workers& workers) {
  for (const Factor factor : {Factor::left, Factor::right}) {
    FactorSweep sweep(dictionary, factor, signals, codes, workers);
    const Index count = (factor == Factor::left ? dictionary.left : dictionary.right).rows;
    for (Index atom = 0; atom < count; ++atom) {
      workers.poll();
      sweep.update(atom, random);
    }
  }
}

SeparableDictionary learn_separable(ConstMatrix signals, const SeparableOptions& options,
                                    std::uint64_t seed, const Workers& workers) {
  PairLearner learner(signals, options, seed);
  learner.iterate(options.iterations, workers);
  return std::move(learner.dictionary);
}

double ernml_2d(const SeparableDictionary& dictionary, ConstMatrix signals, Index sparsity,
                const Workers& workers) {
  const auto& [left, right] = dictionary;
  const auto numbers = double(signals.rows * signals.columns);
  const auto parameters = double(sparsity * signals.rows + (left.columns - 1) * left.rows +
                                 (right.columns - 1) * right.rows);
  if (parameters >= numbers || left.rows * right.rows < sparsity) {
    return std::numeric_limits<double>::infinity();
  }
  const auto errors = omp_2d(dictionary, signals, sparsity, workers).error;
  const double energy = lanes::dot(signals.data, signals.data, Index(numbers));
  const double least = std::max(1e-14 * energy, 1e-200);
  const double residual = std::max(lanes::dot(errors.data(), errors.data(), signals.rows), least);
  const double fit = std::max(energy - residual, least);
  const double freedom = numbers - parameters;
  return freedom * std::log(residual / (numbers * freedom)) +
         parameters * std::log(fit / (numbers * parameters)) + std::log(parameters * freedom) +
         2 * double(signals.rows) * log_binomial(double(left.rows * right.rows), double(sparsity));
}

AtomCounts best_atom_counts(SeparableDictionary& dictionary, ConstMatrix signals, Index sparsity,
                            Index candidates, const Workers& workers) {
  sort_by_power(dictionary, omp_2d(dictionary, signals, sparsity, workers));
  const auto& [left, right] = dictionary;
  const auto fewest = [&](Index size) {
    return std::min(size, std::max(fewest_adapted_atoms, size - candidates + 1));
  };
  const auto leading = [](const Matrix& atoms, Index count) {
    return Matrix(ConstMatrix{atoms.values.data(), count, atoms.columns});
  };
  // With too few pairs for the sparsity the way out is to grow; with too few signals, to shrink.
  if (left.rows * right.rows < sparsity) return {left.rows, right.rows};
  AtomCounts best{fewest(left.rows), fewest(right.rows)};
  double least = std::numeric_limits<double>::infinity();
  for (Index n1 = fewest(left.rows); n1 <= left.rows; ++n1) {
    for (Index n2 = fewest(right.rows); n2 <= right.rows; ++n2) {
      const double criterion =
          ernml_2d({leading(left, n1), leading(right, n2)}, signals, sparsity, workers);
      if (criterion < least) {
        least = criterion;
        best = {n1, n2};
      }
    }
  }
  return best;
}

SeparableDictionary adapt_separable(ConstMatrix signals, const SeparableOptions& options,
                                    std::uint64_t seed, const Workers& workers) {
  PairLearner learner(signals, options, seed);
  auto& [left, right] = learner.dictionary;
  std::vector<Index> best_left;
  std::vector<Index> best_right;
  for (Index rounds = block_count(options.iterations, iterations_per_size); rounds > 0; --rounds) {
    learner.iterate(iterations_per_size, workers);
    const auto best = best_atom_counts(learner.dictionary, learner.signals, options.sparsity,
                                       sizes_tried, workers);
    best_left.push_back(best.left);
    best_right.push_back(best.right);
    learner.resize(left, rounds == 1 ? best.left : next_atom_count(left.rows, best_left));
    learner.resize(right, rounds == 1 ? best.right : next_atom_count(right.rows, best_right));
  }
  learner.iterate(iterations_per_size, workers);
  return std::move(learner.dictionary);
}

}  // namespace graphad
