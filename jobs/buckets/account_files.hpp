// Labels, links, owners, a table and a shortlist. The centre reads them as a run in memory does,
// beside the ids of all accounts, and hands each bucket its share.
#pragma once

#include "jobs/buckets/centre.hpp"
#include "jobs/config.hpp"

namespace graphad::buckets {

/// Returns, as `about`, the names and types of the "values", the number of "accounts", and their
/// "description" for a summary; and the table's encoding. `read` is what `read_pieces` told.
[[nodiscard]] Value read_account_files(Centre& centre, const Config& config, const Json& read,
                                       Index accounts);

/// What that has left in the folder.
class AccountFiles {
 public:
  AccountFiles(const WorkFolder& folder, const Json& about);

  [[nodiscard]] std::span<const AccountKey> keys() const { return all_.vector<AccountKey>("keys"); }
  [[nodiscard]] TextView ids() const { return all_.texts("ids"); }

  /// The links and owners of the first `subjects` among `nodes`, which are places in `keys`.
  /// Whoever shares a key or an owner with them is added to the nodes.
  [[nodiscard]] Values ties_of(std::vector<std::int32_t>& nodes, Index subjects);
  /// The other values, for these places.
  [[nodiscard]] Values rows_of(std::span<const std::int32_t> places) const;

 private:
  using Pairs = std::vector<std::pair<std::int32_t, std::int32_t>>;
  struct Ties {
    Value value;
    Pairs by_account, by_key;
  };

  Value all_;
  Values by_row_;
  std::map<std::string, Ties> ties_;
  std::vector<std::int32_t> node_of_;  ///< -1 between calls.
};

}  // namespace graphad::buckets
