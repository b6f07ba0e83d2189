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
struct EdgeList;
struct Data;

/// Frames that take the place of files, by the name that stands for each one's path.
using InMemory = std::map<std::string, const Data*>;

/// One column of labels.
struct LabelColumn {
  std::string name;
  Value labels;
};

/// All that was read. Copies share their arrays.
struct Dataset {
  std::shared_ptr<const Rows> rows;  ///< Accounts, or the rows of a table.
  /// By the name that steps know, such as "input.graph". "input.labels" is the first label column.
  std::map<std::string, Value> values;
  std::vector<LabelColumn> label_columns;

  /// These take a name without "input.". Null if there is no such value.
  [[nodiscard]] const Value* find(const std::string& name) const {
    const auto found = values.find("input." + name);
    return found == values.end() ? nullptr : &found->second;
  }
  Value& set(const std::string& name, Value value) {
    return values["input." + name] = std::move(value);
  }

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

/// How a model's input was read. Each is null if the model does not say.
struct Replay {
  const Value* encoding = nullptr;  ///< The table's columns are matched to it by name.
  const Json* schema = nullptr;     ///< What the description of that input had under "schema".
};

/// Reads a completed section.
[[nodiscard]] Dataset load_input(const Json& input, Monitor& monitor, const Replay& replay = {},
                                 const InMemory& memory = {});

/// Reads all but the graph's files, which had these `columns`, for the accounts of `edges`.
[[nodiscard]] Dataset load_beside(EdgeList edges, const std::vector<std::string>& columns,
                                  const Json& input, Monitor& monitor, const Replay& replay,
                                  const InMemory& memory);

}  // namespace graphad
