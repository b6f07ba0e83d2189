// A graph as its files gave it, before it becomes a value.
#pragma once

#include <optional>

#include "formats/read/edge_origins.hpp"
#include "formats/read/growing.hpp"
#include "formats/read/id_table.hpp"
#include "formats/read/input_file.hpp"
#include "formats/sniff/schema.hpp"

namespace graphad {

/// A column of text with few distinct values. Rows past the end of `codes` are blank.
struct CodedColumn {
  std::string name{};
  IdTable values{};
  Growing<std::int32_t> codes{};  ///< -1 is blank.

  void set(Index row, std::string_view text);
  [[nodiscard]] std::string_view operator[](Index row) const {
    return row < codes.size() && codes[row] >= 0 ? values[codes[row]] : std::string_view{};
  }
};

/// The values of one attribute, for those nodes or edges that have it.
struct Attribute {
  std::string name{};
  std::optional<std::string> fallback{};  ///< The value of the others.
  std::vector<std::int32_t> owners{};
  Texts values{};

  void add(Index owner, std::string_view value) {
    owners.push_back(std::int32_t(owner));
    values.push_back(value);
  }
};

struct EdgeList {
  IdTable ids;
  Growing<std::int32_t> source, target;
  Growing<double> amount, count, time;  ///< Each is empty, or has a value for every edge.
  bool dated = false;
  std::optional<bool> directed;  ///< If the file says.
  CodedColumn currency;
  std::vector<CodedColumn> labels;
  std::vector<Attribute> node_attributes;
  EdgeOrigins origins;

  [[nodiscard]] Index size() const { return source.size(); }

  /// Adds the edges and nodes of `more`, which was read from `file`. Refuses it if only one of the
  /// two has amounts, or times, or dates.
  void append(const EdgeList& more, const InputFile& file);
  /// Keeps the marked edges, their ends, and the marked nodes.
  void keep(const std::vector<bool>& edges, const std::vector<bool>& nodes);
};

/// Reads GraphML, Matrix Market or a delimited edge list, whichever the first bytes say.
[[nodiscard]] EdgeList read_graph(InputFile& file, const GraphOptions& options);

}  // namespace graphad
