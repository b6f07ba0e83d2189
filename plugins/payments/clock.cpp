#include "plugins/payments/clock.hpp"

#include <algorithm>
#include <cmath>

namespace graphad::payments {

Clock::Timing Clock::advance(double time) {
  std::shift_left(recent_.begin(), recent_.end(), 1);
  recent_.back() = time;
  auto sorted = recent_;
  if (!std::ranges::is_sorted(sorted)) std::ranges::sort(sorted);
  settled_ = std::max(settled_, sorted[sorted.size() / 2]);

  const double before = now_;
  now_ = std::max(now_, settled_);
  if (before > unset && time - now_ > longest_step_) return Timing::leap;
  now_ = std::max(time, settled_);
  return time < before ? Timing::out_of_order : Timing::in_order;
}

void Clock::save(WritableArrays& model) const {
  model.put_vector("state.clock", std::array{now_, settled_});
  model.put_vector("state.recent_times", recent_);
}

void Clock::restore(const Arrays& model) {
  const auto clock = model.vector("state.clock", 2);
  const auto recent = model.vector("state.recent_times", std::ssize(recent_));
  const auto is_time = [](double time) { return std::isfinite(time); };
  if (!std::ranges::all_of(clock, is_time) || !std::ranges::all_of(recent, is_time)) {
    throw Error("bad_model", "the model's clock is damaged; fit it again");
  }
  now_ = clock[0];
  settled_ = clock[1];
  std::ranges::copy(recent, recent_.begin());
}

}  // namespace graphad::payments
