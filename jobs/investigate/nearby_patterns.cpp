#include "jobs/investigate/nearby_patterns.hpp"

#include "host/pipeline.hpp"
#include "jobs/config.hpp"
#include "jobs/investigate/later_activity.hpp"

namespace graphad {
namespace {

constexpr Index payments_searched = 100000;

/// All the payments of the accounts that are fewest steps away. Those with a very busy account are
/// left out altogether: a part of a shop's takings would look like a fan-in.
std::vector<std::uint8_t> payments_near(const PaymentIndex& index, std::int32_t start) {
  const auto& payments = index.payments();
  const auto is_too_busy = [&](std::int32_t account) {
    return account != start &&
           std::ssize(index.out(account)) + std::ssize(index.in(account)) > payments_searched / 20;
  };
  std::vector<std::uint8_t> kept(payments.size());
  std::vector<bool> is_queued(payments.accounts);
  std::vector<std::int32_t> queue{start};
  is_queued[start] = true;
  Index count = 0;
  for (std::size_t next = 0; next < queue.size() && count < payments_searched; ++next) {
    for (const bool is_paid : {true, false}) {
      for (const auto payment : is_paid ? index.out(queue[next]) : index.in(queue[next])) {
        const auto other = (is_paid ? payments.target : payments.source)[payment];
        if (kept[payment] != 0 || other == PaymentsView::outside || is_too_busy(other)) continue;
        kept[payment] = 1;
        ++count;
        if (!is_queued[other]) queue.push_back(other);
        is_queued[other] = true;
      }
    }
  }
  return kept;
}

/// From the edges of the payments that were kept to those of the whole graph.
void renumber_edges(Value& patterns, const Value& graph, std::span<const std::uint8_t> kept) {
  const auto payments = PaymentsView::of(graph, graph.row_count());
  std::vector<Index> kept_edges;
  for (Index edge = 0, edges = graph.graph().edges(); edge < edges; ++edge) {
    if (kept[payments.payment_of_edge(edge)] != 0) kept_edges.push_back(edge);
  }
  const auto found = patterns.vector<Index>("edge");
  std::vector<Index> edges(found.size());
  std::ranges::transform(found, edges.begin(), [&](Index edge) { return kept_edges.at(edge); });
  patterns.put_vector("edge", edges);
}

}  // namespace

std::optional<Value> patterns_near(std::int32_t account, const Findings& findings,
                                   const Dataset& dataset, const Registry& registry,
                                   Monitor& monitor) {
  auto known = dataset;
  if (findings.labels) known.set("labels", *findings.labels);
  Plan plan(inputs_in(known), (*findings.configuration)["seed"]);
  plan.add_all((*findings.configuration)["steps"], registry, "steps");
  const auto* wanted = plan.last("patterns");
  if (wanted == nullptr || !findings.graph) return {};
  auto step =
      *std::ranges::find(plan.steps(), wanted->name.substr(0, wanted->name.find('.')), &Step::name);

  const auto& graph = *findings.graph;
  const auto payments = PaymentsView::of(graph, graph.row_count());
  auto values = findings.values;
  std::vector<std::uint8_t> kept;
  if (payments.size() > payments_searched) {
    kept = payments_near(PaymentIndex(payments, monitor.workers()), account);
    values = known.values;
    values["input.graph"] = with_payments(graph, kept);
  }
  for (auto& names : step.from)
    std::erase_if(names, [&](const auto& name) { return !values.contains(name); });
  auto done = run_pipeline({&step, 1}, std::move(values), {.keep = {wanted->name}}, monitor);
  const auto found = done.values.find(wanted->name);
  if (found == done.values.end()) return {};
  if (!kept.empty()) {
    renumber_edges(found->second, graph, kept);
    found->second.put_scalar("nearby", std::uint8_t{1});
  }
  return found->second;
}

}  // namespace graphad
