// What the fuzzers call, and the unit tests too, on each file of the corpus. A target may refuse
// its bytes; it throws only if what was read breaks a promise.
#pragma once

#include <string_view>

namespace graphad::fuzz {

/// Payments as delimited text or JSON Lines, with their numbers and dates, as a file and as a
/// stream; Matrix Market and GraphML.
void edges(std::string_view bytes);
/// Tables, and labels as delimited text or JSON Lines. Form feeds cut it into a TU folder.
void tables(std::string_view bytes);
/// The "input" of a configuration, and after each form feed a file that it may name: a, b, c and so
/// on. This reaches schemas, rules, filters, periods, time formats, rates, links, owners and lists.
void inputs(std::string_view bytes);
void model(std::string_view bytes);

}  // namespace graphad::fuzz
