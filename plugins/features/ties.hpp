// Pairs of accounts that deal with each other, and the triangles that they form.
#pragma once

#include <atomic>
#include <memory>

#include "plugins/features/catalogue.hpp"
#include "support/parallel.hpp"

namespace graphad::features {

/// All dealings of an account with one partner. Sides are 0 for out and 1 for in.
struct Tie {
  std::int32_t partner = 0;
  std::array<bool, 2> used{};
  std::array<double, 2> amount{};
};

/// Each pair of partners once, kept by the less busy of the two. A hub then keeps a short list, and
/// finding all triangles costs O(pairs^1.5) at worst (Chiba and Nishizeki 1985).
class Ties {
 public:
  Ties(Index accounts, Index most_pairs);

  /// Once for each account; different accounts may be given concurrently.
  void keep(Index account, std::span<const Tie> ties);

  /// Fills in triangles, clustering and the figures of close-knit groups: the ties that lie in a
  /// triangle or run both ways. Needs `partners`, and adds to `egonet_amount`.
  ///
  /// An account with d partners has d^2 / 2 pairs of them, and two with b and c partners are tied
  /// by chance b c / (sum of all degrees) of the time. A triangle's rarity is -log of that product.
  /// The surprise is the sum of the positive rarities, or the Poisson surprise of so many triangles
  /// if that is greater, as it is in a large clique.
  void measure_groups(const Sheet& sheet, const Workers& workers);

 private:
  struct Range {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };
  struct Corner;
  struct Portion;
  class Search;

  void add_knit_ties(const Sheet& sheet, const Portion& owned) const;

  std::vector<Range> range_;
  std::atomic<std::uint32_t> size_ = 0;
  // Apart, because the search for triangles mostly reads partners alone.
  std::unique_ptr<std::int32_t[]> partner_;
  std::unique_ptr<std::uint8_t[]> marks_;
  std::unique_ptr<std::array<double, 2>[]> amount_;
};

}  // namespace graphad::features
