// Near-cliques and near-complete bipartite blocks, whichever way the payments go. Both are a set of
// peers that share most of a set of partners; in a clique the two sets are the same.
#include <bit>
#include <tuple>
#include <utility>

#include "plugins/patterns/searches.hpp"

namespace graphad::patterns {
namespace {

constexpr int fewest_shared = 3;
constexpr Index smallest_block = 5;
constexpr double least_density = 0.6;  // Of the other side, for every member.
constexpr std::size_t widest_side = 64;

/// Up to 64 accounts, each with a bit for every account of the other side.
struct BlockSide {
  std::vector<std::int32_t> accounts;
  std::array<std::uint64_t, widest_side> linked{};
  std::array<std::uint64_t, widest_side> itself{};  // Its own bit, if it is on both sides.
  std::uint64_t alive = 0;

  void reset() {
    linked = itself = {};
    alive = accounts.size() == widest_side ? ~0ULL : (1ULL << accounts.size()) - 1;
  }
  [[nodiscard]] bool holds(int member) const { return (alive >> member & 1) != 0; }

  /// The member with the smallest share of the other side, and that share; 0 with too few links.
  [[nodiscard]] std::pair<double, int> weakest(const BlockSide& other) const {
    std::pair<double, int> worst{2, 0};
    for (auto left = alive; left != 0; left &= left - 1) {
      const int member = std::countr_zero(left);
      const int links = std::popcount(linked[member] & other.alive);
      const int possible = std::popcount(other.alive & ~itself[member]);
      worst = std::min(worst, {links < fewest_shared ? 0 : double(links) / possible, member});
    }
    return worst;
  }
};

/// Each account's counterparties, once each: a sixth of the memory that its payments take.
class Counterparties {
 public:
  explicit Counterparties(const Search& search)
      : degrees(search.ledger.accounts()), ranges_(degrees.size()) {
    const auto& ledger = search.ledger;
    Index total = 0;
    for (Index account = 0; account < ledger.accounts(); ++account) {
      degrees[account] = ledger.out(account).size() + ledger.in(account).size();
      ranges_[account] = {total, total};
      total += degrees[account];
    }
    others_.resize(total);
    std::vector last_seen_by(search.workers.threads, std::vector<std::int32_t>(degrees.size(), -1));
    search.workers.for_blocks(ledger.accounts(), 1024, [&](Block block) {
      auto& seen = last_seen_by[block.worker];
      for (auto account = std::int32_t(block.begin); account < block.end; ++account) {
        for (const auto side : {ledger.out(account), ledger.in(account)}) {
          for (const auto& payment : side) {
            if (std::exchange(seen[payment.other], account) == account) continue;
            others_[ranges_[account].second++] = payment.other;
          }
        }
      }
    });
  }

  [[nodiscard]] std::span<const std::int32_t> of(std::int32_t account) const {
    return {others_.data() + ranges_[account].first, others_.data() + ranges_[account].second};
  }

  std::vector<std::uint32_t> degrees;  ///< Payments in and out.

 private:
  std::vector<std::pair<Index, Index>> ranges_;
  std::vector<std::int32_t> others_;
};

class BlockFinder {
 public:
  BlockFinder(const Search& search, Catch& found, const Counterparties& parties)
      : search_(search),
        found_(found),
        parties_(parties),
        degrees_(parties.degrees),
        // A seed costs up to its degree for each payment, so large files allow less.
        busiest_seed_(std::clamp<Index>(1'000'000'000 / (search.graph.edges() + 1), 100, 5000)),
        votes_(degrees_.size()),
        column_(degrees_.size(), -1) {}

  void visit(std::int32_t seed) {
    if (degrees_[seed] < fewest_shared) return;
    if (degrees_[seed] > busiest_seed_) return found_.cut_short(Kind::dense);
    if (!pick_peers(seed) || !pick_partners()) return;
    list_links();
    keep_fullest_window();
    peel();
    if (block_size() < smallest_block) keep_complete_core(seed);
    if (block_size() >= smallest_block) offer();
  }

 private:
  struct Link {
    double time;
    std::uint32_t edge;
    int peer, partner;
    auto operator<=>(const Link&) const = default;
  };

  template <class Body>
  void for_payments(std::int32_t account, const Body& body) const {
    for (const auto& payment : search_.ledger.out(account)) body(payment);
    for (const auto& payment : search_.ledger.in(account)) body(payment);
  }
  [[nodiscard]] bool is_quieter(std::int32_t a, std::int32_t b) const {
    return std::pair(degrees_[a], a) < std::pair(degrees_[b], b);
  }

  /// The accounts that deal with enough of the voters, with that number; most first.
  void elect(std::span<const std::int32_t> voters) {
    elected_.clear();
    for (const auto voter : voters) {
      for (const auto other : parties_.of(voter)) {
        if (++votes_[other] == fewest_shared) elected_.emplace_back(0, other);
      }
    }
    for (auto& [votes, account] : elected_) votes = votes_[account];
    for (const auto voter : voters) {
      for (const auto other : parties_.of(voter)) votes_[other] = 0;
    }
    std::ranges::sort(elected_, std::greater{});
  }

  void fill(BlockSide& side) {
    if (elected_.size() > widest_side) found_.cut_short(Kind::dense);
    side.accounts.clear();
    for (const auto& [votes, account] : elected_) {
      if (side.accounts.size() < widest_side) side.accounts.push_back(account);
    }
    side.reset();
  }

  /// Looking only at quieter accounts finds each block once and never walks through a hub.
  bool pick_peers(std::int32_t seed) {
    voters_.clear();
    for (const auto other : parties_.of(seed)) {
      if (degrees_[other] < fewest_shared || !is_quieter(other, seed)) continue;
      voters_.push_back(other);
      __builtin_prefetch(parties_.of(other).data());
    }
    if (std::ssize(voters_) < fewest_shared) return false;

    elect(voters_);
    std::erase_if(elected_, [&](const auto& peer) { return is_quieter(seed, peer.second); });
    if (std::ssize(elected_) < fewest_shared) return false;
    const int most = elected_[1].first;  // The first is the seed itself.
    std::erase_if(elected_, [&](const auto& peer) { return 2 * peer.first < most; });
    fill(peers_);
    return true;
  }

  bool pick_partners() {
    elect(peers_.accounts);
    fill(partners_);
    return std::ssize(partners_.accounts) >= fewest_shared;
  }

  void list_links() {
    links_.clear();
    for (int j = 0; j < std::ssize(partners_.accounts); ++j) column_[partners_.accounts[j]] = j;
    for (int i = 0; i < std::ssize(peers_.accounts); ++i) {
      if (const int j = column_[peers_.accounts[i]]; j >= 0) {
        peers_.itself[i] = 1ULL << j;
        partners_.itself[j] = 1ULL << i;
      }
      for_payments(peers_.accounts[i], [&](const Payment& payment) {
        const int j = column_[payment.other];
        if (j >= 0) links_.push_back({payment.time, payment.edge, i, j});
      });
    }
    for (const auto account : partners_.accounts) column_[account] = -1;
    std::ranges::sort(links_);
  }

  void keep_fullest_window() {
    std::array<std::array<std::uint16_t, widest_side>, widest_side> times{};
    const auto cell = [&](const Link& link) -> auto& { return times[link.peer][link.partner]; };
    Index pairs = 0;
    Index most = 0;
    double start = 0;
    auto end = links_.begin();
    for (const auto& link : links_) {
      for (; end != links_.end() && end->time <= link.time + search_.window; ++end) {
        pairs += Index(cell(*end)++ == 0);
      }
      if (pairs > most) std::tie(most, start) = std::pair(pairs, link.time);
      pairs -= Index(--cell(link) == 0);
    }
    std::erase_if(links_, [&](const Link& link) {
      return link.time < start || link.time > start + search_.window;
    });
  }

  /// Drops the most weakly attached member until all that are left are dense.
  void peel() {
    for (const auto& link : links_) {
      peers_.linked[link.peer] |= 1ULL << link.partner;
      partners_.linked[link.partner] |= 1ULL << link.peer;
    }
    while (peers_.alive != 0 && partners_.alive != 0) {
      const auto peer = peers_.weakest(partners_);
      const auto partner = partners_.weakest(peers_);
      if (std::min(peer, partner).first >= least_density) break;
      // Two branches: g++ 12 at -O3 loses a store through `(a ? peers_ : partners_).alive`.
      if (peer < partner) {
        peers_.alive &= ~(1ULL << peer.second);
      } else {
        partners_.alive &= ~(1ULL << partner.second);
      }
    }
  }

  /// How many accounts are left, on either side.
  [[nodiscard]] Index block_size() const {
    if (peers_.alive == 0 || partners_.alive == 0) return 0;
    Index size = std::popcount(partners_.alive);
    for (auto left = peers_.alive; left != 0; left &= left - 1) {
      size += Index((peers_.itself[std::countr_zero(left)] & partners_.alive) == 0);
    }
    return size;
  }

  /// Peeling can unravel a small block that lies in a loose crowd. Keeps the seed and the two peers
  /// with which it shares most partners, if they are enough.
  void keep_complete_core(std::int32_t seed) {
    const auto& accounts = peers_.accounts;
    const auto own = std::size_t(std::ranges::find(accounts, seed) - accounts.begin());
    int most = fewest_shared - 1;
    for (std::size_t a = 0; a < accounts.size() && own < accounts.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        const auto shared = peers_.linked[own] & peers_.linked[a] & peers_.linked[b];
        if (a == own || b == own || std::popcount(shared) <= most) continue;
        most = std::popcount(shared);
        peers_.alive = 1ULL << own | 1ULL << a | 1ULL << b;
        partners_.alive = shared;
      }
    }
  }

  /// Each pair is weighed by the chance that two such accounts deal in this time, and each account
  /// by the number of others that could have stood in its place.
  void offer() {
    std::erase_if(links_, [&](const Link& link) {
      return !peers_.holds(link.peer) || !partners_.holds(link.partner);
    });
    std::vector<std::pair<std::int32_t, std::int32_t>> pairs;
    Pattern pattern{Kind::dense};
    for (const auto& link : links_) {
      const auto [a, b] = std::minmax(peers_.accounts[link.peer], partners_.accounts[link.partner]);
      pairs.emplace_back(a, b);
      if (pattern.edges.empty() || pattern.edges.back() != link.edge) {
        pattern.edges.push_back(link.edge);
      }
    }
    std::ranges::sort(pairs);
    pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());

    const double rate = search_.background.activity(links_.front().time, links_.back().time) /
                        (2 * double(search_.ledger.payments()));
    pattern.score = -double(block_size()) * search_.background.log_accounts();
    for (const auto& [a, b] : pairs) {
      pattern.score -= std::log(std::min(1.0, rate * degrees_[a] * degrees_[b]));
    }
    if (std::ssize(pattern.edges) > most_payments) {
      pattern.edges.resize(most_payments);
      pattern.excerpt = true;
      found_.cut_short(Kind::dense);
    }
    found_.offer(std::move(pattern));
  }

  const Search& search_;
  Catch& found_;
  const Counterparties& parties_;
  const std::vector<std::uint32_t>& degrees_;
  Index busiest_seed_;
  std::vector<std::uint16_t> votes_;  // By account; 0 between elections.
  std::vector<std::int32_t> column_;  // By account; -1 between uses.
  std::vector<std::int32_t> voters_;
  std::vector<std::pair<int, std::int32_t>> elected_;
  BlockSide peers_, partners_;
  std::vector<Link> links_;
};

}  // namespace

void find_dense_blocks(const Search& search) {
  search.visit_accounts<BlockFinder>(Counterparties(search));
}

}  // namespace graphad::patterns
