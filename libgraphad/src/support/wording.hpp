// Figures, sums of money and dates as a reader wants them.
#pragma once

#include <string>
#include <string_view>

namespace graphad {

/// "41", "0.25", "12,346".
[[nodiscard]] std::string figure_in_words(double figure);
/// "40 minutes", "2.5 days".
[[nodiscard]] std::string duration_in_words(double seconds);
/// "9,860 EUR", or "9,860" with no currency.
[[nodiscard]] std::string money_in_words(double amount, std::string_view currency);

/// "10 March 2025", in UTC; "step 12" unless the time is `dated`, in Unix seconds.
[[nodiscard]] std::string date_in_words(double time, bool dated);
/// "on 10 March 2025", "from 10 to 17 March 2025", "from 30 March to 2 April 2025", "at step 3",
/// "from step 3 to 9".
[[nodiscard]] std::string period_in_words(double first, double last, bool dated);

/// A phrase that reads as this text, whatever braces it holds.
[[nodiscard]] std::string literal_phrase(std::string_view text);

}  // namespace graphad
