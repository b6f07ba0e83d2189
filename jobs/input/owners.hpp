// Who owns each account, and --rank owners, which makes one row of each owner's accounts.
#pragma once

#include "formats/read/labels.hpp"
#include "jobs/input/links.hpp"

namespace graphad {

/// An account's main owner is the first that is named for it.
class Owners {
 public:
  Owners(Holdings holdings, Index accounts);

  /// A value of type `owners`.
  [[nodiscard]] Value value(const std::shared_ptr<const Rows>& rows) const;

  /// Makes the main owners the ends of the payments, and drops those between accounts that have an
  /// owner in common. An account with no owner stands for itself. `edges.ids` become the new rows.
  /// Returns each account's row.
  std::vector<std::int32_t> merge(EdgeList& edges, const IdTable& accounts, Monitor& monitor) const;

 private:
  using Holding = std::pair<std::int32_t, std::int32_t>;  // An account and an owner.

  [[nodiscard]] bool holds(std::int32_t owner, std::int32_t account) const;
  [[nodiscard]] bool have_common_owner(std::int32_t a, std::int32_t b) const;

  IdTable names_;
  std::vector<std::int32_t> main_;
  std::vector<Holding> joint_;  // Sorted.
};

/// For each owner the mean of its accounts' numbers, or their commonest category; of several, the
/// first in the alphabet.
void merge_rows(TableColumn& column, std::span<const std::int32_t> row_of, Index rows);

/// An owner is bad if any of its accounts is, and otherwise has their commonest label.
void merge_rows(LabelTexts& labels, const IdTable& accounts, std::span<const std::int32_t> row_of,
                Monitor& monitor);

}  // namespace graphad
