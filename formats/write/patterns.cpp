#include "formats/write/patterns.hpp"

#include <cmath>

#include "formats/read/edge_origins.hpp"
#include "formats/read/times.hpp"
#include "graph/patterns_view.hpp"

namespace graphad {

void write_patterns(OutputFile& file, RecordFormat format, const Findings& findings,
                    const Workers& workers) {
  const auto& input = findings.graph.value();
  const auto graph = input.graph();
  const auto patterns = PatternsView::of(findings.patterns.value(), graph);
  const auto* origins = findings.origins.get();
  const bool with_ids = origins != nullptr && origins->has_ids();
  const bool with_files = origins != nullptr && origins->size() > 0 &&
                          origins->at(0).file != origins->at(origins->size() - 1).file;

  std::vector<std::string> columns{"pattern", "kind",   "score",  "line",
                                   "source",  "target", "amount", "time"};
  if (with_ids) columns.emplace_back("transaction");
  if (with_files) columns.emplace_back("file");

  const auto record = [&](RecordWriter& records, Index item) {
    const Index number = std::ranges::upper_bound(patterns.start, item) - patterns.start.begin();
    const Index edge = patterns.edge[item];
    const auto origin = origins != nullptr ? origins->at(edge) : EdgeOrigins::Origin{};
    records.number(double(number));
    records.text(patterns.kind[number - 1]);
    records.number(patterns.score[number - 1]);
    records.number(origin.line > 0 ? double(origin.line) : NAN);
    records.text(input.rows->ids[graph.source[edge]]);
    records.text(input.rows->ids[graph.target[edge]]);
    records.number(graph.weight.empty() ? NAN : graph.weight[edge]);
    if (graph.dated && !graph.time.empty()) {
      records.text(iso_time(graph.time[edge]));
    } else {
      records.number(graph.time.empty() ? NAN : graph.time[edge]);
    }
    if (with_ids) records.text(origin.id);
    if (with_files) records.text(origin.file);
  };
  write_records(file, format, columns, std::ssize(patterns.edge), workers, record);
}

}  // namespace graphad
