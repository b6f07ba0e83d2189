#include "formats/write/scores.hpp"

namespace graphad {

void write_records(OutputFile& file, RecordFormat format, const std::vector<std::string>& columns,
                   Index count, const Workers& workers,
                   const std::function<void(RecordWriter&, Index)>& record) {
  RecordWriter header(format, columns);
  header.header();
  file.write(header.lines);

  // While one round of blocks is formatted, one more task writes the round before it.
  const Index block_size = std::max<Index>(1, 16384 / std::ssize(columns));
  const Index round_size = 8 * Index(workers.threads);
  std::vector<std::string> ready(round_size);
  std::vector<std::string> making(round_size);
  for (Index first = 0; first < count + round_size * block_size; first += round_size * block_size) {
    workers.for_each(round_size + 1, [&](Index task) {
      if (task == 0) {
        for (const auto& lines : ready) file.write(lines);
        return;
      }
      RecordWriter records(format, columns);
      records.lines = std::move(making[task - 1]);
      records.lines.clear();
      const Index begin = first + (task - 1) * block_size;
      for (Index i = begin; i < std::min(count, begin + block_size); ++i) record(records, i);
      making[task - 1] = std::move(records.lines);
    });
    std::swap(ready, making);
  }
}

void write_scores(OutputFile& file, RecordFormat format, const Ranking& ranking, bool verdicts,
                  const Workers& workers) {
  std::vector<std::string> columns{"id", "score", "rank"};
  std::vector<const graphad_array*> further;
  for (const auto& name : ranking.further_columns()) {
    columns.push_back(name);
    further.push_back(ranking.scores.find("column." + name));
  }
  columns.emplace_back("reason");
  if (verdicts) columns.emplace_back("verdict");

  const auto score = ranking.scores.vector("score");
  write_records(file, format, columns, ranking.listed(), workers,
                [&](RecordWriter& records, Index item) {
                  constexpr Index ahead = 8;
                  if (item + ahead < ranking.listed())
                    ranking.reasons.prefetch(ranking.order[ranking.position(item + ahead)]);
                  const Index position = ranking.position(item);
                  const Index row = ranking.order[position];
                  records.text(ranking.scores.rows->ids[row]);
                  records.number(score[row]);
                  records.number(double(position + 1));
                  for (const auto* column : further) records.cell(*column, row);
                  records.text(ranking.reasons.of(row));
                  if (verdicts) records.text(ranking.verdict(row));
                });
}

}  // namespace graphad
