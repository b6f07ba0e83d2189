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

  [[nodiscard]] double either() const { return std::isnan(first) ? second : first; }
};

/// A value's position in the array that will hold it, and its line.
struct Place {
  Index position = 0;
  Index line = 0;
};

/// Finds out in one pass which of two conventions a file follows. The first text that fits only one
/// settles it; texts that came earlier and fit both are corrected at the end.
/// `Choice` is an enum of unknown and the two, in the order of a Reading.
template <class Choice>
class Convention {
 public:
  explicit Convention(Choice given) : choice_(given) {}

  [[nodiscard]] Choice choice() const { return choice_; }
  void settle(Choice choice) { choice_ = choice; }

  /// NaN if the text does not fit.
  double choose(Reading reading, std::string_view text, Place place) {
    if (choice_ == Choice::unknown && std::isnan(reading.first) != std::isnan(reading.second)) {
      choice_ = std::isnan(reading.first) ? second : first;
    }
    if (choice_ == Choice::unknown && !std::isnan(reading.first) &&
        reading.first != reading.second) {
      if (doubts_.empty()) doubted = {std::string(text), place.line};
      doubts_.emplace_back(place.position, reading);
    }
    return choice_ == second ? reading.second : reading.first;
  }

  /// The values from this position on were not kept after all.
  void forget_from(Index position) {
    while (!doubts_.empty() && doubts_.back().first >= position) doubts_.pop_back();
  }

  [[nodiscard]] bool undecided() const { return choice_ == Choice::unknown && !doubts_.empty(); }

  void correct(std::span<double> values) {
    if (choice_ == second) {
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
  static constexpr Choice first{1}, second{2};

  Choice choice_;
  std::vector<std::pair<Index, Reading>> doubts_;
};

}  // namespace graphad
