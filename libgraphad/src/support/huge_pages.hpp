#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "support/platform.hpp"

namespace graphad {

/// Asks for huge pages under a large array that has not been written yet. That saves most of the
/// page faults of filling it, and the TLB misses of reading it at random. Only a hint.
template <class T>
void prefer_huge_pages(std::span<T> array) {
  if (array.size_bytes() < 2 * huge_page) return;
  auto* bytes = reinterpret_cast<char*>(array.data());
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(bytes) % huge_page;
  advise_huge_pages(bytes + skipped, (array.size_bytes() - skipped) / huge_page * huge_page);
}

/// `size` copies of `value`, on huge pages if there are many.
template <class T>
[[nodiscard]] std::vector<T> huge_vector(std::size_t size, T value = {}) {
  std::vector<T> values;
  values.reserve(size);
  prefer_huge_pages(std::span(values.data(), size));
  values.assign(size, value);
  return values;
}

}  // namespace graphad
