// The figures that one account's own payments give.
#pragma once

#include "plugins/queue/relays.hpp"

namespace graphad::queue {

/// One thread's working space for going through accounts.
class AccountMeter {
 public:
  explicit AccountMeter(const Background& background)
      : background_(background), relays_(background) {}

  /// Adds to a row of figures that starts at zero, and to one of witnesses that starts at -1.
  void measure(std::int32_t account, const Ledger& ledger, std::span<double> figure,
               std::span<std::int32_t> witness, std::vector<RelayMessage>& messages);

 private:
  void measure_totals(std::span<double> figure) const;
  void measure_money(std::span<double> figure, std::span<std::int32_t> witness) const;
  void measure_spells(std::span<double> figure, std::span<std::int32_t> witness) const;
  void measure_limits(const Statement& side, std::span<double> figure,
                      std::span<std::int32_t> witness);
  [[nodiscard]] double short_life_of() const;
  [[nodiscard]] double fan_of(const Statement& side, double batch_gap);

  const Background& background_;
  std::array<Statement, 2> sides_;  ///< Out, and then in.
  RelayFinder relays_;
  std::vector<double> weights_;
  std::vector<std::pair<double, std::uint32_t>> large_;
};

}  // namespace graphad::queue
