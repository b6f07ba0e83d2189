// A result's tables, by name.
#include "formats/findings/tables.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "api/calls.hpp"
#include "api/client.hpp"
#include "formats/arrow/export.hpp"

namespace graphad {
namespace {

/// The ranked rows that belong to a case, case by case.
OutputTable cases_table(const Findings& findings) {
  auto table = ranks_table(findings);
  const auto number = std::ranges::find(table.columns, "case", &OutputTable::Column::name);
  const auto members = std::make_shared<std::vector<Index>>();
  for (Index item = 0; item < table.rows; ++item) {
    if (!std::isnan(number->number(item))) members->push_back(item);
  }
  std::ranges::stable_sort(*members, {}, number->number);
  std::rotate(table.columns.begin(), number, number + 1);
  table.rows = std::ssize(*members);
  for (auto& column : table.columns) {
    if (column.type == OutputTable::Type::text) {
      column.text = [members, of = column.text](Index i, std::string& text) {
        of((*members)[i], text);
      };
    } else {
      column.number = [members, of = column.number](Index i) { return of((*members)[i]); };
    }
  }
  return table;
}

/// The features that the result holds of its ranked rows, the input's first.
std::vector<const Value*> features_in(const Findings& findings) {
  std::vector<const Value*> found;
  for (const auto& [name, value] : findings.values) {
    if (value.type != "features") continue;
    if (findings.ranking && value.rows != findings.ranking->scores.rows) continue;
    found.insert(name.starts_with("input.") ? found.begin() : found.end(), &value);
  }
  return found;
}

/// Side by side. Of columns with one name, the first stays.
OutputTable features_table(const Findings& findings) {
  const auto values = features_in(findings);
  OutputTable table{values.front()->row_count()};
  std::set<std::string> names;
  for (const auto* value : values) {
    if (value->rows != values.front()->rows) continue;
    for (auto& column : value_table(*value).columns) {
      if (names.insert(column.name).second) table.columns.push_back(std::move(column));
    }
  }
  return table;
}

struct NamedTable {
  const char* name;
  bool (*is_in)(const Findings&);
  OutputTable (*make)(const Findings&);
  const char* if_absent;
};

constexpr std::array named_tables{
    NamedTable{"rows", [](const Findings& in) { return in.table.has_value(); },
               [](const Findings& in) { return in.table.value(); }, "this command gives none"},
    NamedTable{"ranks", [](const Findings& in) { return in.ranking.has_value(); }, ranks_table,
               "no step of this run gives scores; add one that does"},
    NamedTable{"patterns", [](const Findings& in) { return in.patterns.has_value(); },
               patterns_table, "this run did not look for any; give the option to the run itself"},
    NamedTable{"cases",
               [](const Findings& in) {
                 const auto* number = in.ranking ? in.ranking->scores.find("column.case") : nullptr;
                 return number != nullptr && number->type != GRAPHAD_TEXT;
               },
               cases_table, "this run made none; `detect` does, on a graph"},
    NamedTable{"features", [](const Findings& in) { return !features_in(in).empty(); },
               features_table,
               "this run kept none; give \"features\" as the option \"keep-value\""},
};

}  // namespace

std::vector<std::string> Result::table_names() const {
  std::vector<std::string> names;
  for (const auto& table : named_tables) {
    if (table.is_in(findings_of(*this))) names.emplace_back(table.name);
  }
  return names;
}

void Result::table(const std::string& name, ArrowArrayStream* stream,
                   const Context& context) const {
  export_table(table_of(*this, name), stream, context);
}

OutputTable table_of(const Value& value) {
  if (is_table(value.type)) return value_table(value);
  throw Error("wrong_type", fmt::format("a value of type {} is no table", value.type));
}

OutputTable table_of(const Result& result, const std::string& name) {
  if (name.find('.') != std::string::npos) return table_of(result.value(name));
  const auto& findings = findings_of(result);
  if (name.empty() && !findings.table) std::ignore = result.scores();
  const std::string_view by_default = findings.table ? "rows" : "ranks";
  const auto* named =
      std::ranges::find(named_tables, name.empty() ? by_default : name, &NamedTable::name);
  if (named == named_tables.end()) {
    refuse_config(name, "no such table; " + suggest(name, result.table_names()), "unknown_value");
  }
  if (!named->is_in(findings)) refuse_config(name, named->if_absent, "nothing_to_write");
  auto table = named->make(findings);
  table.owner = state_of(result);
  return table;
}

void export_table(OutputTable table, ArrowArrayStream* stream, const Context& context) {
  const auto monitor = std::make_shared<Monitor>(context);
  export_table(std::make_shared<const OutputTable>(std::move(table)),
               {monitor->workers().threads, [monitor] { monitor->progress(); }}, stream);
}

const std::map<std::string, Value>& values_of(const Result& result) {
  return findings_of(result).values;
}

}  // namespace graphad
