// An order of the rows that does not depend on their ids or their places in a file.
#pragma once

#include <array>
#include <graphad/arrays.hpp>

#include "support/parallel.hpp"

namespace graphad {

using SortKeys = std::array<double, 6>;

/// The rows by their keys, which must not be NaN. They are compared in single
/// precision, since the last bits of a sum follow the order of its terms.
template <class KeysOf>
[[nodiscard]] std::vector<std::int32_t> order_by_keys(Index rows, const Workers& workers,
                                                      const KeysOf& keys_of) {
  struct Entry {
    std::array<float, std::tuple_size_v<SortKeys>> keys;
    std::int32_t row;
  };
  std::vector<Entry> entries(rows);
  const auto precedes = [](const Entry& a, const Entry& b) {
    const auto [x, y] = std::ranges::mismatch(a.keys, b.keys);
    return x == a.keys.end() ? a.row < b.row : *x < *y;
  };
  const Index half = rows / 2 + 1;
  workers.for_blocks(rows, half, [&](Block block) {
    for (auto row = std::int32_t(block.begin); row < block.end; ++row) {
      entries[row].row = row;
      std::ranges::transform(keys_of(row), entries[row].keys.begin(),
                             [](double key) { return float(std::clamp(key, -1e38, 1e38)); });
    }
    std::sort(entries.begin() + block.begin, entries.begin() + block.end, precedes);
  });
  std::ranges::inplace_merge(entries, entries.begin() + std::min(half, rows), precedes);
  std::vector<std::int32_t> order(rows);
  std::ranges::transform(entries, order.begin(), &Entry::row);
  return order;
}

}  // namespace graphad
