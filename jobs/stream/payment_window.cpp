#include "jobs/stream/payment_window.hpp"

#include <cmath>

#include "formats/read/graph_value.hpp"

namespace graphad {
namespace {

void put_figures(Value& value, const char* name, const std::vector<PaymentFigures>& payments,
                 double PaymentFigures::* figure) {
  std::ranges::transform(payments, value.add_vector(name, std::ssize(payments)).begin(), figure);
}

}  // namespace

void PaymentWindow::add(std::string_view source, std::string_view target,
                        const PaymentFigures& payment, std::string_view currency,
                        const Names& further) {
  texts_[0].set(size(), currency);
  for (std::size_t i = 0; i < further.size(); ++i) texts_[1 + i].set(size(), further[i]);
  source_.push_back(source.empty() ? EdgeList::outside : accounts_.add(source));
  target_.push_back(target.empty() ? EdgeList::outside : accounts_.add(target));
  payments_.push_back(payment);
  alerted_.resize(accounts_.size(), never);
  newest_ = std::max(newest_, payment.time);
}

Value PaymentWindow::slide() {
  std::vector<std::int32_t> renumbered(accounts_.size(), -1);
  std::vector<std::string_view> ids;
  std::vector<double> alerted;
  const auto keep_account = [&](std::int32_t account) {
    if (account == EdgeList::outside) return account;
    if (renumbered[account] < 0) {
      renumbered[account] = std::int32_t(ids.size());
      ids.push_back(accounts_[account]);
      alerted.push_back(alerted_[account]);
    }
    return renumbered[account];
  };
  Index kept = 0;
  std::vector<bool> stays(size());
  for (Index i = 0; i < size(); ++i) {
    if (has_passed(payments_[i].time)) continue;
    stays[i] = true;
    source_[kept] = keep_account(source_[i]);
    target_[kept] = keep_account(target_[i]);
    payments_[kept++] = payments_[i];
  }
  source_.resize(kept);
  target_.resize(kept);
  payments_.resize(kept);
  for (auto& column : texts_) column.keep(stays);

  IdTable accounts;
  accounts.add_all(ids, std::span(renumbered).first(ids.size()));
  accounts_ = std::move(accounts);
  alerted_ = std::move(alerted);
  return graph();
}

Value PaymentWindow::graph() const {
  auto rows = std::make_shared<Rows>(Rows{"accounts", {}});
  for (Index account = 0; account < accounts_.size(); ++account)
    rows->ids.push_back(accounts_[account]);
  Value graph("graph", std::move(rows));
  graph.put_vector("source", source_);
  graph.put_vector("target", target_);
  if (kind_.amounts) put_figures(graph, "weight", payments_, &PaymentFigures::amount);
  if (kind_.counts) put_figures(graph, "count", payments_, &PaymentFigures::count);
  if (kind_.times) put_figures(graph, "time", payments_, &PaymentFigures::time);
  graph.put_scalar<std::uint8_t>("directed", kind_.directed ? 1 : 0);
  graph.put_scalar<std::uint8_t>("dated", kind_.dates ? 1 : 0);
  separate_one_ended(graph);
  if (texts_[0].values.size() > 0) {
    typed_column({.coded = true}, texts_[0])
        .categories.move_to(graph, "currency", "currencies", size());
  }
  for (std::size_t i = 0; i < further_.size(); ++i) {
    typed_column(further_[i], texts_[1 + i]).move_to(graph, size());
  }
  return graph;
}

bool PaymentWindow::claim_alert(Index account) {
  if (!has_passed(alerted_[account])) return false;
  alerted_[account] = newest_;
  return true;
}

Value PaymentWindow::save() const {
  Value saved;
  saved.put_texts("accounts", accounts_.texts());
  saved.put_vector("alerted", alerted_);
  saved.put_vector("source", source_);
  saved.put_vector("target", target_);
  put_figures(saved, "amount", payments_, &PaymentFigures::amount);
  put_figures(saved, "count", payments_, &PaymentFigures::count);
  put_figures(saved, "time", payments_, &PaymentFigures::time);
  for (std::size_t i = 0; i < texts_.size(); ++i) {
    if (texts_[i].codes.empty()) continue;
    saved.put_vector(saved_name(i), texts_[i].codes.span());
    saved.put_texts("texts." + saved_name(i), texts_[i].values.texts());
  }
  return saved;
}

void PaymentWindow::restore(const Value& saved) {
  const auto ids = saved.texts("accounts");
  const auto alerted = saved.vector("alerted", ids.size());
  const auto source = saved.vector<std::int32_t>("source");
  const Index count = std::ssize(source);
  const auto target = saved.vector<std::int32_t>("target", count);
  const auto amounts = saved.vector("amount", count);
  const auto counts = saved.vector("count", count);
  const auto times = saved.vector("time", count);
  const auto id_of = [&](Index end) { return end < 0 ? std::string_view{} : ids[end]; };
  for (Index i = 0; i < count; ++i) {
    if (std::min(source[i], target[i]) < EdgeList::outside || std::max(source[i], target[i]) < 0 ||
        std::max(source[i], target[i]) >= ids.size() || !std::isfinite(amounts[i]) ||
        !std::isfinite(counts[i]) || counts[i] < 0 || !std::isfinite(times[i])) {
      throw Error("damaged_model", "the checkpoint holds an impossible payment");
    }
    add(id_of(source[i]), id_of(target[i]), {amounts[i], counts[i], times[i]});
    if (source_.back() >= 0) alerted_[source_.back()] = alerted[source[i]];
    if (target_.back() >= 0) alerted_[target_.back()] = alerted[target[i]];
  }
  for (std::size_t i = 0; i < texts_.size(); ++i) {
    const auto codes = saved.optional<std::int32_t>(saved_name(i));
    const auto texts = codes.empty() ? TextView{} : saved.texts("texts." + saved_name(i));
    for (Index row = 0; row < std::ssize(codes); ++row) {
      if (row >= count || codes[row] >= texts.size()) {
        throw Error("damaged_model", "the checkpoint holds an impossible payment");
      }
      if (codes[row] >= 0) texts_[i].set(row, texts[codes[row]]);
    }
  }
}

}  // namespace graphad
