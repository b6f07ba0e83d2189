// Money that leaves an account much as it came: whole, gathered from several receipts, or split.
#pragma once

#include "plugins/queue/figures.hpp"
#include "plugins/queue/statement.hpp"

namespace graphad::queue {

/// One end of a payment tells the other that it was part of a relay there.
struct RelayMessage {
  std::int32_t source;
  std::int32_t target;
  std::uint32_t payment;
  float evidence;
  float pair_payments;
};

/// Matches each payment with the account's last eight receipts, and each receipt with its next
/// eight payments. Chance would give about (receipts of that size) x (delay on the traffic clock) x
/// (gap in log amount) matches as good, and a match is evidence where that is under 1 in 50.
/// Evidence counts for less with small sums, habitual pairs, repeated amounts and hubs.
/// Keeps its memory from one account to the next.
class RelayFinder {
 public:
  explicit RelayFinder(const Background& background) : background_(background) {}

  /// Returns the view `relay`. It leaves out the strongest payment, since selling one house and
  /// buying another is a relay too.
  double measure(std::int32_t account, const Statement& out, const Statement& in,
                 std::span<std::int32_t> witness, std::vector<RelayMessage>& messages);

 private:
  /// Consecutive receipts, and the consecutive payments that passed them on.
  struct Match {
    double odds = 1;
    Index first_receipt = -1, last_receipt = -1, first_payment = -1, last_payment = -1;
  };

  /// Where there were so many `tries` at a match. It may give 0 for odds under 1.
  [[nodiscard]] double odds_of(double came, double left, double delay, double tries) const;
  [[nodiscard]] double receipts_like(double amount, const Statement& in);
  void match_payments(const Statement& out, const Statement& in);
  void match_splits(const Statement& out, const Statement& in);
  [[nodiscard]] double evidence_of(double odds, const Line& line, const Pair& pair) const;

  const Background& background_;
  std::vector<Match> of_payment_;
  std::vector<double> receipt_odds_;
  std::vector<double> sorted_receipts_;
};

/// Fills in `chain`, the evidence of payments that were relays at both ends, and `route`, that of
/// pairs which carry relayed money again and again. The messages name `nodes` and the outside.
void read_relay_messages(std::span<const std::vector<RelayMessage>> messages, Index nodes,
                         MatrixView<double> figure, MatrixView<std::int32_t> witness);

}  // namespace graphad::queue
