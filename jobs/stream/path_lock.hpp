#pragma once

#include <filesystem>

namespace graphad {

/// Claims a path until it is destroyed or the process ends. The lock is on the folder, so it
/// outlasts the replacing of the file, and leaves nothing behind. Where the file system has no such
/// locks, every claim succeeds.
class PathLock {
 public:
  explicit PathLock(const std::filesystem::path& path);
  PathLock(const PathLock&) = delete;
  PathLock& operator=(const PathLock&) = delete;
  ~PathLock();

  /// Whether another lock claimed the path too when this one was made.
  [[nodiscard]] bool is_contested() const { return contested_; }

 private:
  int folder_ = -1;
  bool contested_ = false;
};

}  // namespace graphad
