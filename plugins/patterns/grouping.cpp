#include "plugins/patterns/grouping.hpp"

#include <cmath>
#include <numeric>

namespace graphad::patterns {
namespace {

// With fewer links than this, modularity would cut even a lone ring into arcs.
constexpr double fewest_link_ends = 2000;

struct Tie {
  std::int32_t a, b;
  double weight;
};

/// Sorts ties, sums the repeated ones and drops those of a member with itself.
void sum_ties(std::vector<Tie>& ties) {
  for (auto& tie : ties) {
    if (tie.a > tie.b) std::swap(tie.a, tie.b);
  }
  std::erase_if(ties, [](const Tie& tie) { return tie.a == tie.b; });
  const auto ends = [](const Tie& tie) { return std::pair(tie.a, tie.b); };
  std::ranges::sort(ties, {}, ends);
  std::size_t kept = 0;
  for (const auto tie : ties) {
    if (kept > 0 && ends(ties[kept - 1]) == ends(tie)) {
      ties[kept - 1].weight += tie.weight;
    } else {
      ties[kept++] = tie;
    }
  }
  ties.resize(kept);
}

/// One tie for each pair that deals with an alert, unless both are so busy that they were bound to.
std::vector<Tie> ties_among(const GraphView& graph, std::span<const std::int32_t> place,
                            Index members, Index alerts) {
  std::vector<Tie> ties;
  std::vector<Index> degree(members + 1);  // Shifted: the first counts everyone else.
  for (Index edge = 0; edge < graph.edges(); ++edge) {
    const auto a = place[graph.source[edge]];
    const auto b = place[graph.target[edge]];
    ++degree[a + 1];
    ++degree[b + 1];
    if ((a | b) >= 0 && std::min(a, b) < alerts) ties.push_back({a, b, 1});
  }
  sum_ties(ties);
  std::erase_if(ties, [&](const Tie& tie) {
    const double expected =
        double(degree[tie.a + 1]) * double(degree[tie.b + 1]) / double(2 * graph.edges());
    return expected > 1 && tie.weight < 2 * expected;
  });
  for (auto& tie : ties) tie.weight = 1;
  return ties;
}

class Groups {
 public:
  Groups(Index members, std::span<const Tie> ties)
      : parent_(members), size_(members, 1), volume_(members) {
    std::iota(parent_.begin(), parent_.end(), 0);
    for (const auto& tie : ties) {
      volume_[tie.a] += tie.weight;
      volume_[tie.b] += tie.weight;
    }
  }

  std::int32_t of(std::int32_t member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }
  [[nodiscard]] double volume(std::int32_t group) const { return volume_[group]; }

  /// False if they are one group already, or would be too large.
  bool join(std::int32_t a, std::int32_t b) {
    a = of(a);
    b = of(b);
    if (a == b || size_[a] + size_[b] > largest_case) return false;
    parent_[b] = a;
    size_[a] += size_[b];
    volume_[a] += volume_[b];
    return true;
  }

 private:
  std::vector<std::int32_t> parent_;
  std::vector<Index> size_;
  std::vector<double> volume_;
};

void merge_by_modularity(Groups& groups, std::vector<Tie> ties) {
  const double ends = std::max(2 * double(ties.size()), fewest_link_ends);
  const auto product = [&](const Tie& tie) {
    return groups.volume(groups.of(tie.a)) * groups.volume(groups.of(tie.b));
  };
  for (bool merged = true; merged;) {
    for (auto& tie : ties) tie = {groups.of(tie.a), groups.of(tie.b), tie.weight};
    sum_ties(ties);
    std::ranges::stable_sort(ties, std::greater{},
                             [&](const Tie& tie) { return tie.weight / std::sqrt(product(tie)); });
    merged = false;
    for (const auto& tie : ties) {
      if (tie.weight * ends > product(tie)) merged |= groups.join(tie.a, tie.b);
    }
  }
}

}  // namespace

std::vector<std::int32_t> group_alerts(const GraphView& graph, const Suspects& suspects) {
  const auto alerts = std::ssize(suspects.alerts);
  std::vector<std::int32_t> place(graph.nodes, -1);
  std::int32_t members = 0;
  for (const auto row : suspects.alerts) place[row] = members++;
  for (const auto row : suspects.known) place[row] = members++;

  auto ties = ties_among(graph, place, members, alerts);
  Groups groups(members, ties);
  for (const auto& scheme : suspects.schemes) {
    std::int32_t anchor = -1;
    for (const auto row : scheme) {
      if (place[row] < 0 || place[row] >= alerts) continue;
      if (anchor >= 0) groups.join(anchor, place[row]);
      // What does not fit starts another case.
      if (anchor < 0 || groups.of(anchor) != groups.of(place[row])) anchor = place[row];
    }
  }
  merge_by_modularity(groups, std::move(ties));

  std::vector<std::int32_t> number(members), cases(alerts);
  std::int32_t count = 0;
  for (std::int32_t alert = 0; alert < alerts; ++alert) {
    auto& own = number[groups.of(alert)];
    if (own == 0) own = ++count;
    cases[alert] = own;
  }
  return cases;
}

}  // namespace graphad::patterns
