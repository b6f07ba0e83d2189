#include "host/monitor.hpp"

#include "host/clipping.hpp"
#include "host/processors.hpp"

namespace graphad {

Monitor::Monitor(Context context) : context_(std::move(context)) {
  if (context_.threads <= 0) context_.threads = default_threads();
}

Workers Monitor::workers() {
  return {threads(), [this] { progress(); }};
}

void Monitor::warn(std::string code, std::string message) {
  message = clip_long_parts(message);
  const std::scoped_lock lock(mutex_);
  if (std::ranges::find(warnings_, message, &Warning::message) != warnings_.end()) return;
  const Warning warning{std::move(code), std::move(message)};
  constexpr std::size_t most_kept = 1000;  // A stream may warn without end.
  if (warnings_.size() < most_kept) warnings_.push_back(warning);
  if (context_.on_warning) context_.on_warning(warning);
}

void Monitor::begin(std::string stage) {
  progress();
  const std::scoped_lock lock(mutex_);
  stage_ = std::move(stage);
  if (context_.on_progress) context_.on_progress(stage_, -1);
}

void Monitor::progress(double fraction) {
  if (context_.cancelled && context_.cancelled()) throw Error::cancelled();
  if (fraction < 0 || !context_.on_progress) return;
  const std::scoped_lock lock(mutex_);
  context_.on_progress(stage_, fraction);
}

}  // namespace graphad
