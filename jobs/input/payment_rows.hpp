// With --rank payments the payments are rows, with ids and labels of their own.
#pragma once

#include "formats/read/labels.hpp"
#include "jobs/input/options.hpp"

namespace graphad {

class PaymentRows {
 public:
  /// A payment's id is its own, or else its line; with several files, FILE:LINE. One that repeats
  /// an earlier id gets #2, #3 and so on. Throws Error if there are no times.
  PaymentRows(const EdgeList& edges, Monitor& monitor);

  /// As `read_labels`, but says so if the file seems to name accounts.
  void add_labels(InputFile& file, const Names& wanted, const IdTable& accounts,
                  LabelTexts& labels);
  /// The value of type `payments`.
  [[nodiscard]] Value release() &&;

 private:
  IdTable ids_;
  std::vector<Index> lines_;
};

/// As `read_labels`. If no id matches and the input `has_payments`, the message names --rank.
void read_account_labels(InputFile& file, const Names& wanted, IdTable& accounts, bool has_payments,
                         LabelTexts& labels);

/// Seconds or steps; 0 for no text.
[[nodiscard]] double label_delay_of(const InputOptions& options, bool dated);

/// Gives labels the array "time": when each arrived. That is the time in its file, or else
/// --label-delay after its payment or its account's last payment. A payment's label is never
/// sooner.
void add_arrival_times(Value& labels, const Value& graph, const InputOptions& options,
                       Monitor& monitor);

}  // namespace graphad
