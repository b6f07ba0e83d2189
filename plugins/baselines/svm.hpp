// Support vector machines: trained by LIBSVM, then kept and evaluated as plain arrays.
#pragma once

#include "support/matrix.hpp"
#include "support/parallel.hpp"

namespace graphad::baselines {

struct SvmOptions {
  double gamma = 0;       ///< The kernel is exp(-gamma |x - y|^2), or x . y if this is 0.
  double cost = 0;        ///< C, for a classifier.
  double nu = 0;          ///< For a one-class machine.
  bool balanced = false;  ///< Gives both sides of a classifier the same total cost.
};

/// f(x) = sum_i weight_i kernel(vector_i, x) - offset.
struct Machine {
  double gamma = 0;
  Matrix vectors{};
  std::vector<double> weights{};
  double offset = 0;

  [[nodiscard]] double operator()(std::span<const double> point) const;
};

/// A one-class machine (Schoelkopf et al. 2001): positive where `rows` are dense.
[[nodiscard]] Machine train_one_class(ConstMatrix points, std::span<const std::int32_t> rows,
                                      const SvmOptions& options, const Workers& workers);

/// How many machines a classifier has: one for each class against the rest, but one for two.
[[nodiscard]] constexpr Index machines_for(Index classes) { return classes == 2 ? 1 : classes; }

/// Learns from the rows whose target is not -1. A class without rows gets the constant margin -1.
[[nodiscard]] std::vector<Machine> train_classifier(ConstMatrix points,
                                                    std::span<const std::int32_t> target,
                                                    Index classes, const SvmOptions& options,
                                                    const Workers& workers);

/// Rows by classes: each class's margin against the rest.
[[nodiscard]] Matrix margins_of(const std::vector<Machine>& classifier, ConstMatrix points,
                                const Workers& workers);

void save_machines(WritableArrays& model, const std::vector<Machine>& machines);
/// Throws Error unless the model holds `count` machines for this many columns.
[[nodiscard]] std::vector<Machine> load_machines(const Arrays& model, Index count, Index columns);

/// Such as "3.24".
[[nodiscard]] std::string svm_library_version();

}  // namespace graphad::baselines
