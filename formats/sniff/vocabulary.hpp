// What a column's name says about its role in a payment. The words are data, in vocabulary.cpp.
#pragma once

#include "formats/sniff/column_names.hpp"

namespace graphad {

/// How well a name fits a role, from best to worst. A name's words take a fraction off, so that two
/// names tie only where nothing tells them apart.
namespace name_fit {
constexpr double usual = 100;     ///< amount
constexpr double general = 85;    ///< value
constexpr double qualified = 78;  ///< transfer_amount
constexpr double partial = 50;    ///< widget_amount
constexpr double doubtful = 40;   ///< refund_amount
constexpr double faint = 25;      ///< widget_value
constexpr double none = 0;
constexpr double contrary = -100;  ///< fee_amount
}  // namespace name_fit

/// For any role but the two ends.
[[nodiscard]] double fit_of_name(Role role, std::string_view name);

enum class Party : std::uint8_t { none, sender, receiver, holder, counterparty, merchant };

/// A name as that of a payment's end, such as "Remitter A/C No".
struct EndName {
  Party party = Party::none;
  std::string noun{};      ///< The word that says which party.
  unsigned pairings = 0;   ///< A bit for each usual pair of words that has this one.
  bool ambiguous = false;  ///< The word has other uses, as "source" has.
  /// What identifies the party: the first of a list of like words, such as "account" or "name".
  std::string_view identifier{};
  int penalty = 0;  ///< 0 for "sender_id", and more the less the name sounds like an account's.
};
/// The penalty of a word that is not known, and of a party's bank.
constexpr int strange_word_penalty = 30;

[[nodiscard]] EndName end_name_of(std::string_view name);
/// Pairs of plain names, such as node1 and node2, that mean the two ends only together.
[[nodiscard]] std::vector<std::array<std::string_view, 2>> paired_names();

enum class BookSide : std::uint8_t { none, out, in };

/// What a statement's side column may hold, in lower case.
[[nodiscard]] Names side_words(BookSide side);
/// Of a name such as "Paid out", "Credit Amount" or "is_debit".
[[nodiscard]] BookSide side_of_name(std::string_view name);

/// The words of a name in lower case, with those that were run together taken apart.
[[nodiscard]] Names terms_of(std::string_view name);

/// Whether the name is so plainly a role's that it can hardly be a value.
[[nodiscard]] bool is_role_name(std::string_view name);

}  // namespace graphad
