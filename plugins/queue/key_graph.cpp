#include "graph/round.hpp"
#include "plugins/queue/keys.hpp"
#include "plugins/queue/steps.hpp"

namespace graphad::queue {
namespace {

using Joined = std::vector<std::pair<std::int32_t, std::int32_t>>;

/// Each pair once, the lower row first.
Joined joined_accounts(const Call& call) {
  const Index accounts = call.input("graph").rows();
  auto kinds = holdings_of(call);
  std::vector<std::int32_t> owned, owner;
  if (call.has("owners")) {
    const auto owners = OwnersView::of(call.input("owners"), Arrays::any);
    for (std::int32_t account = 0; account < std::ssize(owners.owner); ++account) {
      if (owners.owner[account] < 0) continue;
      owned.push_back(account);
      owner.push_back(owners.owner[account]);
    }
    kinds.emplace_back(LinksView{.account = owned, .key = owner, .keys = owners.owners}, accounts);
  }
  Joined joined;
  std::vector<std::int32_t> sharers;
  for (std::int32_t account = 0; account < accounts; ++account) {
    sharers.clear();
    for (const auto& kind : kinds) {
      for (const auto key : kind.keys_of(account)) {
        std::ranges::copy_if(kind.sharers_of(key), std::back_inserter(sharers),
                             [&](auto other) { return other > account; });
      }
    }
    std::ranges::sort(sharers);
    for (const auto other : std::span(sharers.begin(), std::ranges::unique(sharers).begin())) {
      joined.emplace_back(account, other);
    }
  }
  return joined;
}

void write_joined(const Call& call, const Joined& joined) {
  auto output = call.output("graph");
  std::ranges::transform(joined,
                         output.add_vector<std::int32_t>("source", std::ssize(joined)).begin(),
                         &Joined::value_type::first);
  std::ranges::transform(joined,
                         output.add_vector<std::int32_t>("target", std::ssize(joined)).begin(),
                         &Joined::value_type::second);
}

/// A bucket has everyone who shares a key with its accounts among its ghosts.
void run_key_graph_round(const Call& call) {
  const Round round(call);
  if (round.at_centre()) return;
  const auto& bucket = round.bucket;
  auto joined = joined_accounts(call);
  std::ranges::sort(joined, {}, [&](const auto& ends) {
    const auto [low, high] = std::minmax(bucket.key[ends.first], bucket.key[ends.second]);
    return std::pair(low, high);
  });
  write_joined(call, joined);
  auto output = call.output("graph");
  put_borders(output, bucket.key, bucket.index, bucket.buckets());
  round.finish();
}

}  // namespace

void run_key_graph(const Call& call) {
  if (Round::is_on(call)) return run_key_graph_round(call);
  const auto joined = joined_accounts(call);
  write_joined(call, joined);
  call.note("edges", double(joined.size()));
}

}  // namespace graphad::queue
