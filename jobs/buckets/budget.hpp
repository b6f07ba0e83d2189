// How much of the work fits in memory at once.
#pragma once

#include <filesystem>
#include <graphad/arrays.hpp>

#include "host/json_fwd.hpp"
#include "host/monitor.hpp"

namespace graphad::buckets {

class Budget {
 public:
  /// From a size such as "4G". Throws Error if it is none, or too small for any run.
  Budget(const std::string& size, bool has_labels);

  [[nodiscard]] Index piece_rows() const;
  /// Of the sample that steps learn from, and of each class in it.
  [[nodiscard]] Index sample_rows() const;
  [[nodiscard]] Index extract_payments() const;

  [[nodiscard]] Index buckets_for(Index payments, Index accounts, int lanes) const;
  /// How many buckets of this size fit at once; 0 if not even one does.
  [[nodiscard]] Index lanes_for(Index payments, Index accounts) const;

  /// Throws Error unless the ids of so many accounts fit, to be matched with the files about them.
  void require_room_for_ids(Index accounts) const;
  /// A size for --memory that would hold such a bucket.
  [[nodiscard]] std::string size_for(Index payments, Index accounts) const;

 private:
  [[nodiscard]] double bucket_bytes(Index payments, Index accounts) const;

  double room_ = 0;  ///< Beyond what any run takes.
  bool has_labels_;
};

/// Warns if the folder's disk seems too small for the run.
void warn_of_small_disk(const std::filesystem::path& folder, Index payments, Index accounts,
                        Monitor& monitor);

/// For a run in memory. Throws Error, which names --memory, if its files of payments are plainly
/// too large for this machine. It reads only their first lines.
void require_room_in_memory(const Json& input);

}  // namespace graphad::buckets
