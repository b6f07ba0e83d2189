#include "plugins/features/ties.hpp"

#include <bit>
#include <cmath>

#include "support/huge_pages.hpp"

namespace graphad::features {
namespace {

enum Mark : std::uint8_t { pays = 1, is_paid = 2, both_ways = 3, in_triangle = 4 };

}  // namespace

/// What an account gains from some of its triangles.
struct Ties::Corner {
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

/// One thread's accounts, dealt in short runs because the busy ones tend to come first.
struct Ties::Portion {
  Index index;
  Index count;  ///< A power of two.

  [[nodiscard]] bool has(Index account) const { return ((account >> 6) & (count - 1)) == index; }
};

/// One thread's search. Each triangle is found once, from its least busy account.
class Ties::Search {
 public:
  Search(Ties& ties, std::span<const float> log_degree, float log_chances)
      : ties_(ties),
        log_degree_(log_degree),
        log_chances_(log_chances),
        place_(ties.range_.size()),
        near_(place_.size()),
        hits_(std::make_unique_for_overwrite<std::uint32_t[]>(place_.size())) {}

  /// The search waits on memory more than it computes, so it asks early for what it will read.
  /// Unless inlined, g++ drops the call as having no effect.
  [[gnu::always_inline]] void expect(Index account, bool lists) const {
    for (auto tie = ties_.range_[account].begin; tie < ties_.range_[account].end; ++tie) {
      const auto partner = ties_.partner_[tie];
      if (lists) {
        __builtin_prefetch(ties_.partner_.get() + ties_.range_[partner].begin);
        __builtin_prefetch(ties_.partner_.get() + ties_.range_[partner].end);
      } else {
        __builtin_prefetch(&ties_.range_[partner]);
        __builtin_prefetch(&log_degree_[partner]);
      }
    }
  }

  void from(std::int32_t account, std::vector<Corner>& found) {
    const auto [begin, end] = ties_.range_[account];
    if (end - begin < 2) return;
    find_closing_ties(begin, end);
    if (closing_.empty()) return;
    corners_.assign(1, {account, log_degree_[account]});
    for (auto tie = begin; tie < end; ++tie) {
      const auto partner = ties_.partner_[tie];
      place_[partner] = std::uint32_t(corners_.size());
      corners_.push_back({partner, log_degree_[partner]});
    }
    for (const auto& [first, second] : closing_) close(begin, first, second);
    std::ranges::copy_if(corners_, std::back_inserter(found),
                         [](const Corner& corner) { return corner.triangles > 0; });
  }

 private:
  /// Lists each of these ties with each onward tie that leads to another of their partners.
  void find_closing_ties(std::uint32_t begin, std::uint32_t end) {
    const auto* partner = ties_.partner_.get();
    auto* near = near_.data();
    closing_.clear();
    for (auto tie = begin; tie < end; ++tie) near[partner[tie]] = 1;
    for (auto first = begin; first < end; ++first) {
      const auto onward = ties_.range_[partner[first]];
      auto* const hits = hits_.get();
      auto* hit = hits;
#pragma GCC unroll 4
      for (std::size_t second = onward.begin; second < onward.end; ++second) {
        *hit = std::uint32_t(second);
        hit += near[partner[second]];
      }
      for (const auto second : std::span(hits, hit)) {
        __builtin_prefetch(&ties_.marks_[second]);
        __builtin_prefetch(&ties_.amount_[second]);
        closing_.emplace_back(first, second);
      }
    }
    for (auto tie = begin; tie < end; ++tie) near[partner[tie]] = 0;
  }

  /// Threads may mark one tie at once, but they all write the same value.
  int mark(std::uint32_t tie) {
    const std::atomic_ref marks(ties_.marks_[tie]);
    const auto old = marks.load(std::memory_order_relaxed);
    if ((old & in_triangle) == 0) marks.store(old | in_triangle, std::memory_order_relaxed);
    return old;
  }

  void close(std::uint32_t begin, std::uint32_t first, std::uint32_t second) {
    const auto last_place = place_[ties_.partner_[second]];
    const auto third = begin + last_place - 1;
    const int along = mark(first) & mark(second);
    const int back = mark(third);
    const int circles = int((along & pays) != 0 && (back & is_paid) != 0) +
                        int((along & is_paid) != 0 && (back & pays) != 0);
    auto& middle = corners_[first - begin + 1];
    auto& last = corners_[last_place];
    const float rarity =
        log_chances_ - corners_[0].log_degree - middle.log_degree - last.log_degree;
    corners_[0].add(circles, ties_.amount_[second], rarity);
    middle.add(circles, ties_.amount_[third], rarity);
    last.add(circles, ties_.amount_[first], rarity);
  }

  Ties& ties_;
  std::span<const float> log_degree_;
  float log_chances_;
  std::vector<std::uint32_t> place_;
  std::vector<std::uint8_t> near_;
  std::unique_ptr<std::uint32_t[]> hits_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> closing_;
  std::vector<Corner> corners_;
};

Ties::Ties(Index accounts, Index most_pairs)
    : range_(accounts),
      partner_(std::make_unique_for_overwrite<std::int32_t[]>(most_pairs)),
      marks_(std::make_unique_for_overwrite<std::uint8_t[]>(most_pairs)),
      amount_(std::make_unique_for_overwrite<std::array<double, 2>[]>(most_pairs)) {
  prefer_huge_pages(std::span(partner_.get(), most_pairs));
  prefer_huge_pages(std::span(marks_.get(), most_pairs));
  prefer_huge_pages(std::span(amount_.get(), most_pairs));
}

void Ties::keep(Index account, std::span<const Tie> ties) {
  // Where a list lands depends on the threads; what it holds does not.
  auto at = size_.fetch_add(std::uint32_t(ties.size()), std::memory_order_relaxed);
  range_[account] = {at, at + std::uint32_t(ties.size())};
  for (const auto& tie : ties) {
    partner_[at] = tie.partner;
    marks_[at] = (tie.used[0] ? pays : 0) | (tie.used[1] ? is_paid : 0);
    amount_[at++] = tie.amount;
  }
}

void Ties::add_knit_ties(const Sheet& sheet, const Portion& owned) const {
  const auto add = [&](Index account, std::uint32_t tie, int turned) {
    if (!owned.has(account)) return;
    if ((marks_[tie] & in_triangle) != 0) sheet.add(account, knit_partners, 1);
    for (const int side : {0, 1}) {
      if ((marks_[tie] & (pays << side)) == 0) continue;
      sheet.add(account, knit_receivers + (side ^ turned), 1);
      sheet.add(account, knit_total_out + (side ^ turned), amount_[tie][side]);
    }
  };
  for (Index account = 0; account < std::ssize(range_); ++account) {
    for (auto tie = range_[account].begin; tie < range_[account].end; ++tie) {
      if (marks_[tie] < both_ways) continue;
      add(account, tie, 0);
      add(partner_[tie], tie, 1);
    }
  }
}

void Ties::measure_groups(const Sheet& sheet, const Workers& workers) {
  constexpr Index block_size = 256;
  const auto accounts = Index(range_.size());
  std::vector<float> log_degree(accounts);
  const double ends = workers.sum(accounts, 8192, [&](Block block) {
    double sum = 0;
    for (Index account = block.begin; account < block.end; ++account) {
      sum += sheet.get(account, partners);
      log_degree[account] = std::log(float(sheet.get(account, partners)));
    }
    return sum;
  });
  std::vector<std::vector<Corner>> found(block_count(accounts, block_size));
  std::vector<std::unique_ptr<Search>> searches(workers.threads);
  workers.for_blocks(accounts, block_size, [&](Block block) {
    auto& search = searches[block.worker];
    if (!search) search = std::make_unique<Search>(*this, log_degree, float(std::log(2 * ends)));
    for (Index account = block.begin; account < block.end; ++account) {
      if (account + 3 < block.end) search->expect(account + 3, false);
      if (account + 1 < block.end) search->expect(account + 1, true);
      search->from(std::int32_t(account), found[block.index]);
    }
  });

  // Each thread goes through everything for its own accounts, so their sums keep one order.
  std::vector<double> rarity(accounts);
  const Index portions = std::bit_floor(unsigned(std::clamp(workers.threads, 1, 8)));
  workers.for_each(portions, [&](Index portion) {
    const Portion owned{portion, portions};
    for (const auto& corners : found) {
      for (const auto& corner : corners) {
        if (!owned.has(corner.account)) continue;
        sheet.add(corner.account, triangles, double(corner.triangles));
        sheet.add(corner.account, directed_triangles, double(corner.circles));
        sheet.add(corner.account, egonet_amount, corner.opposite_amount);
        sheet.surprise(corner.account, clique) += corner.surprise;
        rarity[corner.account] += corner.rarity;
      }
    }
    add_knit_ties(sheet, owned);
  });

  workers.for_blocks(accounts, 4096, [&](Block block) {
    for (Index account = block.begin; account < block.end; ++account) {
      const double degree = sheet.get(account, partners);
      const double pairs = std::max(degree * (degree - 1) / 2, 1.0);
      const double closed = sheet.get(account, triangles);
      sheet.set(account, clustering, closed / pairs);
      const double together = rarity[account] + closed * (std::log(std::max(closed, 1.0)) - 1);
      sheet.surprise(account, clique) = std::max(sheet.surprise(account, clique), together);
      for (const int side : {0, 1}) {
        const double count = std::max(sheet.get(account, knit_receivers + side), 1.0);
        sheet.set(account, knit_mean_out + side, sheet.get(account, knit_total_out + side) / count);
      }
    }
  });
}

}  // namespace graphad::features
