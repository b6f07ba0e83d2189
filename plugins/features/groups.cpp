#include "plugins/features/groups.hpp"

#include <bit>
#include <cmath>

#include "plugins/features/triangles.hpp"

namespace graphad::features {
namespace {

/// What chance needs to know.
struct Degrees {
  std::vector<float> logarithm;
  double sum = 0;
};

/// One thread's accounts, dealt in short runs because the busy ones tend to come first.
struct Portion {
  Index index;
  Index count;  ///< A power of two.

  [[nodiscard]] bool has(Index account) const { return ((account >> 6) & (count - 1)) == index; }
};

Degrees degrees_of(const Sheet& sheet, const Workers& workers) {
  Degrees degrees{std::vector<float>(sheet.cells.rows)};
  degrees.sum = workers.sum(sheet.cells.rows, 8192, [&](Block block) {
    double sum = 0;
    for (Index account = block.begin; account < block.end; ++account) {
      sum += sheet.get(account, partners);
      degrees.logarithm[account] = log_degree_of(sheet, account);
    }
    return sum;
  });
  return degrees;
}

/// Marks the ties of one account's triangles, and appends a corner for each account in them.
void add_corners(Ties& ties, std::int32_t account, std::span<const Triangle> found,
                 const Degrees& degrees, std::vector<Corner>& corners) {
  const auto [begin, end] = ties.of(account);
  const auto first = std::ssize(corners);
  corners.push_back({account, degrees.logarithm[account]});
  for (const auto partner : std::span(ties.partners() + begin, end - begin)) {
    corners.push_back({partner, degrees.logarithm[partner]});
  }
  const auto side = [&](std::uint32_t tie) {
    return TriangleSide{ties.mark_in_triangle(tie), ties.amount(tie)};
  };
  const float log_chances = log_chances_of(degrees.sum);
  for (const auto& [ab, bc, ac] : found) {
    add_triangle(corners[first], corners[first + 1 + (ab - begin)],
                 corners[first + 1 + (ac - begin)], {side(ab), side(bc), side(ac)}, log_chances);
  }
  const auto unused = [](const Corner& corner) { return corner.triangles == 0; };
  corners.erase(std::remove_if(corners.begin() + first, corners.end(), unused), corners.end());
}

/// A list for each block of accounts.
std::vector<std::vector<Corner>> find_corners(Ties& ties, const Degrees& degrees,
                                              const Workers& workers) {
  constexpr Index block_size = 256;
  std::vector<std::vector<Corner>> corners(block_count(ties.accounts(), block_size));
  std::vector<std::unique_ptr<TriangleFinder>> finders(workers.threads);
  workers.for_blocks(ties.accounts(), block_size, [&](Block block) {
    auto& finder = finders[block.worker];
    if (!finder) finder = std::make_unique<TriangleFinder>(ties);
    for (auto account = std::int32_t(block.begin); account < block.end; ++account) {
      const auto found = finder->from(account);
      if (!found.empty()) add_corners(ties, account, found, degrees, corners[block.index]);
    }
  });
  return corners;
}

void credit_knit_ties(const Ties& ties, const Portion& owned, const Sheet& sheet) {
  const auto add = [&](Index account, std::uint32_t tie, int turned) {
    if (owned.has(account))
      credit_knit_tie(sheet, account, ties.marks(tie), ties.amount(tie), turned);
  };
  for (Index account = 0; account < ties.accounts(); ++account) {
    for (auto [tie, end] = ties.of(account); tie < end; ++tie) {
      if (ties.marks(tie) < Ties::both_ways) continue;
      add(account, tie, 0);
      add(ties.partners()[tie], tie, 1);
    }
  }
}

}  // namespace

void credit_corner(const Sheet& sheet, const Corner& corner, std::span<double> rarity) {
  sheet.add(corner.account, triangles, double(corner.triangles));
  sheet.add(corner.account, directed_triangles, double(corner.circles));
  sheet.add(corner.account, egonet_amount, corner.opposite_amount);
  sheet.surprise(corner.account, clique) += corner.surprise;
  rarity[corner.account] += corner.rarity;
}

void credit_knit_tie(const Sheet& sheet, Index account, int marks,
                     const std::array<double, 2>& amount, int turned) {
  if ((marks & Ties::in_triangle) != 0) sheet.add(account, knit_partners, 1);
  for (const int side : {0, 1}) {
    if ((marks & (Ties::pays << side)) == 0) continue;
    sheet.add(account, knit_receivers + (side ^ turned), 1);
    sheet.add(account, knit_total_out + (side ^ turned), amount[side]);
  }
}

void derive_ratios(const Sheet& sheet, Index account, double rarity) {
  const double degree = sheet.get(account, partners);
  const double pairs = std::max(degree * (degree - 1) / 2, 1.0);
  const double closed = sheet.get(account, triangles);
  sheet.set(account, clustering, closed / pairs);
  const double together = rarity + closed * (std::log(std::max(closed, 1.0)) - 1);
  sheet.surprise(account, clique) = std::max(sheet.surprise(account, clique), together);
  for (const int side : {0, 1}) {
    const double count = std::max(sheet.get(account, knit_receivers + side), 1.0);
    sheet.set(account, knit_mean_out + side, sheet.get(account, knit_total_out + side) / count);
  }
}

void measure_groups(Ties& ties, const Sheet& sheet, const Workers& workers) {
  const auto corners = find_corners(ties, degrees_of(sheet, workers), workers);

  // Each thread goes through everything for its own accounts, so their sums keep one order.
  std::vector<double> rarity(ties.accounts());
  const Index portions = std::bit_floor(unsigned(std::clamp(workers.threads, 1, 8)));
  workers.for_each(portions, [&](Index portion) {
    const Portion owned{portion, portions};
    for (const auto& some : corners) {
      for (const auto& corner : some) {
        if (owned.has(corner.account)) credit_corner(sheet, corner, rarity);
      }
    }
    credit_knit_ties(ties, owned, sheet);
  });

  workers.for_blocks(ties.accounts(), 4096, [&](Block block) {
    for (Index i = block.begin; i < block.end; ++i) derive_ratios(sheet, i, rarity[i]);
  });
}

}  // namespace graphad::features
