#pragma once

#include "formats/write/output_file.hpp"
#include "formats/write/ranking.hpp"
#include "formats/write/record_writer.hpp"
#include "support/parallel.hpp"

namespace graphad {

/// id, score, rank, the steps' further columns, reason, and verdict if asked for.
void write_scores(OutputFile& file, RecordFormat format, const Ranking& ranking, bool verdicts,
                  const Workers& workers);

/// Writes `count` records, each made by `record`, a few blocks at a time in parallel.
void write_records(OutputFile& file, RecordFormat format, const std::vector<std::string>& columns,
                   Index count, const Workers& workers,
                   const std::function<void(RecordWriter&, Index)>& record);

}  // namespace graphad
