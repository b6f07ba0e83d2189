// All the --link and --owner of one input, on their way from files and columns to values.
#pragma once

#include "jobs/input/edge_filters.hpp"
#include "jobs/input/id_list.hpp"
#include "jobs/input/links.hpp"
#include "jobs/input/load.hpp"
#include "jobs/input/owners.hpp"

namespace graphad {

class AccountKeys {
 public:
  /// Asks the readers, through `options`, to keep the columns that hold keys as text.
  explicit AccountKeys(InputOptions& options);

  /// Reads the files, and takes each column from `of_table`, or else out of the `edges`.
  void read(const ReadFile& read_file, const IdTable& accounts, EdgeList& edges,
            std::span<const CodedColumn> of_table);

  /// For --rank owners: `ids` and the rows of all the others become those of owners. Returns where
  /// the accounts went.
  OtherIds merge_owners(IdTable& ids, EdgeList& edges, std::span<TableColumn> table,
                        LabelTexts& labels, Monitor& monitor);

  /// Adds input.KIND for each kind of link and, unless they have become the rows, input.owners.
  void move_to(Dataset& dataset);

 private:
  std::vector<KeySource> sources_;
  std::vector<Holdings> links_;
  std::optional<Owners> owners_;
};

}  // namespace graphad
