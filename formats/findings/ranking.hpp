#pragma once

#include <graphad/value.hpp>

#include "formats/findings/reasons.hpp"

namespace graphad {

/// The names of the steps' further columns, without "column." and without the reason.
[[nodiscard]] std::vector<std::string> further_columns_of(const Value& scores);

/// Scores in the order in which an analyst works through them.
struct Ranking {
  enum Verdict : std::uint8_t { open, good, bad };

  /// `labels` may be null. If it names a bad class, its labelled rows move below the queue.
  /// `limit` is the most rows of the queue to list, or 0 for all. Rows with an `alert` head the
  /// queue and are listed past the limit; those that are not `listed` end it, and never are.
  Ranking(Value ranked, const Value* labels, Index limit);

  Value scores;
  Reasons reasons;
  /// Every row; its rank is its position plus 1. Rows without a score come last in their part.
  std::vector<std::int32_t> order;
  Index queue = 0;                ///< How many rows at the start of `order` have no verdict.
  Index listable = 0;             ///< How many of those may be listed.
  Index alerted = 0;              ///< How many of those must be.
  Index top = 0;                  ///< How many are.
  std::vector<Verdict> verdicts;  ///< By row.

  /// "bad", "good" or "".
  [[nodiscard]] std::string_view verdict(Index row) const;

  /// A list holds the top of the queue and every row with a verdict, so that none is lost.
  [[nodiscard]] Index listed() const { return top + std::ssize(order) - queue; }
  /// The position in `order` of an item of that list.
  [[nodiscard]] Index position(Index item) const { return item < top ? item : item - top + queue; }

  [[nodiscard]] std::vector<std::string> further_columns() const {
    return further_columns_of(scores);
  }
};

}  // namespace graphad
