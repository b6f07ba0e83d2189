// The figures that triangles give: clustering, close-knit groups, and their surprise.
#pragma once

#include "plugins/features/catalogue.hpp"
#include "plugins/features/ties.hpp"
#include "support/parallel.hpp"

namespace graphad::features {

/// What an account gains from some of its triangles.
struct Corner {
  std::int32_t account = 0;
  float log_degree = 0;
  std::uint32_t triangles = 0;
  std::uint32_t circles = 0;
  double opposite_amount = 0;
  float rarity = 0;
  float surprise = 0;

  void add(int new_circles, const std::array<double, 2>& opposite, float pair_rarity) {
    rarity += pair_rarity - log_degree;
    surprise += std::max(pair_rarity - log_degree, 0.0F);
    ++triangles;
    circles += new_circles;
    opposite_amount += opposite[0] + opposite[1];
  }
};

struct TriangleSide {
  int marks;
  std::array<double, 2> amount;
};

[[nodiscard]] inline float log_degree_of(const Sheet& sheet, Index account) {
  return std::log(float(sheet.get(account, partners)));
}
[[nodiscard]] inline float log_chances_of(double sum_of_degrees) {
  return float(std::log(2 * sum_of_degrees));
}

/// a is the least busy account and c the busiest. The sides are a-b, b-c and a-c.
inline void add_triangle(Corner& a, Corner& b, Corner& c, const std::array<TriangleSide, 3>& sides,
                         float log_chances) {
  const auto& [ab, bc, ac] = sides;
  const int along = ab.marks & bc.marks;
  const int circles = int((along & Ties::pays) != 0 && (ac.marks & Ties::is_paid) != 0) +
                      int((along & Ties::is_paid) != 0 && (ac.marks & Ties::pays) != 0);
  const float rarity = log_chances - a.log_degree - b.log_degree - c.log_degree;
  a.add(circles, bc.amount, rarity);
  b.add(circles, ac.amount, rarity);
  c.add(circles, ab.amount, rarity);
}

void credit_corner(const Sheet& sheet, const Corner& corner, std::span<double> rarity);
/// `turned` is 1 for the account that does not keep the tie.
void credit_knit_tie(const Sheet& sheet, Index account, int marks,
                     const std::array<double, 2>& amount, int turned);
/// Once all its corners and ties have been credited.
void derive_ratios(const Sheet& sheet, Index account, double rarity);

/// Fills in triangles, clustering and the figures of close-knit groups: the ties that lie in a
/// triangle or run both ways. Needs `partners`, and adds to `egonet_amount`.
///
/// An account with d partners has d^2 / 2 pairs of them, and two with b and c partners are tied
/// by chance b c / (sum of all degrees) of the time. A triangle's rarity is -log of that product.
/// The surprise is the sum of the positive rarities, or the Poisson surprise of so many triangles
/// if that is greater, as it is in a large clique.
void measure_groups(Ties& ties, const Sheet& sheet, const Workers& workers);

}  // namespace graphad::features
