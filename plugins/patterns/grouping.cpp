#include "plugins/patterns/grouping.hpp"

#include <cmath>
#include <numeric>

namespace graphad::patterns {
namespace {

constexpr double weakest_tie = 0.05;

/// Payments by number and by value: a scheme may hide in either.
struct Traffic {
  double payments = 0;
  double amount = 0;

  void operator+=(const Traffic& more) {
    payments += more.payments;
    amount += more.amount;
  }
};

struct Tie {
  std::int32_t a, b;
  Traffic traffic;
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
      ties[kept - 1].traffic += tie.traffic;
    } else {
      ties[kept++] = tie;
    }
  }
  ties.resize(kept);
}

class Groups {
 public:
  explicit Groups(std::vector<Traffic> turnover)
      : parent_(turnover.size()), size_(turnover.size(), 1), turnover_(std::move(turnover)) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  std::int32_t of(std::int32_t member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }

  /// The geometric mean of the shares that a tie has in the traffic of its two groups.
  double strength(const Tie& tie) {
    const auto& a = turnover_[of(tie.a)];
    const auto& b = turnover_[of(tie.b)];
    // Amounts that are all 0, or that overflow, give NaN, which fmax passes over.
    return std::fmax(tie.traffic.payments / std::sqrt(a.payments * b.payments),
                     tie.traffic.amount / std::sqrt(a.amount) / std::sqrt(b.amount));
  }

  /// False if they are one group already, or would be too large.
  bool join(std::int32_t a, std::int32_t b) {
    a = of(a);
    b = of(b);
    if (a == b || size_[a] + size_[b] > largest_case) return false;
    parent_[b] = a;
    size_[a] += size_[b];
    turnover_[a] += turnover_[b];
    return true;
  }

 private:
  std::vector<std::int32_t> parent_;
  std::vector<Index> size_;
  std::vector<Traffic> turnover_;
};

void join_bonds(Groups& groups, std::span<const Bond> bonds, std::span<const std::int32_t> place) {
  for (const auto& bond : bonds) {
    std::vector<std::int32_t> members;
    for (const auto row : bond.rows) {
      if (place[row] >= 0) members.push_back(place[row]);
    }
    if (5 * std::ssize(members) < bond.accounts) continue;
    std::ranges::sort(members);
    for (Index i = 0; i < std::ssize(members); ++i) {
      groups.join(members[i - i % largest_case], members[i]);
    }
  }
}

void join_strong_ties(Groups& groups, std::vector<Tie> ties) {
  for (bool joined = true; joined;) {
    for (auto& tie : ties) tie = {groups.of(tie.a), groups.of(tie.b), tie.traffic};
    sum_ties(ties);
    std::ranges::stable_sort(ties, std::greater{},
                             [&](const Tie& tie) { return groups.strength(tie); });
    joined = false;
    for (const auto& tie : ties) {
      if (groups.strength(tie) >= weakest_tie) joined |= groups.join(tie.a, tie.b);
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

  std::vector<Traffic> turnover(members);
  std::vector<Tie> ties;
  for (Index edge = 0; edge < graph.edges(); ++edge) {
    const auto a = place[graph.source[edge]];
    const auto b = place[graph.target[edge]];
    if (a == b) continue;
    const Traffic traffic{1, std::abs(graph.weight_of(edge))};
    if (a >= 0) turnover[a] += traffic;
    if (b >= 0) turnover[b] += traffic;
    if (a >= 0 && b >= 0 && std::min(a, b) < alerts) ties.push_back({a, b, traffic});
  }

  Groups groups(std::move(turnover));
  join_bonds(groups, suspects.bonds, place);
  join_strong_ties(groups, std::move(ties));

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
