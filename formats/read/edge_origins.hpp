#pragma once

#include <graphad/arrays.hpp>
#include <optional>
#include <string>
#include <vector>

namespace graphad {

/// Where each payment and edge of a graph came from. Evenly spaced lines are kept as one run, so a
/// plain file costs a few bytes in all.
class EdgeOrigins {
 public:
  struct Origin {
    std::string_view file;  ///< The path, or "-" for standard input.
    Index line = 0;         ///< The physical line on which the edge starts, from 1.
    std::string_view id;    ///< The user's own id of the transaction; empty if it has none.
  };

  /// The number of edges.
  [[nodiscard]] Index size() const { return edges_ ? std::ssize(*edges_) : size_; }
  /// With those that have one end, as in PaymentsView.
  [[nodiscard]] Index payments() const { return size_; }
  [[nodiscard]] bool has_ids() const { return ids_.size() > 0; }
  /// Logarithmic in the number of runs.
  [[nodiscard]] Origin of_payment(Index payment) const;
  [[nodiscard]] Origin at(Index edge) const { return of_payment(edges_ ? (*edges_)[edge] : edge); }

  /// Until this is called, every payment is an edge.
  void set_edges(std::span<const std::int32_t> payments) {
    edges_.emplace(payments.begin(), payments.end());
  }

  /// The payments that are added from now on come from this file.
  void begin_file(std::string_view path);
  void add(Index line) {
    if (line != next_line_) break_run(line);
    next_line_ = line + runs_.back().stride;
    ++size_;
  }
  void add(std::span<const Index> lines);
  void add(const Origin& origin);
  /// Of the payment that was added last.
  void set_id(std::string_view id);

 private:
  struct Run {
    Index first_payment;
    Index first_line;
    Index stride;
    std::size_t file;
  };
  void break_run(Index line);

  std::vector<std::string> files_;
  std::vector<Run> runs_;
  Texts ids_;  ///< Stops after the last payment that has one.
  std::optional<std::vector<std::int32_t>> edges_;
  Index size_ = 0;
  Index next_line_ = -1;
};

}  // namespace graphad
