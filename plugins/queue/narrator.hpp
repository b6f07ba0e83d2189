// What happened on one account, in words that can be checked against the input.
#pragma once

#include <optional>

#include "plugins/queue/figures.hpp"
#include "plugins/queue/keys.hpp"
#include "plugins/queue/traffic.hpp"

namespace graphad::queue {

struct Clause {
  std::string typology;
  std::string text;
  std::int32_t partner = -1;  ///< Whose dealings with the account it tells.
  std::int32_t origin = -1;   ///< Of a relay, whom the money came from.
};
using MaybeClause = std::optional<Clause>;

/// An account's payments out and in, as a ledger has them.
struct History {
  std::array<std::vector<Payment>, 2> sides;
  bool has_own_transfers = false;
};

/// What the reasons of all accounts draw on.
struct Records {
  explicit Records(const Call& call);

  /// One pass over the payments.
  [[nodiscard]] std::vector<History> histories(std::span<const std::int32_t> accounts) const;

  [[nodiscard]] double typical(Index account, int figure) const {
    return of_anchors(anchor[account], figure);
  }

  GraphView graph;
  PaymentsView payments;
  TextView ids;
  MoneyView money;
  Amounts amounts;
  std::span<const std::int32_t> anchor;  ///< Of each account's peers.
  ConstMatrix of_anchors;
  std::span<const std::int32_t> owner;
  std::vector<Holdings> kinds;
  std::span<const double> opened;
  FeaturesView table;
  std::vector<double> typical_row;
  std::vector<std::vector<double>> category_shares;  ///< For each column of the payments.
  double first_time = 0;
  double last_time = 0;
};

/// Each function gives nothing if the account has no such payments. A side is 0 for out, 1 for in.
class Narrator {
 public:
  Narrator(const Records& records, std::int32_t account, const History& history)
      : records_(records), account_(account), history_(history) {}

  [[nodiscard]] MaybeClause of_figure(Figure figure) const;
  [[nodiscard]] MaybeClause of_ring(std::span<const Index> edges) const;
  [[nodiscard]] MaybeClause of_partner(std::int32_t partner, const char* typology,
                                       std::string_view remark) const;
  [[nodiscard]] MaybeClause of_known_case(std::int32_t known) const;

 private:
  [[nodiscard]] MaybeClause of_relays(const char* typology) const;
  [[nodiscard]] MaybeClause of_new_money() const;
  [[nodiscard]] MaybeClause of_limit() const;
  [[nodiscard]] MaybeClause of_fan(int side) const;
  [[nodiscard]] MaybeClause of_side(int side) const;
  [[nodiscard]] MaybeClause of_life() const;
  [[nodiscard]] MaybeClause of_rare_kind() const;
  [[nodiscard]] MaybeClause of_profile() const;
  [[nodiscard]] MaybeClause of_many_keys() const;
  [[nodiscard]] MaybeClause of_shared_keys() const;

  [[nodiscard]] std::int32_t witness(int place) const {
    return records_.money.witness(account_, place);
  }
  [[nodiscard]] const char* flow_typology(const char* otherwise) const;
  [[nodiscard]] std::string name_of(std::int32_t account) const;
  [[nodiscard]] std::string_view currency_of(Index payment) const;
  [[nodiscard]] double count_in(Payments some) const;
  [[nodiscard]] std::string sum_in_words(Payments some) const;
  [[nodiscard]] std::string kind_in_words(Payments some) const;
  /// "sent 900 EUR in 3 payments to B (type: wire)".
  [[nodiscard]] std::string moved(int side, Payments some) const;
  /// " on 3 March 2025", ", from 3 to 9 March 2025" or nothing.
  [[nodiscard]] std::string when(double first, double last) const;
  [[nodiscard]] std::string moved_when(int side, Payments some) const;
  [[nodiscard]] std::string time_in_words(double length) const;

  const Records& records_;
  std::int32_t account_;
  const History& history_;
};

}  // namespace graphad::queue
