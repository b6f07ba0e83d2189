#include "plugins/payments/catalogue.hpp"
#include "plugins/payments/figures.hpp"
#include "plugins/payments/steps.hpp"

namespace graphad::payments {

void run_payment_features(const Call& call) {
  auto model = call.model();
  auto labels = call.learning() ? Input::prepare_to_learn(call) : PaymentLabels::of(call);
  const Layout layout(model);
  const Input input(call, layout, std::move(labels), Input::Order::by_time);
  FigureState state(layout);
  state.restore(model);
  state.rewind_for(input, call);

  auto output = call.output("features");
  Texts names;
  for (const auto& figure : catalogue_of(layout)) names.push_back(figure.name);
  output.put_texts("columns", names);
  const auto values = output.add_matrix("values", input.batch.size(), layout.width);
  state.pass(call, input, FigureState::Unlabelled::dropped, [&](const FigureBlock& block) {
    for (Index r = 0; r < block.rows.rows; ++r) {
      std::ranges::copy(block.rows.row(r), values.row(input.order[block.first + r]).begin());
    }
  });
  if (call.learning() && layout.later == Layout::absent) state.save(model);
}

}  // namespace graphad::payments
