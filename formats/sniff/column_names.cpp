#include "formats/sniff/column_names.hpp"

#include <fmt/core.h>

#include "formats/read/input_file.hpp"
#include "formats/read/numbers.hpp"

namespace graphad {
namespace {

// All lists are in order of preference.

constexpr std::string_view id_words =
    "id accountid acctid account acct accountnumber accountno nodeid node vertex customerid "
    "customer clientid userid user address wallet iban graphid rowid key";
constexpr std::string_view label_words =
    "label labels class target y verdict truth groundtruth outcome fraud fraudulent flaggedfraud "
    "laundering sar anomaly anomalous outlier bad suspicious flag flagged illicit phishing "
    "malicious typology alertid alerttype";
constexpr std::string_view remark_words =
    "name names title note notes comment comments remark remarks description memo reason reasons "
    "url uri email date time timestamp reviewer analyst source";
constexpr std::string_view drawing_words =
    "x y z r g b a size width height radius color colour fill shape pos position coords "
    "coordinates geometry font style icon image selected hidden expanded visible label labels "
    "suid";

/// Without a unit in brackets, or a type after a colon as Neo4j writes it.
std::string_view stem_of(std::string_view name) {
  const auto end = name.find_first_of("([:", 1);
  return name.substr(0, end);
}

bool has_word(std::string_view name, std::string_view list) {
  return std::ranges::any_of(words_of(name), [&](const auto& word) { return is_in(list, word); });
}

}  // namespace

Names words_of(std::string_view name) {
  std::string spaced;
  char before = 0;
  for (const char c : stem_of(name)) {
    if (c >= 'A' && c <= 'Z' && before >= 'a' && before <= 'z') spaced += ' ';
    spaced += is_letter(c) || is_digit(c) || (c & 0x80) != 0 ? c : ' ';
    before = c;
  }
  Names words;
  for (const auto word : pieces_of(spaced)) words.push_back(lower_case(word));
  return words;
}

std::string flag_of(Role role) {
  return role == Role::id ? "--edge-id" : fmt::format("--{}", role_names[std::size_t(role)]);
}

std::string listed_columns(const Names& names) {
  constexpr std::size_t most = 500;
  return in_quotes(names, most);
}

bool EdgeColumns::uses(Index column) const {
  return std::ranges::any_of(*this,
                             [&](const auto& of) { return std::ranges::count(of, column) > 0; });
}

Index find_column(const Names& names, std::string_view wanted) {
  auto found = std::ranges::find(names, wanted);
  if (const auto plain = plain_name(wanted); found == names.end() && !plain.empty()) {
    found = std::ranges::find(names, lower_case(wanted), lower_case);
    if (found == names.end() && stem_of(wanted) == wanted) {
      found = std::ranges::find(names, plain, plain_name);
    }
  }
  if (found != names.end()) return found - names.begin();
  const double position = std::ranges::all_of(wanted, is_digit) ? parse_plain_number(wanted) : 0;
  return position >= 1 && position <= double(names.size()) ? Index(position) - 1 : -1;
}

Index require_column(const Names& names, std::string_view wanted, std::string_view flag,
                     const InputFile& file) {
  const auto column = find_column(names, wanted);
  if (column >= 0) return column;
  file.refuse(
      "no_such_column", 0,
      fmt::format("there is no column {} for {}; {}", in_quotes(wanted), flag,
                  names.empty() ? "the file has none" : "choose from " + listed_columns(names)));
}

Index id_column_of(const Names& names) {
  Index best = -1;
  Index best_rank = 0;
  for (Index column = 0; column < std::ssize(names); ++column) {
    auto rank = position_in(id_words, plain_name(names[column]));
    if (rank < 0 && column == 0 && !names[0].empty() && is_id_name(names[0])) rank = 1000;
    if (rank < 0 || (best >= 0 && rank >= best_rank)) continue;
    best = column;
    best_rank = rank;
  }
  return best;
}

std::string plain_name(std::string_view name) {
  std::string plain;
  for (const auto& word : words_of(name)) plain += word;
  return plain;
}

bool is_id_name(std::string_view name) {
  const auto plain = plain_name(name);
  return plain.empty() || is_in(id_words, plain) || is_in("index unnamed row rownumber", plain) ||
         is_in("id uuid guid", words_of(name).back()) || name.find(":ID") != std::string::npos;
}

bool is_label_name(std::string_view name) {
  const auto plain = plain_name(name);
  if (is_in(label_words, plain)) return true;
  return (plain.starts_with("is") && is_in(label_words, plain.substr(2))) ||
         (!plain.empty() && is_in("label fraud laundering", words_of(name).back())) ||
         (!plain.empty() && is_in("label", words_of(name).front()));
}

bool is_remark_name(std::string_view name) {
  const auto words = words_of(name);
  return !words.empty() && is_in(remark_words, words.back());
}

bool is_date_name(std::string_view name) {
  auto words = words_of(name);
  if (words.size() > 1 && is_in("at on", words.back())) words.pop_back();
  return !words.empty() &&
         (is_in("date datum fecha", words.front()) ||
          is_in("dt dob birthday opened created joined registered since", words.back()) ||
          (words.back().ends_with("date") && !is_in("update mandate candidate", words.back())) ||
          words.back().ends_with("datum"));
}

bool is_drawing_name(std::string_view name) {
  return is_in(drawing_words, plain_name(name)) || has_word(name, "color colour font label style");
}

}  // namespace graphad
