#include <fmt/core.h>

#include "graph/round.hpp"
#include "plugins/queue/ranker.hpp"
#include "plugins/queue/steps.hpp"
#include "support/statistics.hpp"

namespace graphad::queue {
namespace {

/// A run that has its model skips the first.
enum class QueueStage : std::uint8_t { digest_views, add_views, join_company, write };

void learn_queue_at_centre(const Call& call, const Round& round, QueueStage stage) {
  auto model = call.model();
  const auto reports = round.reports();
  if (stage == QueueStage::write)
    ensemble::Surprisals::learn(model, std::array{Digest(reports, "sum")}, "sum");
  if (stage != QueueStage::add_views) return;
  std::vector<Digest> views;
  views.reserve(view_count);
  for (Index view = 0; view < view_count; ++view)
    views.emplace_back(reports, fmt::format("view{}", view));
  ensemble::Surprisals::learn(model, views);
  model.put_scalar("one_off", Digest(reports, "one_off").quantile(0.5));
  std::ignore = Ranker(call);
}

void run_queue_round(const Call& call) {
  const Round round(call);
  const auto stage = QueueStage(round.number() + (round.run_learns() ? 0 : 1));
  if (round.at_centre()) return learn_queue_at_centre(call, round, stage);
  const ViewFigures views(call);
  const auto kept = [&]<class T>(const char* name, std::vector<T>& into) {
    const auto records = round.kept<T>(name, round.number() - 1);
    into.assign(records.begin(), records.end());
  };
  std::vector<double> sum;
  Company company;
  switch (stage) {
    case QueueStage::digest_views:
      for (Index view = 0; view < view_count; ++view) {
        Digest::put(round.report(), fmt::format("view{}", view), views.column(view));
      }
      return Digest::put(round.report(), "one_off", views.one_offs());
    case QueueStage::add_views:
      sum = Ranker(call).sums();
      round.keep("sum", sum);
      return round.share("shown", Company::shown(sum, views.money.obscurity));
    case QueueStage::join_company:
      kept("sum", sum);
      company = Company::join(round.bucket.graph, round.with_ghosts<float>("shown"), sum,
                              views.money.obscurity);
      round.keep("suspicion", company.suspicion);
      round.keep("partner", company.partner);
      if (round.run_learns()) Digest::put(round.report(), "sum", sum);
      return round.share("sum", sum);
    case QueueStage::write:
      kept("suspicion", company.suspicion);
      kept("partner", company.partner);
      Ranker(call).write_outputs(round.with_ghosts<double>("sum"), company);
      return round.finish();
  }
}

}  // namespace

void run_review_queue(const Call& call) {
  if (Round::is_on(call)) return run_queue_round(call);
  const ViewFigures views(call);
  const auto graph = call.input("graph").graph();
  const auto workers = workers_of(call);
  auto model = call.model();
  if (call.learning()) {
    ensemble::Surprisals::learn(
        model, view_count, graph.nodes, [&](Index view) { return views.column(view); }, workers);
    model.put_scalar("one_off", median(views.one_offs()));
  }
  const Ranker ranker(call);
  auto sum = ranker.sums();
  const auto company =
      Company::join(graph, Company::shown(sum, views.money.obscurity), sum, views.money.obscurity);
  if (call.learning()) {
    ensemble::Surprisals::learn(model, 1, graph.nodes, [&](Index) { return sum; }, workers, "sum");
  }
  ranker.write_outputs(sum, company);
}

}  // namespace graphad::queue
