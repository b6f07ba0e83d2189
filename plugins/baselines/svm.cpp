#include "plugins/baselines/svm.hpp"

#include <fmt/core.h>
#if __has_include(<libsvm/svm.h>)
#include <libsvm/svm.h>
#else
#include <svm.h>
#endif

#include <array>
#include <cmath>
#include <memory>
#include <mutex>

#include "support/classes.hpp"

namespace graphad::baselines {
namespace {

/// LIBSVM's only hook is its printer, which it calls every thousand iterations. While this lives,
/// the printer asks about cancellation. Leaving that way leaks the solver's few vectors.
class PollWhilePrinting {
 public:
  explicit PollWhilePrinting(const Workers& workers) {
    static std::once_flag installed;
    std::call_once(installed, svm_set_print_string_function, [](const char*) {
      if (current_ != nullptr) current_->poll();
    });
    current_ = &workers;
  }
  ~PollWhilePrinting() { current_ = nullptr; }

 private:
  static inline thread_local const Workers* current_ = nullptr;
};

/// Rows in LIBSVM's sparse form.
struct SvmRows {
  std::vector<svm_node> nodes;
  std::vector<svm_node*> starts;

  SvmRows(ConstMatrix points, std::span<const std::int32_t> rows) {
    nodes.reserve(rows.size() * (points.columns + 1));  // So that the pointers stay valid.
    for (const auto row : rows) {
      starts.push_back(nodes.data() + nodes.size());
      for (int j = 0; j < points.columns; ++j) nodes.push_back({j + 1, points(row, j)});
      nodes.push_back({-1, 0});
    }
  }
};

/// A linear machine is one vector, however many support it.
Machine collapsed(const Machine& linear) {
  Matrix normal(1, linear.vectors.columns);
  for (Index i = 0; i < linear.vectors.rows; ++i) {
    for (Index j = 0; j < normal.columns; ++j) {
      normal(0, j) += linear.weights[i] * linear.vectors(i, j);
    }
  }
  return {0, std::move(normal), {1}, linear.offset};
}

Machine train_machine(int type, ConstMatrix points, std::span<const std::int32_t> rows,
                      std::vector<double> signs, const SvmOptions& options,
                      const Workers& workers) {
  SvmRows sparse(points, rows);
  const svm_problem problem{int(rows.size()), signs.data(), sparse.starts.data()};
  std::array sides{1, -1};
  const double inside = double(std::ranges::count(signs, 1.0)) / double(signs.size());
  std::array<double, 2> weights{};
  if (options.balanced) weights = {0.5 / inside, 0.5 / (1 - inside)};
  const svm_parameter parameter{.svm_type = type,
                                .kernel_type = options.gamma > 0 ? RBF : LINEAR,
                                .gamma = options.gamma,
                                .cache_size = 200,
                                .eps = 1e-3,
                                .C = options.cost,
                                .nr_weight = options.balanced ? 2 : 0,
                                .weight_label = sides.data(),
                                .weight = weights.data(),
                                .nu = options.nu,
                                .shrinking = 1};
  const PollWhilePrinting polling(workers);
  const auto destroy = [](svm_model* model) { svm_free_and_destroy_model(&model); };
  const std::unique_ptr<svm_model, decltype(destroy)> model(svm_train(&problem, &parameter));

  // With the labels +1 and -1, LIBSVM makes +1 the positive side whichever comes first.
  std::vector<std::int32_t> support(model->l);
  for (int i = 0; i < model->l; ++i) support[i] = rows[model->sv_indices[i] - 1];
  Machine machine{options.gamma, take_rows(points, support),
                  std::vector(model->sv_coef[0], model->sv_coef[0] + model->l), model->rho[0]};
  return options.gamma > 0 ? machine : collapsed(machine);
}

GRAPHAD_VECTORISED double kernel_value(double gamma, const double* x, const double* y,
                                       Index size) noexcept {
  double sum = 0;
  if (gamma > 0) {
#pragma omp simd reduction(+ : sum)
    for (Index j = 0; j < size; ++j) sum += (x[j] - y[j]) * (x[j] - y[j]);
    return std::exp(-gamma * sum);
  }
  for (Index j = 0; j < size; ++j) sum += x[j] * y[j];
  return sum;
}

std::string machine_array(Index machine, const char* name) {
  return fmt::format("machine{}.{}", machine, name);
}

}  // namespace

double Machine::operator()(std::span<const double> point) const {
  double sum = -offset;
  for (Index i = 0; i < vectors.rows; ++i) {
    sum += weights[i] * kernel_value(gamma, vectors.row(i).data(), point.data(), vectors.columns);
  }
  return sum;
}

Machine train_one_class(ConstMatrix points, std::span<const std::int32_t> rows,
                        const SvmOptions& options, const Workers& workers) {
  if (rows.empty()) return {.vectors = Matrix(0, points.columns), .offset = 1};
  return train_machine(ONE_CLASS, points, rows, std::vector(rows.size(), 1.0), options, workers);
}

std::vector<Machine> train_classifier(ConstMatrix points, std::span<const std::int32_t> target,
                                      Index classes, const SvmOptions& options,
                                      const Workers& workers) {
  const auto rows = labelled_rows(target);
  std::vector<Machine> machines(machines_for(classes));
  workers.for_each(std::ssize(machines), [&](Index c) {
    std::vector<double> signs(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) signs[i] = target[rows[i]] == c ? 1 : -1;
    const auto inside = std::ranges::count(signs, 1.0);
    if (inside == 0 || inside == std::ssize(rows)) {
      machines[c] = {.vectors = Matrix(0, points.columns), .offset = inside == 0 ? 1.0 : -1.0};
    } else {
      machines[c] = train_machine(C_SVC, points, rows, std::move(signs), options, workers);
    }
  });
  return machines;
}

Matrix margins_of(const std::vector<Machine>& classifier, ConstMatrix points,
                  const Workers& workers) {
  const auto count = std::ssize(classifier);
  Matrix margins(points.rows, std::max<Index>(count, 2));
  workers.for_blocks(points.rows, 64, [&](Block block) {
    for (Index i = block.begin; i < block.end; ++i) {
      for (Index c = 0; c < count; ++c) margins(i, c) = classifier[c](points.row(i));
      if (count == 1) margins(i, 1) = -margins(i, 0);
    }
  });
  return margins;
}

void save_machines(WritableArrays& model, const std::vector<Machine>& machines) {
  for (Index m = 0; m < std::ssize(machines); ++m) {
    model.put_scalar(machine_array(m, "gamma"), machines[m].gamma);
    model.put_matrix(machine_array(m, "vectors"), machines[m].vectors.view());
    model.put_vector(machine_array(m, "weights"), machines[m].weights);
    model.put_scalar(machine_array(m, "offset"), machines[m].offset);
  }
}

std::vector<Machine> load_machines(const Arrays& model, Index count, Index columns) {
  std::vector<Machine> machines;
  for (Index m = 0; m < count; ++m) {
    const auto vectors = model.matrix(machine_array(m, "vectors"), Arrays::any, columns);
    const auto weights = model.vector(machine_array(m, "weights"), vectors.rows);
    machines.push_back({model.scalar(machine_array(m, "gamma")),
                        Matrix(vectors),
                        {weights.begin(), weights.end()},
                        model.scalar(machine_array(m, "offset"))});
  }
  return machines;
}

std::string svm_library_version() {
  return fmt::format("{}.{:02}", libsvm_version / 100, libsvm_version % 100);
}

}  // namespace graphad::baselines
