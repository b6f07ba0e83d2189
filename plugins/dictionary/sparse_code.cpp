#include <fmt/core.h>

#include "linalg/lanes.hpp"
#include "linalg/separable_sbl.hpp"
#include "plugins/dictionary/checks.hpp"
#include "plugins/dictionary/signals.hpp"
#include "plugins/dictionary/steps.hpp"
#include "support/column_reasons.hpp"

namespace graphad::dictionary {
namespace {

Matrix unit_atoms_of(const Arrays& dictionary, const char* name) {
  Matrix atoms(model_matrix(dictionary, name, Arrays::any, Arrays::any));
  for (Index j = 0; j < atoms.rows; ++j) lanes::normalise(atoms.row(j).data(), atoms.columns);
  return atoms;
}

/// One face for the four coders: OMP or SBL, over plain atoms or over a separable pair.
class AnyCoder {
 public:
  AnyCoder(const Call& call, const Arrays& dictionary, Index columns)
      : separable_(dictionary.has("left_atoms")),
        bayesian_(call.is("method", "sbl")),
        tolerance_(call.number("tolerance")) {
    if (separable_) {
      pair_ = {unit_atoms_of(dictionary, "left_atoms"), unit_atoms_of(dictionary, "right_atoms")};
      require_pair_limit(pair_.left.rows, pair_.right.rows);
    } else {
      atoms_ = unit_atoms_of(dictionary, "atoms");
    }
    const Index dimension = separable_ ? pair_.left.columns * pair_.right.columns : atoms_.columns;
    if (dimension != columns) {
      throw Error("dimension_mismatch",
                  fmt::format("the rows have {} columns, but the dictionary is for {}", columns,
                              dimension));
    }
    if (bayesian_ && (!call.is("sparsity", "auto") || tolerance_ > 0)) {
      throw Error(
          "bad_parameter",
          R"(SBL finds the sparsity and the noise itself; leave out "sparsity" and "tolerance")");
    }
    const Index own = dictionary.has("sparsity") ? model_count(dictionary, "sparsity") : 8;
    sparsity_ = sparsity_of(call, own, size(), columns);
    if (!separable_ && !bayesian_) omp_.emplace(atoms_, sparsity_, tolerance_);
  }

  [[nodiscard]] Index size() const {
    return separable_ ? pair_.left.rows * pair_.right.rows : atoms_.rows;
  }

  [[nodiscard]] Texts names() const {
    Texts names;
    for (Index j = 0; j < size(); ++j) {
      names.push_back(separable_
                          ? fmt::format("atom_{}_{}", j / pair_.right.rows, j % pair_.right.rows)
                          : fmt::format("atom_{}", j));
    }
    return names;
  }

  /// By OMP.
  [[nodiscard]] SparseCodes pursue(ConstMatrix signals, const Workers& workers) const {
    return separable_ ? omp_2d(pair_, signals, sparsity_, workers, tolerance_)
                      : omp_->encode(signals, workers);
  }

  /// By SBL.
  [[nodiscard]] SblCode infer(std::span<const double> signal, const Workers& workers) const {
    return separable_ ? sbl_2d(pair_, signal, workers) : sbl(atoms_, signal, {}, workers);
  }

  void subtract(const SparseCodes& codes, Index signal, std::span<double> target) const {
    if (separable_) {
      subtract_code(pair_, codes, signal, target);
    } else {
      subtract_code(atoms_, codes, signal, target);
    }
  }

 private:
  bool separable_;
  bool bayesian_;
  double tolerance_;
  Index sparsity_ = 0;
  Matrix atoms_;
  SeparableDictionary pair_;
  std::optional<Omp> omp_;
};

SparseCodes nonzeros_of(std::span<const double> coefficients) {
  SparseCodes code(1, std::ssize(coefficients) - std::ranges::count(coefficients, 0.0));
  for (std::int32_t j = 0; j < std::ssize(coefficients); ++j) {
    if (coefficients[j] == 0) continue;
    code.atom[code.count[0]] = j;
    code.coefficient[code.count[0]++] = coefficients[j];
  }
  return code;
}

void require_same_columns(const Arrays& dictionary, TextView columns) {
  if (!dictionary.has("columns")) return;
  const auto learnt = dictionary.texts("columns", columns.size());
  for (Index j = 0; j < columns.size(); ++j) {
    if (learnt[j] == columns[j]) continue;
    throw Error("different_columns",
                fmt::format(R"(column {} is "{}", but the dictionary was learnt with "{}" there)",
                            j + 1, columns[j], learnt[j]));
  }
}

}  // namespace

void run_sparse_code(const Call& call) {
  const auto features = call.input("features").features();
  const auto dictionary = call.input("dictionary");
  const AnyCoder coder(call, dictionary, features.values.columns);
  require_same_columns(dictionary, features.columns);
  const Signals signals{features.values, Preparation::load(dictionary, features.values.columns)};
  const Index rows = signals.size();

  MatrixView<double> dense;
  if (call.wanted("codes")) {
    auto codes = call.output("codes");
    dense = codes.add_matrix("values", rows, coder.size());
    codes.put_texts("columns", coder.names());
  }
  auto scores = call.output("scores");
  const auto score = scores.add_vector("score", rows);
  const auto used = scores.add_vector<std::int32_t>("column.atoms", rows);
  const ColumnReasons reasons(call, call.input("features").features(), scores);
  const auto record = [&](Index row, std::span<const double> signal, const SparseCodes& codes,
                          Index i) {
    used[row] = codes.count[i];
    for (Index k = 0; k < codes.count[i] && dense.rows > 0; ++k) {
      dense(row, codes.atoms_of(i)[k]) = codes.coefficients_of(i)[k];
    }
    std::vector<double> residual(signal.begin(), signal.end());
    coder.subtract(codes, i, residual);
    score[row] = lanes::normalise(residual.data(), std::ssize(residual));
    reasons.explain_product(row, signal, residual);
  };

  const auto workers = workers_of(call);
  if (call.is("method", "omp")) {
    signals.for_blocks(workers, [&](Index first, ConstMatrix block) {
      const auto codes = coder.pursue(block, workers.serial());
      for (Index i = 0; i < block.rows; ++i) record(first + i, block.row(i), codes, i);
    });
    return;
  }
  const auto noise = scores.add_vector("column.noise", rows);
  std::vector<std::uint8_t> unsettled(rows);
  workers.for_each(rows, [&](Index row) {
    const auto signal = signals.take(std::array{std::int32_t(row)});
    const auto code = coder.infer(signal.values, workers.serial());
    record(row, signal.values, nonzeros_of(code.coefficients), 0);
    noise[row] = code.noise;
    unsettled[row] = !code.converged;
  });
  call.note("not_converged", double(std::ranges::count(unsettled, 1)));
}

}  // namespace graphad::dictionary
