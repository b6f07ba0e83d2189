#include "host/check_value.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "graph/payments_view.hpp"

namespace graphad {
namespace {

void require_array(bool holds, std::string_view name, std::string_view fault) {
  if (!holds) throw Error("bad_array", fmt::format("array \"{}\" {}", name, fault));
}

template <class T>
void require_within(std::span<const T> numbers, Index low, Index end, std::string_view name) {
  const auto outside = std::ranges::count_if(numbers, [&](T x) { return x < low || x >= end; });
  require_array(outside == 0, name, fmt::format("has a number outside {} to {}", low, end - 1));
}

void require_finite(std::span<const double> numbers, std::string_view name) {
  const auto finite = [](double x) { return std::isfinite(x); };
  require_array(std::ranges::all_of(numbers, finite), name, "holds NaN or infinity");
}

std::span<const Index> checked_starts(const Value& value, const char* name, Index groups) {
  const auto start = value.vector<Index>(name, groups + 1);
  require_array(start[0] == 0 && std::ranges::is_sorted(start), name, "must rise from 0");
  return start;
}

void check_graph(const Value& value) {
  const auto graph = value.graph();
  require_within(graph.source, 0, graph.nodes, "source");
  require_within(graph.target, 0, graph.nodes, "target");
  require_finite(graph.weight, "weight");
  require_finite(graph.count, "count");
  require_finite(graph.time, "time");
}

void check_classes(const Value& value) {
  require_within(value.optional<std::int32_t>("positive", 1), -1, value.texts("classes").size(),
                 "positive");
}

void check_contributions(const Value& value, bool has_ghosts) {
  const auto why = value.contributions();
  require_within(why.cause.flat(), -1, why.causes.size(), "why.cause");
  require_within(why.other.flat(), -1, has_ghosts ? INT32_MAX : value.row_count(), "why.other");
}

void check_scores(const Value& value) {
  const auto infinite = [](double x) { return std::isinf(x); };
  require_array(std::ranges::none_of(value.vector("score", value.row_count()), infinite), "score",
                "holds infinity");
  for (const auto& name : value.names()) {
    if (!name.starts_with("column.")) continue;
    const auto& column = *value.find(name);
    require_array(column.rows == value.row_count() && column.columns == 1, name,
                  "must have one cell for each row");
    require_array(name != "column.id" && name != "column.score" && name != "column.rank" &&
                      name != "column.verdict",
                  name, "takes the name of a fixed column");
  }
  if (value.has("alert")) std::ignore = value.texts("alert", value.row_count());
  std::ignore = value.optional<std::uint8_t>("listed", value.row_count());
}

void check_subgraphs(const Value& value) {
  const auto nodes = checked_starts(value, "node_start", value.row_count());
  const auto edges = checked_starts(value, "edge_start", value.row_count());
  for (const char* end : {"source", "target"}) {
    const auto ends = value.vector<std::int32_t>(end, edges.back());
    for (Index g = 0; g < value.row_count(); ++g) {
      const auto own = ends.subspan(edges[g], edges[g + 1] - edges[g]);
      const auto inside = [&](Index node) { return node >= 0 && node < nodes[g + 1] - nodes[g]; };
      require_array(std::ranges::all_of(own, inside), end, "leaves its subgraph");
    }
  }
  require_finite(value.optional("weight", edges.back()), "weight");
  for (const char* name : {"node_label", "member"}) {
    require_within(value.optional<std::int32_t>(name, nodes.back()), 0,
                   std::numeric_limits<std::int32_t>::max(), name);
  }
}

void check_edge_lists(const Value& value, Index count) {
  require_within(value.vector<Index>("edge", checked_starts(value, "start", count).back()), 0,
                 std::numeric_limits<Index>::max(), "edge");
}

void check_patterns(const Value& value) {
  const Index count = value.texts("kind").size();
  require_finite(value.vector("score", count), "score");
  check_edge_lists(value, count);
}

void check_links(const Value& value) {
  const auto links = LinksView::of(value);
  require_within(links.account, 0, value.row_count(), "account");
  require_within(links.key, 0, links.keys.size(), "key");
}

void check_owners(const Value& value) {
  const auto owners = OwnersView::of(value, value.row_count());
  require_within(owners.owner, -1, owners.owners.size(), "owner");
  require_within(owners.joint_account, 0, value.row_count(), "joint.account");
  require_within(owners.joint_owner, 0, owners.owners.size(), "joint.owner");
}

void check_matrix(const Value& value) {
  const auto entries = std::ssize(value.vector("value"));
  for (const char* name : {"row", "column"}) {
    require_within(value.vector<std::int32_t>(name, entries), 0, value.row_count(), name);
  }
}

}  // namespace

void check_value(const Value& value, bool has_ghosts) {
  const auto& type = value.type;
  if (type == "graph") {
    check_graph(value);
  } else if (type == "features") {
    require_finite(value.features().values.flat(), "values");
  } else if (type == "labels") {
    require_within(value.labels().label, -1, value.labels().classes.size(), "label");
    check_classes(value);
  } else if (type == "evidence") {
    require_finite(value.matrix("values", value.row_count(), value.texts("classes").size()).flat(),
                   "values");
    check_classes(value);
    check_contributions(value, has_ghosts);
  } else if (type == "scores") {
    check_scores(value);
    check_contributions(value, has_ghosts);
  } else if (type == "selection") {
    std::ignore = value.vector<std::uint8_t>("selected", value.row_count());
  } else if (type == "subgraphs") {
    check_subgraphs(value);
  } else if (type == "patterns") {
    check_patterns(value);
  } else if (type == "rings") {
    check_edge_lists(value, std::max<Index>(0, std::ssize(value.vector<Index>("start")) - 1));
  } else if (type == "links") {
    check_links(value);
  } else if (type == "owners") {
    check_owners(value);
  } else if (type == "matrix") {
    check_matrix(value);
  }
}

}  // namespace graphad
