#include "jobs/buckets/account_files.hpp"

#include "formats/read/edge_list.hpp"
#include "graph/payments_view.hpp"
#include "host/elements.hpp"
#include "jobs/buckets/pieces.hpp"
#include "jobs/buckets/take.hpp"
#include "jobs/model.hpp"
#include "support/statistics.hpp"

namespace graphad::buckets {
namespace {

/// The accounts in the order of their keys, with one payment to show what kind they have.
EdgeList accounts_alone(const Centre& centre, std::vector<AccountKey>& keys) {
  std::vector<Value> met(centre.buckets);
  std::vector<TextView> ids(centre.buckets);
  for (Index bucket = 0; bucket < centre.buckets; ++bucket) {
    met[bucket] = centre.folder.read("met", bucket);
    ids[bucket] = met[bucket].texts("ids");
    std::ranges::copy(met[bucket].vector<AccountKey>("keys"), std::back_inserter(keys));
  }
  std::ranges::sort(keys);
  EdgeList edges;
  std::vector<Index> next(centre.buckets);
  for (const auto key : keys) edges.ids.add(ids[bucket_of(key)][next[bucket_of(key)]++]);

  const auto sample = centre.folder.read("sample");
  edges.source.push_back(0);
  edges.target.push_back(0);
  if (sample.has("weight")) edges.amount.push_back(sample.vector("weight")[0]);
  if (sample.has("time")) edges.time.push_back(sample.vector("time")[0]);
  edges.dated = centre.folder.read("survey").scalar<std::uint8_t>("dated") != 0;
  return edges;
}

/// Steps by buckets read only the dates of the table as it was written.
Value for_buckets(Value value) {
  if (value.type == "features")
    value.put_vector("whole.typical", typical_values(value.features().raw));
  for (const auto& name : value.names()) {
    if (value.type == "table" && !name.starts_with("date.")) value.remove(name);
  }
  return value;
}

/// Of every node, since two holders of a key count as one if they have one owner.
Value owners_of(const Value& whole, RowList nodes) {
  Value value(whole.type, nullptr);
  take_array(value, "owner", *whole.find("owner"), nodes);
  const auto owner = value.vector<std::int32_t>("owner");
  std::vector present(owner.begin(), owner.end());
  std::erase(present, -1);
  std::ranges::sort(present);
  present.erase(std::ranges::unique(present).begin(), present.end());
  renumber(value, "owner", [&](auto one, Index) {
    return std::ranges::lower_bound(present, one) - present.begin();
  });
  take_array(value, "owners", *whole.find("owners"), present);
  return value;
}

void hand_out(Centre& centre, const Json& about) {
  AccountFiles files(centre.folder, about);
  std::vector<std::vector<std::int32_t>> places(centre.buckets);
  for (std::int32_t place = 0; const auto key : files.keys())
    places[bucket_of(key)].push_back(place++);
  for (Index bucket = 0; bucket < centre.buckets; ++bucket) {
    centre.monitor.progress();
    auto nodes = std::move(places[bucket]);
    const Index accounts = std::ssize(nodes);
    auto values = files.rows_of(nodes);
    values.merge(files.ties_of(nodes, accounts));
    for (const auto& [name, value] : values) centre.folder.write(name, bucket, value);
    Value listed;
    take_array(listed, "ids", array_of(files.ids()), nodes);
    std::ranges::transform(nodes, listed.add_vector<AccountKey>("keys", std::ssize(nodes)).begin(),
                           [keys = files.keys()](auto place) { return keys[place]; });
    listed.put_scalar("accounts", accounts);
    centre.folder.write("listed", bucket, listed);
  }
}

}  // namespace

Value read_account_files(Centre& centre, const Config& config, const Json& read, Index accounts) {
  centre.budget.require_room_for_ids(accounts);
  Json about{{"values", Json::object()}};
  Value result;
  {
    std::vector<AccountKey> keys;
    const auto& request = centre.request;
    const auto dataset = without_blank_verdicts(
        load_beside(accounts_alone(centre, keys), read["columns"], config.input, centre.monitor,
                    request.model ? request.model->replay() : Replay{}, request.memory),
        config);
    if (dataset.label_columns.size() > 1) {
      throw Error("several_label_columns",
                  "the labels have several columns; choose one with --label-column");
    }
    // The accounts that only the table has come after those of every payment.
    const auto& ids = dataset.rows->ids;
    const Index after = 2 * centre.folder.read("survey").scalar<Index>("whole.payments");
    for (Index row = accounts; row < ids.size(); ++row)
      keys.push_back(account_key(after + row, home_of(ids[row], centre.buckets)));
    Value all;
    all.adopt("keys", std::move(keys));
    all.adopt("ids", array_of(ids), dataset.rows);
    centre.folder.write("all.accounts", 0, all);
    for (const auto& [name, value] : dataset.values) {
      if (value.type == "graph") continue;
      about["values"][name] = value.type;
      centre.folder.write("all." + name, 0, for_buckets(value));
    }
    about["accounts"] = ids.size();
    about["description"] = *dataset.description;
    result = dataset.encoding;
  }
  hand_out(centre, about);
  put_json(result, "about", about);
  return result;
}

AccountFiles::AccountFiles(const WorkFolder& folder, const Json& about)
    : all_(folder.read("all.accounts")) {
  for (const auto& name : keys_of(about["values"])) {
    auto value = folder.read("all." + name);
    Pairs pairs;
    if (value.type == "links") {
      const auto links = LinksView::of(value);
      for (std::size_t k = 0; k < links.account.size(); ++k)
        pairs.emplace_back(links.account[k], links.key[k]);
    } else if (value.type == "owners") {
      for (std::int32_t account = -1; const auto owner : value.vector<std::int32_t>("owner")) {
        ++account;
        if (owner >= 0) pairs.emplace_back(account, owner);
      }
    } else {
      by_row_[name] = std::move(value);
      continue;
    }
    std::ranges::sort(pairs);
    pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
    auto& ties = ties_[name] = {std::move(value), pairs, pairs};
    for (auto& [first, second] : ties.by_key) std::swap(first, second);
    std::ranges::sort(ties.by_key);
    node_of_.resize(keys().size(), -1);
  }
}

Values AccountFiles::ties_of(std::vector<std::int32_t>& nodes, Index subjects) {
  if (ties_.empty()) return {};
  for (std::int32_t node = 0; node < std::ssize(nodes); ++node) node_of_[nodes[node]] = node;
  std::map<std::string, std::pair<Pairs, std::vector<std::int32_t>>> found;
  for (const auto& [name, ties] : ties_) {
    auto& [held, keys] = found[name];
    for (Index node = 0; node < subjects; ++node) {
      for (const auto& own :
           std::ranges::equal_range(ties.by_account, nodes[node], {}, &Pairs::value_type::first)) {
        held.emplace_back(node, own.second);
        keys.push_back(own.second);
      }
    }
    std::ranges::sort(keys);
    keys.erase(std::ranges::unique(keys).begin(), keys.end());
    for (auto& pair : held)
      pair.second = std::int32_t(std::ranges::lower_bound(keys, pair.second) - keys.begin());
    for (std::int32_t key = 0; key < std::ssize(keys); ++key) {
      std::span<const Pairs::value_type> holders =
          std::ranges::equal_range(ties.by_key, keys[key], {}, &Pairs::value_type::first);
      // So many holders are enough to show that a key is public.
      if (ties.value.type == "links")
        holders = holders.first(std::min(std::ssize(holders), most_key_holders + 1));
      for (const auto& holder : holders) {
        auto& node = node_of_[holder.second];
        if (node < 0) {
          node = std::int32_t(nodes.size());
          nodes.push_back(holder.second);
        }
        if (node >= subjects) held.emplace_back(node, key);
      }
    }
  }
  for (const auto place : nodes) node_of_[place] = -1;

  Values values;
  for (const auto& [name, own] : found) {
    const auto& [held, keys] = own;
    const auto& whole = ties_.at(name).value;
    auto& value = values[name] = Value(whole.type, nullptr);
    if (whole.type == "owners") {
      value = owners_of(whole, nodes);
      continue;
    }
    value.put_texts("kind", whole.texts("kind"));
    take_array(value, "keys", *whole.find("keys"), keys);
    std::ranges::transform(held,
                           value.add_vector<std::int32_t>("account", std::ssize(held)).begin(),
                           &Pairs::value_type::first);
    std::ranges::transform(held, value.add_vector<std::int32_t>("key", std::ssize(held)).begin(),
                           &Pairs::value_type::second);
  }
  return values;
}

Values AccountFiles::rows_of(std::span<const std::int32_t> places) const {
  Values values;
  for (const auto& [name, value] : by_row_)
    values[name] = take_rows(value, std::ssize(keys()), places);
  return values;
}

}  // namespace graphad::buckets
