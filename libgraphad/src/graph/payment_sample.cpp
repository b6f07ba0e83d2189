#include "graph/payment_sample.hpp"

namespace graphad {

PaymentSample::PaymentSample(const Arrays& graph) : payments(PaymentsView::of(graph, 0)) {
  const bool given = graph.has("whole.payments");
  const Index all = given ? graph.scalar<Index>("whole.payments") : payments.size();
  ends_.resize(std::min(all, most));
  const auto thin = [&]<class T>(const std::string& name, std::span<const T>& column,
                                 std::vector<T>& kept) {
    if (given) {
      column = graph.optional<T>("whole.sample." + name);
    } else if (!column.empty() && all > most) {
      for (Index k = 0; k < most; ++k) kept.push_back(column[position(k, all)]);
      column = kept;
    }
  };
  thin("weight", payments.amount, amount_);
  thin("count", payments.count, count_);
  thin("time", payments.time, time_);
  thin("currency", payments.currency, currency_);
  payments.source = payments.target = ends_;
  payments.columns.clear();
  payments.of_edge = {};
}

}  // namespace graphad
