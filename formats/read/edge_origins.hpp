#pragma once

#include <graphad/arrays.hpp>
#include <string>
#include <vector>

namespace graphad {

/// Where each edge of a graph came from. Evenly spaced lines are kept as one run, so a plain file
/// costs a few bytes in all.
class EdgeOrigins {
 public:
  struct Origin {
    std::string_view file;  ///< The path, or "-" for standard input.
    Index line = 0;         ///< The physical line on which the edge starts, from 1.
    std::string_view id;    ///< The user's own id of the transaction; empty if it has none.
  };

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] bool has_ids() const { return ids_.size() > 0; }
  /// Logarithmic in the number of runs.
  [[nodiscard]] Origin at(Index edge) const;

  /// The edges that are added from now on come from this file.
  void begin_file(std::string_view path);
  void add(Index line) {
    if (line != next_line_) break_run(line);
    next_line_ = line + runs_.back().stride;
    ++size_;
  }
  void add(const Origin& origin);
  /// Of the edge that was added last.
  void set_id(std::string_view id);

 private:
  struct Run {
    Index first_edge;
    Index first_line;
    Index stride;
    std::size_t file;
  };
  void break_run(Index line);

  std::vector<std::string> files_;
  std::vector<Run> runs_;
  Texts ids_;  ///< Stops after the last edge that has one.
  Index size_ = 0;
  Index next_line_ = -1;
};

}  // namespace graphad
