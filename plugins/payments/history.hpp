// What earlier payments say of the next one.
#pragma once

#include "plugins/payments/keyed_table.hpp"

namespace graphad::payments {

/// Of an account's payments in one direction. The arrays are sums that fade by each half-life.
struct FlowFigures {
  std::array<float, 3> count;
  std::array<float, 3> money;  ///< Over this payment's amount.
  std::array<float, 3> new_partners;
  float payments;
  float partners;
  float idle;          ///< The time since the last.
  float amount_ratio;  ///< This amount over their geometric mean; 0 if there were none.
  float amount_z;      ///< The same in standard deviations of the log amount.
};

struct EndFigures {
  FlowFigures out;
  FlowFigures in;
  float age;
};

/// Of the payments from one account to another.
struct PairFigures {
  float payments;
  float count;  ///< Fading by the middle half-life.
  float age;
  float idle;
  float gap_ratio;     ///< `idle` over the gap before it; 0 if there was none.
  float amount_ratio;  ///< This amount over the last.
};

struct HistoryFigures {
  EndFigures payer;
  EndFigures payee;
  PairFigures pair;
  PairFigures back;
  float receipt_match;  ///< Smaller over larger, of this and the closest of the payer's receipts.
  float receipt_age;
  float chain;            ///< Payments in a row that passed on a sum, within a fifth, up to this.
  float passed_on;        ///< With this, the share of recent receipts that has left again.
  float ring;             ///< The length of the ring that this closes, or 0.
  float shared_upstream;  ///< Accounts whose money has lately reached both ends.
};

/// A little state for each account and each pair that is not idle. Constant time for a payment.
class History {
 public:
  explicit History(const TimeScales& scales);

  struct Reading {
    HistoryFigures figures;
    /// Bit c: the payer has paid before, and never with this category of text column c.
    std::uint32_t new_categories;
  };
  /// Reads the state, and then updates it. Where the time has fallen, none has passed.
  Reading next(const Payment& payment);
  /// Promises that no payment before this time will come, which frees the memory of idle accounts.
  void settle(double time);
  void prefetch(const Payment& payment, Ahead ahead) const;

  void save(WritableArrays& model) const;
  void restore(const Arrays& model);

 private:
  struct Flow {
    std::array<float, 3> count, money, new_partners;
    float payments, partners, idle;
    float log_mean, log_scatter;  ///< Welford's mean and sum of squares, of the log amounts.
  };
  static constexpr std::size_t receipts = 6;
  /// The high bits of an account's key, and in the low four how many hops away it is. Newest first.
  using Upstream = std::array<std::uint32_t, 12>;
  /// Ages and idle times are as of `last`.
  struct Account {
    Key key;
    double last;
    float age;
    Flow out, in;
    std::array<float, receipts> receipt_amount, receipt_age;  ///< Newest first.
    std::array<std::uint16_t, receipts> receipt_chain;
    Upstream upstream;
    std::array<std::uint32_t, most_text_columns> categories;  ///< A one-hash Bloom filter each.
  };
  struct Pair {
    Key key;
    double last;
    float payments, count, age, gap;
    double amount;
  };
  static_assert(sizeof(Account) == 272 && sizeof(Pair) == 40, "models hold these as bytes");

  Account& account_at(Key key, double now, Account& blank);
  [[nodiscard]] FlowFigures read(const Flow& flow, float amount, float log_amount) const;
  [[nodiscard]] PairFigures read(const Pair* pair, const Payment& payment) const;
  void read_receipts(const Account& payer, float amount, HistoryFigures& figures) const;
  static void read_upstream(const Account& payer, const Account& payee, HistoryFigures& figures);
  static void add(Flow& flow, float amount, float log_amount, bool new_partner);
  static void hand_on_upstream(const Account& payer, Account& payee);

  TimeScales scales_;
  std::array<float, 3> halvings_{};  ///< For each unit of time.
  KeyedTable<Account> accounts_;
  KeyedTable<Pair> pairs_;
};

}  // namespace graphad::payments
