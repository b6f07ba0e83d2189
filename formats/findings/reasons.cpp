#include "formats/findings/reasons.hpp"

#include <array>
#include <cmath>

namespace graphad {

Reasons::Reasons(Value scores) : scores_(std::move(scores)), why_(scores_.contributions()) {
  if (scores_.has("alert")) alert_ = scores_.texts("alert");
  if (scores_.has("column.reason")) given_ = scores_.texts("column.reason");
  for (Index cause = 0; cause < why_.causes.size(); ++cause) {
    if (!why_.phrases.empty() && !why_.phrases[cause].empty()) {
      phrases_.push_back(pieces_of(why_.phrases[cause]));
    } else {
      // The name is the user's text: braces in it are not slots.
      phrases_.push_back(pieces_of(" is {value} (typical: {typical})"));
      phrases_.back().front().words.insert(0, why_.causes[cause]);
    }
  }
}

std::vector<Reasons::Piece> Reasons::pieces_of(std::string_view phrase) {
  static const std::array<Piece, 9> slots{{{"{value}", Slot::value},
                                           {"{value:percent}", Slot::value, Style::percent},
                                           {"{value:duration}", Slot::value, Style::duration},
                                           {"{typical}", Slot::typical},
                                           {"{typical:percent}", Slot::typical, Style::percent},
                                           {"{typical:duration}", Slot::typical, Style::duration},
                                           {"{other}", Slot::other},
                                           {"{s}", Slot::plural},
                                           {"{brace}", Slot::brace}}};
  std::vector<Piece> pieces(1);
  while (!phrase.empty()) {
    const auto words = phrase.substr(0, phrase.find('{'));
    pieces.back().words += words;
    phrase.remove_prefix(words.size());
    if (phrase.empty()) break;
    const auto* slot = std::ranges::find_if(
        slots, [&](const Piece& known) { return phrase.starts_with(known.words); });
    if (slot == slots.end()) {
      pieces.back().words += phrase.front();
      phrase.remove_prefix(1);
    } else {
      pieces.back().slot = slot->slot;
      pieces.back().style = slot->style;
      pieces.emplace_back();
      phrase.remove_prefix(slot->words.size());
    }
  }
  return pieces;
}

void Reasons::append_piece(std::string& text, const Piece& piece, const Contribution& item) const {
  text += piece.words;
  const double figure = piece.slot == Slot::value ? item.value : item.typical;
  if (piece.slot == Slot::none) return;
  if (piece.slot == Slot::other) {
    text += item.other < 0 ? "another row" : scores_.rows->ids[item.other];
  } else if (piece.slot == Slot::brace) {
    text += '{';
  } else if (piece.slot == Slot::plural) {
    if (item.value != 1) text += 's';
  } else if (piece.style == Style::percent) {
    const double percent = 100 * figure;
    text.append(figure_in_words(std::abs(percent) < 1 ? percent : std::round(percent))) += '%';
  } else {
    text += piece.style == Style::duration ? duration_in_words(figure) : figure_in_words(figure);
  }
}

void Reasons::append(std::string& text, Index row) const {
  const auto start = text.size();
  if (!alert_.empty()) text += alert_[row];
  if (!given_.empty()) {
    if (text.size() > start && !given_[row].empty()) text += "; ";
    text += given_[row];
    return;
  }
  for (Index place = 0; place < why_.width(); ++place) {
    const auto item = why_.at(row, place);
    const bool slight = item.share > 0 && item.share < 0.05;
    if (item.cause < 0 || (text.size() > start && slight)) continue;
    if (text.size() > start) text += "; ";
    for (const auto& piece : phrases_[item.cause]) append_piece(text, piece, item);
  }
}

void Reasons::prefetch(Index row) const {
  for (const auto& cells : {why_.share, why_.value, why_.typical})
    __builtin_prefetch(cells.row(row).data());
  for (const auto& cells : {why_.cause, why_.other}) __builtin_prefetch(cells.row(row).data());
}

std::string Reasons::of(Index row) const {
  std::string text;
  text.reserve(256);
  append(text, row);
  return text;
}

}  // namespace graphad
