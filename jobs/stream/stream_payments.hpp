#pragma once

#include "formats/read/payment_reader.hpp"
#include "jobs/stream/payment_window.hpp"
#include "jobs/stream/scorer.hpp"

namespace graphad {

/// Reads a stream's rows as the model's payments were read, with --ignore and --rates.
class StreamPayments {
 public:
  /// Throws Error if the columns are not those that the model learnt from.
  explicit StreamPayments(const StreamParts& parts);

  struct Row {
    std::string source{}, target{};  ///< Empty for the outside.
    PaymentFigures payment{};
    RowPlace place{};
    std::string id{}, currency{};
    Names further{};  ///< A cell for each of the further columns.
  };
  /// Nothing if the row is left out. Rejects a bad row.
  [[nodiscard]] std::optional<Row> read(const BatchRow& row, RowPlace place);

  [[nodiscard]] const Schema& schema() const { return reader_.schema(); }
  /// As in a file, --rates makes the currency the last of these, and leaves the rows none.
  [[nodiscard]] const std::vector<FurtherColumn>& further_columns() const { return further_; }

 private:
  void convert(RowPayment& payment, Index line);

  InputFile& file_;
  PaymentReader reader_;
  std::vector<FurtherColumn> further_;
  IdTable ignored_;
  std::map<std::string, double> rates_;
  std::string first_currency_;
};

}  // namespace graphad
