#include "formats/sniff/separators.hpp"

#include "formats/read/numbers.hpp"
#include "formats/source/records.hpp"

namespace graphad {
namespace {

bool cuts_better(const SeparatorTrial& trial, const SeparatorTrial& best) {
  if (trial.width < 2 || best.width < 2) return trial.width > 1;
  if (trial.rows_below_title > 0 && best.rows_below_title > 0) {
    return trial.rows_below_title > best.rows_below_title;
  }
  return trial.agreeing > best.agreeing;
}

/// Whether blanks separate the fields, although another separator also cuts every line.
bool blanks_are_better(const SeparatorTrial& blanks, const SeparatorTrial& other) {
  if (blanks.has_dictionary()) return true;
  if (blanks.width <= other.width || blanks.agreeing < other.agreeing) return false;
  if (other.separator == ',') {  // "a b 1,5"
    return other.width == 2 && std::ranges::all_of(blanks.rows.back().cells, [](const auto& cell) {
             return cell.find(',') == std::string::npos || is_number(cell);
           });
  }
  return other.separator == '\t' &&
         blanks.all_rows([](const Names& cells) { return std::ranges::all_of(cells, is_number); });
}

}  // namespace

SeparatorTrial::SeparatorTrial(std::string_view head, char its_separator, Index line)
    : separator(its_separator) {
  std::string text = std::string(head) + '\n';
  Records split;
  RecordSplitter{separator, line}.split(text, split);
  std::map<Index, Index> widths;
  for (const auto& record : split.records) {
    const auto cells = split[record];
    if (rows.size() == sample_rows) break;
    if (std::ranges::none_of(cells, is_filled) || is_comment(cells, separator, record.size))
      continue;
    rows.push_back({Names(cells.begin(), cells.end()), record.line});
    ++widths[record.size];
  }
  for (const auto& [size, count] : widths) {
    if (width == 0 || count >= widths[width]) width = size;
  }
  if (width > 0) agreeing = double(widths[width]) / double(rows.size());
  // Titles may outnumber the rows of a short table.
  if (width == 1 && separator != ' ' && rows.back().cells.size() > 1 &&
      widths.rbegin()->second > 1) {
    width = widths.rbegin()->first;
    rows_below_title = widths[width];
  }
}

bool SeparatorTrial::all_rows(const std::function<bool(const Names&)>& test) const {
  return !rows.empty() && std::ranges::all_of(rows, test, &SampleRow::cells);
}
bool SeparatorTrial::has_dictionary() const {
  return all_rows([](const Names& cells) {
    return cells.size() >= 3 && cells[2].starts_with('{') && cells.back().ends_with('}');
  });
}

SeparatorTrial best_trial(std::string_view head, char given, const Expected& expected, Index line) {
  if (given != 0) {
    if (SeparatorTrial trial(head, given, line); trial.width > 1) return trial;
  }
  SeparatorTrial best(head, '\t', line);
  for (const char separator : {';', '|', ','}) {
    SeparatorTrial trial(head, separator, line);
    if (cuts_better(trial, best)) best = std::move(trial);
  }
  SeparatorTrial blanks(head, ' ', line);
  if (best.width > 1)
    return blanks_are_better(blanks, best) && !best.has_dictionary() ? blanks : best;
  // In a list of ids, "Ann Lee" is one.
  const bool spaced_ids = expected.content == Expected::Content::list && expected.ids != nullptr &&
                          std::ranges::any_of(best.rows, [&](const SampleRow& row) {
                            return expected.ids->find(row.cells[0]) >= 0;
                          });
  return blanks.width > 1 && !spaced_ids ? blanks : SeparatorTrial(head, ',', line);
}

}  // namespace graphad
