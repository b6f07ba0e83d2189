// Reading a file by a schema that was saved: strictly for --schema, and as far as it fits for a
// model, whose new data may come from another export or in another format.
#include <fmt/core.h>

#include "formats/read/times.hpp"
#include "formats/sniff/sniffing.hpp"

namespace graphad {
namespace {

/// Returns false if the file lacks a column that a model cannot do without.
bool find_saved_columns(const Sniffing& sniffing, const Schema& saved, EdgeColumns& columns) {
  const auto& names = sniffing.layout.names;
  for (const auto role : all_roles) {
    if (sniffing.is_told(role)) continue;
    for (const Index column : saved.columns[role]) {
      const auto& name = saved.names[column];
      columns[role].push_back(
          sniffing.options.saved_by_model
              ? find_column(names, name)
              : require_column(names, name,
                               fmt::format("the {} in --schema", role_names[std::size_t(role)]),
                               sniffing.file));
    }
    if (std::ranges::count(columns[role], -1) == 0) continue;
    if (role != Role::id && role != Role::currency && role != Role::direction) return false;
    columns[role].clear();
  }
  if (saved.columns.other_target >= 0) {
    columns.other_target = find_column(names, saved.names[saved.columns.other_target]);
  }
  return true;
}

/// Whether the role has other columns than it had, by the user's word.
bool is_recast(Role role, const Schema& schema, const Schema& saved) {
  return !std::ranges::equal(schema.columns[role], saved.columns[role], [&](Index now, Index then) {
    return now == find_column(schema.names, saved.names[then]);
  });
}

DecimalMark mark_that_fits(const Sniffing& sniffing, DecimalMark saved) {
  // What another program wrote may have another mark.
  if (sniffing.options.saved_by_model &&
      sniffing.schema.separator != sniffing.options.saved->separator) {
    return DecimalMark::unknown;
  }
  for (const Index column : sniffing.schema.columns[Role::amount]) {
    if (sniffing.is_stored_as(column, Stored::number)) return DecimalMark::unknown;
    const bool fits = sniffing.all_cells(column, [&](std::string_view cell) {
      return !is_number(cell) || !std::isnan(NumberReader(saved).read(cell, {}));
    });
    if (!fits && sniffing.options.saved_by_model) return DecimalMark::unknown;
  }
  return saved;
}

/// Steps may pass through numbers that look like dates, and spreadsheet days look like steps.
bool may_be_in_unit(TimeUnit saved, TimeUnit seeming) {
  if (saved == TimeUnit::steps) return seeming == saved || seeming >= TimeUnit::digits;
  return seeming == saved || (saved == TimeUnit::spreadsheet_days &&
                              (seeming == TimeUnit::steps || seeming == TimeUnit::unknown));
}

TimeNotation notation_that_fits(const Sniffing& sniffing, TimeNotation saved) {
  const auto& columns = sniffing.schema.columns[Role::time];
  if (columns.empty()) return {};
  if (sniffing.is_stored_as(columns[0], Stored::time)) return {.clock_digits = saved.clock_digits};
  if (!sniffing.options.saved_by_model) return saved;
  if (!may_be_in_unit(saved.unit, sniffing.profiles[columns[0]].unit))
    saved.unit = TimeUnit::unknown;
  // A value that only a fresh look can read shows that the notation has changed.
  const bool changed = std::ranges::any_of(sniffing.layout.sample, [&](const Names& row) {
    auto text = row[columns[0]];
    for (std::size_t i = 1; i < columns.size(); ++i) text.append(" ").append(row[columns[i]]);
    return is_date(text) && std::isnan(TimeReader(saved, DecimalMark::unknown).read(text, {}));
  });
  return changed ? TimeNotation{} : saved;
}

}  // namespace

bool replay_saved(Sniffing& sniffing) {
  const auto& saved = *sniffing.options.saved;
  auto& schema = sniffing.schema;
  if (schema.outside.empty()) schema.outside = saved.outside;
  // Positions that were saved say nothing about a file that names its columns.
  const auto is_named = [](const auto& name) { return is_role_name(name); };
  if (sniffing.options.saved_by_model && saved.header == Header::absent &&
      std::ranges::count_if(schema.names, is_named) >= 2) {
    return false;
  }
  auto columns = schema.columns;
  if (!find_saved_columns(sniffing, saved, columns)) {
    sniffing.file.warn(
        "schema_differs",
        fmt::format("lacks some of the columns that the model was fitted on ({}), so "
                    "their roles were found anew; `graphad inspect` shows them",
                    in_quotes(saved.names)));
    return false;
  }
  schema.columns = std::move(columns);

  schema.flow = saved.flow;
  schema.words_in = saved.words_in;
  schema.words_out = saved.words_out;
  const bool other_amount = is_recast(Role::amount, schema, saved) && saved.flow >= Flow::by_sign;
  if (other_amount || is_recast(Role::side, schema, saved) ||
      (sniffing.is_told(Role::side) && saved.flow != Flow::by_side)) {
    find_flow(sniffing);
  }
  schema.prefixes = saved.prefixes;
  schema.prefixes_if_shared = saved.prefixes_if_shared;
  schema.directed = saved.directed;

  if (schema.decimal == DecimalMark::unknown)
    schema.decimal = mark_that_fits(sniffing, saved.decimal);
  const bool other_times = is_recast(Role::time, schema, saved) || !schema.time.format.empty();
  if (other_times) {
    find_time_notation(sniffing);
  } else {
    const auto told = schema.time.order;
    schema.time = notation_that_fits(sniffing, saved.time);
    if (told != DateOrder::unknown) schema.time.order = told;
  }
  return true;
}

ReadOptions with_saved_dialect(ReadOptions options, const GraphOptions& graph) {
  if (!graph.saved) return options;
  const auto& saved = *graph.saved;
  if (options.encoding.empty()) options.encoding = saved.encoding;
  options.usual_separator = saved.separator;
  if (saved.header == Header::present) options.usual_names = saved.names;
  // A model's new data may have no header, and its first row must not be lost.
  if (options.header == Header::unknown && !graph.saved_by_model) options.header = saved.header;
  return options;
}

}  // namespace graphad
