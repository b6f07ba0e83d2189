// All that a run knows about one account, payment or other row, as JSON: for `explain` and the
// page.
#pragma once

#include "formats/report/inquiry.hpp"

namespace graphad::report {

/// How many of each thing a dossier lists.
struct DossierLimits {
  Index payments = 1000;
  Index counterparties = 50;
  Index patterns = 8;
  Index views = 100;
  Index links = 50;
};

/// How a dossier writes what several of them may share.
class Spelling {
 public:
  virtual ~Spelling() = default;
  [[nodiscard]] virtual Json payment(Index payment) = 0;
  [[nodiscard]] virtual Json pattern(Index position) = 0;
  [[nodiscard]] virtual Json time(double time) = 0;
};

/// Spells everything out in place, with dates as ISO text.
class PlainSpelling final : public Spelling {
 public:
  explicit PlainSpelling(const Inquiry& inquiry) : inquiry_(inquiry) {}
  [[nodiscard]] Json payment(Index payment) override;
  [[nodiscard]] Json pattern(Index position) override;
  [[nodiscard]] Json time(double time) override;

 private:
  const Inquiry& inquiry_;
};

/// Its id, kind, rank, score, reason, verdict, further columns and money at stake: a line of a
/// list.
[[nodiscard]] Json heading_of(const Inquiry& inquiry, const Subject& subject, Spelling& spelling);

/// The heading and all the rest; docs/investigation.md names the keys.
[[nodiscard]] Json dossier_of(const Inquiry& inquiry, const Subject& subject,
                              const DossierLimits& limits, Spelling& spelling);

/// A pattern's number, kind, score and extent.
[[nodiscard]] Json pattern_figures(const Inquiry& inquiry, Index position, Spelling& spelling);

/// A cell of a further column of the input: text, a number or null.
[[nodiscard]] Json cell_of(const PaymentsView::Column& column, Index row);
/// A cell of a step's column.
[[nodiscard]] Json cell_of(const graphad_array& column, Index row);

}  // namespace graphad::report
