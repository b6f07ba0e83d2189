#include "formats/report/page_data.hpp"

#include <cmath>
#include <numeric>
#include <unordered_map>

#include "formats/read/edge_origins.hpp"
#include "formats/report/curves.hpp"
#include "formats/report/excerpt.hpp"
#include "host/elements.hpp"
#include "host/json.hpp"

namespace graphad::report {
namespace {

constexpr Index usual_alerts = 500;
constexpr Index most_alerts = 2000;
constexpr Index ordinary_graphs = 12;
constexpr std::size_t bytes_of_earlier_verdicts = 1 << 20;

/// Numbers things from 0 as they are first mentioned, so that the page holds each once.
template <class Key>
class Mentions {
 public:
  Index operator()(const Key& key) {
    const auto [found, is_new] = numbers_.emplace(key, std::ssize(keys_));
    if (is_new) keys_.push_back(key);
    return found->second;
  }
  [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }

 private:
  std::unordered_map<Key, Index> numbers_;
  std::vector<Key> keys_;
};

Json cell_of(const graphad_array& column, Index row) {
  return column.type == GRAPHAD_TEXT ? Json(texts_of(column)[row]) : Json(number_at(column, row));
}

Json json_of(const Sketch& sketch) {
  return {{"nodes", sketch.nodes},
          {"edges", sketch.edges},
          {"drawn", sketch.drawn},
          {"links", sketch.links},
          {"kinds", sketch.kinds}};
}

Json without_timings(Json summary) {
  for (auto& step : summary["steps"]) step.erase("seconds");
  return summary;
}

class PageData {
 public:
  PageData(const Findings& findings, Index top)
      : findings_(findings),
        ranking_(findings.ranking.value()),
        scores_(ranking_.scores),
        rows_(scores_.rows->parent ? scores_.rows->parent : scores_.rows) {
    // Where every row has a verdict there is no queue, and the rows are shown all the same.
    const Index available = ranking_.queue > 0 ? ranking_.listable : std::ssize(ranking_.order);
    const Index count = std::min(
        {available, std::max(top > 0 ? top : usual_alerts, ranking_.alerted), most_alerts});
    const auto* cases = scores_.find("column.case");
    for (const auto row : std::span(ranking_.order).first(count)) {
      if (std::isnan(score_of(row))) break;
      const bool has_case = cases != nullptr && cases->type != GRAPHAD_TEXT;
      alerts_.push_back({account_of(row), has_case ? number_at(*cases, row) : NAN});
    }
  }

  Json build(const Value* truth) && {
    data_ = {{"audit", findings_.audit},
             {"noun", rows_->name},
             {"rows", rows_->ids.size()},
             {"summary", without_timings(*findings_.summary)},
             {"configuration", *findings_.configuration},
             {"columns", ranking_.further_columns()}};
    add_alerts();
    add_earlier_verdicts();
    add_charts(truth);
    if (scores_.has("neighbours")) add_neighbours();
    if (findings_.subgraphs && findings_.subgraphs->rows == rows_)
      add_sketches(*findings_.subgraphs);
    if (findings_.graph && findings_.graph->rows == rows_) {
      const auto graph = findings_.graph->graph();
      add_dealings(graph);
      if (findings_.patterns) add_patterns(graph, PatternsView::of(*findings_.patterns, graph));
      add_payments(graph);
    }
    data_["alerts"] = std::move(listed_);
    auto& ids = data_["ids"] = Json::array();
    for (const auto account : accounts_.keys()) ids.push_back(rows_->ids[account]);
    return std::move(data_);
  }

 private:
  [[nodiscard]] double score_of(Index row) const { return scores_.vector("score")[row]; }
  [[nodiscard]] std::int32_t account_of(std::int32_t row) const {
    return scores_.rows->parent ? scores_.rows->in_parent[row] : row;
  }
  Json payments_of(std::span<const Index> edges) {
    auto numbers = Json::array();
    for (const auto edge : edges) numbers.push_back(payments_(edge));
    return numbers;
  }

  void add_alerts() {
    const auto columns = ranking_.further_columns();
    for (std::size_t i = 0; i < alerts_.size(); ++i) {
      const auto row = ranking_.order[i];
      auto cells = Json::array();
      for (const auto& name : columns)
        cells.push_back(cell_of(*scores_.find("column." + name), row));
      listed_.push_back({{"account", accounts_(alerts_[i].account)},
                         {"rank", i + 1},
                         {"score", score_of(row)},
                         {"reason", ranking_.reasons.of(row)},
                         {"cells", cells}});
    }
    if (const auto* flag = scores_.find("column.flag");
        flag != nullptr && flag->type != GRAPHAD_TEXT) {
      data_["flagged"] = std::ranges::count_if(ranking_.order,
                                               [&](auto row) { return number_at(*flag, row) > 0; });
    }
  }

  /// The page's download repeats them, if there is room for them all.
  void add_earlier_verdicts() {
    const auto judged = std::span(ranking_.order).subspan(ranking_.queue);
    std::size_t bytes = 0;
    for (const auto row : judged) {
      if (ranking_.verdicts[row] == Ranking::bad) known_bad_.push_back(row);
      bytes += rows_->ids[row].size() + 3;
    }
    auto earlier = Json{{"bad", Json::array()}, {"good", Json::array()}};
    for (const auto row : judged.first(bytes <= bytes_of_earlier_verdicts ? judged.size() : 0)) {
      earlier[std::string(ranking_.verdict(row))].push_back(rows_->ids[row]);
    }
    data_["earlier"] = std::move(earlier);
    data_["judged"] = judged.size();
  }

  void add_charts(const Value* truth) {
    const auto histogram = histogram_of(ranking_, std::ssize(alerts_));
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

  void add_neighbours() {
    const auto neighbours = scores_.matrix<std::int32_t>("neighbours", scores_.row_count());
    const auto* labels = scores_.find("column.label");
    for (std::size_t i = 0; i < alerts_.size(); ++i) {
      for (const auto other : neighbours.row(ranking_.order[i])) {
        if (other < 0 || other >= neighbours.rows) continue;
        listed_[i]["neighbours"].push_back(
            {{"account", accounts_(account_of(other))},
             {"label", labels != nullptr ? cell_of(*labels, other) : Json("")},
             {"score", score_of(other)}});
      }
    }
  }

  void add_sketches(const Value& subgraphs) {
    for (Index i = 0; i < std::min(std::ssize(alerts_), usual_alerts); ++i) {
      listed_[i]["shape"] = json_of(sketch_of(subgraphs, alerts_[i].account));
    }
    auto& ordinary = data_["ordinary"] = Json::array();
    for (Index at = ranking_.queue - 1; at >= 0 && std::ssize(ordinary) < ordinary_graphs; --at) {
      const auto row = ranking_.order[at];
      if (std::isnan(score_of(row))) continue;
      ordinary.push_back({{"account", accounts_(account_of(row))},
                          {"score", score_of(row)},
                          {"shape", json_of(sketch_of(subgraphs, account_of(row)))}});
    }
  }

  void add_dealings(const GraphView& graph) {
    auto& about =
        data_["graph"] = {{"directed", graph.directed},
                          {"dated", graph.dated},
                          {"timed", !graph.time.empty()},
                          {"amounts", !graph.weight.empty()},
                          {"edges", graph.edges()},
                          {"amount", std::reduce(graph.weight.begin(), graph.weight.end())}};
    if (!graph.time.empty()) {
      const auto [first, last] = std::ranges::minmax(graph.time);
      about.update({{"first", first}, {"last", last}});
    }
    const auto dealings = dealings_of(graph, alerts_, known_bad_);
    for (std::size_t i = 0; i < alerts_.size(); ++i) {
      const auto& own = dealings[i];
      listed_[i]["activity"] = {{"paid", own.paid},
                                {"received", own.received},
                                {"amount_paid", own.amount_paid},
                                {"amount_received", own.amount_received}};
      listed_[i]["payments"] = payments_of(own.edges);
    }
  }

  void add_patterns(const GraphView& graph, const PatternsView& patterns) {
    auto counts = Json::object();
    for (Index p = 0; p < patterns.size(); ++p) {
      const std::string kind(patterns.kind[p]);
      counts[kind] = counts.value(kind, Index{0}) + Index(patterns.is_notable(p));
    }
    data_["notable_by_kind"] = counts;

    const auto shown = patterns_to_show(graph, patterns, alerts_);
    for (std::size_t i = 0; i < alerts_.size(); ++i) {
      for (const auto position : shown.of_alert[i]) listed_[i]["patterns"].push_back(position + 1);
    }
    auto& all = data_["patterns"] = Json::array();
    for (const auto& pattern : shown.patterns) {
      const auto edges = patterns.edges_of(pattern.position);
      double amount = 0;
      double first = HUGE_VAL;
      double last = -HUGE_VAL;
      for (const auto edge : edges) {
        amount += graph.weight_of(edge);
        if (graph.time.empty()) continue;
        first = std::min(first, graph.time[edge]);
        last = std::max(last, graph.time[edge]);
      }
      all.push_back({{"number", pattern.position + 1},
                     {"kind", patterns.kind[pattern.position]},
                     {"score", patterns.score[pattern.position]},
                     {"notable", patterns.is_notable(pattern.position)},
                     {"accounts", pattern.accounts},
                     {"alerts", pattern.alerts},
                     {"amount", amount},
                     {"first", first},
                     {"last", last},
                     {"size", edges.size()},
                     {"payments", payments_of(pattern.edges)}});
    }
  }

  /// Each as source, target, amount and time; then file, line and id as far as they are known.
  void add_payments(const GraphView& graph) {
    const auto figure = [](std::span<const double> figures, Index edge) {
      return figures.empty() ? Json() : Json(figures[edge]);
    };
    Mentions<std::string_view> files;
    auto payments = Json::array();
    for (const auto edge : payments_.keys()) {
      auto& payment = payments.emplace_back(
          Json::array({accounts_(graph.source[edge]), accounts_(graph.target[edge]),
                       figure(graph.weight, edge), figure(graph.time, edge)}));
      if (!findings_.origins) continue;
      const auto origin = findings_.origins->at(edge);
      payment.push_back(files(origin.file));
      payment.push_back(origin.line);
      if (!origin.id.empty()) payment.push_back(origin.id);
    }
    data_["payments"] = std::move(payments);
    data_["files"] = files.keys();
  }

  const Findings& findings_;
  const Ranking& ranking_;
  const Value& scores_;
  std::shared_ptr<const Rows> rows_;  // The input's: an audit may rank a row once for each label.
  std::vector<Alert> alerts_;         // The start of the ranking.
  std::vector<std::int32_t> known_bad_;
  Mentions<Index> accounts_;
  Mentions<Index> payments_;
  Json listed_ = Json::array();
  Json data_;
};

}  // namespace

std::string page_data(const Findings& findings, const ReportOptions& options) {
  return PageData(findings, options.top)
      .build(options.truth)
      .dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace graphad::report
