#pragma once

#include <list>

#include "formats/findings/findings.hpp"
#include "formats/sink/output_file.hpp"
#include "jobs/config.hpp"

namespace graphad {

/// The files that a configuration's "output" names. They are created first, so that a wrong path
/// shows before the work, and put in place last, together, so that a failed run changes none.
class Outputs {
 public:
  /// Throws Error if two outputs are one file, or one would replace a file that the run reads.
  explicit Outputs(const Config& config);

  void write(const Findings& findings, Monitor& monitor);

 private:
  struct Destination {
    Destination(std::string its_key, const std::filesystem::path& its_path)
        : key(std::move(its_key)), path(its_path), file(its_path) {}
    std::string key;
    std::filesystem::path path;
    OutputFile file;
  };

  void write_one(Destination& to, const Findings& findings, Monitor& monitor) const;

  const Config& config_;
  std::list<Destination> destinations_;
};

}  // namespace graphad
