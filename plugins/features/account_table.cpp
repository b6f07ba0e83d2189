#include "plugins/features/account_table.hpp"

#include <fmt/core.h>

#include <limits>

#include "plugins/features/log_scaling.hpp"

namespace graphad::features {
namespace {

/// With the default window, a burst is a fiftieth of the span.
constexpr double bursts_per_window = 12.5;

double learnt_window(const Call& call, const GraphView& graph) {
  auto model = call.model();
  if (call.learning()) {
    model.put_scalar("dated", std::uint8_t(graph.dated));
    model.put_scalar("span", time_span(graph));
    model.put_scalar("window",
                     call.is("window", "auto") ? default_window(graph) : call.number("window"));
  }
  return model.scalar("window");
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

}  // namespace

AccountTable::AccountTable(const Call& call, const GraphView& graph)
    : call_(call),
      window_(learnt_window(call, graph)),
      catalogue_(graph, window_ / bursts_per_window) {
  auto model = call.model();
  if (call.learning()) model.put_texts("columns", catalogue_.names());
  require_same_layout(model, graph, catalogue_);
}

Periods AccountTable::periods() const {
  return {.span = call_.model().scalar("span"), .burst = window_ / bursts_per_window};
}

Sheet AccountTable::add_sheet(WritableArrays& value, Index accounts) const {
  return {catalogue_, value.add_matrix("raw", accounts, catalogue_.size()),
          value.add_matrix("surprise", accounts, scheme_count)};
}

void AccountTable::finish(const Sheet& sheet) const {
  auto output = call_.output("features");
  auto model = call_.model();
  output.put_texts("columns", catalogue_.names());
  output.put_texts("phrases", catalogue_.phrases());
  const auto values = output.add_matrix("values", sheet.cells.rows, sheet.cells.columns);
  scale_logarithms(sheet.cells, values, model, call_.learning(), workers_of(call_));
}

void AccountTable::warn_of_negative_amounts(Index count) const {
  if (count == 0) return;
  call_.warn("negative_amounts",
             fmt::format("{} negative amount(s) count by their size, in the direction given; swap "
                         "source and target where the money really went the other way",
                         count));
}

void AccountTable::report_cut_walks(Index cut_short, Index payments) const {
  call_.note("window", window_);
  call_.note("ring_walks_cut_short", double(cut_short));
  if (cut_short * 20 <= payments) return;
  call_.warn("ring_search_capped",
             fmt::format("the search for rings was cut short from {} of {} payments, so some rings "
                         "are not counted; a shorter --window narrows it",
                         cut_short, payments));
}

void keep_finite(const Sheet& sheet, const Workers& workers) {
  workers.for_blocks(Index(sheet.cells.flat().size()), 65536, [&](Block block) {
    for (double& cell : sheet.cells.flat().subspan(block.begin, block.end - block.begin)) {
      cell = std::min(std::numeric_limits<double>::max(), cell);
    }
  });
}

}  // namespace graphad::features
