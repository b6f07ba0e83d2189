#include "graph/payments_view.hpp"
#include "plugins/payments/steps.hpp"

namespace graphad::payments {

void run_worst_payment(const Call& call) {
  const auto graph = call.input("graph");
  const auto payments = PaymentsView::of(graph, graph.rows());
  const auto scored = call.input("scores");
  if (scored.rows() != payments.size()) {
    throw Error("different_rows", "needs the scores of the graph's payments");
  }
  const auto of_payment = scored.vector("score");

  std::vector<Index> worst(graph.rows(), -1);
  std::vector<double> count(graph.rows());
  for (Index i = 0; i < payments.size(); ++i) {
    if (std::isnan(of_payment[i])) continue;
    for (const auto end : {payments.source[i], payments.target[i]}) {
      if (end == PaymentsView::outside) continue;
      ++count[end];
      if (worst[end] < 0 || of_payment[i] > of_payment[worst[end]]) worst[end] = i;
    }
  }

  auto output = call.output("scores");
  const auto scores = output.add_vector("score", graph.rows());
  const auto given = scored.contributions();
  Texts phrases;
  for (Index cause = 0; cause < given.phrases.size(); ++cause) {
    phrases.push_back(std::string("in one of its payments, ").append(given.phrases[cause]));
  }
  const auto why = add_contributions(output, graph.rows(), given.causes, phrases, 1);
  const double discount = call.number("discount");
  for (Index account = 0; account < graph.rows(); ++account) {
    scores[account] = NAN;
    if (worst[account] < 0) continue;
    scores[account] = of_payment[worst[account]] - discount * std::log(count[account]);
    if (given.width() == 0) continue;
    auto item = given.at(worst[account], 0);
    item.share = 1;
    item.other = -1;
    if (item.cause >= 0) why.offer(account, item);
  }
}

}  // namespace graphad::payments
