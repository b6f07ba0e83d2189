// A rule, and the payments that pass its tests.
#pragma once

#include "graph/payments_view.hpp"
#include "support/column_test.hpp"

namespace graphad::rules {

enum class Aggregate : std::uint8_t { count, sum, partners };

struct Rule {
  std::string_view name{};
  /// Each column is source, target, amount, count, time, currency, or column.NAME.
  std::vector<ColumnTest> tests{};
  Aggregate aggregate = Aggregate::count;
  bool in = true;   ///< It applies to what an account receives,
  bool out = true;  ///< and, separately, to what it pays.
  double window = 0;
  double threshold = 0;
};

/// From a value of type `rules`.
[[nodiscard]] std::vector<Rule> rules_of(const Arrays& value);

/// The positions of the payments that pass all the tests, in order.
[[nodiscard]] std::vector<std::int32_t> payments_passing(const Rule& rule,
                                                         const PaymentsView& payments,
                                                         TextView account_ids);

}  // namespace graphad::rules
