#include "plugins/features/account_rounds.hpp"

#include <fmt/core.h>

#include "plugins/features/account_table.hpp"
#include "plugins/features/log_scaling.hpp"

namespace graphad::features {
namespace {

void learn_at_centre(const Call& call, const Round& round) {
  if (round.number() == 0) std::ignore = AccountTable(call, call.input("graph").graph());
  if (round.total("columns_digested") == 0) return;
  const auto reports = round.reports();
  std::vector<Digest> positive;
  while (reports.front().has(fmt::format("column{}", positive.size()))) {
    positive.emplace_back(reports, fmt::format("column{}", positive.size()));
  }
  auto model = call.model();
  learn_logarithms(positive, call.input("graph").scalar<Index>("whole.accounts"), model);
}

void share_loads(const Round& round) {
  const auto& bucket = round.bucket;
  const auto& graph = bucket.graph;
  std::vector<Index> payments(bucket.accounts);
  double edges = 0;
  double links = 0;
  double negative = 0;
  for (Index e = 0; e < graph.edges(); ++e) {
    const bool is_link = graph.source[e] != graph.target[e];
    if (bucket.owns(graph.target[e])) payments[graph.target[e]] += Index(is_link);
    if (!bucket.owns(graph.source[e])) continue;
    payments[graph.source[e]] += Index(is_link);
    ++edges;
    links += double(is_link);
    negative += double(graph.weight_of(e) < 0);
  }
  std::vector<float> load(bucket.accounts);
  std::ranges::transform(payments, load.begin(), Busyness::load_of);
  round.share("load", load);
  round.add_to_total("edges", edges);
  round.add_to_total("payments", links);
  round.add_to_total("negative", negative);
}

void measure_own_accounts(const Call& call, const Round& round, const AccountTable& table) {
  const auto& bucket = round.bucket;
  auto state = round.state();
  const auto sheet = table.add_sheet(state, bucket.accounts);
  const auto load = round.with_ghosts<float>("load");
  const Busyness busyness{load, bucket.key};
  Ties ties(bucket.accounts, bucket.graph.edges());
  {
    const Ledger ledger(bucket.graph, bucket.accounts, workers_of(call));
    measure_activity(bucket.graph, ledger, busyness, table.periods(), sheet, ties,
                     workers_of(call));
    if (sheet.has(rings)) start_rings(call, round, ledger, table.window());
  }
  start_groups(round, ties, busyness, sheet);
}

void digest_columns(const Round& round, ConstMatrix raw) {
  for (Index j = 0; j < raw.columns; ++j) {
    auto positive = take_column(raw, j);
    std::erase(positive, 0.0);
    Digest::put(round.report(), fmt::format("column{}", j), std::move(positive));
  }
  round.add_to_total("columns_digested", 1);
}

}  // namespace

void run_account_round(const Call& call) {
  const Round round(call);
  if (round.at_centre()) return learn_at_centre(call, round);
  // A bucket with no edges would seem to have no amounts or times.
  auto kind = round.bucket.graph;
  kind.weight = call.input("graph").optional("whole.sample.weight");
  kind.time = call.input("graph").optional("whole.sample.time");
  const AccountTable table(call, kind);
  if (round.number() < measuring_round) return share_loads(round);
  if (round.number() == measuring_round) return measure_own_accounts(call, round, table);

  const bool seeks_rings = kind.directed && !kind.time.empty();
  if (seeks_rings) continue_rings(call, round, table.window());
  if (!continue_groups(round) || round.total("walkers") > 0) return;

  auto output = call.output("features");
  const auto sheet = table.add_sheet(output, round.bucket.accounts);
  const auto measured = round.state_of(measuring_round);
  std::ranges::copy(measured.matrix("raw").flat(), sheet.cells.data);
  std::ranges::copy(measured.matrix("surprise").flat(), sheet.surprise.data);
  credit_rings(round, sheet, output);
  credit_groups(round, sheet);
  keep_finite(sheet, workers_of(call));
  if (!call.model().has("unit") && round.run_learns()) return digest_columns(round, sheet.cells);

  table.warn_of_negative_amounts(Index(round.total("negative")));
  if (seeks_rings)
    table.report_cut_walks(Index(round.total("cut_short")), Index(round.total("edges")));
  table.finish(sheet);
  round.finish();
}

}  // namespace graphad::features
