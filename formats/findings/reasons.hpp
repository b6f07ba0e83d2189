// The one place where contributions become words.
#pragma once

#include <graphad/value.hpp>

#include "support/wording.hpp"

namespace graphad {

/// Each row's reason: its `alert`, if any, and then the step's own `column.reason` if it gave one,
/// else its contributions in words, largest first. After the first, those with under a twentieth of
/// the score are left out. One with a share of exactly 0 is a remark, such as a pattern that the
/// row is in, and stays.
class Reasons {
 public:
  explicit Reasons(Value scores);

  /// Rows are listed by rank, and so are read from all over memory.
  void prefetch(Index row) const;
  void append(std::string& text, Index row) const;
  [[nodiscard]] std::string of(Index row) const;

 private:
  enum class Slot { none, value, typical, other, plural, brace };
  enum class Style { plain, percent, duration };
  /// Words, and then a figure.
  struct Piece {
    std::string words;
    Slot slot = Slot::none;
    Style style = Style::plain;
  };

  static std::vector<Piece> pieces_of(std::string_view phrase);
  void append_piece(std::string& text, const Piece& piece, const Contribution& item) const;

  Value scores_;
  ContributionsView why_;
  TextView alert_, given_;
  std::vector<std::vector<Piece>> phrases_;
};

}  // namespace graphad
