#include "formats/read/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace graphad {
namespace {

/// The length of the character that starts `text`, or 0 if it is NUL or not UTF-8.
std::size_t character_length(std::string_view text) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  const unsigned lead = byte(0);
  if (lead < 0x80) return lead == 0 ? 0 : 1;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  // The second byte's range rules out overlong forms, surrogates and what lies past U+10FFFF.
  const unsigned least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  const unsigned most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  if (byte(1) < least || byte(1) > most) return 0;
  for (std::size_t i = 2; i < length; ++i) {
    if ((byte(i) & 0xC0U) != 0x80) return 0;
  }
  return length;
}

constexpr std::size_t ascii_stride = 64;

bool is_ascii_stride(const char* bytes) {
  unsigned char high = 0;
  for (std::size_t i = 0; i < ascii_stride; ++i) {
    const auto byte = static_cast<unsigned char>(bytes[i]);
    high |= byte | static_cast<unsigned char>(byte - 1);
  }
  return high < 0x80;
}

}  // namespace

bool is_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

bool is_hexadecimal_id(std::string_view text) {
  const auto is_hexadecimal = [](char c) {
    return is_digit(c) || (is_letter(c) && (c | 0x20) <= 'f');
  };
  return text.size() > 2 && text[0] == '0' && (text[1] | 0x20) == 'x' &&
         std::ranges::all_of(text.substr(2), is_hexadecimal);
}

std::string_view trimmed(std::string_view text) {
  constexpr std::array<std::string_view, 6> padding{" ",  "\t",       "\n",
                                                    "\r", "\xC2\xA0", "\xEF\xBB\xBF"};
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const auto pad : padding) {
      while (text.starts_with(pad)) text.remove_prefix(pad.size());
      while (text.ends_with(pad)) text.remove_suffix(pad.size());
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (is_letter(c)) c |= 0x20;
  }
  return lower;
}

std::vector<std::string_view> pieces_of(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t begin = 0; begin < text.size();) {
    const auto end = std::min(text.find(separator, begin), text.size());
    if (end > begin) pieces.push_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return pieces;
}

Index position_in(std::string_view list, std::string_view word) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return -1;
  for (auto at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const auto end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) {
      return std::ranges::count(list.substr(0, at), ' ');
    }
  }
  return -1;
}

bool means_missing(std::string_view text) {
  return text.empty() ||
         (text.size() <= 7 &&
          is_in("na n/a n.a. #n/a <na> nan -nan nat null \\n none nil unknown missing ? - -- .",
                lower_case(text)));
}

std::size_t valid_text_length(std::string_view text) {
  std::size_t at = 0;
  while (at < text.size()) {
    const auto stop = std::min(at + ascii_stride, text.size());
    if (stop - at == ascii_stride && is_ascii_stride(text.data() + at)) at = stop;
    while (at < stop) {
      const auto length = character_length(text.substr(at));
      if (length == 0) return at;
      at += length;
    }
  }
  return at;
}

std::string in_quotes(std::string_view text, std::size_t longest) {
  std::string shown = "\"";
  while (!text.empty() && shown.size() < longest) {
    const auto length = character_length(text);
    const auto lead = static_cast<unsigned char>(text[0]);
    const bool control = length == 0 || lead < 0x20 || lead == 0x7F ||
                         (lead == 0xC2 && static_cast<unsigned char>(text[1]) < 0xA0);
    shown += control ? fmt::format("\\x{:02x}", lead) : std::string(text.substr(0, length));
    text.remove_prefix(control ? 1 : length);
  }
  return shown + (text.empty() ? "\"" : "...\"");
}

std::string in_quotes(const std::vector<std::string>& texts, std::size_t most) {
  std::string list;
  for (std::size_t i = 0; i < std::min(most, texts.size()); ++i) {
    list += (i == 0 ? "" : ", ") + in_quotes(texts[i]);
  }
  return texts.size() > most ? fmt::format("{} and {} more", list, texts.size() - most) : list;
}

std::string counted(Index count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace graphad
