// The ranking of all accounts. Each bucket words its rows and posts them by their places in the
// ranking, so that each task of the next exchange holds one stretch of it.
#pragma once

#include <compare>

#include "formats/findings/findings.hpp"
#include "jobs/buckets/centre.hpp"

namespace graphad::buckets {

/// Sorts as Ranking does.
struct Place {
  enum Part : Index { queue, unlisted, judged };

  Index part;
  double minus_score;  ///< Infinite for a row with no score.
  AccountKey key;

  friend auto operator<=>(const Place&, const Place&) = default;
};

/// Of each account of a bucket, by the value of this name.
[[nodiscard]] std::vector<Place> places_in(const WorkFolder& folder, const std::string& scores,
                                           Index bucket);

/// The extract's rows that are in `reworded` take the place of the buckets' own. They are its first
/// rows, and come with their keys. The table outlives the folder. With `parts`, the tasks write it
/// to that folder as Parquet files too.
[[nodiscard]] OutputTable list_accounts(Centre& centre, const std::string& scores,
                                        const Findings& extract,
                                        std::span<const AccountKey> reworded, Index top,
                                        const std::string& parts);

}  // namespace graphad::buckets
