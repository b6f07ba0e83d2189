// What is measured about an account, and how each figure is put into words.
#pragma once

#include <array>
#include <graphad/views.hpp>

#include "plugins/features/schemes.hpp"

namespace graphad::features {

/// A figure of money going out is followed by its twin for money coming in.
enum Figure : std::uint8_t {
  partners,
  partner_activity,
  total_weight,
  receivers,
  senders,
  count_out,
  count_in,
  total_out,
  total_in,
  mean_out,
  mean_in,
  least_out,
  least_in,
  greatest_out,
  greatest_in,
  repeats_out,
  repeats_in,
  triangles,
  clustering,
  egonet_amount,
  knit_partners,
  knit_receivers,
  knit_senders,
  knit_total_out,
  knit_total_in,
  knit_mean_out,
  knit_mean_in,
  two_way,
  directed_triangles,
  rings,
  ring_amount,
  matched_rings,
  matched_ring_amount,
  throughput,
  balance,
  largest_share,
  burst_receivers,
  burst_senders,
  forwarded,
  forwarded_share,
  lifetime,
  figure_count,
};

/// The figures that a graph of this kind has, as columns of a table.
class Catalogue {
 public:
  /// `burst` is the time that counts as "at once".
  Catalogue(const GraphView& graph, double burst);

  [[nodiscard]] Index size() const { return names_.size(); }
  [[nodiscard]] TextView names() const { return names_; }
  [[nodiscard]] TextView phrases() const { return phrases_; }
  /// -1 if the graph does not have the figure.
  [[nodiscard]] Index column(int figure) const { return column_[figure]; }

 private:
  std::array<Index, figure_count> column_{};
  Texts names_;
  Texts phrases_;
};

/// A table of accounts, zero at first, that ignores the figures which it does not have.
struct Sheet {
  const Catalogue& catalogue;
  MatrixView<double> cells;
  MatrixView<double> surprise;  ///< A column for each Scheme.

  [[nodiscard]] bool has(int figure) const { return catalogue.column(figure) >= 0; }
  [[nodiscard]] double get(Index account, int figure) const {
    return has(figure) ? cells(account, catalogue.column(figure)) : 0;
  }
  void set(Index account, int figure, double value) const {
    if (has(figure)) cells(account, catalogue.column(figure)) = value;
  }
  void add(Index account, int figure, double value) const {
    set(account, figure, get(account, figure) + value);
  }
};

}  // namespace graphad::features
