// Makes each bucket a graph: first from its payments alone, and then with what the others and the
// files about accounts add.
#include "formats/read/graph_value.hpp"
#include "graph/payments_view.hpp"
#include "graph/round.hpp"
#include "host/elements.hpp"
#include "jobs/buckets/pieces.hpp"
#include "jobs/buckets/take.hpp"
#include "jobs/buckets/task.hpp"

namespace graphad::buckets {
namespace {

struct Address {
  AccountKey key;
  Index row;
};

/// The payer and the payee of each payment in turn, by their places in `ids`.
std::vector<std::int32_t> number_ends(std::span<const Letter> letters, IdTable& ids) {
  std::vector<std::int32_t> ends, found;
  std::vector<std::string_view> named;
  for (const auto& letter : letters) {
    const auto texts = letter.value.texts("whole.ends");
    named.clear();
    for (Index k = 0; k < texts.size(); ++k) {
      if (!texts[k].empty()) named.push_back(texts[k]);
    }
    found.resize(named.size());
    ids.add_all(named, found);
    for (Index k = 0, next = 0; k < texts.size(); ++k)
      ends.push_back(texts[k].empty() ? PaymentsView::outside : found[next++]);
  }
  return ends;
}

/// With no letter, it has the sample's arrays and no rows.
Value joined_payments(const Task& task) {
  const auto sample = task.folder.read("sample");
  std::vector parts{take_rows(sample, std::ssize(sample.vector<Index>("position")), {})};
  std::vector<Index> counts{0};
  for (const auto& letter : task.letters) {
    parts.push_back(letter.value);
    parts.back().remove("whole.ends");
    counts.push_back(std::ssize(letter.value.vector<Index>("position")));
  }
  return join_rows(parts, counts);
}

/// Makes room for the accounts that only a table has, and for the ghosts that share a key or an
/// owner, which come next. Returns each node's new number.
std::vector<std::int32_t> add_listed_nodes(const Value& listed, Value& nodes,
                                           std::vector<Address>& address) {
  const auto key = listed.vector<AccountKey>("keys");
  const Index accounts = listed.scalar<Index>("accounts");
  IdTable ids;
  std::vector<Address> moved;
  for (Index node = 0; node < std::ssize(key); ++node) {
    ids.add(listed.texts("ids")[node]);
    moved.push_back({key[node], node < accounts ? node : -1});
  }
  const auto before = nodes.texts("ids");
  std::vector<std::int32_t> number(before.size());
  for (Index node = 0; node < before.size(); ++node) {
    number[node] = ids.add(before[node]);
    moved.resize(ids.size());
    moved[number[node]] = address[node];
  }
  address = std::move(moved);
  nodes.put_texts("ids", ids.texts());
  nodes.put_scalar("accounts", accounts);
  return number;
}

}  // namespace

void gather_payments(Task& task) {
  IdTable ids;
  const auto ends = number_ends(task.letters, ids);
  auto graph = joined_payments(task);
  task.letters.clear();
  const auto position = graph.vector<Index>("position");

  // Nodes are met in the order of the input, so that is also the order of their keys.
  std::vector<AccountKey> met(ids.size());
  for (Index k = 0, node = 0; k < std::ssize(ends); ++k) {
    if (ends[k] != node) continue;
    met[node] = account_key(2 * position[k / 2] + k % 2, home_of(ids[node], task.buckets()));
    ++node;
  }
  auto order = first_rows(ids.size());
  const auto is_own = [&](auto node) { return bucket_of(met[node]) == task.index; };
  const Index accounts = std::ranges::stable_partition(order, is_own).begin() - order.begin();
  std::vector<std::int32_t> number(order.size());
  std::vector<AccountKey> key(order.size());
  for (std::int32_t node = 0; node < std::ssize(order); ++node) {
    number[order[node]] = node;
    key[node] = met[order[node]];
  }
  for (const int side : {0, 1}) {
    const auto column =
        graph.add_vector<std::int32_t>(side == 0 ? "source" : "target", std::ssize(position));
    for (std::size_t p = 0; p < column.size(); ++p)
      column[p] = ends[2 * p + side] < 0 ? PaymentsView::outside : number[ends[2 * p + side]];
  }

  // A ghost's key is right only in its bucket so far, and its home tells the rest.
  auto borders = graph;
  separate_one_ended(borders);
  put_borders(borders, key, std::int32_t(task.index), task.buckets());
  Value mail;
  put_mail(mail, "addresses", mail_for_ghosts(BucketView::of(borders, accounts), [&](Index row) {
             return Address{key[row], row};
           }));
  task.post_mail(mail);

  Value nodes;
  take_array(nodes, "ids", array_of(ids.texts()), order);
  nodes.put_scalar("accounts", accounts);
  nodes.put_vector("keys", std::span(key).first(accounts));
  share_all(graph, borders, "bucket.ghosts");
  task.folder.write("gathered", task.index, graph);
  task.folder.write("met", task.index, nodes);
  task.report.put_scalar("total.accounts", double(accounts));
}

void settle_bucket(Task& task) {
  auto graph = task.folder.read("gathered", task.index);
  auto nodes = task.folder.read("met", task.index);
  std::vector<Address> address(nodes.texts("ids").size());
  for (Index row = 0; const auto key : nodes.vector<AccountKey>("keys")) {
    address[row] = {key, row};
    ++row;
  }
  const BucketView::Lists ghosts{graph.vector<std::int32_t>("bucket.ghosts.start"),
                                 graph.vector<std::int32_t>("bucket.ghosts")};
  for (const auto& [from, letter] : task.letters) {
    const auto* told = records_of<Address>(letter, "addresses").data();
    for (const auto ghost : ghosts.of(from)) address[ghost] = *told++;
  }
  if (task.folder.has("listed", task.index)) {
    const auto number = add_listed_nodes(task.folder.read("listed", task.index), nodes, address);
    for (const char* end : {"source", "target"})
      renumber(graph, end, [&](auto node, Index) { return number[node]; });
    task.folder.write("nodes", task.index, nodes);
  } else {
    std::error_code done_before;
    std::filesystem::create_hard_link(task.folder.file("met", task.index),
                                      task.folder.file("nodes", task.index), done_before);
    if (!task.folder.has("nodes", task.index)) task.folder.write("nodes", task.index, nodes);
  }

  const auto load = graph.add_vector<std::int32_t>("bucket.load", nodes.scalar<Index>("accounts"));
  for (const char* name : {"source", "target"}) {
    for (const auto end : graph.vector<std::int32_t>(name)) {
      if (end >= 0 && end < std::ssize(load)) ++load[end];
    }
  }
  std::vector<AccountKey> key(address.size());
  std::ranges::transform(address, key.begin(), &Address::key);
  std::ranges::transform(address,
                         graph.add_vector<std::int32_t>("bucket.home_row", std::ssize(key)).begin(),
                         [](const Address& one) { return std::int32_t(one.row); });
  graph.type = "graph";
  separate_one_ended(graph);
  put_borders(graph, key, std::int32_t(task.index), task.buckets());
  task.folder.write("input.graph", task.index, graph);
}

}  // namespace graphad::buckets
