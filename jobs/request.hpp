#pragma once

#include <graphad/context.hpp>
#include <graphad/registry.hpp>

#include "host/json.hpp"
#include "jobs/input/load.hpp"

namespace graphad {

class Model;
struct OutputTable;

/// All that a command is asked to do, whoever asks.
struct Request {
  /// The options, each at its key in options.json; and "task" if that is "audit".
  Json arguments = Json::object();
  const Registry* registry = nullptr;
  Context context{};
  InMemory memory{};  ///< Points into the caller's data.

  /// In place of the files that "config" and "model" would name.
  Json configuration{};
  std::shared_ptr<const Model> model{};
  /// Whether the findings are to hold a model, even if no file is named for it.
  bool keeps_model = false;
  /// For a stream, in place of standard input and standard output.
  const Data* rows = nullptr;
  std::function<void(const OutputTable&)> on_results{};
  /// For a run by buckets on a cluster: runs the tasks of an order, and returns how many there
  /// were. The graph in `memory` is then only the first rows, and the tasks write the ranking to
  /// `parts_folder`.
  std::function<Index(const Json& order)> cluster{};
  std::string parts_folder{};

  /// Each is empty, false or 0 if the option was not given.
  [[nodiscard]] std::string text(const char* key) const { return arguments.value(key, ""); }
  [[nodiscard]] std::vector<std::string> texts(const char* key) const {
    return require_texts(arguments.value(key, Json::array()), key);
  }
  [[nodiscard]] bool flag(const char* key) const { return arguments.value(key, false); }
  [[nodiscard]] Index count(const char* key) const {
    return Index(std::min<std::uint64_t>(arguments.value(key, std::uint64_t{0}), INT64_MAX));
  }
};

}  // namespace graphad
