#include <fmt/core.h>

#include "graph/ledger.hpp"
#include "plugins/patterns/find.hpp"
#include "plugins/patterns/stakes.hpp"
#include "plugins/patterns/steps.hpp"

namespace graphad::patterns {
namespace {

/// The names between `quote`s, with commas.
std::string list_of(std::span<const Kind> kinds, std::string_view quote = "") {
  std::string list;
  for (const auto kind : kinds) {
    list +=
        fmt::format("{0}{1}{2}{1}", list.empty() ? "" : ", ", quote, kind_names[std::size_t(kind)]);
  }
  return list;
}

std::vector<Pattern> cited_cycles(const Arrays& rings, const GraphView& graph) {
  const auto start = rings.vector<Index>("start");
  const auto edges = rings.vector<Index>("edge");
  std::vector<Pattern> cycles;
  for (Index ring = 0; ring + 1 < std::ssize(start); ++ring) {
    const auto hops = edges.subspan(start[ring], start[ring + 1] - start[ring]);
    const auto is_hop = [&](Index e) {
      return e < graph.edges() && graph.source[e] != graph.target[e];
    };
    if (hops.empty() || !std::ranges::all_of(hops, is_hop)) {
      throw Error("foreign_patterns",
                  "the rings were found in another graph; connect the same graph to both steps");
    }
    cycles.push_back({Kind::cycle, 0, {hops.begin(), hops.end()}});
  }
  return cycles;
}

void put_patterns(Port output, const GraphView& graph, std::span<const Pattern> patterns) {
  Texts kinds;
  std::vector<double> scores, amounts;
  std::vector<std::uint8_t> excerpts;
  std::vector<Index> start{0}, edges;
  for (const auto& pattern : patterns) {
    kinds.push_back(kind_names[std::size_t(pattern.kind)]);
    scores.push_back(pattern.score);
    amounts.push_back(amount_moved(graph, pattern));
    excerpts.push_back(std::uint8_t(pattern.excerpt));
    edges.insert(edges.end(), pattern.edges.begin(), pattern.edges.end());
    start.push_back(std::ssize(edges));
  }
  output.put_texts("kind", kinds);
  output.put_vector("score", scores);
  output.put_vector("amount", amounts);
  output.put_vector("excerpt", excerpts);
  output.put_vector("start", start);
  output.put_vector("edge", edges);
}

void tell_of_search(const Call& call, const GraphView& graph, const Found& found) {
  call.note("patterns", double(found.patterns.size()));
  call.note("merged", double(found.merged));
  call.note_json("capped", "[" + list_of(found.capped, "\"") + "]");
  call.note_json("cut_short", "[" + list_of(found.cut_short, "\"") + "]");
  if (!found.cut_short.empty()) {
    call.warn("patterns_cut_short",
              fmt::format("the search ({}) was cut short around busy accounts, so "
                          "some may be missing{}",
                          list_of(found.cut_short),
                          graph.time.empty() ? "" : "; a shorter --window searches deeper"));
  }
  if (!graph.directed) {
    call.warn("patterns_undirected",
              "the graph is undirected, so only cycles and dense blocks were sought; pass "
              "--directed if its edges are payments");
  }
}

}  // namespace

void run_patterns(const Call& call) {
  const auto graph = call.input("graph").graph();
  // "auto" learnt from a graph without times sets no limit on a later graph that has them.
  const double automatic =
      time_span(graph) > 0 ? default_window(graph) : std::numeric_limits<double>::max();
  const double asked = call.is("window", "auto") ? automatic : call.number("window");
  if (call.learning()) call.model().put_scalar("window", asked);
  // A model that was learnt without this step has no window.
  const double window = call.model().has("window") ? call.model().scalar("window") : asked;
  if (!(window >= 0)) throw Error("bad_model", "the model's window is not a length of time");
  if (time_span(graph) > 0) call.note("window", window);

  FindOptions options{window, call.integer("limit"), call.is("window", "auto")};
  if (call.has("rings")) options.cited = cited_cycles(call.input("rings"), graph);
  const auto found = find_patterns(graph, options, workers_of(call));
  put_patterns(call.output("patterns"), graph, found.patterns);
  tell_of_search(call, graph, found);
}

}  // namespace graphad::patterns
