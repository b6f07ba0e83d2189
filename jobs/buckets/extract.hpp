// The top alerts with their payments, as a dataset in memory: for reasons, cases, patterns and the
// report.
#pragma once

#include "jobs/buckets/account_files.hpp"

namespace graphad::buckets {

struct Extract {
  /// Its first rows are the alerts, and the rest their partners, who have no scores.
  Dataset dataset;
  std::vector<AccountKey> alerts;
};

/// The alerts are the highest by the value `scores`. The dataset has the input, and these values of
/// steps. `files` is null if the input is payments alone.
[[nodiscard]] Extract extract_top(Centre& centre, const std::string& scores,
                                  const std::set<std::string>& values, AccountFiles* files);

}  // namespace graphad::buckets
