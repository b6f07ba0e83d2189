// Which figures a model's payments have, and where each stands in a row.
#pragma once

#include <cstddef>

#include "plugins/payments/columns.hpp"
#include "plugins/payments/history.hpp"
#include "plugins/payments/label_history.hpp"
#include "plugins/payments/shared_keys.hpp"

namespace graphad::payments {

struct OwnFigures {
  float amount;     ///< In medians of its currency.
  float roundness;  ///< Zeros at the end of the amount in cents.
  float to_self;
  float from_outside;
  float to_outside;
  float hour;  ///< Of the day, in UTC; 0 without dates.
};

struct CategoryFigures {
  float share;
  float new_for_payer;
};

/// How many figures a struct of them holds.
template <class Figures>
constexpr Index width_of = sizeof(Figures) / sizeof(float);

struct Layout {
  static constexpr Index absent = -1;
  /// In place of a blank number.
  static constexpr float blank = -1e30F;

  TimeScales scales;
  bool dated = false;
  Columns columns;

  /// Where each group starts.
  static constexpr Index own = 0;
  static constexpr Index past = width_of<OwnFigures>;
  static constexpr Index categories = past + width_of<HistoryFigures>;
  Index numbers = absent;
  Index keys = absent;
  Index labels = absent;
  Index category_labels = absent;
  Index later = absent;  ///< With hindsight: the figures of a pass backwards, ends swapped.
  Index later_labels = absent;
  Index width = 0;

  struct Groups {
    bool labels = false;
    bool later_labels = false;
  };
  /// Puts a layout in the call's model, from its inputs and parameters.
  static void learn(const Call& call, const Groups& groups);
  explicit Layout(const Arrays& model);
};

/// A group of figures from a row, which knows where each of them stands. All 0 if it is absent.
template <class Figures>
struct Placed : Figures {
  Placed(std::span<const float> row, Index first) : Figures(), first_(first) {
    if (first == Layout::absent) return;
    std::memcpy(static_cast<void*>(static_cast<Figures*>(this)), &row[first], sizeof(Figures));
  }
  [[nodiscard]] Index place(const float& figure) const {
    const auto* start = reinterpret_cast<const char*>(static_cast<const Figures*>(this));
    return first_ + (reinterpret_cast<const char*>(&figure) - start) / Index(sizeof(float));
  }

 private:
  Index first_;
};

}  // namespace graphad::payments
