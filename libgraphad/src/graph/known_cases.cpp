#include "graph/known_cases.hpp"

#include "graph/nearest_sources.hpp"

namespace graphad {
namespace {

enum KnownCause : std::int32_t {
  known_neighbour,
  known_at_two_links,
  known_farther,
  path_first,
  path_next,
  path_rest,
  known_unreached,
};

struct KnownCases {
  const Csr& graph;
  const LabelsView& labels;
  ConstMatrix fitted;
  Contributions why;

  [[nodiscard]] std::int32_t class_to_explain(Index node) const {
    if (labels.positive >= 0) return labels.positive;
    std::int32_t best = -1;
    for (std::int32_t c = 0; c < fitted.columns; ++c) {
      if (c != labels.label[node] && (best < 0 || fitted(node, c) > fitted(node, best))) best = c;
    }
    return best;
  }

  [[nodiscard]] double support(Index entry, std::int32_t of_class) const {
    return graph.weight[entry] * fitted(graph.neighbour[entry], of_class);
  }

  void explain(std::int32_t node, const NearestSources* bad) const {
    const std::int32_t of_class = class_to_explain(node);
    if (of_class < 0) return;
    double total = 0;
    for (Index e = graph.start[node]; e < graph.start[node + 1]; ++e) total += support(e, of_class);
    for (Index e = graph.start[node]; e < graph.start[node + 1]; ++e) {
      if (labels.label[graph.neighbour[e]] != of_class) continue;
      why.offer(node, {known_neighbour, support(e, of_class) / total, 1, 0, graph.neighbour[e]});
    }
    if (bad != nullptr && labels.positive >= 0 && why.cause(node, 0) < 0) {
      explain_path(node, *bad, total);
    }
  }

  /// Beyond two links a case is only a remark, so that it stays out of combined reasons.
  void explain_path(std::int32_t node, const NearestSources& bad, double total) const {
    const Route route = bad.from(node);
    if (route.source < 0) return put_remark(why, node, 0, {.cause = known_unreached});
    const auto cause = std::min<std::int32_t>(route.links - 1, known_farther);
    put_remark(why, node, 0, {.cause = cause, .value = double(route.links), .other = route.source});
    if (route.links == 1) return;
    if (route.links == 2 && total > 0) {
      why.share(node, 0) = support(graph.find(node, route.next), labels.positive) / total;
    }
    put_remark(why, node, 1, {.cause = path_first, .other = route.next});
    if (route.links == 2) return;
    put_remark(why, node, 2,
               {.cause = route.links == 3 ? path_next : path_rest,
                .value = double(route.links - 3),
                .other = bad.onward(route).next});
  }
};

Contributions add_known_causes(const Call& call, Index rows, bool bad_class) {
  const bool similarity = call.input("graph").has("similarity");
  const std::string whom =
      bad_class ? "known case {other}" : "{other}, whose label it does not have";
  Texts causes = similarity ? Texts{"like_known_case", "near_known_case"}
                            : Texts{"linked_to_known_case", "two_links_from_known_case"};
  Texts phrases = similarity ? Texts{"resembles " + whom, "somewhat resembles " + whom}
                             : Texts{"linked to " + whom, "two links from " + whom};
  const auto add = [&](std::string_view cause, const std::string& phrase) {
    causes.push_back(cause);
    phrases.push_back(phrase);
  };
  add("far_from_known_case",
      (similarity ? "{value} similar rows away from " : "{value} links from ") + whom);
  add("path_first", "by way of {other}");
  add("path_next", "then {other}");
  add("path_rest", "then {other} and {value} more");
  add("no_known_case", similarity ? "resembles no known case" : "no path to a known case");
  Port output = call.output("evidence");
  return add_contributions(output, rows, causes, phrases);
}

}  // namespace

void explain_by_known_cases(const Call& call, const Csr& graph, const LabelsView& labels,
                            ConstMatrix fitted) {
  const Workers workers = workers_of(call);
  std::vector<std::int32_t> sources;
  for (std::int32_t node = 0; node < graph.nodes() && labels.positive >= 0; ++node) {
    if (labels.label[node] == labels.positive) sources.push_back(node);
  }
  const NearestSources bad(
      graph, sources,
      sources.empty() ? std::vector<double>() : take_column(fitted, labels.positive), workers);
  const KnownCases cases{graph, labels, fitted,
                         add_known_causes(call, graph.nodes(), labels.positive >= 0)};
  workers.for_blocks(graph.nodes(), 4096, [&](Block block) {
    for (Index node = block.begin; node < block.end; ++node)
      cases.explain(std::int32_t(node), &bad);
  });
}

void explain_by_known_neighbours(const Call& call, const Csr& graph, const LabelsView& labels,
                                 ConstMatrix fitted, Index rows) {
  const KnownCases cases{graph, labels, fitted, add_known_causes(call, rows, labels.positive >= 0)};
  for (std::int32_t node = 0; node < rows; ++node) cases.explain(node, nullptr);
}

void explain_by_model_neighbours(WritableArrays& evidence,
                                 MatrixView<const std::int32_t> neighbours, ConstMatrix support,
                                 const LabelsView& reference) {
  const Contributions why = add_contributions(
      evidence, neighbours.rows, Texts{"like_known_cases", "no_known_case"},
      Texts{"resembles {value} known case{s}", "none of the rows most like it is a known case"}, 1);
  for (Index i = 0; i < neighbours.rows; ++i) {
    Contribution known{.cause = 0};
    double total = 0;
    for (Index j = 0; j < neighbours.columns; ++j) {
      total += support(i, j);
      if (reference.label[neighbours(i, j)] != reference.positive) continue;
      known.share += support(i, j);
      ++known.value;
    }
    known.share /= total;
    why.offer(i, known);
    if (known.value == 0) put_remark(why, i, 0, {.cause = 1});
  }
}

}  // namespace graphad
