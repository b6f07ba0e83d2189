#include <fmt/core.h>

#include <limits>

#include "plugins/features/activity.hpp"
#include "plugins/features/groups.hpp"
#include "plugins/features/log_scaling.hpp"
#include "plugins/features/rings.hpp"
#include "plugins/features/steps.hpp"
#include "support/ordering.hpp"

namespace graphad::features {
namespace {

/// With the default window, a burst is a fiftieth of the span.
constexpr double bursts_per_window = 12.5;

void learn_periods(const Call& call, const GraphView& graph) {
  auto model = call.model();
  model.put_scalar("dated", std::uint8_t(graph.dated));
  model.put_scalar("span", time_span(graph));
  model.put_scalar("window",
                   call.is("window", "auto") ? default_window(graph) : call.number("window"));
}

void require_same_layout(const Port& model, const GraphView& graph, const Catalogue& catalogue) {
  const auto columns = model.texts("columns");
  bool same = columns.size() == catalogue.size() &&
              (model.scalar<std::uint8_t>("dated") != 0) == graph.dated;
  for (Index j = 0; same && j < columns.size(); ++j) same = columns[j] == catalogue.names()[j];
  if (!same) {
    throw Error("model_mismatch",
                "this graph differs from the model's in its direction, amounts or kind of times; "
                "give the same columns, or fit a model on this kind of file");
  }
  if (!(model.scalar("window") >= 0)) {
    throw Error("bad_model", "the model's window is negative; fit it again");
  }
}

void warn_of_negative_amounts(const Call& call, const GraphView& graph) {
  const auto count = std::ranges::count_if(graph.weight, [](double amount) { return amount < 0; });
  if (count == 0) return;
  call.warn("negative_amounts",
            fmt::format("{} negative amount(s) count by their size, in the direction given; swap "
                        "source and target where the money really went the other way",
                        count));
}

void report_cut_walks(const Call& call, Index cut_short, Index payments) {
  call.note("ring_walks_cut_short", double(cut_short));
  if (cut_short * 20 <= payments) return;
  call.warn("ring_search_capped",
            fmt::format("the search for rings was cut short from {} of {} payments, so some rings "
                        "are not counted; a shorter --window narrows it",
                        cut_short, payments));
}

void measure_accounts(const Call& call, const GraphView& graph, const Sheet& sheet) {
  const auto workers = workers_of(call);
  const double window = call.model().scalar("window");
  auto ledger = std::make_unique<Ledger>(graph, workers);
  Rings found;
  if (sheet.has(rings)) {
    found = find_rings(graph, *ledger, window, workers);
    call.note("window", window);
    report_cut_walks(call, found.cut_short, graph.edges());
  }
  Ties ties(graph.nodes, ledger->payments());
  const Periods periods{.span = call.model().scalar("span"), .burst = window / bursts_per_window};
  measure_activity(graph, *ledger, periods, sheet, ties, workers);
  ledger.reset();
  found.record(sheet);
  auto output = call.output("features");
  found.keep_best(output, graph.nodes);
  measure_groups(ties, sheet, workers);

  // Sums of amounts near the largest double overflow.
  workers.for_blocks(Index(sheet.cells.flat().size()), 65536, [&](Block block) {
    for (double& cell : sheet.cells.flat().subspan(block.begin, block.end - block.begin)) {
      cell = std::min(std::numeric_limits<double>::max(), cell);
    }
  });
}

/// The accounts by their figures, so that a sample does not follow the order of the file.
std::vector<std::int32_t> order_of_figures(const Sheet& sheet) {
  return order_by_keys(sheet.cells.rows, [&](Index account) {
    const auto own = [&](Figure figure) { return sheet.get(account, figure); };
    return SortKeys{own(count_out),        own(count_in),      own(partners),
                    own(partner_activity), own(egonet_amount), own(triangles)};
  });
}

}  // namespace

void run_account_features(const Call& call) {
  const auto graph = call.input("graph").graph();
  auto model = call.model();
  if (call.learning()) learn_periods(call, graph);
  const Catalogue catalogue(graph, model.scalar("window") / bursts_per_window);
  if (call.learning()) model.put_texts("columns", catalogue.names());
  require_same_layout(model, graph, catalogue);
  warn_of_negative_amounts(call, graph);

  auto output = call.output("features");
  output.put_texts("columns", catalogue.names());
  output.put_texts("phrases", catalogue.phrases());
  const auto raw = output.add_matrix("raw", graph.nodes, catalogue.size());
  const Sheet sheet{catalogue, raw, output.add_matrix("surprise", graph.nodes, scheme_count)};
  measure_accounts(call, graph, sheet);
  if (call.learning()) output.put_vector("order", order_of_figures(sheet));

  const auto values = output.add_matrix("values", raw.rows, raw.columns);
  scale_logarithms(raw, values, model, call.learning(), workers_of(call));
}

}  // namespace graphad::features
