// A run, as JSON: docs/configuration.md.
#pragma once

#include "host/json.hpp"
#include "host/plan.hpp"
#include "jobs/input/load.hpp"

namespace graphad {

struct Config {
  std::string source;          ///< Starts each message: "run.json: ".
  std::filesystem::path base;  ///< The folder that its paths are taken from.
  bool audit = false;
  std::uint64_t seed = 0;
  Json input = Json::object();  ///< Complete, with absolute paths.
  Json steps = Json::array();
  Json output = Json::object();  ///< With absolute paths.
  /// Files that the run reads and `input` does not name, such as its model.
  std::vector<std::filesystem::path> also_read{};

  /// Checks all but the steps. What `arguments` say, with paths from the working directory, takes
  /// the place of what `json` says.
  [[nodiscard]] static Config of(Json json, const std::filesystem::path& base, std::string source,
                                 const Json& arguments = Json::object());

  /// With every default, so that running it again gives the same result.
  [[nodiscard]] Json to_json(const Plan& plan) const;

  /// The files under a key of "output".
  [[nodiscard]] std::vector<std::filesystem::path> paths(const std::string& key) const;
  /// The keys of "output" that name files to write.
  [[nodiscard]] std::vector<std::string> written_keys() const;
  /// The most rows to list, or 0 for all.
  [[nodiscard]] Index top() const { return output.value("top", Index{0}); }
  [[nodiscard]] bool shows_patterns() const {
    return output.contains("patterns") || (output.contains("report") && !audit);
  }
};

/// The values that the input will hold; nothing if the steps cannot be connected before it is read.
[[nodiscard]] std::optional<std::vector<PlannedValue>> expected_inputs(const Config& config,
                                                                       const InMemory& memory);
[[nodiscard]] std::vector<PlannedValue> inputs_in(const Dataset& dataset);

/// Verdicts on none of the rows are no labels, and leave the choice of steps as it would be.
[[nodiscard]] Dataset without_blank_verdicts(Dataset dataset, const Config& config);

/// Throws Error unless the steps make what "output" asks for.
void check_outputs(const Config& config, const Plan& plan);

}  // namespace graphad
