#include "formats/sniff/header.hpp"

#include <fmt/core.h>

#include "formats/read/dates.hpp"
#include "formats/sniff/vocabulary.hpp"

namespace graphad {
namespace {

constexpr std::size_t most_title_rows = 40;

bool has_digit(std::string_view cell) { return std::ranges::any_of(cell, is_digit); }
bool is_figure(std::string_view cell) { return is_number(cell) || is_date(cell); }
bool is_worded(const SampleRow& row) { return std::ranges::none_of(row.cells, is_figure); }
bool is_known_name(std::string_view cell) {
  return !plain_name(cell).empty() &&
         (is_id_name(cell) || is_label_name(cell) || is_role_name(cell));
}

/// The first row that is about as full as the table's; `candidates` if there is none.
std::size_t first_full_row(const SeparatorTrial& trial, std::size_t candidates) {
  Index fullest = 0;
  for (const auto& row : trial.rows) fullest = std::max(fullest, row.count(is_filled));
  const auto is_full = [&](const SampleRow& row) {
    const auto filled = row.count(is_filled);
    return filled >= std::min<Index>(2, trial.width) &&
           2 * filled >= std::min(fullest, trial.width) && std::ssize(row.cells) + 1 >= trial.width;
  };
  std::size_t first = 0;
  while (first < candidates && !is_full(trial.rows[first])) ++first;
  return first;
}

/// The top row, compared cell by cell with the rows below it.
class TopRow {
 public:
  TopRow(const SampleRow& top, const Layout& below, const Expected& expected)
      : cells_(top.cells), below_(below), expected_(expected), worded_(is_worded(top)) {
    for (std::size_t column = 0; column < cells_.size(); ++column) {
      if (known_names_ < 2 && is_known_name(cells_[column]) && !recurs(column)) ++known_names_;
      // One such cell settles it, unless others are like the data.
      if (unlike_ > 0 && (worded_ || !of_edges())) continue;
      unlike_ += Index(is_word_above_figures(column));
      alike_ += Index(!worded_ && of_edges() && (is_figure(cells_[column]) || recurs(column)));
    }
  }

  [[nodiscard]] bool starts_with_known_id() const {
    return !of_edges() && expected_.ids != nullptr && expected_.ids->find(cells_[0]) >= 0 &&
           known_names_ < 2 && !counts_up();
  }

  [[nodiscard]] bool has_known_names() const {
    if (of_edges()) return known_names_ == 2 && (worded_ || unlike_ > 0);
    if (expected_.content == Expected::Content::list && std::ranges::count(cells_, "id") == 1)
      return true;
    return known_names_ == 2 || (known_names_ == 1 && (unlike_ > 0 || is_known_name(cells_[0])));
  }

  /// A wide table may have years or other figures among its names.
  [[nodiscard]] bool is_unlike_the_data() const {
    return counts_up() || (unlike_ > alike_ && (worded_ || cells_.size() > 4));
  }

  [[nodiscard]] bool is_like_the_data() const {
    return !worded_ || recurs(0) || (cells_.size() > 1 && recurs(1));
  }

 private:
  [[nodiscard]] bool of_edges() const { return expected_.content == Expected::Content::edges; }

  /// In its own column or, as an edge's end, in the other end's.
  [[nodiscard]] bool recurs(std::size_t column) const {
    const auto& cell = cells_[column];
    const bool is_end = of_edges() && column < 2 && cells_.size() > 1;
    return is_filled(cell) && std::ranges::any_of(below_.sample, [&](const Names& row) {
             return (row[column] == cell || (is_end && row[1 - column] == cell)) && row != cells_;
           });
  }

  [[nodiscard]] bool is_word_above_figures(std::size_t column) const {
    const auto& cell = cells_[column];
    if (means_missing(cell) || is_figure(cell)) return false;
    const bool above_codes =
        below_.sample.size() >= 5 && !has_digit(cell) && below_.mostly(Index(column), has_digit);
    return (above_codes || below_.mostly(Index(column), is_figure)) && !recurs(column);
  }

  /// 0, 1, 2 and so on, as pandas names a table's columns, perhaps after a blank for its index.
  [[nodiscard]] bool counts_up() const {
    const std::size_t first = cells_[0].empty() ? 1 : 0;
    for (auto column = first; column < cells_.size(); ++column) {
      if (cells_[column] != std::to_string(column - first)) return false;
    }
    return cells_.size() >= 3 && !of_edges();
  }

  const Names& cells_;
  const Layout& below_;
  const Expected& expected_;
  bool worded_;
  Index known_names_ = 0;  ///< Counted up to 2.
  Index unlike_ = 0;
  Index alike_ = 0;
};

}  // namespace

std::size_t first_table_row(const SeparatorTrial& trial) {
  const auto candidates = std::min(trial.rows.size(), most_title_rows);
  const auto first = first_full_row(trial, candidates);
  if (first == candidates) return 0;
  std::size_t best = first;
  Index most = trial.rows[first].count(is_known_name);
  for (auto i = first + 1; i < candidates; ++i) {
    // Without a header, short rows are data with something left out.
    if (!is_worded(trial.rows[i])) continue;
    if (const auto known = trial.rows[i].count(is_known_name); known > std::max<Index>(most, 1)) {
      best = i;
      most = known;
    }
  }
  if (best > first || most > 0 || trial.separator != ' ') return best;
  // Between blanks, the words of a title look like fields.
  const auto is_title = [&](const SampleRow& row) {
    return std::ssize(row.cells) > trial.width && is_worded(row);
  };
  while (best + 1 < candidates && is_title(trial.rows[best])) ++best;
  return best;
}

bool is_header(const SampleRow& top, const Layout& below, const Expected& expected,
               const InputFile& file) {
  const auto& options = file.options;
  const auto is_usual = [&](const auto& name) { return std::ranges::count(top.cells, name) > 0; };
  if (std::ranges::count_if(options.usual_names, is_usual) >= 2) return true;
  const TopRow row(top, below, expected);
  const bool is_data = row.starts_with_known_id();
  if (!is_data && row.has_known_names()) return true;
  if (options.header != Header::unknown) return options.header == Header::present;
  if (is_data) return false;
  if (row.is_unlike_the_data()) return true;
  if (row.is_like_the_data()) return false;
  if (expected.content == Expected::Content::edges) {
    file.warn("no_header", fmt::format("took line {} ({}) for an edge; if it names the columns, "
                                       "pass --header yes",
                                       top.line, in_quotes(top.cells)));
  }
  return expected.content == Expected::Content::table;
}

Names header_in_comments(const Layout& layout, Index width) {
  if (layout.comments.empty()) return {};
  constexpr std::string_view zeek_mark = "#fields\t";
  const auto of_zeek = std::ranges::find_if(
      layout.comments, [&](const auto& line) { return line.starts_with(zeek_mark); });
  const bool marked = of_zeek != layout.comments.end();
  const auto line = marked ? of_zeek->substr(zeek_mark.size()) : layout.comments.back().substr(1);
  const SeparatorTrial trial(line, layout.separator, 1);
  if (trial.width != width || trial.rows.empty()) return {};
  return marked || trial.rows[0].count(is_known_name) >= 2 ? trial.rows[0].cells : Names{};
}

}  // namespace graphad
