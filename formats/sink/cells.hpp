// Cells of the CSV and JSON Lines files that we write.
#pragma once

#include <string>
#include <string_view>

namespace graphad {

/// Quoted where needed. Text that a spreadsheet would run as a formula, or that starts with an
/// apostrophe, gets a leading apostrophe.
void append_csv_text(std::string& line, std::string_view text);

/// The shortest digits that read back exactly; nothing for NaN.
void append_number(std::string& line, double number);

/// With its quotes. Control characters are escaped.
void append_json_text(std::string& line, std::string_view text);
/// null for what is not finite.
void append_json_number(std::string& line, double number);

}  // namespace graphad
