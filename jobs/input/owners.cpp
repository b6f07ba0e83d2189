#include "jobs/input/owners.hpp"

#include <fmt/core.h>

#include <cmath>
#include <tuple>

#include "formats/read/text.hpp"

namespace graphad {
namespace {

CodedColumn commonest_by_row(const CodedColumn& column, std::span<const std::int32_t> row_of) {
  std::vector<std::pair<std::int32_t, std::string_view>> cells;
  for (Index account = 0; account < column.codes.size(); ++account) {
    if (!column[account].empty()) cells.emplace_back(row_of[account], column[account]);
  }
  std::ranges::sort(cells);
  CodedColumn merged{column.name};
  for (auto run = cells.begin(); run != cells.end();) {
    auto best = run;
    Index most = 0;
    while (run != cells.end() && run->first == best->first) {
      const auto end = std::upper_bound(run, cells.end(), *run);
      if (end - run > most) std::tie(best, most) = std::pair(run, end - run);
      run = end;
    }
    merged.set(best->first, best->second);
  }
  return merged;
}

}  // namespace

Owners::Owners(Holdings holdings, Index accounts)
    : names_(std::move(holdings.keys)), main_(accounts, -1) {
  for (std::size_t i = 0; i < holdings.key.size(); ++i) {
    auto& main = main_[holdings.account[i]];
    if (main < 0) main = holdings.key[i];
    if (main != holdings.key[i]) joint_.emplace_back(holdings.account[i], holdings.key[i]);
  }
  std::ranges::sort(joint_);
  joint_.erase(std::ranges::unique(joint_).begin(), joint_.end());
}

Value Owners::value(const std::shared_ptr<const Rows>& rows) const {
  Value owners("owners", rows);
  owners.put_vector("owner", main_);
  owners.put_texts("owners", names_.texts());
  if (joint_.empty()) return owners;
  std::ranges::transform(
      joint_, owners.add_vector<std::int32_t>("joint.account", std::ssize(joint_)).begin(),
      &Holding::first);
  std::ranges::transform(joint_,
                         owners.add_vector<std::int32_t>("joint.owner", std::ssize(joint_)).begin(),
                         &Holding::second);
  return owners;
}

bool Owners::holds(std::int32_t owner, std::int32_t account) const {
  return main_[account] == owner || std::ranges::binary_search(joint_, Holding(account, owner));
}

bool Owners::have_common_owner(std::int32_t a, std::int32_t b) const {
  if (a == EdgeList::outside || b == EdgeList::outside || main_[a] < 0) return false;
  return holds(main_[a], b) ||
         std::ranges::any_of(std::ranges::equal_range(joint_, a, {}, &Holding::first),
                             [&](const Holding& holding) { return holds(holding.second, b); });
}

std::vector<std::int32_t> Owners::merge(EdgeList& edges, const IdTable& accounts,
                                        Monitor& monitor) const {
  IdTable parties;
  for (Index owner = 0; owner < names_.size(); ++owner) parties.add(names_[owner]);
  auto row_of = main_;
  Index ownerless = 0;
  for (Index account = 0; account < accounts.size(); ++account) {
    if (row_of[account] >= 0) continue;
    ++ownerless;
    // Accounts and owners may be numbered alike.
    std::string id(accounts[account]);
    while (parties.find(id) >= 0) id.insert(0, "account:");
    row_of[account] = parties.add(id);
  }

  std::vector<bool> kept(edges.size());
  for (Index edge = 0; edge < edges.size(); ++edge) {
    kept[edge] = !have_common_owner(edges.source[edge], edges.target[edge]);
    for (auto* end : {&edges.source[edge], &edges.target[edge]}) {
      if (*end != EdgeList::outside) *end = row_of[*end];
    }
  }
  const auto netted = std::ranges::count(kept, false);
  if (netted > 0 && netted == edges.size()) {
    throw Error(
        "no_edges",
        "--rank owners: every payment is between one owner's accounts, so none is left to rank by");
  }
  edges.ids = {};
  for (Index party = 0; party < parties.size(); ++party) {
    edges.ids.add(parties[party]);
  }
  edges.keep(kept, std::vector<bool>(parties.size(), true));
  for (auto& row : row_of) row = edges.ids.find(parties[row]);

  if (netted > 0) {
    monitor.warn("own_transfers", fmt::format("left out {} between accounts of the same owner",
                                              counted(netted, "payment")));
  }
  if (ownerless > 0) {
    monitor.warn("no_owner", fmt::format("ranked {} with no owner under the account's own id",
                                         counted(ownerless, "account")));
  }
  if (!joint_.empty()) {
    monitor.warn(
        "joint_accounts",
        fmt::format(
            "an account with several owners, such as {}, counts for the first that is named",
            in_quotes(accounts[joint_[0].first])));
  }
  return row_of;
}

void merge_rows(TableColumn& column, std::span<const std::int32_t> row_of, Index rows) {
  if (column.kind == TableColumn::Kind::categories) {
    column.categories = commonest_by_row(column.categories, row_of);
  }
  if (column.kind != TableColumn::Kind::numbers) return;
  Growing<double> means;
  means.resize(rows, std::nan(""));
  std::vector<double> counts(rows);
  for (Index account = 0; account < column.numbers.size(); ++account) {
    const double number = column.numbers[account];
    if (std::isnan(number)) continue;
    const auto row = row_of[account];
    ++counts[row];
    means[row] = counts[row] == 1 ? number : std::lerp(means[row], number, 1 / counts[row]);
  }
  column.numbers = std::move(means);
}

void merge_rows(LabelTexts& labels, const IdTable& accounts, std::span<const std::int32_t> row_of,
                Monitor& monitor) {
  if (labels.columns.empty()) return;
  const auto rows = std::make_shared<Rows>(Rows{"accounts", {}});
  for (Index account = 0; account < accounts.size(); ++account)
    rows->ids.push_back(accounts[account]);
  for (auto& column : labels.columns) {
    const auto value = labels_of(column, labels.positive, rows, monitor);
    const auto classes = value.labels();
    CodedColumn known{column.name};
    for (Index account = 0; account < accounts.size(); ++account) {
      if (classes.label[account] >= 0) known.set(account, column[account]);
    }
    column = commonest_by_row(known, row_of);
    for (Index account = 0; account < accounts.size(); ++account) {
      if (classes.positive >= 0 && classes.label[account] == classes.positive) {
        column.set(row_of[account], known[account]);
      }
    }
  }
}

}  // namespace graphad
