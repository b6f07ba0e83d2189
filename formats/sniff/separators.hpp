// Finding a delimited file's separator, by trying each on its first lines.
#pragma once

#include "formats/sniff/layout.hpp"

namespace graphad {

[[nodiscard]] inline bool is_filled(std::string_view cell) { return !cell.empty(); }

struct SampleRow {
  Names cells;
  Index line = 0;

  [[nodiscard]] Index count(bool (*test)(std::string_view)) const {
    return std::ranges::count_if(cells, test);
  }
};

/// The first rows, as one separator cuts them.
struct SeparatorTrial {
  char separator = ',';
  std::vector<SampleRow> rows;
  Index width = 0;             ///< The commonest.
  double agreeing = 0;         ///< The share of rows that have it.
  Index rows_below_title = 0;  ///< Of that width, if the lines of a title outnumber them.

  /// `head` starts on `line`.
  SeparatorTrial(std::string_view head, char its_separator, Index line);

  [[nodiscard]] bool all_rows(const std::function<bool(const Names&)>& test) const;
  /// Whether each row ends in a Python dictionary, as NetworkX writes it.
  [[nodiscard]] bool has_dictionary() const;
};

/// With the `given` separator, if it cuts the lines; else with the one that cuts them most evenly.
[[nodiscard]] SeparatorTrial best_trial(std::string_view head, char given, const Expected& expected,
                                        Index line);

}  // namespace graphad
