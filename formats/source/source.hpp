// Every table comes in through this interface. A new format is a class derived from Source, and a
// line in `open_source`.
#pragma once

#include <deque>

#include "formats/sniff/layout.hpp"
#include "formats/source/batch.hpp"

namespace graphad {

class Source {
 public:
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  /// The columns' names, and the first rows as text, which is all that the sniffer looks at.
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const std::vector<ColumnType>& types() const { return types_; }

  /// Refuses the file if this column is nested. `use` is what it was wanted for.
  void require_cells(Index column, std::string_view use) const;

  /// Fills `batch` with the next rows; false at the end. A live source waits for input, and hands
  /// over what has arrived. A batch may be empty.
  bool next(Batch& batch);

  /// Where its faults and warnings go.
  InputFile& file;

 protected:
  explicit Source(InputFile& its_file) : file(its_file) {}

  /// A format with named columns ends its constructor with this. It tells repeated names apart,
  /// and reads ahead for the sample, unless it is `live`: what has arrived must decide nothing.
  void start(const char* format, Names names, std::vector<ColumnType> types, bool live);
  /// The same for a format that has found its own layout and sample. All its columns are text.
  void start(Layout layout);

 private:
  /// Sets `columns` and `lines`, and adds to `bad_rows`, which arrives empty. Some thousands of
  /// rows are fastest. Calls never overlap, but may come from any thread, and none follows false.
  virtual bool read(Batch& batch) = 0;

  Layout layout_;
  std::vector<ColumnType> types_;
  std::deque<Batch> read_ahead_;
  bool ended_ = false;
};

/// Opens `file.data`, or else the file's bytes in whichever format they are. Refuses what is no
/// table. Where each row names its own keys, the `wanted` ones are columns even if the first rows
/// lack them.
[[nodiscard]] std::unique_ptr<Source> open_source(InputFile& file, const Expected& expected,
                                                  const Names& wanted = {});

/// Visits the good rows and rejects the bad. A last row of totals is left out with a warning,
/// unless an earlier row starts with the same word, which is then a category.
void for_each_row(Source& source, const std::function<void(const BatchRow&)>& visit);

[[nodiscard]] bool is_totals_word(std::string_view cell);
/// The first filled column, if it says "Total" or the like; else -1.
[[nodiscard]] Index totals_column(const BatchRow& row);
void count_totals(InputFile& file, Index line);

}  // namespace graphad
