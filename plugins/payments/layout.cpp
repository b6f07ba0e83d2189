#include "plugins/payments/layout.hpp"

#include "support/statistics.hpp"
#include "support/time_bulk.hpp"

namespace graphad::payments {
namespace {

// Within these, no rate of fading and no age leaves single precision.
constexpr double shortest_period = 1e-9;
constexpr double longest_period = 1e30;

/// The span of the times, unless a few stray ones would double it.
double period_of(std::span<const double> times) {
  const std::vector all(times.begin(), times.end());
  const auto [first, last] = std::ranges::minmax(all);
  const double bulk = quantile(all, 0.99) - quantile(all, 0.01);
  const double period = bulk > 0 ? std::min(last - first, 2 * bulk) : last - first;
  return period > 0 ? period : 1;
}

}  // namespace

void Layout::learn(const Call& call, const Groups& groups) {
  const auto payments = timed_payments(call.input("graph"));
  if (payments.size() == 0) throw Error("no_payments", "there are no payments to learn from");
  Columns::learn(call, payments);
  const auto duration = [&](const char* name, double otherwise) {
    const double length = call.is(name, "auto") ? otherwise : call.number(name);
    return std::clamp(length, shortest_period, longest_period);
  };
  const double period = duration("period", period_of(times_in_bulk(payments.time, payments.dated)));
  // A salary or a rent comes once a month, and must not look new each time.
  constexpr double over_a_month = 35 * 86400;
  const double memory =
      duration("memory", payments.dated ? std::max(period, over_a_month) : period);
  auto model = call.model();
  model.put_scalar("period", period);
  model.put_scalar("memory", memory);
  model.put_scalar<std::uint8_t>("dated", payments.dated);
  model.put_scalar<std::uint8_t>("has_keys", call.has("links"));
  model.put_scalar<std::uint8_t>("has_labels", groups.labels);
  model.put_scalar<std::uint8_t>("has_later", call.flag("hindsight"));
  model.put_scalar<std::uint8_t>("has_later_labels", groups.later_labels);
  call.note("period", period);
  call.note("memory", memory);
}

Layout::Layout(const Arrays& model)
    : scales{model.scalar("period"), model.scalar("memory")},
      dated(model.scalar<std::uint8_t>("dated") != 0),
      columns(model) {
  for (const double length : {scales.period, scales.memory}) {
    if (length >= shortest_period && length <= longest_period) continue;
    throw Error("bad_model", "the model's time scales are damaged; fit it again");
  }
  const auto append = [&](const char* flag, Index count) {
    return model.scalar<std::uint8_t>(flag) == 0 ? absent : std::exchange(width, width + count);
  };
  const auto texts = std::ssize(columns.texts());
  numbers = categories + texts * width_of<CategoryFigures>;
  width = numbers + std::ssize(columns.numbers());
  keys = append("has_keys", width_of<KeyFigures>);
  labels = append("has_labels", width_of<LabelFigures>);
  category_labels = append("has_labels", texts);
  later = append("has_later", width_of<HistoryFigures>);
  later_labels = append("has_later_labels", width_of<LabelFigures>);
}

}  // namespace graphad::payments
