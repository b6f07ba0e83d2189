#include <fmt/core.h>

#include <numeric>

#include "linalg/dense.hpp"
#include "linalg/lanes.hpp"
#include "plugins/separable/groups.hpp"
#include "plugins/separable/steps.hpp"
#include "plugins/separable/subtrees.hpp"
#include "support/random.hpp"
#include "support/scaling.hpp"

namespace graphad::separable {
namespace {

struct References {
  std::vector<std::int32_t> row;
  std::vector<std::int32_t> label;
};

/// Takes the classes in turn, so that a rare one is kept whole.
References choose_references(const LabelsView& labels, Index most, std::uint64_t seed) {
  const auto label_of = presuming_good(labels);
  std::vector<std::tuple<Index, std::int32_t, std::int32_t>> turns;
  std::vector<Index> taken(labels.classes.size());
  const auto rows = std::ssize(labels.label);
  for (const auto row : Random(seed).sample(rows, rows)) {
    const auto label = label_of[row];
    if (label != LabelsView::unknown) turns.emplace_back(taken[label]++, label, row);
  }
  std::ranges::sort(turns);
  References references;
  for (const auto& [turn, label, row] : std::span(turns).first(std::min(most, std::ssize(turns)))) {
    references.row.push_back(row);
    references.label.push_back(label);
  }
  return references;
}

/// The Manhattan distances from one row to many, which are given in columns.
GRAPHAD_VECTORISED void add_distances(std::span<const double> row, ConstMatrix others,
                                      double* __restrict distance) noexcept {
  for (Index j = 0; j < others.rows; ++j) {
    const double value = row[j];
    const double* other = others.row(j).data();
    for (Index k = 0; k < others.columns; ++k) distance[k] += std::abs(value - other[k]);
  }
}

/// What the kernel sees of the rows in hand.
struct KernelRows {
  Collection collection;
  Index depth = 0;
  Matrix features{};  // Scaled; it has no columns if there are none.

  [[nodiscard]] std::vector<Index> hashes(Index row) const {
    return subtree_hashes(collection.graph(row), collection.kinds(row), collection.rooted, depth);
  }
};

class GraphKernel {
 public:
  static void save(WritableArrays& model, const KernelRows& rows,
                   std::span<const std::int32_t> references, const Workers& workers) {
    std::vector<std::vector<Index>> hashes(references.size());
    workers.for_each(std::ssize(references),
                     [&](Index k) { hashes[k] = rows.hashes(references[k]); });
    SubtreeIndex::save(model, hashes);
    const auto features = take_rows(rows.features, references);
    const auto in_columns = transpose(features);
    std::vector<double> summed(features.rows);
    for (Index k = 0; k < features.rows; ++k)
      add_distances(features.row(k), in_columns, summed.data());
    const double total = std::accumulate(summed.begin(), summed.end(), 0.0);
    model.put_matrix("features", in_columns.view());
    model.put_scalar("mean_distance",
                     total > 0 ? total / double(features.rows * features.rows) : 1);
  }

  GraphKernel(const Arrays& model, const KernelRows& rows, Index references)
      : rows_(rows),
        index_(model, references),
        features_(model.matrix("features", rows.features.columns, references)),
        mean_distance_(model.scalar("mean_distance")) {}

  /// To each reference, from 0 to 1.
  [[nodiscard]] std::vector<double> likeness(Index row) const {
    auto alike = index_.similarities(rows_.hashes(row));
    if (features_.rows == 0) return alike;
    std::vector<double> distance(alike.size());
    add_distances(rows_.features.row(row), features_, distance.data());
    for (std::size_t k = 0; k < alike.size(); ++k) {
      alike[k] = (alike[k] + std::exp(-distance[k] / mean_distance_)) / 2;
    }
    return alike;
  }

 private:
  const KernelRows& rows_;
  SubtreeIndex index_;
  ConstMatrix features_;
  double mean_distance_;
};

/// Solves (K + 1 + ridge I) a = y for each class's indicator y, where the 1 is an intercept. Saves
/// a, and returns each reference's fit without its own label, y - a / (the inverse's diagonal).
Matrix fit_kernel_ridge(const Call& call, const GraphKernel& kernel, const References& references,
                        Index classes) {
  const auto count = std::ssize(references.row);
  const auto workers = workers_of(call);
  const double ridge = call.number("ridge");
  Matrix system(count, count);
  workers.for_each(count, [&](Index k) {
    std::ranges::transform(kernel.likeness(references.row[k]), system.row(k).begin(),
                           [](double alike) { return alike + 1; });
    system(k, k) += ridge;
  });
  const auto lower = cholesky(system);
  if (!lower) throw Error("singular_kernel", "the kernel cannot be inverted; raise \"ridge\"");

  const auto weights = call.model().add_matrix("weights", classes, count);
  for (Index k = 0; k < count; ++k) weights(references.label[k], k) = 1;
  solve_cholesky(*lower, weights);
  Matrix held_out(count, classes);
  workers.for_blocks(count, 128, [&](Block block) {
    Matrix columns(block.end - block.begin, count);
    for (Index k = block.begin; k < block.end; ++k) columns(k - block.begin, k) = 1;
    solve_lower(*lower, columns.view());
    for (Index k = block.begin; k < block.end; ++k) {
      const double* column = columns.row(k - block.begin).data();
      const double diagonal = lanes::dot(column, column, count);
      for (Index c = 0; c < classes; ++c) held_out(k, c) = -weights(c, k) / diagonal;
      held_out(k, references.label[k]) += 1;
    }
  });
  return held_out;
}

/// Fits stray outside [0, 1], where clipping would make ties.
void soften(std::span<double> fits) {
  const double largest = std::ranges::max(fits);
  double total = 0;
  for (double& value : fits) total += value = std::exp(3 * (value - largest));
  for (double& value : fits) value /= total;
}

/// The most similar other subgraph that has the label in question.
Contribution nearest_example(Index row, std::span<const double> alike, const References& references,
                             std::int32_t label) {
  Contribution nearest{.cause = label};
  for (Index k = 0; k < std::ssize(references.row); ++k) {
    if (references.label[k] != label || references.row[k] == row || alike[k] <= nearest.value)
      continue;
    nearest = {.cause = label, .share = 1, .value = alike[k], .other = references.row[k]};
  }
  return nearest;
}

Contributions add_example_causes(Port& output, TextView classes, Index positive, Index rows) {
  Texts causes;
  Texts phrases;
  for (Index c = 0; c < classes.size(); ++c) {
    causes.push_back(fmt::format("like_{}", classes[c]));
    phrases.push_back("{value:percent} like {other}, which is labelled " +
                      std::string(c == positive ? "bad" : classes[c]));
  }
  return add_contributions(output, rows, causes, phrases, 1);
}

}  // namespace

void run_graph_kernel(const Call& call) {
  auto model = call.model();
  const auto workers = workers_of(call);
  KernelRows rows{Collection::of(call.input("subgraphs")), call.integer("depth")};
  if (call.has("features")) {
    const auto values = call.input("features").features().values;
    if (call.learning()) Scaling::fit(values).save(model);
    rows.features = Scaling::load(model, values.columns).apply(values);
  }

  References references;  // Stays empty for new data, among which they are not rows.
  Matrix held_out;
  if (call.learning()) {
    const auto labels = call.input("labels").labels();
    references = choose_references(labels, call.integer("references"), call.seed());
    if (references.row.empty()) throw Error("no_labels", "no subgraph has a label to learn from");
    model.put_texts("classes", labels.classes);
    model.put_scalar("positive", labels.positive);
    GraphKernel::save(model, rows, references.row, workers);
    held_out = fit_kernel_ridge(call, GraphKernel(model, rows, std::ssize(references.row)),
                                references, labels.classes.size());
    call.note("references", double(held_out.rows));
  }

  const auto classes = model.texts("classes");
  const auto positive = model.scalar<std::int32_t>("positive");
  const auto weights = model.matrix("weights", std::max<Index>(classes.size(), 1));
  const GraphKernel kernel(model, rows, weights.columns);
  const Index count = rows.collection.size();
  std::vector<Index> reference_of(count, -1);
  for (Index k = 0; k < held_out.rows; ++k) reference_of[references.row[k]] = k;

  auto output = call.output("evidence");
  output.put_texts("classes", classes);
  output.put_scalar("positive", positive);
  const auto evidence = output.add_matrix("values", count, weights.rows);
  const auto why = add_example_causes(output, classes, positive, count);
  workers.for_blocks(count, 32, [&](Block block) {
    for (Index row = block.begin; row < block.end; ++row) {
      const auto alike = kernel.likeness(row);
      const auto fits = evidence.row(row);
      for (Index c = 0; c < weights.rows; ++c) {
        fits[c] =
            reference_of[row] >= 0
                ? held_out(reference_of[row], c)
                : std::inner_product(alike.begin(), alike.end(), weights.row(c).begin(), 0.0,
                                     std::plus{}, [](double a, double w) { return (a + 1) * w; });
      }
      soften(fits);
      const auto likeliest = std::int32_t(std::ranges::max_element(fits) - fits.begin());
      why.offer(row, nearest_example(row, alike, references, positive >= 0 ? positive : likeliest));
    }
  });
}

}  // namespace graphad::separable
