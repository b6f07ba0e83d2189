// A graph as its files gave it, before it becomes a value.
#pragma once

#include <optional>

#include "formats/read/columns.hpp"
#include "formats/read/edge_origins.hpp"
#include "formats/read/input_file.hpp"
#include "formats/sniff/schema.hpp"

namespace graphad {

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

/// On whose statement a payment stood: the payer's, or the payee's.
enum class Entry : std::uint8_t { none, debit, credit };

/// Every edge or payment in the order of the input, also those with one end.
struct EdgeList {
  /// In place of an end, as in PaymentsView.
  static constexpr std::int32_t outside = -1;

  IdTable ids;
  Growing<std::int32_t> source, target;
  // Each is empty, or has a value for every edge. Another thread fills these than fills the ends.
  alignas(64) Growing<double> amount;
  Growing<double> count, time;
  Growing<Entry> entry;
  bool dated = false;
  std::optional<bool> directed;  ///< If the file says.
  CodedColumn currency;
  std::vector<CodedColumn> labels;
  std::vector<TableColumn> columns;  ///< Those with no role.
  Names columns_left_out;
  std::vector<Attribute> node_attributes;
  EdgeOrigins origins;
  Index filtered = 0;  ///< The rows that --where left out.

  // Of the first file.
  std::string file;                ///< Its name in messages.
  std::shared_ptr<Schema> schema;  ///< The one in its report; null if it has no columns.

  [[nodiscard]] Index size() const { return source.size(); }
  [[nodiscard]] bool has_two_ends(Index edge) const {
    return source[edge] != outside && target[edge] != outside;
  }
  [[nodiscard]] bool has_payments() const { return !amount.empty() || !time.empty(); }

  /// Adds the edges and nodes of another file. Refuses it if only one of the two has amounts, or
  /// times, or dates.
  void append(EdgeList more, Monitor& monitor);
  /// Keeps the marked edges, their ends, and the marked nodes.
  void keep(const std::vector<bool>& edges, const std::vector<bool>& nodes);
  /// The nodes that no edge has as an end.
  [[nodiscard]] std::vector<bool> isolated_nodes() const;
};

/// Reads GraphML, Matrix Market or a table of edges, whichever the file is.
[[nodiscard]] EdgeList read_edge_file(InputFile& file, const GraphOptions& options);

using OnEdges = std::function<void(EdgeList& part, bool is_whole_file)>;
/// The same for a table, about `rows` at a time, and at least once. How numbers and times are
/// written is settled by the first part that shows it.
void read_edge_file_in_parts(InputFile& file, const GraphOptions& options, Index rows,
                             const OnEdges& on_part);

/// Gives prefixes to the ids of two kinds of party, if they need them.
void keep_kinds_apart(std::span<EdgeList> files, Monitor& monitor);

/// Makes one list of the files, and settles what only all of them together can tell: whether two
/// kinds of party need prefixes, and which rows of statements are two entries of one payment.
/// Throws Error if there are rows but no edge with two ends is left.
[[nodiscard]] EdgeList join_edge_files(std::vector<EdgeList> files, Monitor& monitor);

/// Both of these, for a graph in one file.
[[nodiscard]] EdgeList read_graph(InputFile& file, const GraphOptions& options);

/// Sets `edges.directed` from how many edges said either, with a warning if they disagree.
void settle_direction(EdgeList& edges, Index directed, Index undirected, const InputFile& file);

}  // namespace graphad
