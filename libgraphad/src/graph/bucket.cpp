#include "graph/bucket.hpp"

#include <numeric>

namespace graphad {

BucketView BucketView::of(const Arrays& graph, Index accounts) {
  const auto lists = [&](const std::string& name) {
    return Lists{graph.vector<std::int32_t>("bucket." + name + ".start"),
                 graph.vector<std::int32_t>("bucket." + name)};
  };
  const auto key = graph.vector<AccountKey>("bucket.key");
  return {.index = graph.scalar<std::int32_t>("bucket.index"),
          .accounts = accounts,
          .graph = GraphView::of(graph, std::ssize(key)),
          .key = key,
          .home_row = graph.optional<std::int32_t>("bucket.home_row"),
          .position = graph.optional<Index>("position"),
          .shared = lists("shared"),
          .lent = lists("lent"),
          .ghosts = lists("ghosts")};
}

std::int32_t BucketView::row_of(AccountKey account) const {
  const auto own = key.first(accounts);
  const auto found = std::ranges::lower_bound(own, account);
  return found != own.end() && *found == account ? std::int32_t(found - own.begin()) : -1;
}

std::vector<std::int32_t> BucketView::shared_places() const {
  std::vector<std::int32_t> places(graph.edges());
  for (Index other = 0; other < buckets(); ++other) {
    for (std::int32_t place = 0; const auto edge : shared.of(other)) places[edge] = place++;
  }
  return places;
}

void put_borders(WritableArrays& graph, std::span<const AccountKey> key, std::int32_t index,
                 Index buckets) {
  const auto edges = GraphView::of(graph, std::ssize(key));
  const auto accounts =
      std::ranges::partition_point(key, [&](auto one) { return bucket_of(one) == index; }) -
      key.begin();
  // Ghosts come after accounts, so an edge's ghost is its greater end.
  std::vector<std::int32_t> far(edges.edges(), -1);
  const auto start = graph.add_vector<std::int32_t>("bucket.shared.start", buckets + 1);
  for (Index e = 0; e < edges.edges(); ++e) {
    const auto end = std::max(edges.source[e], edges.target[e]);
    if (end >= accounts) ++start[(far[e] = bucket_of(key[end])) + 1];
  }
  std::partial_sum(start.begin(), start.end(), start.begin());
  const auto shared = graph.add_vector<std::int32_t>("bucket.shared", start.back());
  std::vector next(start.begin(), start.end());
  for (std::int32_t e = 0; e < edges.edges(); ++e) {
    if (far[e] >= 0) shared[next[far[e]]++] = e;
  }

  std::vector<std::int32_t> listed_for(key.size(), -1), lent, ghosts;
  const auto lent_start = graph.add_vector<std::int32_t>("bucket.lent.start", buckets + 1);
  const auto ghosts_start = graph.add_vector<std::int32_t>("bucket.ghosts.start", buckets + 1);
  for (std::int32_t other = 0; other < buckets; ++other) {
    for (const auto e : BucketView::Lists{start, shared}.of(other)) {
      for (const auto end : {edges.source[e], edges.target[e]}) {
        if (listed_for[end] != other) (end < accounts ? lent : ghosts).push_back(end);
        listed_for[end] = other;
      }
    }
    lent_start[other + 1] = std::int32_t(lent.size());
    ghosts_start[other + 1] = std::int32_t(ghosts.size());
  }
  graph.put_vector("bucket.lent", lent);
  graph.put_vector("bucket.ghosts", ghosts);
  graph.put_vector("bucket.key", key);
  graph.put_scalar("bucket.index", index);
}

}  // namespace graphad
