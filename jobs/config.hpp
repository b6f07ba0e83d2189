// A run, as JSON: docs/configuration.md.
#pragma once

#include <filesystem>

#include "host/json.hpp"
#include "host/plan.hpp"
#include "jobs/input/load.hpp"

namespace graphad {

struct Config {
  std::string source;  ///< Starts each message: "run.json: ".
  bool audit = false;
  std::uint64_t seed = 0;
  Json input = Json::object();  ///< Complete, with absolute paths.
  Json steps = Json::array();
  Json output = Json::object();  ///< With absolute paths.

  /// Checks all but the steps, which `plan_of` does. Paths are taken from `base`.
  [[nodiscard]] static Config of(const Json& json, const std::filesystem::path& base,
                                 std::string source);
  [[nodiscard]] static Config read(const std::filesystem::path& file);

  /// With every default, so that running it again gives the same result.
  [[nodiscard]] Json to_json(const Plan& plan) const;

  /// The files under a key of "output".
  [[nodiscard]] std::vector<std::filesystem::path> paths(const std::string& key) const;
  /// The keys of "output" that name files to write.
  [[nodiscard]] std::vector<std::string> written_keys() const;
  /// The most rows to list, or 0 for all.
  [[nodiscard]] Index top() const { return output.value("top", Index{0}); }
};

/// The values that the input will hold, as far as that shows before it is read.
[[nodiscard]] std::vector<PlannedValue> expected_inputs(const Config& config);
[[nodiscard]] std::vector<PlannedValue> inputs_in(const Loaded& loaded);

/// Checks the steps, and that they make what "output" asks for.
[[nodiscard]] Plan plan_of(const Config& config, std::vector<PlannedValue> inputs,
                           const Registry& registry);

}  // namespace graphad
