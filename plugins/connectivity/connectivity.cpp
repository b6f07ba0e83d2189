// Regularised connectivity (Valko 2011). A random walk on class c's subgraph, with x added, visits
// x in proportion to its degree; that stands in for P(x | c).
#include <fmt/core.h>

#include <numeric>

#include "graph/known_cases.hpp"
#include "graph/laplacian.hpp"
#include "plugins/connectivity/steps.hpp"
#include "support/classes.hpp"
#include "support/known_ids.hpp"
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

/// The same for new rows, from their links to the rows that the model learnt from.
Matrix linked_weight_to_classes(const Call& call, Index classes) {
  const auto input = call.input("graph");
  const auto label = call.model().vector<std::int32_t>("label");
  const double unit = call.model().scalar("unit");
  const auto linked = input.matrix<std::int32_t>("link.row", input.rows());
  const auto given = input.matrix("link.weight", linked.rows, linked.columns);
  const bool binary = call.is("weights", "binary");
  Matrix weight(linked.rows, classes);
  for (Index i = 0; i < linked.rows; ++i) {
    for (Index place = 0; place < linked.columns; ++place) {
      const Index j = linked(i, place);
      if (j < 0 || j >= std::ssize(label) || label[j] >= classes) {
        throw Error("bad_model", "the model's labels do not fit its graph; fit it again");
      }
      if (label[j] >= 0) weight(i, label[j]) += unit * (binary ? 1 : given(i, place));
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
    const double total = std::reduce(prior.begin(), prior.end()) - self;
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
  if (std::ssize(given) == classes && std::reduce(given.begin(), given.end()) > 0) {
    return {given.begin(), given.end()};
  }
  std::string order;
  for (Index c = 0; c < classes; ++c) order.append(c > 0 ? ", " : "").append(labels.classes[c]);
  throw Error("bad_priors", "priors needs one number for each class, not all 0: " + order);
}

std::vector<double> class_volumes(const Call& call, const LabelsView& labels, ConstMatrix weight) {
  std::vector<double> volume(weight.columns);
  const auto members = rows_by_class(labels.label, weight.columns);
  std::vector<Index> loose;
  for (Index c = 0; c < weight.columns; ++c) {
    for (const auto row : members[c]) volume[c] += weight(row, c);
    if (volume[c] == 0 && !members[c].empty()) loose.push_back(c);
  }
  if (!loose.empty()) {
    call.warn("class_without_edges",
              fmt::format("no edge joins two rows of the class \"{}\" (such classes: {}), so its "
                          "neighbours look more like it than they should",
                          labels.classes[loose[0]], loose.size()));
  }
  return volume;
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

/// Lambda acts as one more class, "none of these".
void put_posteriors(const Call& call, ConstMatrix joint, double typical) {
  const double lambda = call.number("lambda") * typical;
  auto output = call.output("evidence");
  const auto evidence = add_evidence(output, joint.rows, call.model());
  for (Index i = 0; i < joint.rows; ++i) {
    const double total = std::accumulate(joint.row(i).begin(), joint.row(i).end(), 0.0);
    if (total == 0) continue;
    for (Index c = 0; c < joint.columns; ++c) evidence(i, c) = joint(i, c) / (total + lambda);
  }
}

void connect_within_graph(const Call& call, const LabelsView& labels) {
  const auto input = call.input("graph");
  auto edges = input.graph();
  if (call.is("weights", "binary")) edges.weight = {};
  auto graph = adjacency_of(edges, input.ids(), workers_of(call));
  if (call.is("weights", "binary")) std::ranges::fill(graph.weight, 1);
  const double unit = scale_to_unit_degree(graph);  // Only so that no volume overflows.

  auto joint = weight_to_classes(graph, labels.label, labels.classes.size());
  const auto volume = class_volumes(call, labels, joint);
  const auto prior = priors_of(call, labels);
  const ClassGraphs classes{volume, prior, call.is("priors", "empirical")};
  for (Index i = 0; i < joint.rows; ++i) classes.weigh(joint.row(i), labels.label[i]);
  const double typical = typical_total(joint, labels.label);
  put_posteriors(call, joint, typical);
  Matrix one_hot(joint.rows, joint.columns);
  for (const auto i : labelled_rows(labels.label)) one_hot(i, labels.label[i]) = 1;
  explain_by_known_cases(call, graph, labels, one_hot);

  if (!call.learning() || !input.has("similarity")) return;
  auto model = call.model();
  model.put_vector("label", labels.label);
  model.put_vector("volume", volume);
  model.put_vector("prior", prior);
  model.put_scalar("unit", unit);
  model.put_scalar("typical_total", typical);
}

void connect_new_rows(const Call& call) {
  const auto model = call.model();
  auto joint = linked_weight_to_classes(call, model.texts("classes").size());
  const ClassGraphs classes{model.vector("volume", joint.columns),
                            model.vector("prior", joint.columns)};
  for (Index i = 0; i < joint.rows; ++i) classes.weigh(joint.row(i), LabelsView::unknown);
  put_posteriors(call, joint, model.scalar("typical_total"));

  const LabelsView reference{.label = model.vector<std::int32_t>("label"),
                             .positive = model.scalar<std::int32_t>("positive")};
  if (reference.positive < 0) return;
  const auto input = call.input("graph");
  auto output = call.output("evidence");
  explain_by_model_neighbours(output, input.matrix<std::int32_t>("link.row"),
                              input.matrix("link.weight"), reference);
}

}  // namespace

void run_connectivity(const Call& call) {
  const auto graph = call.input("graph");
  auto model = call.model();
  if (call.learning()) {
    const auto labels = call.input("labels").labels();
    require_classes(labels);
    put_classes(model, labels);
    if (!graph.has("similarity")) save_labelled_ids(labels, graph.ids(), model);
    connect_within_graph(call, labels);
  } else if (graph.has("similarity")) {
    connect_new_rows(call);
  } else {
    const auto classes = model.texts("classes");
    const auto recalled = recall_labels(model, graph.ids(), classes.size());
    const auto positive = model.scalar<std::int32_t>("positive");
    if (positive >= classes.size())
      throw Error("bad_model", "the model's classes are damaged; fit it again");
    connect_within_graph(call, {recalled.label, classes, positive});
  }
}

}  // namespace graphad::connectivity
