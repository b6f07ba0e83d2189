// What ties accounts together besides payments: keys, owners and patterns.
#pragma once

#include "formats/findings/findings.hpp"
#include "graph/payments_view.hpp"

namespace graphad::report {

/// For each of some numbered things, a list of others.
class Lists {
 public:
  Lists() = default;
  /// Puts `items[i]` on the list `owners[i]`, unless that is negative or has it already.
  Lists(Index count, std::span<const std::int32_t> owners, std::span<const std::int32_t> items);

  /// In the order given; empty for a number past the end.
  [[nodiscard]] std::span<const std::int32_t> of(Index owner) const;

 private:
  std::vector<Index> start_{0};
  std::vector<std::int32_t> items_;
};

struct Connections {
  struct Links {
    LinksView view;
    Lists keys_of_account, holders_of_key;
  };

  /// The findings must have a graph, and outlive this.
  explicit Connections(const Findings& findings);

  std::vector<Links> links;
  OwnersView owners;
  Lists owners_of_account;  ///< The main holder first.
  Lists accounts_of_owner;
  /// The unusual patterns, those that say most about the account first; then ordinary ones that lie
  /// within its case.
  Lists patterns_of_account;
};

}  // namespace graphad::report
