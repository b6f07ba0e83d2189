// What the fuzzers call, and the unit tests too, on each file of the corpus. A target may refuse
// its bytes; it throws only if what was read breaks a promise.
#pragma once

#include <string_view>

namespace graphad::fuzz {

/// Delimited edge lists, with their numbers and dates, and Matrix Market.
void edges(std::string_view bytes);
void graphml(std::string_view bytes);
/// Tables, and labels as delimited text or JSON Lines. Form feeds cut it into a TU folder.
void tables(std::string_view bytes);
void model(std::string_view bytes);

}  // namespace graphad::fuzz
