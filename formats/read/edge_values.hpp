#pragma once

#include "formats/read/edge_list.hpp"
#include "formats/read/times.hpp"

namespace graphad {

/// Turns rows of text into all that an edge has but its ends: the same for every format.
class EdgeValues {
 public:
  using Cells = std::span<const std::string_view>;
  struct Style {
    char separator = ',';
    bool plain_numbers = false;    ///< A program wrote them.
    bool optional_amount = false;  ///< The format lets an edge go without; it then counts as 1.
  };

  /// `columns` and `options.label_columns` refer to `names`.
  EdgeValues(InputFile& file, Names names, const EdgeColumns& columns, const GraphOptions& options,
             Style style, EdgeList& edges);

  /// Adds the values and origin of one edge, or rejects the row and returns false.
  bool add(Cells cells, Index line);
  /// Settles what was in doubt, and reports the roles.
  void finish();

 private:
  [[nodiscard]] double amount_of(Cells cells, Place place);
  [[nodiscard]] double time_of(Cells cells, Place place);
  void add_texts(Cells cells);
  bool reject(Index column, std::string_view text, std::string_view fault, Index line);

  InputFile& file_;
  Names names_;
  EdgeColumns columns_;
  Style style_;
  EdgeList& edges_;
  std::vector<Index> label_columns_;
  NumberReader amounts_;
  NumberReader counts_;
  TimeReader times_;
  std::string joined_;
  Index size_ = 0;
  Index without_amount_ = 0;
  Index directed_ = 0;
  Index undirected_ = 0;
  bool has_texts_ = false;
};

/// The roles of an edge's named attributes, which follow "source" and "target" in `names`.
[[nodiscard]] EdgeColumns attribute_columns(const Names& names, const GraphOptions& options,
                                            const InputFile& file);

/// Sets `edges.directed` from how many edges said either, with a warning if they disagree.
void settle_direction(EdgeList& edges, Index directed, Index undirected, const InputFile& file);

}  // namespace graphad
