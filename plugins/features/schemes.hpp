// The shapes that laundering leaves, measured against what chance would give an account as busy.
#pragma once

#include <cmath>
#include <cstdint>

namespace graphad::features {

/// The columns of the array `surprise` that account_features adds to its table. Each is in nats:
/// about -log of how often chance would give the account as much of that shape, and 0 if often.
enum Scheme : std::uint8_t { fan_out, fan_in, clique, round_trip, scheme_count };

/// Of seeing a Poisson count this far above its mean, which must be positive.
[[nodiscard]] inline double excess_surprise(double count, double mean) {
  return count > mean ? count * std::log(count / mean) - (count - mean) : 0;
}

}  // namespace graphad::features
