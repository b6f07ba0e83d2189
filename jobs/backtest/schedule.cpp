#include "jobs/backtest/schedule.hpp"

#include <fmt/core.h>

#include <cmath>

#include "formats/read/times.hpp"
#include "jobs/input/edge_filters.hpp"
#include "support/time_bulk.hpp"

namespace graphad {
namespace {

/// About a tenth of the history, in round minutes, hours, days, weeks or steps.
double usual_period(double history, bool dated) {
  const double tenth = history / 10;
  const auto units = dated ? std::vector<double>{604800, 86400, 3600, 60, 1} : std::vector{1.0};
  for (const double unit : units) {
    if (tenth >= unit) return std::floor(tenth / unit) * unit;
  }
  return history >= 1 ? 1 : tenth;
}

}  // namespace

Schedule::Schedule(const Request& request, const Config& config, const PaymentsView& payments)
    : dated_(payments.dated) {
  if (payments.time.empty()) {
    throw Error("no_times",
                "a backtest walks forward in time, and the payments have no times; name their "
                "column with --time");
  }
  const auto from = request.text("from");
  const auto order = InputOptions::of(config.input).reading.date_order;
  from_ = parse_moment(from, "--from", dated_, order).time;
  const auto [first, last] = std::ranges::minmax(payments.time);
  last_ = last;
  if (from_ <= first || from_ > last) {
    throw Error("bad_period",
                fmt::format("--from {}: leaves no payment to {}; the times run from {} to {}",
                            in_quotes(from), from_ > last ? "test on" : "learn from",
                            text_of(first), text_of(last)));
  }

  const auto refit = request.text("refit");
  // One stray date must not stretch the periods.
  const double usual_first = std::ranges::min(times_in_bulk(payments.time, dated_));
  length_ = refit.empty()
                ? usual_period(from_ - (usual_first < from_ ? usual_first : first), dated_)
                : parse_duration(refit, dated_, "--refit");
  constexpr Index most_periods = 1000;
  while (start(periods_) <= last) {
    if (++periods_ <= most_periods) continue;
    throw Error("bad_period",
                fmt::format("from {} to {} there would be over 1,000 periods to learn again in; "
                            "give a longer --refit, or a later --from",
                            text_of(from_), text_of(last)));
  }
}

std::string Schedule::text_of(double time) const {
  return dated_ ? iso_time(time) : fmt::format("{}", time);
}

}  // namespace graphad
