// A share of a graph that is too large for memory. docs/scale.md has the design.
#pragma once

#include <graphad/views.hpp>

namespace graphad {

/// Names an account in every bucket. Keys rise as the rows of the whole graph would, and their low
/// bits are the account's bucket.
using AccountKey = std::int64_t;
inline constexpr Index most_buckets = 1 << 16;

[[nodiscard]] constexpr AccountKey account_key(Index order, Index bucket) {
  return order * most_buckets + bucket;
}
[[nodiscard]] constexpr std::int32_t bucket_of(AccountKey key) {
  return std::int32_t(key % most_buckets);
}

/// Where rows leave their bucket, what they refer to is numbered anew. For a matrix NAME of such
/// numbers, the array whole.refers.NAME has one of these for each column.
enum Refers : std::uint8_t { refers_to_nothing, refers_to_node, refers_to_payment };

/// Some accounts with all their payments, in the order of the input. Its first nodes are those
/// accounts, by their keys, and are the rows of its values. The rest are ghosts: the accounts of
/// other buckets that they deal with.
struct BucketView {
  /// A list for each bucket.
  struct Lists {
    std::span<const std::int32_t> start, items;

    [[nodiscard]] std::span<const std::int32_t> of(Index bucket) const {
      return items.subspan(start[bucket], start[bucket + 1] - start[bucket]);
    }
  };

  std::int32_t index = 0;
  Index accounts = 0;
  GraphView graph;
  std::span<const AccountKey> key;         ///< Of each node.
  std::span<const std::int32_t> home_row;  ///< Of each node, in its own bucket.
  std::span<const Index> position;         ///< Of each payment, among those of the whole input.
  /// Two buckets list the edges between them in one order, and what one has `lent` the other has as
  /// its `ghosts`. So a message needs no address but its place.
  Lists shared, lent, ghosts;

  [[nodiscard]] static BucketView of(const Arrays& graph, Index accounts);

  [[nodiscard]] Index buckets() const { return std::ssize(shared.start) - 1; }
  [[nodiscard]] bool owns(Index node) const { return node >= 0 && node < accounts; }
  /// -1 if the account is not one of its own.
  [[nodiscard]] std::int32_t row_of(AccountKey account) const;
  /// For each edge with a ghost, its place in its `shared` list.
  [[nodiscard]] std::vector<std::int32_t> shared_places() const;
};

/// Makes a graph value a bucket. Each of its edges must have an end in this bucket.
void put_borders(WritableArrays& graph, std::span<const AccountKey> key, std::int32_t index,
                 Index buckets);

}  // namespace graphad
