// Saved models and checkpoints. docs/models.md describes the bytes.
#pragma once

#include <filesystem>
#include <graphad/value.hpp>
#include <map>

#include "formats/sink/output_file.hpp"
#include "host/json_fwd.hpp"

namespace graphad {

struct ModelFile {
  /// Whatever the writer has to say: the kind of file, the configuration, the steps' versions.
  std::shared_ptr<const Json> header;
  /// Named arrays, by their owner: a step's name, or "input".
  std::map<std::string, Value> parts;
  std::uint32_t checksum = 0;  ///< Of the bytes that it was read from.
};

/// Returns the checksum that reading it will give.
std::uint32_t write_model_file(OutputFile& file, const ModelFile& model);

/// Throws Error if the bytes are not a whole, undamaged file of a known version. Only the container
/// is checked here; each owner checks its own arrays. `name` starts each message.
[[nodiscard]] ModelFile parse_model_file(std::string_view bytes, const std::string& name);
/// By its first bytes; false for a pipe, which could not be read again.
[[nodiscard]] bool is_model_file(const std::filesystem::path& path);
[[nodiscard]] ModelFile read_model_file(const std::filesystem::path& path);

}  // namespace graphad
