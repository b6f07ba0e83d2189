// The "input" section of a configuration: from files to values that share their rows.
#pragma once

#include <filesystem>
#include <graphad/value.hpp>
#include <map>
#include <memory>
#include <optional>

#include "host/json_fwd.hpp"
#include "host/monitor.hpp"

namespace graphad {

class EdgeOrigins;
struct Data;

/// Frames that take the place of files, by the name that stands for each one's path.
using InMemory = std::map<std::string, const Data*>;

/// One column of labels.
struct LabelColumn {
  std::string name;
  Value labels;
};

struct Loaded {
  std::shared_ptr<const Rows> rows;
  std::optional<Value> graph;
  std::optional<Value> features;
  std::optional<Value> subgraphs;
  std::vector<LabelColumn> labels;

  /// The file, line and user's own id of each edge; null if the graph did not come from files.
  std::shared_ptr<const EdgeOrigins> origins;
  /// How the table became numbers: its columns, categories and fill-ins. Part of a saved model.
  Value encoding;
  /// For the summary: each file's checksum, format, column roles and counts.
  std::shared_ptr<const Json> description;
};

/// Checks the section and returns it with absolute paths and every default. Reads no data.
/// `place` starts each message, as in "run.json: /input".
[[nodiscard]] Json complete_input(const Json& input, const std::filesystem::path& base,
                                  const std::string& place);

/// Reads a completed section. Given an earlier `encoding`, the table's columns are matched to it by
/// name and encoded in the same way.
[[nodiscard]] Loaded load_input(const Json& input, Monitor& monitor,
                                const Value* encoding = nullptr, const InMemory& memory = {});

}  // namespace graphad
