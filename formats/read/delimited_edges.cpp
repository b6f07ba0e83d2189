#include <fmt/core.h>

#include "formats/read/edge_values.hpp"
#include "formats/read/graph_formats.hpp"
#include "formats/read/row_reader.hpp"
#include "formats/read/stages.hpp"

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

/// Calls `visit` with each key and value of a flat Python dictionary, without their quotes.
void for_each_entry(std::string_view dictionary,
                    const std::function<void(std::string_view, std::string_view)>& visit) {
  const auto unquoted = [](std::string_view text) {
    text = trimmed(text);
    if (text.starts_with("np.") && text.ends_with(')')) {  // As NumPy 2 prints its numbers.
      text.remove_suffix(1);
      text.remove_prefix(std::min(text.size(), text.find('(') + 1));
    }
    const bool quoted = text.size() >= 2 && (text[0] == '\'' || text[0] == '"');
    return quoted ? text.substr(1, text.size() - 2) : text;
  };
  std::size_t start = 1;
  std::size_t colon = 0;
  int depth = 0;
  char quote = 0;
  for (std::size_t at = 1; at < dictionary.size(); ++at) {
    const char c = dictionary[at];
    if (quote != 0) {
      if (c == quote && dictionary[at - 1] != '\\') quote = 0;
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else if (depth == 0 && c == ':' && colon < start) {
      colon = at;
    } else if (depth == 0 && (c == ',' || c == '}')) {
      if (colon >= start) {
        visit(unquoted(dictionary.substr(start, colon - start)),
              unquoted(dictionary.substr(colon + 1, at - colon - 1)));
      }
      start = at + 1;
    } else {
      depth += c == '(' || c == '[' || c == '{' ? 1 : c == ')' || c == ']' || c == '}' ? -1 : 0;
    }
  }
}

/// The keys of NetworkX's dictionaries act as columns after the two ends.
Names dictionary_names(const Layout& layout, const GraphOptions& options) {
  Names names{"source", "target", "weight"};
  const auto add = [&](std::string_view key, std::string_view = {}) {
    if (names.size() < 100 && std::ranges::count(names, key) == 0) names.emplace_back(key);
  };
  for (const auto& row : layout.sample) for_each_entry(row[2], add);
  for (const auto& key : options.label_columns) add(key);
  return names;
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

EdgeColumns choose_columns(const Layout& layout, const GraphOptions& options, InputFile& file) {
  auto columns = edge_columns_of(layout.names, options.columns, file);
  check_against_sample(columns, layout, options, file);
  if (columns[Role::source].empty() || columns[Role::target].empty())
    take_by_position(columns, layout, options, file);
  warn_of_unused_figures(columns, layout, options, file);
  if (!columns.layout.empty()) file.report.dialect.emplace_back("layout", columns.layout);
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

struct EdgeBlock {
  RowBlock rows;
  std::vector<std::string_view> ends;  ///< The source and target of each edge.
  Texts built;                         ///< The same, where they are not simply cells.
};

/// Reads in three stages that can overlap: cut rows, convert values, number the ends.
class DelimitedEdges {
 public:
  DelimitedEdges(InputFile& file, const GraphOptions& options)
      : file_(file),
        rows_(file, {Expected::Content::edges}),
        layout_(rows_.layout()),
        names_(layout_.dictionary ? dictionary_names(layout_, options) : layout_.names),
        columns_(layout_.dictionary ? attribute_columns(names_, options, file)
                                    : choose_columns(layout_, options, file)),
        sets_(layout_.dictionary ? decltype(sets_){} : end_sets(layout_, columns_, file)),
        ends_are_cells_(columns_[Role::source].size() == 1 && columns_[Role::target].size() == 1 &&
                        sets_[0].empty()),
        values_(file, names_, columns_, options,
                {.separator = layout_.separator,
                 .plain_numbers = layout_.dictionary,
                 .optional_amount =
                     layout_.dictionary || (layout_.separator == ' ' && !layout_.has_header)},
                edges_) {}

  EdgeList read() && {
    std::array<EdgeBlock, stage_slots> blocks;
    run_stages(file_.monitor.workers(), {[&](int slot) { return rows_.next(blocks[slot].rows); },
                                         [&](int slot) { return convert(blocks[slot]); },
                                         [&](int slot) { return number(blocks[slot]); }});
    edges_.directed = direction_in(layout_.comments);
    values_.finish();
    warn_of_totals_node();
    return std::move(edges_);
  }

 private:
  /// A row of totals that has both ends cannot be told from an edge.
  void warn_of_totals_node() const {
    if (edges_.size() == 0) return;
    const std::array source{edges_.ids[edges_.source[edges_.size() - 1]]};
    if (!RowReader::is_totals(source)) return;
    file_.warn("totals_kept",
               fmt::format("took the last row, from {}, for an edge; if it holds totals, remove it",
                           in_quotes(source[0])));
  }

  bool convert(EdgeBlock& block) {
    block.ends.clear();
    block.built = {};
    const Index source = columns_[Role::source][0];
    const Index target = columns_[Role::target][0];
    for (const auto& record : block.rows.records) {
      Cells cells = block.rows[record];
      if (layout_.dictionary) cells = with_entries(cells);
      if (!ends_are_cells_ || cells[source].empty() || cells[target].empty()) {
        if (cells = with_both_ends(cells, record.line); cells.empty()) continue;
      }
      if (!values_.add(cells, record.line)) continue;
      if (ends_are_cells_) {
        block.ends.push_back(cells[source]);
        block.ends.push_back(cells[target]);
      } else {
        block.built.push_back(build_id(sets_[0], columns_[Role::source], cells));
        block.built.push_back(build_id(sets_[1], columns_[Role::target], cells));
      }
    }
    for (Index i = 0; i < block.built.size(); ++i) block.ends.push_back(block.built[i]);
    return true;
  }

  bool number(const EdgeBlock& block) {
    numbers_.resize(block.ends.size());
    edges_.ids.add_all(block.ends, numbers_);
    const Index first = edges_.size();
    const Index count = std::ssize(numbers_) / 2;
    edges_.source.resize(first + count);
    edges_.target.resize(first + count);
    for (Index i = 0; i < count; ++i) {
      edges_.source[first + i] = numbers_[2 * i];
      edges_.target[first + i] = numbers_[2 * i + 1];
    }
    return true;
  }

  Cells with_entries(Cells cells) {
    cells_.assign(names_.size(), {});
    std::ranges::copy(cells.first(2), cells_.begin());
    for_each_entry(cells[2], [&](std::string_view key, std::string_view value) {
      const auto name = std::find(names_.begin() + 2, names_.end(), key);
      if (name != names_.end()) cells_[name - names_.begin()] = value;
    });
    return cells_;
  }

  /// Empty if an end is blank; the row is then rejected, unless it holds totals.
  Cells with_both_ends(Cells cells, Index line) {
    if (columns_.other_target >= 0 && cells[columns_[Role::target][0]].empty()) {
      cells_.assign(cells.begin(), cells.end());
      cells_[columns_[Role::target][0]] = cells[columns_.other_target];
      cells = cells_;
    }
    for (const auto role : {Role::source, Role::target}) {
      for (const Index column : columns_[role]) {
        if (!cells[column].empty()) continue;
        if (RowReader::is_totals(cells)) {
          rows_.count_totals(line);
        } else {
          file_.reject(line, fmt::format("column {} is blank, so the edge has no {}",
                                         in_quotes(names_[column]), role_names[std::size_t(role)]));
        }
        return {};
      }
    }
    return cells;
  }

  std::string_view build_id(const std::string& set, const std::vector<Index>& parts, Cells cells) {
    id_ = set;
    append_id(id_, parts, cells);
    return id_;
  }

  InputFile& file_;
  RowReader rows_;
  const Layout& layout_;
  Names names_;
  EdgeColumns columns_;
  std::array<std::string, 2> sets_;
  bool ends_are_cells_;
  // Each stage's own state starts a cache line, so that the threads do not fight over one.
  alignas(64) EdgeList edges_;
  alignas(64) EdgeValues values_;
  std::vector<std::string_view> cells_;
  std::string id_;
  alignas(64) std::vector<std::int32_t> numbers_;
};

}  // namespace

EdgeList read_delimited_edges(InputFile& file, const GraphOptions& options) {
  return DelimitedEdges(file, options).read();
}

}  // namespace graphad
