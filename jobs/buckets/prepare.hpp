#pragma once

#include "jobs/buckets/account_files.hpp"

namespace graphad::buckets {

/// The input, once it lies in the buckets.
struct Prepared {
  /// Has every value of the input, to choose and check steps by. Its graph is the sample of
  /// payments, and its other values are of a sample of accounts.
  Dataset outline;
  std::optional<Json> account_files;  ///< What AccountFiles needs, if there are any.
};

/// Reads the input, and sets the centre's buckets and lanes. Throws Error if an account is too busy
/// for a bucket.
[[nodiscard]] Prepared prepare_buckets(Centre& centre, const Config& config);

}  // namespace graphad::buckets
