// A payment as the histories see it. Accounts are known by a hash of their id, so they are the
// same from batch to batch, and no text is kept.
#pragma once

#include <array>
#include <cstring>

#include "support/random.hpp"

namespace graphad::payments {

using Key = std::uint64_t;

/// In place of an account: cash, or anyone whom the input does not name.
constexpr Key outside = 0;

/// Never `outside`. Models hold these, so the function must not change. The chance that any two of
/// ten million ids share a key is three in a million.
[[nodiscard]] inline Key key_of(std::string_view text, Key seed = 0) {
  Key key = Random::mix(seed + text.size() + 1);
  for (std::size_t at = 0; at < text.size(); at += sizeof(Key)) {
    Key word = 0;
    std::memcpy(&word, text.data() + at, std::min(sizeof(Key), text.size() - at));
    key = Random::mix(key ^ word);
  }
  return key == outside ? 1 : key;
}

/// An address of 0x and hexadecimal digits is the same in any letter case, as it is within a file.
[[nodiscard]] inline Key account_key(std::string_view id) {
  if (!id.starts_with("0x") || id.find_first_not_of("0123456789abcdefABCDEF", 2) != id.npos) {
    return key_of(id);
  }
  std::string small(id);
  for (char& letter : small) letter |= 0x20;
  return key_of(small);
}

/// Depends on the order of the two.
[[nodiscard]] constexpr Key key_of(Key first, Key second) {
  return Random::mix(Random::mix(first + 0x9e3779b97f4a7c15) ^ second);
}

constexpr std::size_t most_text_columns = 8;

struct Payment {
  Key payer = outside;
  Key payee = outside;
  double time = 0;
  double amount = 1;  ///< Positive, in medians of its currency.
  std::array<std::uint32_t, most_text_columns> categories{};  ///< A hash of each text column.

  /// What a pass backwards in time sees.
  [[nodiscard]] Payment reversed() const { return {payee, payer, -time, amount, categories}; }
};

/// How fast the past fades, in the units of the input's times.
struct TimeScales {
  double period = 1;  ///< The length of the data that was learnt from.
  double memory = 1;  ///< Whatever has been idle for longer is forgotten.

  [[nodiscard]] std::array<double, 3> half_lives() const {
    return {period / 500, period / 50, period / 5};
  }
  [[nodiscard]] std::array<double, 2> label_half_lives() const { return {period / 20, period / 3}; }
  /// In place of the time since something that has not happened.
  [[nodiscard]] float never() const { return float(2 * memory); }
};

}  // namespace graphad::payments
