// What only all the files of a graph together can tell.
#include <fmt/core.h>

#include <set>

#include "formats/read/edge_list.hpp"
#include "formats/read/text.hpp"

namespace graphad {
namespace {

bool names_kinds(const EdgeList& file) {
  return file.schema && file.schema->prefixes != std::array<std::string, 2>{};
}

/// Visits each end that is not outside, with the column that it stood in: 0 for the source.
template <class Visit>
void for_each_end(EdgeList& edges, const Visit& visit) {
  for (Index edge = 0; edge < edges.size(); ++edge) {
    const bool turned = !edges.entry.empty() && edges.entry[edge] == Entry::credit;
    if (edges.source[edge] != EdgeList::outside) visit(edges.source[edge], turned ? 1 : 0);
    if (edges.target[edge] != EdgeList::outside) visit(edges.target[edge], turned ? 0 : 1);
  }
}

/// Whether some id stands in both columns of the files that ask.
bool kinds_share_an_id(std::span<EdgeList> files) {
  std::array<IdTable, 2> seen;
  bool shared = false;
  for (auto& file : files) {
    if (!names_kinds(file) || !file.schema->prefixes_if_shared) continue;
    std::vector<bool> visited(2 * std::size_t(file.ids.size()));
    for_each_end(file, [&](Index end, int column) {
      if (shared || visited[2 * end + column]) return;
      visited[2 * end + column] = true;
      seen[column].add(file.ids[end]);
      shared = seen[1 - column].find(file.ids[end]) >= 0;
    });
  }
  return shared;
}

void add_prefixes(EdgeList& file) {
  IdTable ids;
  std::vector<std::int32_t> numbers(2 * std::size_t(file.ids.size()), -1);
  for_each_end(file, [&](std::int32_t& end, int column) {
    auto& number = numbers[2 * Index(end) + column];
    if (number < 0) number = ids.add(file.schema->prefixes[column] + std::string(file.ids[end]));
    end = number;
  });
  file.ids = std::move(ids);
  file.schema->prefixes_if_shared = false;
}

/// The entries between two accounts whose statements are both there.
std::vector<Index> entries_between_holders(const EdgeList& edges) {
  std::vector<Index> entries;
  std::vector<bool> pays(edges.ids.size());
  std::vector<bool> is_paid(edges.ids.size());
  for (Index edge = 0; edge < edges.size(); ++edge) {
    if (edges.entry[edge] == Entry::none || !edges.has_two_ends(edge)) continue;
    entries.push_back(edge);
    if (edges.entry[edge] == Entry::debit) pays[edges.source[edge]] = true;
    if (edges.entry[edge] == Entry::credit) is_paid[edges.target[edge]] = true;
  }
  std::erase_if(entries, [&](Index edge) {
    return !pays[edges.source[edge]] || !is_paid[edges.target[edge]];
  });
  return entries;
}

/// A payment between two of a bank's own accounts is a debit on one statement and a credit on the
/// other. The debit stays.
void merge_double_entries(EdgeList& edges, Monitor& monitor) {
  if (edges.entry.empty() || edges.amount.empty() || edges.time.empty()) return;
  auto entries = entries_between_holders(edges);
  const auto payment_of = [&](Index edge) {
    return std::tuple(edges.source[edge], edges.target[edge], edges.time[edge], edges.amount[edge]);
  };
  std::ranges::sort(entries, {}, [&](Index edge) {
    return std::tuple(payment_of(edge), edges.entry[edge], edge);
  });

  std::vector<bool> kept(edges.size(), true);
  Index merged = 0;
  std::array<Index, 2> example{};
  // Among equal payments the debits come first, and each credit takes the next of them.
  for (std::size_t i = 0, unmatched = 0; i < entries.size(); ++i) {
    const Index credit = entries[i];
    if (payment_of(entries[unmatched]) != payment_of(credit)) unmatched = i;
    const Index debit = entries[unmatched];
    if (edges.entry[credit] != Entry::credit || edges.entry[debit] != Entry::debit) continue;
    ++unmatched;
    kept[credit] = false;
    if (merged++ == 0) example = {debit, credit};
    for (auto& column : edges.labels) {
      if (column[debit].empty()) column.set(debit, std::string(column[credit]));
    }
  }
  if (merged == 0) return;
  const auto debit = edges.origins.at(example[0]);
  const auto credit = edges.origins.at(example[1]);
  monitor.warn(
      "entries_merged",
      fmt::format("counted {} once that the payer's and the payee's statements both list, "
                  "such as {}:{} and {}:{}",
                  counted(merged, "payment"), debit.file, debit.line, credit.file, credit.line));
  edges.keep(kept, edges.isolated_nodes());
}

void require_links(const EdgeList& edges) {
  if (edges.size() == 0 && edges.filtered > 0) {
    throw Error("bad_where", fmt::format("--where leaves none of the {}; loosen it",
                                         counted(edges.filtered, "row")));
  }
  for (Index edge = 0; edge < edges.size(); ++edge) {
    if (edges.has_two_ends(edge)) return;
  }
  // Whoever keeps only the cash with --where knows that it has no links.
  if (edges.size() == 0 || edges.filtered > 0 || !edges.schema) return;
  const auto name_of = [&](Role end) {
    return in_quotes(edges.schema->names[edges.schema->columns[end].back()]);
  };
  throw Error("no_endpoints",
              fmt::format("{}: no payment has both a {} and a {}, so nothing links the accounts; "
                          "name other columns with --source and --target",
                          edges.file, name_of(Role::source), name_of(Role::target)));
}

}  // namespace

void keep_kinds_apart(std::span<EdgeList> files, Monitor& monitor) {
  const bool shared = kinds_share_an_id(files);
  const auto needs_prefixes = [&](const EdgeList& file) {
    return names_kinds(file) && (shared || !file.schema->prefixes_if_shared);
  };
  std::set<std::string> kinds;
  for (const auto& file : files) {
    if (needs_prefixes(file))
      kinds.insert(file.schema->prefixes.begin(), file.schema->prefixes.end());
  }
  for (auto& file : files) {
    if (kinds.size() < 2 || !needs_prefixes(file)) continue;
    add_prefixes(file);
    const auto& [first, second] = file.schema->prefixes;
    if (first.empty() != second.empty()) {
      monitor.warn(
          "two_node_sets",
          fmt::format(
              "{}: sources and targets are numbered apart, so the ids of the {} start with {}",
              file.file, first.empty() ? "targets" : "sources", in_quotes(first + second)));
      continue;
    }
    monitor.warn(
        "two_node_sets",
        first == second
            ? fmt::format("{}: the files number kinds of node apart, so its ids start with {}",
                          file.file, in_quotes(first))
            : fmt::format("{}: sources and targets are numbered apart, so their ids start "
                          "with {} and {}",
                          file.file, in_quotes(first), in_quotes(second)));
  }
}

EdgeList join_edge_files(std::vector<EdgeList> files, Monitor& monitor) {
  keep_kinds_apart(files, monitor);
  auto edges = std::move(files.front());
  for (auto& more : std::span(files).subspan(1)) edges.append(std::move(more), monitor);
  require_links(edges);
  merge_double_entries(edges, monitor);
  return edges;
}

}  // namespace graphad
