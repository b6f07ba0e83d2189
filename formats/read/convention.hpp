#pragma once

#include <cmath>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "formats/read/input_file.hpp"

namespace graphad {

constexpr double no_number = std::numeric_limits<double>::quiet_NaN();

/// What a text means in each of two conventions; NaN where it does not fit one.
struct Reading {
  double first = no_number;
  double second = no_number;
};

/// A value's position in the array that will hold it, and its line.
struct Place {
  Index position = 0;
  Index line = 0;
};

/// Finds out in one pass which of two conventions a file follows. The first text that fits only one
/// settles it; texts that came earlier and fit both are corrected at the end.
class Convention {
 public:
  explicit Convention(Way given) : way_(given) {}

  [[nodiscard]] Way way() const { return way_; }
  void settle(Way way) { way_ = way; }

  /// NaN if the text does not fit.
  double choose(Reading reading, std::string_view text, Place place) {
    if (way_ == Way::open && std::isnan(reading.first) != std::isnan(reading.second)) {
      way_ = std::isnan(reading.first) ? Way::second : Way::first;
    }
    if (way_ == Way::open && !std::isnan(reading.first) && reading.first != reading.second) {
      if (doubts_.empty()) doubted = {std::string(text), place.line};
      doubts_.emplace_back(place.position, reading);
    }
    return way_ == Way::second ? reading.second : reading.first;
  }

  /// The values from this position on were not kept after all.
  void forget_from(Index position) {
    while (!doubts_.empty() && doubts_.back().first >= position) doubts_.pop_back();
  }

  [[nodiscard]] bool undecided() const { return way_ == Way::open && !doubts_.empty(); }

  void correct(std::span<double> values) {
    if (way_ == Way::second) {
      // A value may be the sum of several texts.
      for (const auto& [position, both] : doubts_) {
        values[position] = (values[position] - both.first) + both.second;
      }
    }
    doubts_.clear();
  }

  /// The first text that fitted both.
  struct {
    std::string text;
    Index line = 0;
  } doubted;

 private:
  Way way_;
  std::vector<std::pair<Index, Reading>> doubts_;
};

}  // namespace graphad
