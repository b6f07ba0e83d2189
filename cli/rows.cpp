// A result's rows on standard output.
#include <fmt/core.h>

#include <cmath>

#include "cli/command.hpp"
#include "cli/terminal.hpp"

namespace graphad::cli {
namespace {

/// One long id would push every row's reason off the screen.
std::string clipped(std::string text) {
  std::size_t end = 70;
  if (text.size() <= end) return text;
  while (end > 0 && (text[end] & 0xc0) == 0x80) --end;
  return text.replace(end, text.size(), "...");
}

/// Scores need few digits, and money its cents.
std::string shown_cell(const OutputTable::Column& column, Index row) {
  if (column.type == OutputTable::Type::text && column.name != "reason")
    return clipped(plain_cell(column, row));
  if (column.type != OutputTable::Type::number) return plain_cell(column, row);
  const double number = column.number(row);
  if (std::isnan(number) || number == std::floor(number)) return plain_cell(column, row);
  return std::abs(number) >= 100 ? fmt::format("{:.2f}", number) : fmt::format("{:.4g}", number);
}

/// Without the columns that are blank in all of them.
void print_rows(const OutputTable& table, Index count) {
  std::vector<std::vector<std::string>> rows(count + 1);
  for (const auto& column : table.columns) {
    bool filled = count == 0 || column.name == "score" || column.name == "reason";
    rows[0].push_back(column.name);
    for (Index row = 0; row < count; ++row) {
      filled |= !rows[row + 1].emplace_back(shown_cell(column, row)).empty();
    }
    if (filled) continue;
    for (auto& cells : rows) cells.pop_back();
  }
  print(table_of(rows, terminal_width()));
}

void print_queue(const Result& result, OutputTable table, bool limited) {
  const auto ranked = result.ranked();
  const Index queue =
      std::ranges::find_if(ranked, [&](Index row) { return !result.verdict(row).empty(); }) -
      ranked.begin();
  // Where every row has a verdict there is no queue, and the rows are shown all the same.
  constexpr Index screenful = 20;
  const Index shown =
      limited && queue > 0 ? queue : std::min(queue > 0 ? queue : table.rows, screenful);

  auto& columns = table.columns;
  std::ranges::stable_partition(columns, [](const auto& column) { return column.name == "rank"; });
  std::erase_if(columns, [](const auto& column) { return column.name == "verdict"; });
  std::ranges::stable_partition(columns,
                                [](const auto& column) { return column.name != "reason"; });
  print_rows(table, shown);

  const auto& rows = *result.scores().rows;
  if (shown == rows.ids.size()) return;
  auto total = std::to_string(rows.ids.size());
  for (auto comma = std::ssize(total) - 3; comma > 0; comma -= 3) total.insert(comma, ",");
  print(fmt::format(
      "\nThe first {} of {} {}. For more: --top N, -o scores.csv or --report report.html\n", shown,
      total, printable(rows.name)));
}

}  // namespace

void show_rows(const Invocation& invocation, const Result& result, const Context& context) {
  if (!has_unsaved_rows(result)) return;
  if (terminal_width() == 0) {
    clear_progress();
    return result.write({{"output", "-"}},
                        {.threads = context.threads, .cancelled = context.cancelled});
  }
  const auto table = graphad::table_of(result);
  if (has_scores(result)) return print_queue(result, table, invocation.options.contains("top"));
  constexpr Index most = 200;
  print_rows(table, std::min(most, table.rows));
  if (table.rows > most)
    print(fmt::format("\nThe first {} of {} rows. For all: -o FILE\n", most, table.rows));
}

}  // namespace graphad::cli
