#include "plugins/harmonic/known_cases.hpp"

namespace graphad::harmonic {
namespace {

enum KnownCause : std::int32_t { known_neighbour, known_at_two_links };

struct KnownCases {
  const Csr& graph;
  const LabelsView& labels;
  ConstMatrix fitted;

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

  /// The neighbour that gives the most support among those that `accept` takes, as an entry; or -1.
  template <class Accept>
  [[nodiscard]] Index strongest(Index node, std::int32_t of_class, const Accept& accept) const {
    Index best = -1;
    for (Index e = graph.start[node]; e < graph.start[node + 1]; ++e) {
      if (!accept(graph.neighbour[e])) continue;
      if (best < 0 || support(e, of_class) > support(best, of_class)) best = e;
    }
    return best;
  }

  /// For each node its strongest known bad neighbour, or -1.
  [[nodiscard]] std::vector<std::int32_t> bad_neighbours(const Workers& workers) const {
    std::vector<std::int32_t> found(graph.nodes(), -1);
    if (labels.positive < 0) return found;
    const auto is_bad = [&](Index other) { return labels.label[other] == labels.positive; };
    workers.for_blocks(graph.nodes(), 4096, [&](Block block) {
      for (Index node = block.begin; node < block.end; ++node) {
        const Index entry = strongest(node, labels.positive, is_bad);
        if (entry >= 0) found[node] = graph.neighbour[entry];
      }
    });
    return found;
  }

  void explain(Index node, std::span<const std::int32_t> bad_neighbour,
               const Contributions& why) const {
    const std::int32_t of_class = class_to_explain(node);
    if (of_class < 0) return;
    double total = 0;
    for (Index e = graph.start[node]; e < graph.start[node + 1]; ++e) total += support(e, of_class);

    for (Index e = graph.start[node]; e < graph.start[node + 1]; ++e) {
      if (labels.label[graph.neighbour[e]] != of_class) continue;
      why.offer(node, {known_neighbour, support(e, of_class) / total, 1, 0, graph.neighbour[e]});
    }
    if (bad_neighbour[node] >= 0) return;
    const Index via = strongest(node, of_class, [&](Index other) {
      return bad_neighbour[other] >= 0 && bad_neighbour[other] != node;
    });
    if (via < 0) return;
    why.offer(node, {known_at_two_links, support(via, of_class) / total, 2, 0,
                     bad_neighbour[graph.neighbour[via]]});
  }
};

}  // namespace

void explain_by_known_cases(const Call& call, const Csr& graph, const LabelsView& labels,
                            ConstMatrix fitted) {
  const bool similarity = call.input("graph").has("similarity");
  const std::string whom =
      labels.positive >= 0 ? "known case {other}" : "{other}, whose label it does not have";
  const Texts causes = similarity ? Texts{"like_known_case", "near_known_case"}
                                  : Texts{"linked_to_known_case", "two_links_from_known_case"};
  const Texts phrases = similarity ? Texts{"resembles " + whom, "somewhat resembles " + whom}
                                   : Texts{"linked to " + whom, "two links from " + whom};
  Port output = call.output("evidence");
  const Contributions why = add_contributions(output, graph.nodes(), causes, phrases);

  const Workers workers = workers_of(call);
  const KnownCases cases{graph, labels, fitted};
  const auto bad_neighbour = cases.bad_neighbours(workers);
  workers.for_blocks(graph.nodes(), 4096, [&](Block block) {
    for (Index node = block.begin; node < block.end; ++node)
      cases.explain(node, bad_neighbour, why);
  });
}

void explain_by_links(const Call& call, const Links& links, const LabelsView& reference,
                      ConstMatrix fitted) {
  if (reference.positive < 0) return;
  Port output = call.output("evidence");
  const Contributions why = add_contributions(output, links.row.rows, Texts{"like_known_cases"},
                                              Texts{"resembles {value} known case{s}"}, 1);
  for (Index i = 0; i < links.row.rows; ++i) {
    Contribution known{.cause = 0};
    double total = 0;
    for (Index j = 0; j < links.row.columns; ++j) {
      const double support = links.weight(i, j) * fitted(links.row(i, j), reference.positive);
      total += support;
      if (reference.label[links.row(i, j)] != reference.positive) continue;
      known.share += support;
      ++known.value;
    }
    known.share /= total;
    why.offer(i, known);
  }
}

}  // namespace graphad::harmonic
