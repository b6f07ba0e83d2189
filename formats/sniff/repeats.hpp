#pragma once

#include <bit>
#include <graphad/arrays.hpp>
#include <string>
#include <unordered_map>
#include <vector>

namespace graphad {

/// Calls `visit(first, later)` for each item whose key, unless empty, an earlier item has.
/// Two bitmaps of hashes rule out most items, so few keys are ever stored.
template <class KeyOf, class Visit>
void for_each_repeat(Index items, const KeyOf& key_of, const Visit& visit) {
  const auto slots = std::bit_ceil(std::size_t(32 * items + 1));
  std::vector<bool> once(slots);
  std::vector<bool> twice(slots);
  std::vector<std::uint32_t> slot_of(items);
  for (Index item = 0; item < items; ++item) {
    slot_of[item] = std::uint32_t(std::hash<std::string_view>{}(key_of(item)) & (slots - 1));
  }
  for (const auto slot : slot_of) (once[slot] ? twice : once)[slot] = true;
  std::unordered_map<std::string, Index> first_with;
  for (Index item = 0; item < items; ++item) {
    if (!twice[slot_of[item]]) continue;
    const std::string_view key = key_of(item);
    if (key.empty()) continue;
    const auto [first, is_new] = first_with.emplace(key, item);
    if (!is_new) visit(first->second, item);
  }
}

}  // namespace graphad
