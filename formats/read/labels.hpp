// From the words that people use for labels to classes.
#pragma once

#include "formats/read/edge_list.hpp"

namespace graphad {

/// Labels as text, one column for each thing that is labelled. A column's rows are those of an
/// IdTable.
struct LabelTexts {
  std::string positive{};  ///< The bad class, if the user has named it.
  std::vector<CodedColumn> columns{};
  std::vector<std::uint8_t> trusted{};  ///< Empty, or 1 where a label is beyond doubt.
  CodedColumn arrivals{};               ///< When each label arrived, as written.

  /// Takes over the labels of `more`, and returns how many of them replace a different one.
  Index add(const CodedColumn& more);
};

/// Adds a file's labels. `wanted` columns are taken where it has them. If none are wanted, its
/// label columns are found, and a file with none is a list of bad ids. Ids that are not among `ids`
/// are counted in a warning; with `add_ids`, they join them.
void read_labels(InputFile& file, const Names& wanted, IdTable& ids, bool add_ids,
                 LabelTexts& labels);

/// The ids in a file's id column.
[[nodiscard]] IdTable read_id_list(InputFile& file, const IdTable& known);

/// Classes in the order of their names, but good before bad where every label says one of those.
/// Case and the spelling of a number do not count, nor does the word for yes or no. `positive`
/// names the bad class, or is empty. There are at least two classes.
[[nodiscard]] Value labels_of(const CodedColumn& texts, const std::string& positive,
                              std::shared_ptr<const Rows> rows, Monitor& monitor);

/// Blank, or a word such as NA or "unlabelled".
[[nodiscard]] bool is_unknown_label(std::string_view text);

/// Both ends of a bad edge are bad, and the other ends of labelled edges are good.
[[nodiscard]] CodedColumn labels_of_ends(const CodedColumn& of_edges, const EdgeList& edges,
                                         const std::string& positive, Monitor& monitor);

}  // namespace graphad
