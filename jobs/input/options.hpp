// What a completed "input" section says, in the readers' own terms.
#pragma once

#include "formats/read/table.hpp"
#include "host/json_fwd.hpp"

namespace graphad {

/// Each key's type, default and meaning, as a manifest's parameters: for each of the sections
/// "graph", "table", "graphs" and "labels", and under "all" for the keys beside them.
[[nodiscard]] const Json& input_options();
[[nodiscard]] std::vector<std::string> input_sections();

/// What is done to a graph once it is read.
struct EdgeFilters {
  std::string since{}, until{};
  std::string ignore{}, rates{};  ///< Paths.
};

/// A path or a list is empty where the section gives none.
struct InputOptions {
  ReadOptions reading{};

  Names graph_paths{};
  GraphOptions graph{};
  EdgeFilters filters{};

  std::string table_path{};
  TableOptions table{};
  bool features_by_name = false;
  std::string collection_path{};

  Names links{};
  std::string owner{};
  bool rank_owners = false;
  std::string rules_path{}, watch_path{}, only_path{};

  Names label_paths{};
  Names label_columns{};
  std::string positive{};
  std::string trusted_path{};
  std::string label_delay{};
  bool rank_payments = false;

  /// `fitted` is a model's schema, which one in the section replaces.
  [[nodiscard]] static InputOptions of(const Json& completed, const Json* fitted = nullptr);
};

}  // namespace graphad
