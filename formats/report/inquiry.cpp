#include "formats/report/inquiry.hpp"

#include "formats/read/edge_origins.hpp"

namespace graphad::report {

Inquiry::Inquiry(const Findings& findings, const Workers& workers)
    : findings_(findings),
      ranking_(findings.ranking.value()),
      rows_(ranking_.scores.rows->parent ? ranking_.scores.rows->parent : ranking_.scores.rows),
      ranks_(ranking_.scores.row_count()) {
  for (std::int32_t position = 0; position < std::ssize(ranking_.order); ++position)
    ranks_[ranking_.order[position]] = position + 1;
  if (!findings.graph) return;
  accounts_ = findings.graph->rows;
  const auto payments = findings.values.find("input.payments");
  ranks_payments_ = payments != findings.values.end() && payments->second.rows == rows_;
  index_ = std::make_unique<PaymentIndex>(PaymentsView::of(*findings.graph, accounts_->ids.size()),
                                          workers);
  dealings_ = std::make_unique<DealingsFinder>(*index_);
  if (findings.patterns) patterns_ = PatternsView::of(*findings.patterns, findings.graph->graph());
}

const Connections& Inquiry::connections() const {
  if (!connections_) connections_ = std::make_unique<Connections>(findings_);
  return *connections_;
}

const Standings& Inquiry::standings() const {
  if (!standings_) standings_ = std::make_unique<Standings>(findings_, rows_);
  return *standings_;
}

Index Inquiry::input_row(Index ranked) const {
  const auto& scored = *ranking_.scores.rows;
  return scored.parent ? scored.in_parent[ranked] : ranked;
}

Subject Inquiry::of_ranked(Index row) const {
  return {row, ranks_accounts() ? input_row(row) : -1, ranks_payments_ ? input_row(row) : -1};
}

Subject Inquiry::of_account(Index account) const {
  return {.ranked = ranking_.scores.rows == accounts_ ? account : -1, .account = account};
}

Subject Inquiry::of_payment(Index payment) const {
  return {.ranked = ranks_payments_ && ranking_.scores.rows == rows_ ? payment : -1,
          .payment = payment};
}

Index Inquiry::find_ranked(std::string_view id) const {
  // Payments may share an id, which then stands for the highest of them.
  if (row_of_id_.empty()) {
    for (const auto row : ranking_.order) {
      if (ranked_ids_.add(rows_->ids[input_row(row)]) == std::ssize(row_of_id_))
        row_of_id_.push_back(row);
    }
  }
  const auto number = ranked_ids_.find(id);
  return number < 0 ? -1 : row_of_id_[number];
}

std::string Inquiry::id_of(const Subject& subject) const {
  if (subject.ranked >= 0) return std::string(rows_->ids[input_row(subject.ranked)]);
  if (subject.account >= 0) return std::string(accounts_->ids[subject.account]);
  if (!findings_.origins) return std::to_string(subject.payment + 1);
  const auto origin = findings_.origins->of_payment(subject.payment);
  return origin.id.empty() ? std::to_string(origin.line) : std::string(origin.id);
}

Index Inquiry::rank_of(const Subject& subject) const {
  return subject.ranked < 0 ? 0 : ranks_[subject.ranked];
}

double Inquiry::stake_of(const Subject& subject, double after) const {
  if (!has_graph() || index_->payments().amount.empty()) return NAN;
  if (subject.payment >= 0)
    return index_->time_of(subject.payment) > after ? index_->size_of(subject.payment) : 0;
  return subject.account >= 0 ? index_->stake(subject.account, after) : NAN;
}

double Inquiry::last_time_of(const Subject& subject) const {
  if (!has_graph() || index_->payments().time.empty()) return NAN;
  if (subject.payment >= 0) return index_->time_of(subject.payment);
  return subject.account >= 0 ? index_->last_time(subject.account) : NAN;
}

}  // namespace graphad::report
