// What a stream does with its rows.
#pragma once

#include "formats/source/source.hpp"
#include "jobs/input/options.hpp"
#include "jobs/model.hpp"
#include "jobs/stream/result_lines.hpp"
#include "jobs/stream/stream.hpp"

namespace graphad {

/// Where a row stands in the input. Rows count from 1, bad ones included.
struct RowPlace {
  Index row = 0;
  Index line = 0;
};

/// What a scorer works with. All of it outlives the scorer.
struct StreamParts {
  const StreamOptions& options;
  const InputOptions& input;
  const Model& model;
  InputFile& file;
  const Source& source;
  Monitor& monitor;  ///< Is never cancelled, so that a step's state is always whole.
  ResultLines& results;
  /// Names a row to the user. Unlike the monitor's warnings, which come once, these always come.
  std::function<void(const char* code, Index line, std::string_view message)> warn_of_row;
};

/// The part of a checkpoint that belongs to no step. A step's name never holds a dot.
constexpr const char* stream_part = ".stream";

/// Its results depend on the rows alone, never on when `flush` is called.
class StreamScorer {
 public:
  StreamScorer() = default;
  StreamScorer(const StreamScorer&) = delete;
  StreamScorer& operator=(const StreamScorer&) = delete;
  virtual ~StreamScorer() = default;

  /// Reads a row and holds it until the next flush. Throws Error "bad_row", and then holds nothing
  /// of it.
  virtual void add(const BatchRow& row, RowPlace place) = 0;
  /// Drops the rows that are held, as a checkpoint covers them. What they showed of how numbers and
  /// dates are written is kept.
  virtual void drop_held() = 0;
  /// Takes in the rows that are held, and writes the results that are due.
  virtual void flush() = 0;
  /// The input has ended after `row`.
  virtual void finish(Index /*row*/) {}
  /// Replaces those parts of the model that have changed. No row may be held.
  virtual void save(Values& parts) = 0;
};

/// The column of a table's stream that may hold labels.
[[nodiscard]] std::string label_column_of(const InputOptions& input, const Model& model);
/// One result for each row of a table.
[[nodiscard]] std::unique_ptr<StreamScorer> table_scorer(const StreamParts& parts);
/// One result for each payment.
[[nodiscard]] std::unique_ptr<StreamScorer> payment_scorer(const StreamParts& parts);
/// Alerts from a sliding window of payments.
[[nodiscard]] std::unique_ptr<StreamScorer> window_scorer(const StreamParts& parts);

}  // namespace graphad
