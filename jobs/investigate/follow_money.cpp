// The command `trace`.
#include <fmt/core.h>

#include "formats/findings/tables.hpp"
#include "formats/read/times.hpp"
#include "jobs/investigate/commands.hpp"
#include "jobs/investigate/search.hpp"
#include "jobs/investigate/trace.hpp"
#include "jobs/outputs.hpp"
#include "jobs/run.hpp"

namespace graphad {
namespace {

TraceOptions trace_options_of(const Request& request, const PaymentsView& payments, TextView ids) {
  TraceOptions options{
      .account = require_id(ids, request.text("account"), "--account"),
      .back = request.flag("back"),
      .hops = int(request.arguments.contains("hops") ? request.count("hops") : usual_hops)};
  if (request.arguments.contains("to")) options.to = require_id(ids, request.text("to"), "--to");
  if (request.arguments.contains("window"))
    options.window = parse_duration(request.text("window"), payments.dated, "--window");
  return options;
}

OutputTable trace_table(const Dataset& dataset, Trace trace) {
  const auto kept = std::make_shared<const std::pair<Dataset, Trace>>(dataset, std::move(trace));
  const std::span traced(kept->second.payments);
  const RowOf payment_of = [=](Index row) { return traced[row].payment; };
  const auto& graph = *dataset.find("graph");
  const auto payments = PaymentsView::of(graph, graph.row_count());

  OutputTable table{std::ssize(traced), {}, kept};
  table.add_integer("hop", [=](Index row) { return traced[row].hop; });
  add_payment_columns(table, graph, payment_of);
  add_line_column(table, dataset.origins.get(), payment_of);
  table.add_number("carried", [=, known = !payments.amount.empty()](Index row) {
    return known ? traced[row].carried : NAN;
  });
  add_file_column(table, dataset.origins.get(), payment_of);
  return table;
}

}  // namespace

Findings follow_money(const Request& request) {
  if (request.arguments.contains("hops") &&
      (request.count("hops") < 1 || request.count("hops") > most_hops)) {
    refuse_config("--hops", fmt::format("must be from 1 to {}", most_hops), "bad_arguments");
  }
  const Job job(request);
  Monitor monitor(request.context);
  Outputs outputs(job.config());
  const auto dataset = job.load(monitor);
  const auto* graph = dataset.find("graph");
  if (graph == nullptr || graph->graph().time.empty()) {
    refuse_config("trace",
                  "follows payments in time order, and the input has no times; name their column "
                  "with --time",
                  "no_times");
  }
  monitor.begin("tracing");
  const PaymentIndex index(PaymentsView::of(*graph, graph->row_count()), monitor.workers());
  const auto options = trace_options_of(request, index.payments(), graph->rows->ids);
  auto trace = trace_money(index, options);
  for (auto& [code, message] : remarks_on(trace, options, graph->rows->ids))
    monitor.warn(std::move(code), std::move(message));

  Findings findings{.table = trace_table(dataset, std::move(trace))};
  outputs.write(findings, monitor);
  return findings;
}

}  // namespace graphad
