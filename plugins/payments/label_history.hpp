// What the labels that have arrived say of the next payment.
#pragma once

#include "plugins/payments/keyed_table.hpp"

namespace graphad::payments {

/// Of the labelled payments of an account in one direction. The arrays fade by each half-life.
struct RecordFigures {
  float bad;
  std::array<float, 2> recent_bad;
  std::array<float, 2> bad_share;
  float bad_streak;  ///< How many of the latest labels in a row were bad.
  float since_bad;
};

struct LabelFigures {
  RecordFigures payer_out, payer_in, payee_out, payee_in;
  float pair_bad;
};

/// Labels fade by the time of the newest labelled payment, not by the clock. So when labels stop
/// coming, the figures stay like those that were learnt from.
class LabelHistory {
 public:
  LabelHistory(const TimeScales& scales, std::size_t text_columns)
      : scales_(scales), text_columns_(text_columns) {}

  /// Takes in the labels that have arrived by the payment's time. Fills
  /// `category_shares` with the share of bad payments in each of its categories.
  LabelFigures next(const Payment& payment, std::span<float> category_shares);
  /// As `History::settle`.
  void settle(double time);

  void prefetch(const Payment& payment, Ahead ahead) const;

  /// The label will count for payments from `arrival` on.
  void expect(const Payment& payment, bool bad, double arrival);
  /// Keeps a payment for as long as an idle account, in case its label comes.
  void await(Key id, const Payment& payment);
  /// Labels a payment that is awaited, from now on. False if there is none.
  bool answer(Key id, bool bad);

  void save(WritableArrays& model) const;
  void restore(const Arrays& model);

 private:
  /// The sums are as of `last`, the time of the newest payment in them.
  struct Record {
    Key key;
    double last;
    double last_bad;
    float bad, bad_streak;
    std::array<float, 2> recent_bad, recent_all;
  };
  struct Expected {
    double arrival;
    std::uint64_t turn;  ///< Twice the number of labels before it, and 1 more if it is bad.
    Payment payment;

    [[nodiscard]] bool is_after(const Expected& other) const {
      return arrival != other.arrival ? arrival > other.arrival : turn > other.turn;
    }
  };
  struct Awaited {
    Key key;
    double last;
    Payment payment;
  };
  static_assert(sizeof(Record) == 48 && sizeof(Expected) == 80 && sizeof(Awaited) == 80,
                "models hold these as bytes");

  void take_in(const Payment& payment, bool bad);
  void add(Key key, double time, bool bad);
  [[nodiscard]] float fading(double elapsed, std::size_t half_life) const;
  [[nodiscard]] RecordFigures read(Key key) const;

  TimeScales scales_;
  std::size_t text_columns_;
  double now_ = std::numeric_limits<double>::lowest();
  double settled_ = std::numeric_limits<double>::lowest();
  double newest_ = std::numeric_limits<double>::lowest();
  std::uint64_t turns_ = 0;
  KeyedTable<Record> records_;
  KeyedTable<Awaited> awaited_;
  std::vector<Expected> expected_;  ///< A heap, with the first to arrive on top.
};

}  // namespace graphad::payments
