// A detector in C++ that reads a graph and gives reasons. docs/plugins.md explains it.
#include <graphad/plugin.hpp>
#include <map>

constexpr auto manifest = R"({
  "name": "one_partner",
  "version": "1.0",
  "summary": "Scores each account by the money that it moves with a single partner.",
  "good_for": "Accounts that feed, or are fed by, one other.",
  "inputs": {"graph": {"type": "graph"}},
  "outputs": {"scores": {"type": "scores"}},
  "parameters": {
    "side": {"type": "string", "default": "out", "enum": ["in", "out"],
             "description": "Look at the money that an account received, or sent."}
  },
  "scores_new_data": true
})";

static void one_partner(const graphad::Call& call) {
  const auto graph = call.input("graph").graph();
  const bool sent = call.text("side") == "out";
  const auto own = sent ? graph.source : graph.target;
  const auto partner = sent ? graph.target : graph.source;

  std::map<std::pair<std::int32_t, std::int32_t>, double> between;
  std::vector<double> total(graph.nodes);
  for (graphad::Index edge = 0; edge < graph.edges(); ++edge) {
    between[{own[edge], partner[edge]}] += std::abs(graph.weight_of(edge));
    total[own[edge]] += std::abs(graph.weight_of(edge));
  }

  auto output = call.output("scores");
  const auto score = output.add_vector("score", graph.nodes);
  const graphad::Texts causes{"one partner"};
  const graphad::Texts phrases{sent ? "sent {value} of its {typical} to {other}"
                                    : "received {value} of its {typical} from {other}"};
  const auto why = graphad::add_contributions(output, graph.nodes, causes, phrases, 1);
  for (const auto& [pair, amount] : between) {
    const auto [account, other] = pair;
    if (amount == 0) continue;
    const double share = amount / total[account];
    score[account] = std::max(score[account], share * amount);
    why.offer(
        account,
        {.cause = 0, .share = share, .value = amount, .typical = total[account], .other = other});
  }
}

GRAPHAD_MODULE(graphad::step<one_partner>(manifest))
