#include "formats/sniff/schema.hpp"

#include <fmt/core.h>

#include "formats/read/times.hpp"
#include "formats/sniff/layout.hpp"

namespace graphad {
namespace {

bool is_unix_time(std::string_view cell) {
  const double number = parse_plain_number(cell);
  return cell.size() <= 10 && number >= 6e8 && number < 2.2e9;
}

bool is_clock(std::string_view cell) {
  return cell.find(':') != std::string_view::npos && !is_date(cell) &&
         is_date("2000-01-01 " + std::string(cell));
}

/// As 93000 may be half past nine.
bool may_be_bare_clock(std::string_view cell) {
  return cell.size() <= 6 && std::ranges::all_of(cell, is_digit);
}

bool is_direction(std::string_view cell) {
  return is_in("directed undirected mutual", lower_case(cell));
}

/// Without known names, the columns are: source, target, then an amount, a time or both.
void take_by_position(EdgeColumns& columns, const Layout& layout, const GraphOptions& options,
                      const InputFile& file) {
  std::vector<Index> free;
  for (Index column = 0; column < layout.width(); ++column) {
    const bool blank =
        std::ranges::all_of(layout.sample, [&](const Names& row) { return row[column].empty(); });
    const bool unnamed = layout.has_header ? layout.names[column].empty() : blank;
    if (!unnamed && !columns.uses(column)) free.push_back(column);
  }
  const auto lacking =
      std::size_t(columns[Role::source].empty()) + std::size_t(columns[Role::target].empty());
  if (free.size() < lacking ||
      (lacking > 0 && free.size() > lacking + (layout.has_header ? 1 : 2)) ||
      (lacking == 1 && layout.has_header)) {
    file.refuse("no_endpoints", 0,
                fmt::format("cannot tell which columns hold the source and the target of an edge, "
                            "among {}; name them with --source and --target, or read a table of "
                            "features with --table",
                            in_quotes(layout.names)));
  }
  auto next = free.begin();
  for (const auto role : {Role::source, Role::target}) {
    if (columns[role].empty()) columns[role] = {*next++};
  }
  for (; next != free.end() && lacking > 0; ++next) {
    const bool dated =
        layout.mostly(*next, is_date) || (!layout.has_header && layout.mostly(*next, is_unix_time));
    const auto role = dated || !columns[Role::amount].empty() ? Role::time : Role::amount;
    const bool fits =
        dated || (layout.mostly(*next, is_number) && !is_label_name(layout.names[*next]));
    if (fits && columns[role].empty() && options.columns[role].empty() &&
        (role == Role::amount || dated || !layout.has_header))
      columns[role] = {*next};
  }
  // Between blanks the order is a convention; elsewhere, a row may start with its own number.
  const bool all_used = std::ranges::all_of(free, [&](Index c) { return columns.uses(c); });
  if (!layout.has_header && all_used && (free.size() < 4 || layout.separator == ' ')) return;
  file.warn("roles_assumed",
            fmt::format("took the columns {} and {} for source and target{}; --source and --target "
                        "say otherwise{}",
                        in_quotes(layout.names[columns[Role::source][0]]),
                        in_quotes(layout.names[columns[Role::target][0]]),
                        columns[Role::amount].empty()
                            ? ""
                            : ", and " + in_quotes(layout.names[columns[Role::amount][0]]) +
                                  " for the amount",
                        layout.has_header ? ", and --header no reads their names as an edge" : ""));
}

/// Drops or completes the roles that a name suggested and the values do not bear out.
void check_against_sample(EdgeColumns& columns, const Layout& layout, const GraphOptions& options,
                          const InputFile& file) {
  if (auto& direction = columns[Role::direction]; !direction.empty()) {
    if (plain_name(layout.names[direction[0]]) == "type" &&
        !layout.mostly(direction[0], is_direction))
      direction.clear();
  }
  auto& time = columns[Role::time];
  if (options.columns[Role::time].empty() && !time.empty() && layout.mostly(time[0], is_clock)) {
    for (Index column = 0; column < layout.width() && time.size() == 1; ++column) {
      if (layout.mostly(column, is_date)) time.insert(time.begin(), column);
    }
  }
  if (options.columns[Role::time].empty() && time.size() == 1 &&
      plain_name(layout.names[time[0]]) == "time" && layout.mostly(time[0], may_be_bare_clock)) {
    for (Index column = 0; column < layout.width(); ++column) {
      if (!layout.mostly(column, is_date)) continue;
      file.warn("column_unused",
                fmt::format("took the dates in column {} for the times, and left out the numbers "
                            "in {}; --time says otherwise",
                            in_quotes(layout.names[column]), in_quotes(layout.names[time[0]])));
      time = {column};
      break;
    }
  }
  for (const auto role : {Role::amount, Role::count, Role::time}) {
    auto& of = columns[role];
    if (of.size() != 1 || !options.columns[role].empty() || layout.sample.empty()) continue;
    if (std::ranges::any_of(layout.sample, [&](const Names& row) { return !row[of[0]].empty(); }))
      continue;
    file.warn("empty_column",
              fmt::format(
                  "left out column {}, which is blank in the first rows; --{} uses it all the same",
                  in_quotes(layout.names[of[0]]), role_names[std::size_t(role)]));
    of.clear();
  }
}

void warn_of_unused_figures(const EdgeColumns& columns, const Layout& layout,
                            const GraphOptions& options, const InputFile& file) {
  const auto warn = [&](Role role, bool (*test)(std::string_view)) {
    if (!options.columns[role].empty()) return;
    Names unused;
    for (Index column = 0; column < layout.width() && columns[role].empty(); ++column) {
      const auto& name = layout.names[column];
      if (!columns.uses(column) && layout.mostly(column, test) && !is_id_name(name) &&
          !is_label_name(name) && std::ranges::count(options.label_columns, name) == 0) {
        unused.push_back(name);
      }
    }
    if (unused.empty()) return;
    file.warn(
        "column_unused",
        fmt::format("no column has a name that means the {0}; to use one, such as {1}, pass --{0}",
                    role_names[std::size_t(role)], in_quotes(unused)));
  };
  warn(Role::amount, is_number);
  warn(Role::time, is_date);
}

EdgeColumns choose_columns(const Layout& layout, const GraphOptions& options,
                           const InputFile& file) {
  auto columns = edge_columns_of(layout.names, options.columns, file);
  check_against_sample(columns, layout, options, file);
  if (columns[Role::source].empty() || columns[Role::target].empty())
    take_by_position(columns, layout, options, file);
  warn_of_unused_figures(columns, layout, options, file);
  return columns;
}

/// What SNAP's and KONECT's comments say.
std::optional<bool> direction_in(const Names& comments) {
  for (const auto& comment : comments) {
    const auto text = lower_case(trimmed(std::string_view(comment).substr(1))) + ' ';
    if (text.starts_with("directed ") || text.starts_with("asym ")) return true;
    if (text.starts_with("undirected ") || text.starts_with("sym ") || text.starts_with("bip "))
      return false;
  }
  return {};
}

/// Where the two ends are numbered apart, the name of each end's set, which goes before its ids.
std::array<std::string, 2> end_sets(const Layout& layout, const EdgeColumns& columns,
                                    const InputFile& file) {
  const auto neo4j_space = [&](Role role) {
    const auto& name = layout.names[columns[role][0]];
    const auto open = name.find("_ID(");
    return open == std::string::npos ? "" : name.substr(open + 4, name.size() - open - 5);
  };
  std::array<std::string, 2> sets{neo4j_space(Role::source), neo4j_space(Role::target)};
  if (!layout.comments.empty() && layout.comments[0].starts_with("% bip")) sets = {"left", "right"};
  if (sets[0] == sets[1]) return {};
  file.warn("two_node_sets",
            fmt::format("sources and targets are numbered apart, so their ids start with {} and {}",
                        in_quotes(sets[0] + '_'), in_quotes(sets[1] + '_')));
  return {sets[0] + '_', sets[1] + '_'};
}

Schema as_told(const Names& names, const GraphOptions& options, const InputFile& file) {
  return {.encoding = file.options.encoding,
          .names = names,
          .outside = options.outside,
          .decimal = file.options.decimal,
          .time = {file.options.time_format, file.options.date_order}};
}

}  // namespace

Schema sniff_schema(const Layout& layout, const GraphOptions& options, const InputFile& file) {
  auto schema = as_told(layout.names, options, file);
  if (layout.types.empty()) {
    schema.separator = layout.separator;
    schema.header = layout.has_header ? Header::present : Header::absent;
  }
  schema.columns = choose_columns(layout, options, file);
  schema.prefixes = end_sets(layout, schema.columns, file);
  schema.directed = direction_in(layout.comments);
  return schema;
}

Schema sniff_attributes(const Names& names, const GraphOptions& options, const InputFile& file) {
  auto schema = as_told(names, options, file);
  auto named = options.columns;
  named[Role::source] = {names[0]};
  named[Role::target] = {names[1]};
  schema.columns = edge_columns_of(names, named, file);
  schema.columns[Role::direction].clear();
  return schema;
}

}  // namespace graphad
