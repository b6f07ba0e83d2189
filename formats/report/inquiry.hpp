// A finished run, indexed so that it can answer for any one account or payment.
#pragma once

#include "formats/findings/findings.hpp"
#include "formats/read/id_table.hpp"
#include "formats/report/connections.hpp"
#include "formats/report/dealings.hpp"
#include "formats/report/standing.hpp"
#include "graph/patterns_view.hpp"

namespace graphad::report {

/// Something to ask about. What it is not is -1.
struct Subject {
  Index ranked = -1;   ///< Its row among the scores.
  Index account = -1;  ///< Its row in the graph.
  Index payment = -1;
};

/// The findings must have a ranking, and outlive this. For one thread at a time.
class Inquiry {
 public:
  explicit Inquiry(const Findings& findings, const Workers& workers = {});
  Inquiry(const Inquiry&) = delete;
  Inquiry& operator=(const Inquiry&) = delete;

  [[nodiscard]] const Findings& findings() const { return findings_; }
  [[nodiscard]] const Ranking& ranking() const { return ranking_; }
  /// What is ranked. An audit may score such a row once for each label.
  [[nodiscard]] const std::shared_ptr<const Rows>& rows() const { return rows_; }
  [[nodiscard]] Index input_row(Index ranked) const;
  [[nodiscard]] bool ranks_accounts() const { return has_graph() && accounts_ == rows_; }
  [[nodiscard]] bool ranks_payments() const { return ranks_payments_; }

  /// If not, no subject is an account or a payment, and the next three may not be called.
  [[nodiscard]] bool has_graph() const { return index_ != nullptr; }
  [[nodiscard]] const PaymentIndex& index() const { return *index_; }
  [[nodiscard]] DealingsFinder& dealings() const { return *dealings_; }
  [[nodiscard]] const Connections& connections() const;
  [[nodiscard]] const Standings& standings() const;
  /// Empty if none were sought.
  [[nodiscard]] const PatternsView& patterns() const { return patterns_; }
  [[nodiscard]] TextView account_ids() const { return has_graph() ? accounts_->ids : TextView{}; }

  [[nodiscard]] Subject of_ranked(Index row) const;
  [[nodiscard]] Subject of_account(Index account) const;
  [[nodiscard]] Subject of_payment(Index payment) const;
  /// The row of the scores with this id, or -1. The first call indexes the ids.
  [[nodiscard]] Index find_ranked(std::string_view id) const;

  /// A payment's id is its own, or else its line.
  [[nodiscard]] std::string id_of(const Subject& subject) const;
  /// From 1; 0 if it is not ranked.
  [[nodiscard]] Index rank_of(const Subject& subject) const;
  /// The money at stake later than `after`; NaN without amounts.
  [[nodiscard]] double stake_of(const Subject& subject, double after = -HUGE_VAL) const;
  /// The time of its last payment; NaN if it has none, or there are no times.
  [[nodiscard]] double last_time_of(const Subject& subject) const;

 private:
  const Findings& findings_;
  const Ranking& ranking_;
  std::shared_ptr<const Rows> rows_;
  std::shared_ptr<const Rows> accounts_;
  bool ranks_payments_ = false;
  std::vector<std::int32_t> ranks_;
  std::unique_ptr<PaymentIndex> index_;
  std::unique_ptr<DealingsFinder> dealings_;
  PatternsView patterns_;

  // Each is made when it is first asked for.
  mutable std::unique_ptr<Connections> connections_;
  mutable std::unique_ptr<Standings> standings_;
  mutable IdTable ranked_ids_;
  mutable std::vector<std::int32_t> row_of_id_;
};

}  // namespace graphad::report
