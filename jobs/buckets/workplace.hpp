#pragma once

#include "jobs/run.hpp"
#include "jobs/stream/path_lock.hpp"

namespace graphad::buckets {

/// A run's folder within --work-dir. The same run on the same files gets the same one.
class Workplace {
 public:
  /// Throws Error if it cannot be made, or the same run is at work in it.
  Workplace(const Job& job, Monitor& monitor);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Deletes it, unless the run `may_go_on` and would find it again.
  void leave(bool may_go_on) const;

 private:
  Monitor& monitor_;
  std::filesystem::path path_;
  bool resumable_ = false;
  std::filesystem::path existing_;  ///< The nearest folder above it that the run did not make.
  std::optional<PathLock> lock_;
};

}  // namespace graphad::buckets
