// What every search yields, and the list that keeps the best of it.
#pragma once

#include <array>
#include <graphad/arrays.hpp>
#include <limits>

namespace graphad::patterns {

enum class Kind : std::uint8_t {
  cycle,
  fan_in,
  fan_out,
  scatter_gather,
  gather_scatter,
  chain,
  dense
};
inline constexpr std::array<std::string_view, 7> kind_names{
    "cycle", "fan-in", "fan-out", "scatter-gather", "gather-scatter", "chain", "dense"};

[[nodiscard]] constexpr bool is_path(Kind kind) {
  return kind == Kind::cycle || kind == Kind::chain;
}

/// A pattern lists no more payments than this.
inline constexpr Index most_payments = 1000;

struct Pattern {
  Kind kind = Kind::cycle;
  /// About minus the log of how many as striking a random file with this activity would hold.
  double score = 0;
  std::vector<std::uint32_t> edges{};
  bool excerpt = false;  ///< It has more payments than it lists.
};

/// By falling score. A total order, so that no ranking depends on the order of finding.
[[nodiscard]] bool ranks_before(const Pattern& a, const Pattern& b);

/// The best `capacity` of the patterns that it is offered, in memory for twice as many.
class Shortlist {
 public:
  explicit Shortlist(Index capacity) : capacity_(capacity) {}

  /// False if a pattern with this score would not be kept, and so need not be built.
  [[nodiscard]] bool wants(double score) const { return score >= floor_; }
  void offer(Pattern pattern);
  /// Best first. Leaves the list empty.
  [[nodiscard]] std::vector<Pattern> take();

 private:
  void trim();

  Index capacity_;
  double floor_ = -std::numeric_limits<double>::infinity();
  std::vector<Pattern> kept_;
};

/// What one thread has found: a shortlist for each kind.
class Catch {
 public:
  explicit Catch(Index capacity) : lists_(kind_names.size(), Shortlist(capacity)) {}

  [[nodiscard]] Shortlist& operator[](Kind kind) { return lists_[std::size_t(kind)]; }
  /// Records that a bound stopped the search for this kind somewhere.
  void cut_short(Kind kind) { cut_[std::size_t(kind)] = true; }
  [[nodiscard]] bool was_cut_short(Kind kind) const { return cut_[std::size_t(kind)]; }

  void offer(Pattern pattern) { (*this)[pattern.kind].offer(std::move(pattern)); }
  void absorb(Catch& other);

 private:
  std::vector<Shortlist> lists_;
  std::array<bool, kind_names.size()> cut_{};
};

}  // namespace graphad::patterns
