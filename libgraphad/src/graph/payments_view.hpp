// What a bank's data holds beyond a graph, as plain views. docs/values.md describes the arrays.
#pragma once

#include <graphad/arrays.hpp>
#include <string>
#include <vector>

namespace graphad {

/// Every payment of a graph in the order of the input, also those with one end.
struct PaymentsView {
  /// In place of an account: cash, or anyone else whom the input does not name.
  static constexpr std::int32_t outside = -1;

  /// A further column of the input, such as the channel. It has either codes or numbers.
  struct Column {
    std::string name;
    std::span<const std::int32_t> codes{};  ///< Positions in `categories`; -1 is blank.
    TextView categories{};
    std::span<const double> numbers{};  ///< NaN is blank.
    /// In a part of the input, each category's share of all its payments.
    std::span<const double> whole_shares{};
  };

  Index accounts = 0;
  std::span<const std::int32_t> source{}, target{};
  std::span<const double> amount{}, count{}, time{};  ///< Each is empty if the input has none.
  bool dated = false;
  std::span<const std::int32_t> currency{};  ///< Empty, or positions in `currencies`; -1 is blank.
  TextView currencies{};
  std::vector<Column> columns{};
  std::span<const std::int32_t> of_edge{};  ///< Empty if every payment is an edge.

  [[nodiscard]] Index size() const { return Index(source.size()); }
  [[nodiscard]] double amount_of(Index payment) const {
    return amount.empty() ? 1.0 : amount[payment];
  }
  [[nodiscard]] Index payment_of_edge(Index edge) const {
    return of_edge.empty() ? edge : of_edge[edge];
  }

  /// Any graph will do: one with no further arrays has its edges as its payments.
  [[nodiscard]] static PaymentsView of(const Arrays& graph, Index accounts);
};

/// A key with more holders is public, like a branch's terminal, and links nobody.
inline constexpr Index most_key_holders = 50;

/// A column with more categories is free text, and says nothing of a payment's kind.
inline constexpr Index most_payment_categories = 256;

/// Who holds which key of one kind, such as a device. A pair may occur more than once.
struct LinksView {
  std::string_view kind{};
  std::span<const std::int32_t> account{};
  std::span<const std::int32_t> key{};  ///< Positions in `keys`.
  std::span<const double>
      time{};  ///< When the key was seen, or NaN; empty if the input does not say.
  TextView keys{};

  [[nodiscard]] static LinksView of(const Arrays& links);
};

struct OwnersView {
  std::span<const std::int32_t> owner{};  ///< For each account a position in `owners`, or -1.
  TextView owners{};
  /// The further holders of joint accounts, in pairs.
  std::span<const std::int32_t> joint_account{}, joint_owner{};

  [[nodiscard]] static OwnersView of(const Arrays& value, Index accounts);
};

}  // namespace graphad
