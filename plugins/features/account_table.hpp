// The output of account_features, and the model that settles its columns and periods.
#pragma once

#include <graphad/plugin.hpp>

#include "plugins/features/activity.hpp"

namespace graphad::features {

class AccountTable {
 public:
  /// A step that is learning first saves the periods and columns of this graph. Throws Error if the
  /// graph does not fit the model.
  AccountTable(const Call& call, const GraphView& graph);

  /// How long a ring may take.
  [[nodiscard]] double window() const { return window_; }
  [[nodiscard]] Periods periods() const;

  /// Adds the arrays `raw` and `surprise`. The sheet refers to this table.
  [[nodiscard]] Sheet add_sheet(WritableArrays& value, Index accounts) const;
  /// Completes the output, which holds this sheet, with its names and its scaled values.
  void finish(const Sheet& sheet) const;

  void warn_of_negative_amounts(Index count) const;
  void report_cut_walks(Index cut_short, Index payments) const;

 private:
  const Call& call_;
  double window_;
  Catalogue catalogue_;
};

/// Sums of amounts near the largest double overflow.
void keep_finite(const Sheet& sheet, const Workers& workers);

}  // namespace graphad::features
