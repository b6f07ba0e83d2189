// How a row's figures stand against those of its peers.
#pragma once

#include "formats/findings/findings.hpp"

namespace graphad::report {

struct Standing {
  std::string name;
  double value = 0;
  double typical = 0;  ///< Of its peers, if a step has found them; else the median of all rows.
  double above = 0;    ///< The share of all rows that have a lower value, from a sample.
  std::string words{};
};

/// Reads the run's features of these rows: those with an array `typical`, or else those of its
/// steps. The findings must outlive this.
class Standings {
 public:
  Standings(const Findings& findings, const std::shared_ptr<const Rows>& rows);

  /// The most exceptional first.
  [[nodiscard]] std::vector<Standing> of(Index row) const;
  /// The rows that are most like it, if a step has named them.
  [[nodiscard]] std::vector<std::int32_t> peers_of(Index row) const;

 private:
  struct Source {
    const Value* features;
    std::vector<std::vector<double>> samples;  // Of each column, in ascending order.
  };
  std::vector<Source> sources_;
};

}  // namespace graphad::report
