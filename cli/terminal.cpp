#include "cli/terminal.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <clocale>
#include <cstdio>
#include <cwchar>

#include "api/client.hpp"

namespace graphad::cli {
namespace {

/// Calls visit(bytes, columns); columns is negative for what must not be shown.
template <class Visit>
void for_each_character(std::string_view text, const Visit& visit) {
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(utf8);
  while (!text.empty()) {
    wchar_t character = 0;
    std::mbstate_t state{};
    auto length = std::mbrtowc(&character, text.data(), text.size(), &state);
    const bool valid = length > 0 && length <= text.size();
    if (!valid) length = 1;
    const bool reorders = (character >= 0x202a && character <= 0x202e) ||
                          (character >= 0x2066 && character <= 0x2069);
    visit(text.substr(0, length), valid && !reorders ? wcwidth(character) : -1);
    text.remove_prefix(length);
  }
  uselocale(before);
}

int columns_of(std::string_view text) {
  int total = 0;
  for_each_character(text, [&](auto, int columns) { total += std::max(columns, 0); });
  return total;
}

std::string wrapped(std::string_view text, int indent, int width) {
  constexpr int narrowest = 30;
  if (width == 0) return std::string(text);
  const int margin = width - indent < narrowest ? 6 : indent;
  std::string lines;
  for (int used = indent; !text.empty();) {
    const auto word = text.substr(0, std::min(text.find(' '), text.size() - 1) + 1);
    if (used > margin && used + columns_of(word) > width) {
      lines += '\n' + std::string(margin, ' ');
      used = margin;
    }
    lines += word;
    used += columns_of(word);
    text.remove_prefix(word.size());
  }
  return lines;
}

const auto program_start = std::chrono::steady_clock::now();
double bar_drawn_at = 0;  // 0: there is no bar on the screen.

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  for_each_character(text, [&](std::string_view bytes, int columns) {
    if (columns >= 0) {
      shown += bytes;
    } else {
      for (const unsigned char byte : bytes) shown += fmt::format("\\x{:02x}", byte);
    }
  });
  return shown;
}

void print(std::string_view text) {
  clear_progress();
  write_standard_output(text);
}

void tell(std::string_view line) {
  clear_progress();
  std::fputs((printable(line) + '\n').c_str(), stderr);
}

void show_progress(std::string_view stage, double fraction) {
  static const bool watched = isatty(STDERR_FILENO) != 0;
  const double now =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - program_start).count();
  if (!watched || now < 0.5 || (fraction >= 0 && now < bar_drawn_at + 0.1)) return;
  bar_drawn_at = now;
  auto line = fmt::format("\r\x1b[K{:5.1f} s  {:<36.36}", now, printable(stage));
  if (fraction >= 0) {
    const auto filled = std::size_t(20 * std::min(fraction, 1.0));
    line += fmt::format(" [{:<20}] {:3.0f}%", std::string(filled, '='), 100 * fraction);
  }
  std::fputs(line.c_str(), stderr);
}

void clear_progress() {
  if (bar_drawn_at > 0) std::fputs("\r\x1b[K", stderr);
  bar_drawn_at = 0;
}

int terminal_width() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col > 0 ? size.ws_col : 100;
}

std::string table_of(const std::vector<std::vector<std::string>>& rows, int width) {
  std::vector<int> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t j = 0; j < row.size(); ++j)
      widths[j] = std::max(widths[j], columns_of(printable(row[j])));
  }
  std::string table;
  for (const auto& row : rows) {
    int indent = 0;
    for (std::size_t j = 0; j + 1 < row.size(); ++j) {
      const auto cell = printable(row[j]);
      table += cell + std::string(widths[j] - columns_of(cell) + 2, ' ');
      indent += widths[j] + 2;
    }
    if (!row.empty()) table += wrapped(printable(row.back()), indent, width);
    table.erase(table.find_last_not_of(' ') + 1) += '\n';
  }
  return table;
}

}  // namespace graphad::cli
