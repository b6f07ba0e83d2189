#include "host/clipping.hpp"

#include <algorithm>

namespace graphad {
namespace {

constexpr std::size_t longest_part = 300;  // Leaves paths whole.
constexpr std::size_t kept_at_each_end = 40;

std::size_t start_of_character(std::string_view text, std::size_t byte) {
  while (byte > 0 && (text[byte] & 0xc0) == 0x80) --byte;
  return byte;
}

/// The length of the quotation, word or space with which the text starts.
std::size_t first_part_of(std::string_view text) {
  if (const auto close = text.find('"', 1); text[0] == '"' && close != text.npos) return close + 1;
  return std::clamp<std::size_t>(text.find_first_of(" \""), 1, text.size());
}

}  // namespace

std::string clip_long_parts(std::string_view message) {
  std::string shown;
  while (!message.empty()) {
    const auto part = message.substr(0, first_part_of(message));
    message.remove_prefix(part.size());
    if (part.size() <= longest_part) {
      shown += part;
      continue;
    }
    shown += part.substr(0, start_of_character(part, kept_at_each_end));
    shown += "...";
    shown += part.substr(start_of_character(part, part.size() - kept_at_each_end));
  }
  return shown;
}

}  // namespace graphad
