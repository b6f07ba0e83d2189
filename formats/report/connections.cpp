#include "formats/report/connections.hpp"

#include <numeric>
#include <utility>

#include "graph/patterns_view.hpp"
#include "host/elements.hpp"

namespace graphad::report {
namespace {

Lists patterns_by_account(const Findings& findings) {
  const auto graph = findings.graph.value().graph();
  const auto patterns = PatternsView::of(findings.patterns.value(), graph);
  std::vector<std::int32_t> accounts;
  std::vector<std::int32_t> positions;
  const auto add = [&](std::span<const std::int32_t> members, Index pattern) {
    accounts.insert(accounts.end(), members.begin(), members.end());
    positions.resize(accounts.size(), std::int32_t(pattern));
  };
  for (const auto& main : patterns.main_memberships(graph)) add({&main.account, 1}, main.pattern);
  for (const auto pattern : patterns.notable()) add(patterns.accounts_of(pattern, graph), pattern);

  const auto& scores = findings.ranking.value().scores;
  const auto* cases = scores.rows == findings.graph->rows ? scores.find("column.case") : nullptr;
  if (cases == nullptr || cases->type == GRAPHAD_TEXT) return {graph.nodes, accounts, positions};
  for (Index pattern = 0; pattern < patterns.size(); ++pattern) {
    const auto edges = patterns.edges_of(pattern);
    const auto in_first_case = [&](Index edge) {
      const double first = number_at(*cases, graph.source[edges[0]]);
      return number_at(*cases, graph.source[edge]) == first &&
             number_at(*cases, graph.target[edge]) == first;
    };
    if (std::ranges::all_of(edges, in_first_case))
      add(patterns.accounts_of(pattern, graph), pattern);
  }
  return {graph.nodes, accounts, positions};
}

}  // namespace

Lists::Lists(Index count, std::span<const std::int32_t> owners, std::span<const std::int32_t> items)
    : start_(count + 2) {
  for (const auto owner : owners) {
    if (owner >= 0) ++start_[owner + 2];
  }
  std::partial_sum(start_.begin(), start_.end(), start_.begin());
  std::vector<std::int32_t> grouped(start_.back());
  for (std::size_t i = 0; i < owners.size(); ++i) {
    if (owners[i] >= 0) grouped[start_[owners[i] + 1]++] = items[i];
  }
  start_.pop_back();

  std::vector<Index> last_owner(grouped.empty() ? 0 : std::ranges::max(grouped) + 1, -1);
  for (Index owner = 0, at = 0; owner < count; ++owner) {
    for (; at < start_[owner + 1]; ++at) {
      if (std::exchange(last_owner[grouped[at]], owner) != owner) items_.push_back(grouped[at]);
    }
    start_[owner + 1] = std::ssize(items_);
  }
}

std::span<const std::int32_t> Lists::of(Index owner) const {
  if (owner < 0 || owner + 1 >= std::ssize(start_)) return {};
  return {items_.data() + start_[owner], items_.data() + start_[owner + 1]};
}

Connections::Connections(const Findings& findings) {
  const auto& rows = findings.graph.value().rows;
  const Index accounts = rows->ids.size();
  for (const auto& [name, value] : findings.values) {
    if (!name.starts_with("input.") || value.rows != rows) continue;
    if (value.type == "links") {
      const auto view = LinksView::of(value);
      links.push_back(
          {view, {accounts, view.account, view.key}, {view.keys.size(), view.key, view.account}});
    } else if (value.type == "owners") {
      owners = OwnersView::of(value, accounts);
      std::vector<std::int32_t> holder(owners.owner.begin(), owners.owner.end());
      std::vector<std::int32_t> held(accounts);
      for (std::int32_t account = 0; account < accounts; ++account)
        held[account] = holder[account] < 0 ? -1 : account;
      std::ranges::copy(value.optional<std::int32_t>("joint.owner"), std::back_inserter(holder));
      std::ranges::copy(value.optional<std::int32_t>("joint.account"), std::back_inserter(held));
      owners_of_account = {accounts, held, holder};
      accounts_of_owner = {owners.owners.size(), holder, held};
    }
  }
  if (findings.patterns) patterns_of_account = patterns_by_account(findings);
}

}  // namespace graphad::report
