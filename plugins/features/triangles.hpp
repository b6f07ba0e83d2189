// Lists the triangles among ties (Chiba and Nishizeki 1985).
#pragma once

#include "plugins/features/ties.hpp"

namespace graphad::features {

/// The ties a-b, b-c and a-c, where a is the least busy account and c the busiest.
struct Triangle {
  std::uint32_t ab;
  std::uint32_t bc;
  std::uint32_t ac;
};

/// One thread's search. Each triangle is found once, from its least busy account, which takes
/// O(pairs^1.5) in all at worst.
class TriangleFinder {
 public:
  explicit TriangleFinder(const Ties& ties);

  /// Valid until the next call. Quickest if accounts are given in rising order.
  [[nodiscard]] std::span<const Triangle> from(Index account);

 private:
  const Ties& ties_;
  std::vector<std::uint8_t> is_partner_;  ///< Of the present account.
  std::vector<std::uint32_t> tie_to_;     ///< Its tie with each of those.
  std::unique_ptr<std::uint32_t[]> closing_;
  std::vector<Triangle> triangles_;
};

}  // namespace graphad::features
