// Contributions that are merged from those of other values.
#pragma once

#include <graphad/plugin.hpp>
#include <unordered_map>

#include "support/column_reasons.hpp"
#include "support/matrix.hpp"

namespace graphad::ensemble {

/// A list of causes in which each name and phrase occurs once.
class Causes {
 public:
  /// The cause's position.
  std::int32_t add(std::string_view name, std::string_view phrase);
  /// The position of each; `phrases` may be empty.
  std::vector<std::int32_t> add(TextView names, TextView phrases);

  /// What a row with no contribution gets.
  static constexpr std::int32_t nothing = 0;
  Causes() { add("nothing", "nothing about it stands out"); }

  [[nodiscard]] Contributions attach_to(WritableArrays& value, Index rows, Index width = 3) const {
    return add_contributions(value, rows, names_, phrases_, width);
  }

 private:
  std::unordered_map<std::string, std::int32_t> places_;
  Texts names_;
  Texts phrases_;
};

/// Another value's contributions, and where its causes stand in a joint list.
struct Inherited {
  ContributionsView why{};
  std::vector<std::int32_t> place{};

  Inherited() = default;
  Inherited(const Port& value, Causes& causes)
      : why(value.contributions()), place(causes.add(why.causes, why.phrases)) {}
};

/// Gathers one row's contributions, adding up those of one cause.
class Tally {
 public:
  void add(const Contribution& item);
  /// The row's contributions to another value, which has this share in the score.
  void add(const Inherited& source, Index row, double share);
  /// Keeps the largest, or says that nothing stands out, and starts afresh.
  void write(const Contributions& why, Index row);

 private:
  std::vector<Contribution> items_;
};

}  // namespace graphad::ensemble
