#include "plugins/features/account_rounds.hpp"
#include "plugins/features/account_table.hpp"
#include "plugins/features/groups.hpp"
#include "plugins/features/rings.hpp"
#include "plugins/features/steps.hpp"
#include "support/ordering.hpp"

namespace graphad::features {
namespace {

void measure_accounts(const AccountTable& table, const GraphView& graph, const Sheet& sheet,
                      Port output, const Workers& workers) {
  auto ledger = std::make_unique<Ledger>(graph, workers);
  Rings found;
  if (sheet.has(rings)) {
    found = find_rings(graph, *ledger, table.window(), workers);
    table.report_cut_walks(found.cut_short, graph.edges());
  }
  std::vector<float> load(graph.nodes);
  for (Index i = 0; i < graph.nodes; ++i) {
    load[i] = Busyness::load_of(std::ssize(ledger->out(i)) + std::ssize(ledger->in(i)));
  }
  Ties ties(graph.nodes, ledger->payments());
  measure_activity(graph, *ledger, {load}, table.periods(), sheet, ties, workers);
  ledger.reset();
  for (const auto& passage : found.passages) passage.record(sheet);
  found.keep_best(output, graph.nodes);
  measure_groups(ties, sheet, workers);
  keep_finite(sheet, workers);
}

/// The accounts by their figures, so that a sample does not follow the order of the file.
std::vector<std::int32_t> order_of_figures(const Sheet& sheet, const Workers& workers) {
  return order_by_keys(sheet.cells.rows, workers, [&](Index account) {
    const auto own = [&](Figure figure) { return sheet.get(account, figure); };
    return SortKeys{own(count_out),        own(count_in),      own(partners),
                    own(partner_activity), own(egonet_amount), own(triangles)};
  });
}

}  // namespace

void run_account_features(const Call& call) {
  if (Round::is_on(call)) return run_account_round(call);
  const auto graph = call.input("graph").graph();
  const AccountTable table(call, graph);
  table.warn_of_negative_amounts(
      std::ranges::count_if(graph.weight, [](double amount) { return amount < 0; }));
  auto output = call.output("features");
  const auto sheet = table.add_sheet(output, graph.nodes);
  measure_accounts(table, graph, sheet, output, workers_of(call));
  if (call.learning()) output.put_vector("order", order_of_figures(sheet, workers_of(call)));
  table.finish(sheet);
}

}  // namespace graphad::features
