// The files of one run by buckets, which its centre and all its tasks can reach.
#pragma once

#include "jobs/buckets/parcel.hpp"

namespace graphad::buckets {

/// Appears whole or not at all, so a task may be killed, or run twice at once. Unlike OutputFile it
/// does not wait for the disk: after a power cut the work is done again.
class WorkFile {
 public:
  explicit WorkFile(std::filesystem::path path);
  WorkFile(const WorkFile&) = delete;
  WorkFile& operator=(const WorkFile&) = delete;
  ~WorkFile();

  void write(std::string_view bytes);
  [[nodiscard]] Index size() const { return size_; }
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::string temporary_;
  std::FILE* file_ = nullptr;
  Index size_ = 0;
};

/// A file has a name and, if there is one for each bucket or piece, a number.
class WorkFolder {
 public:
  explicit WorkFolder(std::filesystem::path path) : path_(std::move(path)) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path file(const std::string& name, Index number = 0) const;
  [[nodiscard]] bool has(const std::string& name, Index number = 0) const;
  [[nodiscard]] Value read(const std::string& name, Index number = 0) const;
  void write(const std::string& name, Index number, const Value& value) const;
  /// Those with the numbers below `count`, if they are there.
  void remove(const std::string& name, Index count) const;

  /// The accounts of a bucket, without its ghosts.
  [[nodiscard]] std::shared_ptr<const Rows> rows(Index bucket) const;
  /// A bucket's part of the value STEP.PORT. The input's graph also has the arrays whole.*.
  [[nodiscard]] Value value(const std::string& name, Index bucket) const;

 private:
  std::filesystem::path path_;
};

}  // namespace graphad::buckets
