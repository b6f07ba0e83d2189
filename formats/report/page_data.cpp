#include "formats/report/page_data.hpp"

#include <numeric>
#include <tuple>

#include "formats/read/edge_origins.hpp"
#include "formats/report/curves.hpp"
#include "formats/report/page_spelling.hpp"
#include "formats/report/sketch.hpp"
#include "host/elements.hpp"
#include "host/json.hpp"

namespace graphad::report {
namespace {

constexpr Index usual_alerts = 500;
constexpr Index most_alerts = 2000;
constexpr Index payments_of_alerts = 15000;
constexpr Index best_of_a_kind = 50;
constexpr Index ordinary_graphs = 12;
constexpr std::size_t bytes_of_earlier_verdicts = 1 << 20;

Json json_of(const Sketch& sketch) {
  return {{"nodes", sketch.nodes},
          {"edges", sketch.edges},
          {"drawn", sketch.drawn},
          {"links", sketch.links},
          {"kinds", sketch.kinds}};
}

Json without_timings(Json summary) {
  summary.erase("time");
  for (auto& step : summary["steps"]) step.erase("seconds");
  return summary;
}

class PageData {
 public:
  explicit PageData(const Inquiry& inquiry)
      : inquiry_(inquiry),
        findings_(inquiry.findings()),
        ranking_(inquiry.ranking()),
        scores_(ranking_.scores),
        spelling_(inquiry),
        data_{{"audit", findings_.audit},
              {"noun", inquiry.rows()->name},
              {"rows", inquiry.rows()->ids.size()},
              {"summary", without_timings(*findings_.summary)},
              {"configuration", *findings_.configuration},
              {"columns", ranking_.further_columns()}} {
    if (inquiry.has_graph()) describe_graph();
  }

  Json of_queue(const ReportOptions& options) && {
    // Where every row has a verdict there is no queue, and the rows are shown all the same.
    const Index available = ranking_.queue > 0 ? ranking_.listable : std::ssize(ranking_.order);
    const Index asked = std::max(options.top > 0 ? options.top : usual_alerts, ranking_.alerted);
    const Index count = std::min({available, asked, most_alerts});
    std::vector<Subject> alerts;
    for (const auto row : std::span(ranking_.order).first(count)) {
      if (std::isnan(score_of(row))) break;
      alerts.push_back(inquiry_.of_ranked(row));
    }
    const Index few = count > usual_alerts ? 2 : 5;
    add_subjects(
        alerts,
        {.payments = 100, .counterparties = few, .patterns = 2, .views = few, .links = few});
    count_flagged();
    add_earlier_verdicts();
    add_charts(std::ssize(alerts), options.truth);
    if (findings_.subgraphs && findings_.subgraphs->rows == inquiry_.rows())
      add_sketches(alerts, *findings_.subgraphs);
    if (findings_.patterns) add_best_patterns();
    spelling_.add_mentioned(data_);
    return std::move(data_);
  }

  Json of_case_file(std::span<const Subject> subjects) && {
    data_["case_file"] = true;
    add_subjects(subjects, {});
    spelling_.add_mentioned(data_);
    return std::move(data_);
  }

 private:
  [[nodiscard]] double score_of(Index row) const { return scores_.vector("score")[row]; }
  [[nodiscard]] std::string id_of(Index row) const { return inquiry_.id_of({.ranked = row}); }

  void describe_graph() {
    const auto graph = findings_.graph.value().graph();
    const auto& payments = inquiry_.index().payments();
    Json about{{"noun", findings_.graph->rows->name},
               {"accounts", graph.nodes},
               {"directed", graph.directed},
               {"dated", payments.dated},
               {"timed", !payments.time.empty()},
               {"amounts", !payments.amount.empty()},
               {"edges", payments.size()},
               {"amount", std::reduce(payments.amount.begin(), payments.amount.end())},
               {"currencies", Json::array()},
               {"columns", Json::array()}};
    for (Index i = 0; i < payments.currencies.size(); ++i)
      about["currencies"].push_back(payments.currencies[i]);
    for (const auto& column : payments.columns) about["columns"].push_back(column.name);
    if (const auto* origins = findings_.origins.get();
        origins != nullptr && origins->payments() > 0)
      about["several_files"] =
          origins->of_payment(0).file != origins->of_payment(origins->payments() - 1).file;
    if (!payments.time.empty()) {
      const auto [first, last] = std::ranges::minmax(payments.time);
      const auto& periods = inquiry_.dealings().periods();
      about.update({{"first", first},
                    {"last", last},
                    {"periods", {periods.first, periods.length, periods.count}}});
    }
    data_["graph"] = std::move(about);
  }

  void add_subjects(std::span<const Subject> subjects, DossierLimits limits) {
    std::vector<Index> sizes;
    for (const auto& subject : subjects) {
      auto& size = sizes.emplace_back(subject.payment >= 0 ? limits.payments : 0);
      if (subject.account < 0) continue;
      size = std::ssize(inquiry_.index().out(subject.account)) +
             std::ssize(inquiry_.index().in(subject.account));
    }
    limits.payments = fair_share(sizes, limits.payments, payments_of_alerts);
    auto listed = Json::array();
    for (const auto& subject : subjects) {
      auto& dossier = listed.emplace_back(dossier_of(inquiry_, subject, limits, spelling_));
      if (subject.ranked >= 0 && scores_.has("neighbours")) add_neighbours(dossier, subject.ranked);
    }
    data_["subjects"] = std::move(listed);
  }

  void add_neighbours(Json& dossier, Index row) const {
    const auto neighbours = scores_.matrix<std::int32_t>("neighbours", scores_.row_count());
    const auto* labels = scores_.find("column.label");
    for (const auto other : neighbours.row(row)) {
      if (other < 0 || other >= neighbours.rows) continue;
      dossier["neighbours"].push_back(
          {{"id", id_of(other)},
           {"label", labels != nullptr ? cell_of(*labels, other) : Json("")},
           {"score", score_of(other)}});
    }
  }

  void count_flagged() {
    const auto* flag = scores_.find("column.flag");
    if (flag == nullptr || flag->type == GRAPHAD_TEXT) return;
    data_["flagged"] =
        std::ranges::count_if(ranking_.order, [&](auto row) { return number_at(*flag, row) > 0; });
  }

  /// The page's download repeats them, if there is room for them all.
  void add_earlier_verdicts() {
    const auto judged = std::span(ranking_.order).subspan(ranking_.queue);
    std::size_t bytes = 0;
    for (const auto row : judged) bytes += inquiry_.rows()->ids[row].size() + 3;
    auto earlier = Json{{"bad", Json::array()}, {"good", Json::array()}};
    for (const auto row : judged.first(bytes <= bytes_of_earlier_verdicts ? judged.size() : 0))
      earlier[std::string(ranking_.verdict(row))].push_back(id_of(row));
    data_["earlier"] = std::move(earlier);
    data_["judged"] = judged.size();
  }

  void add_charts(Index alerts, const Value* truth) {
    const auto histogram = histogram_of(ranking_, alerts);
    data_["histogram"] = {{"low", histogram.low},
                          {"high", histogram.high},
                          {"counts", histogram.counts},
                          {"listed", histogram.listed}};
    if (truth == nullptr) return;
    const auto yield = yield_of(ranking_, truth->labels());
    data_["truth"] = {{"rows", yield.rows},
                      {"positives", yield.positives},
                      {"average_precision", yield.average_precision},
                      {"roc_auc", yield.roc_auc},
                      {"found", yield.found}};
  }

  void add_sketches(std::span<const Subject> alerts, const Value& subgraphs) {
    const auto shape_of = [&](Index row) {
      return json_of(sketch_of(subgraphs, inquiry_.input_row(row)));
    };
    for (Index i = 0; i < std::min(std::ssize(alerts), usual_alerts); ++i)
      data_["subjects"][i]["shape"] = shape_of(alerts[i].ranked);
    auto ordinary = Json::array();
    for (Index at = ranking_.queue - 1; at >= 0 && std::ssize(ordinary) < ordinary_graphs; --at) {
      const auto row = ranking_.order[at];
      if (std::isnan(score_of(row))) continue;
      ordinary.push_back({{"id", id_of(row)}, {"score", score_of(row)}, {"shape", shape_of(row)}});
    }
    data_["ordinary"] = std::move(ordinary);
  }

  void add_best_patterns() {
    const auto& patterns = inquiry_.patterns();
    auto counts = Json::object();
    for (Index p = 0; p < patterns.size(); ++p) {
      const std::string kind(patterns.kind[p]);
      counts[kind] = counts.value(kind, Index{0}) + Index(patterns.is_notable(p));
      if (p < best_of_a_kind || patterns.kind[p - best_of_a_kind] != kind)
        std::ignore = spelling_.pattern(p);
    }
    data_["notable_by_kind"] = counts;
  }

  const Inquiry& inquiry_;
  const Findings& findings_;
  const Ranking& ranking_;
  const Value& scores_;
  PageSpelling spelling_;
  Json data_;
};

}  // namespace

Json queue_data(const Inquiry& inquiry, const ReportOptions& options) {
  return PageData(inquiry).of_queue(options);
}

Json case_file_data(const Inquiry& inquiry, std::span<const Subject> subjects) {
  return PageData(inquiry).of_case_file(subjects);
}

}  // namespace graphad::report
