#include "plugins/payments/labels.hpp"

#include <limits>

namespace graphad::payments {

PaymentLabels PaymentLabels::of(const Call& call) {
  if (!call.has("labels")) return {};
  const auto value = call.input("labels");
  const auto given = value.labels();
  if (given.positive == LabelsView::unknown && call.learning()) {
    throw Error("no_positive_class", "which of the labels means bad? Name it with --positive");
  }
  PaymentLabels labels;
  labels.bad.reserve(given.label.size());
  for (const auto label : given.label) {
    labels.bad.push_back(label < 0 ? unknown : std::int8_t(label == given.positive));
  }
  const auto arrival = value.optional("time", value.rows());
  labels.arrival.assign(arrival.begin(), arrival.end());
  if (!value.has("late.id")) return labels;

  const auto ids = value.texts("late.id");
  const auto late = value.vector<std::int32_t>("late.label", ids.size());
  const auto before = value.vector<std::int32_t>("late.before", ids.size());
  for (Index i = 0; i < ids.size(); ++i) {
    if (late[i] >= 0) labels.late.push_back({ids[i], late[i] == given.positive, before[i]});
  }
  return labels;
}

bool PaymentLabels::are_interleaved(std::span<const std::int32_t> order) const {
  const auto unlabelled = double(std::ranges::count(bad, unknown));
  const double labelled = double(bad.size()) - unlabelled;
  if (labelled == 0) return false;
  const auto last =
      std::find_if(order.rbegin(), order.rend(), [&](Index i) { return is_known(i); });
  const auto after = double(last - order.rbegin());
  // Labels that are scattered at random leave more than 3 / labels after them one time in twenty.
  return after < unlabelled * std::max(0.1, 3 / labelled);
}

void PaymentLabels::arrive_in_blocks(std::span<const double> times) {
  constexpr double blocks = 6;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  double first = infinity;
  double last = -infinity;
  for (Index i = 0; i < std::ssize(bad); ++i) {
    if (!is_known(i)) continue;
    first = std::min(first, times[i]);
    last = std::max(last, times[i]);
  }
  arrival.resize(bad.size(), NAN);
  for (Index i = 0; i < std::ssize(bad); ++i) {
    if (!is_known(i) || !std::isnan(arrival[i])) continue;
    const double block = last > first ? std::ceil((times[i] - first) / (last - first) * blocks) : 1;
    const double end = std::lerp(first, last, std::max(block, 1.0) / blocks);
    arrival[i] = std::nextafter(std::max(end, times[i]), infinity);
  }
}

}  // namespace graphad::payments
