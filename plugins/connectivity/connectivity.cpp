// Regularised connectivity (Valko 2011). A random walk on class c's subgraph, with x added, visits
// x in proportion to its degree; that stands in for P(x | c).
#include <fmt/core.h>

#include <numeric>

#include "graph/csr.hpp"
#include "plugins/connectivity/steps.hpp"
#include "support/classes.hpp"
#include "support/matrix.hpp"
#include "support/statistics.hpp"

namespace graphad::connectivity {
namespace {

/// Nodes by classes: the weight from each node to the nodes of each class.
Matrix weight_to_classes(const Csr& graph, std::span<const std::int32_t> label, Index classes) {
  Matrix weight(graph.nodes(), classes);
  for (Index i = 0; i < graph.nodes(); ++i) {
    for (Index entry = graph.start[i]; entry < graph.start[i + 1]; ++entry) {
      const auto c = label[graph.neighbour[entry]];
      if (c != LabelsView::unknown) weight(i, c) += graph.weight[entry];
    }
  }
  return weight;
}

/// The subgraph of each class.
struct ClassGraphs {
  std::span<const double> volume;  ///< Each edge inside the class counts twice.
  std::span<const double> prior;   ///< In any unit.
  bool counted = false;            ///< The priors are numbers of rows.

  /// Turns a row's weight to each class into prior_c P(x | c), with its `own` label held out.
  void weigh(std::span<double> row, std::int32_t own) const {
    const double self = counted && own != LabelsView::unknown ? 1 : 0;
    const double total = std::accumulate(prior.begin(), prior.end(), 0.0) - self;
    for (Index c = 0; c < std::ssize(row); ++c) {
      if (row[c] == 0) continue;
      // The volume of its own class already has the row's edges.
      row[c] /= c == own ? volume[c] : volume[c] + 2 * row[c];
      row[c] *= (prior[c] - (c == own ? self : 0)) / total;
    }
  }
};

std::vector<double> priors_of(const Call& call, const LabelsView& labels) {
  const Index classes = labels.classes.size();
  std::vector<double> priors(classes, call.is("priors", "uniform") ? 1 : 0);
  if (call.is("priors", "uniform")) return priors;
  if (call.is("priors", "empirical")) {
    for (const auto row : labelled_rows(labels.label)) ++priors[labels.label[row]];
    return priors;
  }
  const auto given = call.parameters().vector("priors");
  if (std::ssize(given) == classes && std::ranges::max(given) > 0) {
    return {given.begin(), given.end()};
  }
  std::string order;
  for (Index c = 0; c < classes; ++c) order.append(c > 0 ? ", " : "").append(labels.classes[c]);
  throw Error("bad_priors", "priors needs one number for each class, not all 0: " + order);
}

void learn_classes(const Call& call, const LabelsView& labels, ConstMatrix weight) {
  auto model = call.model();
  put_classes(model, labels);
  model.put_vector("prior", priors_of(call, labels));
  const auto volume = model.add_vector("volume", weight.columns);
  const auto members = rows_by_class(labels.label, weight.columns);
  std::vector<Index> loose;
  for (Index c = 0; c < weight.columns; ++c) {
    for (const auto row : members[c]) volume[c] += weight(row, c);
    if (volume[c] == 0 && !members[c].empty()) loose.push_back(c);
  }
  if (loose.empty()) return;
  call.warn("class_without_edges",
            fmt::format("no edge joins two rows of the class \"{}\" (such classes: {}), so its "
                        "neighbours look more like it than they should",
                        labels.classes[loose[0]], loose.size()));
}

/// The median total of the labelled rows that have a labelled neighbour. Totals are of order
/// 1 / rows, so only a lambda that is relative to this keeps its meaning.
double typical_total(ConstMatrix joint, std::span<const std::int32_t> label) {
  std::vector<double> totals;
  for (const auto i : labelled_rows(label)) {
    const double total = std::accumulate(joint.row(i).begin(), joint.row(i).end(), 0.0);
    if (total > 0) totals.push_back(total);
  }
  return median(std::move(totals));
}

}  // namespace

void run_connectivity(const Call& call) {
  auto model = call.model();
  const auto labels = call.input("labels").labels();
  require_classes(labels);
  auto joint =
      weight_to_classes(csr_of(call.input("graph").graph()), labels.label, labels.classes.size());
  if (call.learning()) learn_classes(call, labels, joint);

  const ClassGraphs classes{model.vector("volume", joint.columns),
                            model.vector("prior", joint.columns), call.is("priors", "empirical")};
  for (Index i = 0; i < joint.rows; ++i) classes.weigh(joint.row(i), labels.label[i]);
  if (call.learning()) model.put_scalar("typical_total", typical_total(joint, labels.label));

  const double lambda = call.number("lambda") * model.scalar("typical_total");
  auto output = call.output("evidence");
  const auto evidence = add_evidence(output, joint.rows, model);
  for (Index i = 0; i < joint.rows; ++i) {
    const double total = std::accumulate(joint.row(i).begin(), joint.row(i).end(), 0.0);
    if (total == 0) continue;
    for (Index c = 0; c < joint.columns; ++c) evidence(i, c) = joint(i, c) / (total + lambda);
  }
}

}  // namespace graphad::connectivity
