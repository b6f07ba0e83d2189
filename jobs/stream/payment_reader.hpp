#pragma once

#include "formats/read/times.hpp"
#include "jobs/stream/payment_window.hpp"
#include "jobs/stream/scorer.hpp"

namespace graphad {

/// Reads payments one row at a time. A number or date that could be read in two ways cannot wait
/// for later rows to settle it, so it stops the stream unless an earlier row or a flag has.
class PaymentReader {
 public:
  /// Throws Error if the columns are not those that the model learnt from.
  explicit PaymentReader(const StreamParts& parts);

  struct Row {
    std::string source{}, target{};
    PaymentFigures payment{};
    RowPlace place{};
  };
  /// Nothing if one of its accounts is to be ignored. Rejects a bad row.
  [[nodiscard]] std::optional<Row> read(Cells cells, RowPlace place);

 private:
  [[nodiscard]] std::string end_of(Role role, Cells cells, Index line) const;
  [[nodiscard]] double number_in(Index column, Cells cells, Index line);
  [[nodiscard]] double amount_in(Cells cells, Index line);
  [[nodiscard]] double time_in(Cells cells, Index line);
  void reject(Index column, std::string_view text, std::string_view fault, Index line) const;

  StreamParts parts_;
  EdgeColumns columns_;
  NumberReader numbers_;
  TimeReader times_;
  IdTable ignored_;
  std::map<std::string, double> rates_;
  std::string first_currency_;
};

}  // namespace graphad
