// Everything that the command shows to a person.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace graphad::cli {

/// Users' text with control characters and bytes that are not UTF-8 written as escapes, so that it
/// cannot drive the terminal or forge a line.
[[nodiscard]] std::string printable(std::string_view text);

/// To standard output, as it is. Throws Error if that cannot be written.
void print(std::string_view text);

/// A line on standard error, made printable, in place of the progress bar.
void tell(std::string_view line);

/// Draws a bar on standard error, if that is a terminal and the work has taken half a second.
void show_progress(std::string_view stage, double fraction);
void clear_progress();

/// 0 unless standard output is a terminal.
[[nodiscard]] int terminal_width();

/// Aligns printable cells. With a `width`, the last column wraps to fit it.
[[nodiscard]] std::string table_of(const std::vector<std::vector<std::string>>& rows,
                                   int width = 0);

}  // namespace graphad::cli
