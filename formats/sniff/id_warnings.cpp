#include <fmt/core.h>

#include "formats/read/numbers.hpp"
#include "formats/sniff/repeats.hpp"
#include "formats/sniff/warnings.hpp"

namespace graphad {
namespace {

bool means_no_account(std::string_view id) {
  if (is_digit(id[0]) || id.starts_with("0x")) {
    return id.size() >= 4 &&
           id.find_first_not_of('0', id[1] == 'x' ? 2 : 0) == std::string_view::npos;
  }
  if (id.size() > 14 || is_digit(id.back())) return false;
  return means_missing(id) ||
         is_in(
             "cash atm external outside undefined empty blank notavailable notprovided "
             "notapplicable unspecified anonymous coinbase",
             plain_name(id));
}

void warn_of_placeholder_ids(const EdgeList& edges, Monitor& monitor) {
  constexpr int most_named = 5;
  int named = 0;
  for (std::int32_t id = 0; id < edges.ids.size() && named < most_named; ++id) {
    if (edges.ids[id].empty() || !means_no_account(edges.ids[id])) continue;
    ++named;
    Index with_it = 0;
    Index links_without = 0;
    for (Index edge = 0; edge < edges.size(); ++edge) {
      const bool has_it = edges.source[edge] == id || edges.target[edge] == id;
      with_it += Index(has_it);
      links_without += Index(!has_it && edges.has_two_ends(edge));
    }
    if (with_it < 2) continue;
    const auto shown = in_quotes(edges.ids[id]);
    std::string remedy = "check that --source and --target name the right columns";
    if (links_without > 0 && !edges.amount.empty() && !edges.time.empty()) {
      remedy = "pass --outside " + shown;
    } else if (links_without > with_it) {
      remedy = "list it in a file for --ignore";
    }
    monitor.warn(
        "placeholder_id",
        fmt::format("took {} for one account, with {} of the {}; if it stands for cash or for no "
                    "account, {}",
                    shown, with_it,
                    counted(edges.size(), edges.has_payments() ? "payment" : "edge"), remedy));
  }
}

void warn_of_ids_taken_for_numbers(const IdTable& ids, Monitor& monitor) {
  const auto warn = [&](const char* how, const auto& looks_so) {
    Index count = 0;
    std::string_view example;
    for (Index i = 0; i < ids.size(); ++i) {
      if (looks_so(ids[i]) && count++ == 0) example = ids[i];
    }
    if (count == 0) return;
    monitor.warn("ids_damaged",
                 fmt::format("kept {} such as {}, {}; export ids as text, in one form",
                             counted(count, "id"), in_quotes(example), how));
  };
  warn("which a spreadsheet may have rounded", [](std::string_view id) {
    return id.size() > 4 && id.substr(id.size() - 4, 2) == "E+" && is_number(id);
  });
  warn("beside the same without its \".0\"", [&](std::string_view id) {
    return id.ends_with(".0") && ids.find(id.substr(0, id.size() - 2)) >= 0;
  });
}

/// In lower case, and without spaces, the accents of Latin letters, or a number's leading zeros.
std::string_view plain_spelling(std::string_view id, std::string& buffer) {
  constexpr std::string_view base_letters =  // Of U+00C0 to U+017F; ? where there is none.
      "aaaaaa?ceeeeiiiidnooooo?ouuuuy??aaaaaa?ceeeeiiiidnooooo?ouuuuy?y"
      "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiii??jjkk?lllllll"
      "lllnnnnnnn??oooooo??rrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";
  static_assert(base_letters.size() == 0x180 - 0xC0);
  buffer.clear();
  for (std::size_t at = 0; at < id.size(); ++at) {
    const auto byte = static_cast<unsigned char>(id[at]);
    const bool two_bytes = (byte & 0xE0U) == 0xC0 && at + 1 < id.size();
    const unsigned code =
        two_bytes ? ((byte & 0x1FU) << 6U) | (static_cast<unsigned char>(id[at + 1]) & 0x3FU) : 0;
    if (code == 0xA0 || (code >= 0x300 && code < 0x370)) {  // A hard space, or an accent alone.
      ++at;
    } else if (code >= 0xC0 && code < 0x180 && base_letters[code - 0xC0] != '?') {
      buffer += base_letters[code - 0xC0];
      ++at;
    } else if (byte > ' ') {
      buffer += is_letter(id[at]) ? char(byte | 0x20U) : id[at];
    }
  }
  const std::string_view plain = buffer;
  if (!plain.starts_with('0') || !is_digits(plain)) return plain;
  return plain.substr(std::min(plain.find_first_not_of('0'), plain.size() - 1));
}

/// False for what most systems write: ASCII in one letter case, with no spaces or padding.
bool may_be_spelt_twice(const IdTable& ids) {
  bool small = false;
  bool capital = false;
  for (Index i = 0; i < ids.size(); ++i) {
    const auto id = ids[i];
    if (is_hexadecimal_id(id)) continue;
    if (id.size() > 1 && id[0] == '0') return true;
    for (const char c : id) {
      if (static_cast<signed char>(c) <= ' ') return true;
      small |= c >= 'a' && c <= 'z';
      capital |= c >= 'A' && c <= 'Z';
    }
  }
  return small && capital;
}

void warn_of_ids_spelt_twice(const IdTable& ids, Monitor& monitor) {
  if (!may_be_spelt_twice(ids)) return;
  std::string buffer;
  Index count = 0;
  std::array<Index, 2> example{};
  for_each_repeat(
      ids.size(), [&](Index id) { return plain_spelling(ids[id], buffer); },
      [&](Index first, Index later) {
        if (count++ == 0) example = {first, later};
      });
  if (count == 0) return;
  monitor.warn(
      "ids_alike",
      fmt::format("kept apart {} that only case, spaces, accents or leading zeros tell "
                  "from another, such as {} and {}; if they are one, export ids in one form",
                  counted(count, "id"), in_quotes(ids[example[0]]), in_quotes(ids[example[1]])));
}

}  // namespace

std::string unmatched_id(std::string_view id, const IdTable& ids) {
  std::string buffer;
  const std::string plain(plain_spelling(id, buffer));
  for (Index i = 0; i < ids.size(); ++i) {
    if (ids[i] == id || plain_spelling(ids[i], buffer) != plain) continue;
    return fmt::format(
        "{} (the input has {}, which differs in case, spaces, leading zeros or how accents are "
        "stored; export ids in one form)",
        in_quotes(id), in_quotes(ids[i]));
  }
  return in_quotes(id);
}

void warn_of_odd_ids(const EdgeList& edges, Monitor& monitor) {
  warn_of_placeholder_ids(edges, monitor);
  warn_of_ids_taken_for_numbers(edges.ids, monitor);
  warn_of_ids_spelt_twice(edges.ids, monitor);
}

}  // namespace graphad
