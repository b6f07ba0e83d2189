#include "jobs/investigate/reviewed_scores.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "formats/findings/tables.hpp"
#include "formats/read/id_rows.hpp"
#include "formats/read/id_table.hpp"
#include "formats/read/numbers.hpp"
#include "formats/read/text.hpp"
#include "formats/sink/cells.hpp"
#include "jobs/input/options.hpp"

namespace graphad {
namespace {

constexpr std::string_view store_columns = "alert case_id alert_status";
/// An earlier run may have written these although this one does not.
constexpr std::string_view columns_of_other_runs = "case typology rule status";

/// What reviewers wrote, for each id that has anything.
struct Remarks {
  std::vector<std::string> columns{"verdict"};
  IdTable ids;
  std::vector<std::vector<std::string>> cells;

  [[nodiscard]] std::string_view at(Index number, std::size_t column) const {
    return number < 0 || column >= cells[number].size() ? std::string_view{}
                                                        : cells[number][column];
  }
  /// Adds it if it is new.
  std::size_t column_named(const std::string& name) {
    if (std::ranges::count(columns, name) == 0) columns.push_back(name);
    return std::ranges::find(columns, name) - columns.begin();
  }
  void set(std::string_view id, std::size_t column, std::string_view text) {
    const auto number = ids.add(id);
    cells.resize(ids.size());
    cells[number].resize(columns.size());
    cells[number][column] = text;
  }
};

/// The apostrophe that guards a formula comes back when the cell is written.
std::string_view without_guard(std::string_view cell) {
  return cell.substr(cell.starts_with('\'') && cell.find_first_of("=+-@'", 1) == 1 ? 1 : 0);
}

/// Whether graphad can have written this cell in its column of that name. If not, a reviewer did.
bool is_our_cell(std::string_view column, std::string_view cell) {
  if (column == "status") return cell == "undecided";
  if (column == "alert") return cell.starts_with("alert-");
  if (column == "case_id") return cell.starts_with("case-");
  if (column == "alert_status") return is_in("new open changed closed reopened", cell);
  if (column == "case") return !std::isnan(parse_plain_number(cell));
  return true;
}

/// For each column of a scores file, whether graphad made it. Reviewers use names such as "rule"
/// and "case_id" too, so the name is not enough: ours stand between the rank and the reason, and
/// the store's come together.
std::vector<bool> made_by_graphad(const Names& names, const std::set<std::string>& ours) {
  const auto place_of = [&](std::string_view name) {
    return std::ranges::find(names, name) - names.begin();
  };
  const auto rank = place_of("rank");
  const auto end = std::min(place_of("reason"), place_of("verdict"));
  const auto is_between = [&](std::string_view name) {
    return rank < place_of(name) && place_of(name) < end;
  };
  const bool had_store = std::ranges::all_of(pieces_of(store_columns), is_between);

  std::vector<bool> made(names.size());
  for (const auto& name : names) {
    if (is_in("id score rank reason", name)) {
      made[place_of(name)] = true;
    } else if (is_between(name)) {
      made[place_of(name)] = is_in(store_columns, name)
                                 ? had_store
                                 : ours.contains(name) || is_in(columns_of_other_runs, name);
    }
  }
  return made;
}

/// Other files than scores have none. `ours` are the names of this run's columns, in lower case.
void read_remarks(InputFile& file, const std::set<std::string>& ours, Remarks& remarks) {
  IdRows rows(file, nullptr);
  if (!rows.is_ranking()) return;
  Names names;
  Names kept_as;
  for (const auto& heading : rows.names()) {
    const auto name = without_guard(heading);
    names.push_back(lower_case(name));
    if (name.empty()) {
      kept_as.push_back(fmt::format("column {}", names.size()));
    } else if (names.back() == "verdict") {
      kept_as.emplace_back("verdict");
    } else {
      kept_as.push_back(fmt::format("{}{}", ours.contains(names.back()) ? "own_" : "", name));
    }
  }
  const auto made = made_by_graphad(names, ours);
  for (std::size_t place = 0; place < names.size(); ++place) {
    if (!made[place]) remarks.column_named(kept_as[place]);
  }
  rows.for_each([&](std::string_view id, Cells cells, Index) {
    // What was just typed into one of our columns comes last, to replace what was kept of it
    // before.
    for (const bool in_ours : {false, true}) {
      for (std::size_t place = 0; place < names.size(); ++place) {
        if (made[place] != in_ours || cells[place].empty()) continue;
        if (in_ours && is_our_cell(names[place], cells[place])) continue;
        remarks.set(id, remarks.column_named(kept_as[place]), without_guard(cells[place]));
      }
    }
  });
}

/// Whether writing the column as numbers gives the same cells.
bool holds_numbers(const Remarks& remarks, std::size_t column) {
  bool has_any = false;
  for (Index number = 0; number < remarks.ids.size(); ++number) {
    const auto cell = remarks.at(number, column);
    std::string written;
    append_number(written, parse_plain_number(cell));
    if (written != cell) return false;
    has_any |= !cell.empty();
  }
  return has_any;
}

void add_remarks(OutputTable& table, const std::shared_ptr<const Remarks>& remarks) {
  // For each row of the table, its number among the remarks. Those that it lacks become rows.
  const Index listed = table.rows;
  const auto numbers = std::make_shared<std::vector<std::int32_t>>(listed);
  std::vector<bool> is_listed(remarks->ids.size());
  for (Index row = 0; row < listed; ++row) {
    std::string id;
    table.columns.front().text(row, id);
    (*numbers)[row] = remarks->ids.find(id);
    if ((*numbers)[row] >= 0) is_listed[(*numbers)[row]] = true;
  }
  for (std::int32_t number = 0; number < remarks->ids.size(); ++number) {
    if (!is_listed[number]) numbers->push_back(number);
  }
  table.rows = std::ssize(*numbers);
  const auto cell = [=](Index row, std::size_t column) {
    return remarks->at((*numbers)[row], column);
  };

  for (auto& column : table.columns) {
    if (column.type != OutputTable::Type::text) {
      column.number = [=, own = column.number](Index row) { return row < listed ? own(row) : NAN; };
      continue;
    }
    column.text = [=, own = column.text, name = column.name](Index row, std::string& text) {
      const auto before = text.size();
      if (row < listed) own(row, text);
      if (name == "id" && row >= listed) text += remarks->ids[(*numbers)[row]];
      // "escalated" is no label, so the ranking does not know of it.
      if (name == "verdict" && text.size() == before &&
          (row >= listed || lower_case(cell(row, 0)) == "escalated")) {
        text += cell(row, 0);
      }
    };
  }
  for (std::size_t column = 1; column < remarks->columns.size(); ++column) {
    if (holds_numbers(*remarks, column)) {
      table.add_number(remarks->columns[column],
                       [=](Index row) { return parse_plain_number(cell(row, column)); });
    } else {
      table.add_text(remarks->columns[column], [=](Index row) { return cell(row, column); });
    }
  }
}

void warn_of_cleared(const Ranking& ranking, const Remarks& remarks, Monitor& monitor) {
  if (ranking.queue == 0) return;
  const auto scores = ranking.scores.vector("score");
  const auto& ids = ranking.scores.rows->ids;
  std::vector<std::string> topping;
  for (const auto row : std::span(ranking.order).subspan(ranking.queue)) {
    if (ranking.verdicts[row] == Ranking::good && scores[row] > scores[ranking.order.front()] &&
        !remarks.at(remarks.ids.find(ids[row]), 0).empty()) {
      topping.emplace_back(ids[row]);
    }
  }
  if (topping.empty()) return;
  monitor.warn(
      "cleared_would_top",
      fmt::format("{} that you cleared would now top the list: {}; take the verdict away to "
                  "see it again, or use --store, which reopens on new activity",
                  counted(std::ssize(topping), "row"), in_quotes(topping)));
}

}  // namespace

void carry_reviews_over(const Config& config, Findings& findings, Monitor& monitor) {
  if (config.audit || !findings.ranking) return;
  const auto options = InputOptions::of(config.input);
  std::set<std::string> ours;
  for (const auto& column : ranks_table(findings).columns) ours.insert(lower_case(column.name));
  const auto remarks = std::make_shared<Remarks>();
  for (const auto& path : options.label_paths) {
    std::error_code missing;
    if (!std::filesystem::is_regular_file(path, missing)) continue;
    Monitor warned_already;
    InputFile file(path, options.reading, warned_already);
    read_remarks(file, ours, *remarks);
  }
  if (remarks->ids.size() == 0 && remarks->columns.size() == 1) return;
  findings.amend_ranks = [remarks](OutputTable& table) { add_remarks(table, remarks); };
  if (!config.output.contains("store")) warn_of_cleared(*findings.ranking, *remarks, monitor);
}

}  // namespace graphad
