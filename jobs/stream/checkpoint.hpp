// A checkpoint is a model file whose header also says how far its stream had come.
#pragma once

#include "jobs/stream/path_lock.hpp"
#include "jobs/stream/scorer.hpp"

namespace graphad {

struct StreamProgress {
  Index rows = 0;
  std::uint32_t checksum = 0;  ///< Of the cells of those rows.

  void add(const Names& cells);
  friend bool operator==(const StreamProgress&, const StreamProgress&) = default;
};

class Checkpoint {
 public:
  /// Reads the file if the stream is to resume from it. Throws Error if it exists and would be
  /// lost, if another stream is using it, or if it came from another model or other settings.
  Checkpoint(const StreamOptions& options, std::uint32_t model_checksum);

  /// Empty unless the stream resumes.
  [[nodiscard]] const std::optional<ModelFile>& found() const { return found_; }
  [[nodiscard]] const StreamProgress& covered() const { return covered_; }

  /// `input` is the completed section that the stream reads by. Does nothing if no checkpoint was
  /// asked for.
  void save(const Model& model, const Json& input, StreamScorer& scorer,
            const StreamProgress& progress) const;

 private:
  std::string path_;
  std::optional<PathLock> lock_;
  Json settings_;
  std::optional<ModelFile> found_;
  StreamProgress covered_;
};

}  // namespace graphad
