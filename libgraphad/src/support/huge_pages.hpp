#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <span>
#include <vector>

namespace graphad {

/// Asks for huge pages under a large array that has not been written yet. That saves most of the
/// page faults of filling it, and the TLB misses of reading it at random. Only a hint.
template <class T>
void prefer_huge_pages([[maybe_unused]] std::span<T> array) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t(1) << 21;
  if (array.size_bytes() < 2 * page) return;
  auto* bytes = reinterpret_cast<char*>(array.data());
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(bytes) % page;
  madvise(bytes + skipped, (array.size_bytes() - skipped) / page * page, MADV_HUGEPAGE);
#endif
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
