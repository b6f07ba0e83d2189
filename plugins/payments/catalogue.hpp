// The name of each figure of a payment, and its wording in a reason.
#pragma once

#include "plugins/payments/layout.hpp"

namespace graphad::payments {

struct Figure {
  enum class Kind : std::uint8_t {
    plain,     ///< None if it is 0.
    count,     ///< A fading sum, worded as a whole number; none if that is 0.
    gap,       ///< A time since; none if it is TimeScales::never.
    number,    ///< A column of the input; none if it is blank.
    amount,    ///< Worded in the payment's currency, which stands for {text}.
    category,  ///< The payment's category in `text_column` stands for {text}. None if it is 0.
  };

  std::string name;
  Kind kind = Kind::plain;
  std::string phrase{};
  std::string phrase_if_none{};  ///< Empty if that would tell an analyst nothing.
  /// Figures of one topic say much the same, so a reason has one of them. It is the first's place.
  Index topic = 0;
  /// The figure that speaks for this one: itself, unless it has no phrase.
  Index spokesman = 0;
  std::size_t text_column = 0;
};

/// One for each place of a row.
[[nodiscard]] std::vector<Figure> catalogue_of(const Layout& layout);

}  // namespace graphad::payments
