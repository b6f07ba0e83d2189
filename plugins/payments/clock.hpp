// The time at which each payment counts, when some come late and some are dated ahead.
#pragma once

#include <array>
#include <graphad/plugin.hpp>
#include <limits>

namespace graphad::payments {

/// A payment counts at its own time, so the clock falls back after one that was dated ahead. It
/// never falls below the settled time: the highest that four of seven payments in a row have
/// reached. A leap is not followed until it is settled, since it would wipe the ends' history.
class Clock {
 public:
  explicit Clock(double longest_step) : longest_step_(longest_step) { recent_.fill(unset); }

  enum class Timing : std::uint8_t { in_order, out_of_order, leap };
  Timing advance(double time);

  /// When the last payment counted.
  [[nodiscard]] double now() const { return now_; }
  [[nodiscard]] double settled() const { return settled_; }
  /// Whether a time lies further back than a payment that is a little out of order would.
  [[nodiscard]] bool has_passed(double time) const {
    return time < (settled_ > unset ? settled_ : now_);
  }

  void save(WritableArrays& model) const;
  void restore(const Arrays& model);

 private:
  static constexpr double unset = std::numeric_limits<double>::lowest();

  double longest_step_;
  double now_ = unset;
  double settled_ = unset;
  std::array<double, 7> recent_{};  ///< The times as they were given, oldest first.
};

}  // namespace graphad::payments
