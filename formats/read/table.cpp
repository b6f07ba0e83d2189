#include "formats/read/table.hpp"

#include <fmt/core.h>

#include <graphad/frame.hpp>
#include <set>

#include "formats/read/dates.hpp"
#include "formats/read/numbers.hpp"
#include "formats/read/row_filter.hpp"
#include "formats/read/table_encoding.hpp"
#include "formats/read/times.hpp"
#include "formats/sniff/id_columns.hpp"
#include "formats/source/frame_source.hpp"

namespace graphad {
namespace {

using Kind = TableColumn::Kind;

bool is_truth(std::string_view text) { return !std::isnan(parse_truth(text)); }
bool is_quantity(std::string_view text) { return is_number(text) || is_truth(text); }

bool is_named(const Names& wanted, const std::string& name) {
  return std::ranges::any_of(wanted, [&](const auto& one) {
    return one == name || (!name.empty() && lower_case(one) == lower_case(name));
  });
}

/// -1 if the rows are to be numbered. The rows of a frame have ids of their own to fall back on.
Index find_id_column(const Layout& layout, const TableOptions& options, bool is_frame) {
  if (options.nodes != nullptr) {
    const auto column = sniff_node_ids(layout, *options.nodes);
    return is_frame ? column : std::max<Index>(column, 0);
  }
  const auto& first = layout.names[0];
  return sniff_table_ids(layout,
                         is_named(options.label_columns, first) ||
                             (options.encoding != nullptr && options.encoding->uses(first)));
}

class TableReader {
 public:
  TableReader(InputFile& file, const TableOptions& options)
      : file_(file),
        source_(open_source(file, {Expected::Content::table, options.nodes})),
        layout_(source_->layout()),
        filter_(options.where, *source_, file.options.decimal),
        id_columns_(table_id_columns(layout_, options, file)) {
    std::vector<bool> taken(layout_.width());
    for (const Index column : id_columns_) {
      source_->require_cells(column, "ids");
      taken[column] = true;
    }
    if (id_columns_.empty() && file.data != nullptr && file.data->frame && file.data->frame->ids) {
      own_ids_ = frame_ids(file, *file.data->frame);
    }
    const auto set_apart = [&](const Names& names, const char* role,
                               std::vector<CodedColumn>& into) {
      std::vector<Index> columns;
      for (const auto& wanted : names) {
        const auto column = find_column(layout_.names, wanted);
        if (column < 0) continue;
        source_->require_cells(column, fmt::format("{}s", role));
        taken[column] = true;
        columns.push_back(column);
        into.emplace_back(wanted);
        file.report.roles.emplace_back(role, Names{layout_.names[column]});
      }
      return columns;
    };
    label_columns_ = set_apart(options.label_columns, "label", table_.labels);
    key_columns_ = set_apart(options.key_columns, "key", table_.keys);
    for (const auto& name : options.drop) {
      if (const auto column = find_column(layout_.names, name); column >= 0) taken[column] = true;
    }
    if (options.encoding != nullptr) {
      const auto places = options.encoding->places_in(layout_.names);
      for (std::size_t i = 0; i < places.size(); ++i) {
        const auto& code = options.encoding->columns()[i];
        if (places[i] < 0) continue;
        source_->require_cells(places[i], "a feature");
        add_column(places[i], code.name, code.kind());
        taken[places[i]] = true;
      }
      // Dates are no features, but beside a graph they tell steps how old an account is.
      for (Index column = 0; column < layout_.width() && options.nodes != nullptr; ++column) {
        if (taken[column]) continue;
        const auto name = feature_column_name(layout_.names, column);
        if (layout_.mostly(column, is_date)) {
          add_column(column, name, Kind::categories);
        } else if (is_date_name(name) && layout_.mostly(column, is_number)) {
          add_column(column, name, Kind::numbers);
        }
      }
      return;
    }
    std::set<Index> as_text;
    for (const auto& name : options.categories) {
      as_text.insert(find_column(layout_.names, name));
    }
    Names nested;
    for (Index column = 0; column < layout_.width(); ++column) {
      if (taken[column]) continue;
      if (source_->types()[column] == ColumnType::nested) {
        nested.push_back(layout_.names[column]);
        continue;
      }
      add_column(column, feature_column_name(layout_.names, column),
                 as_text.contains(column) ? Kind::categories : kind_in_sample(column));
    }
    warn_of_columns_left_out(nested, "they hold lists, records or bytes", file.monitor);
  }

  Table read() && {
    for_each_row(*source_, [&](const BatchRow& row) { add_row(row); });
    // A column that cannot tell its decimal mark follows one that can.
    const auto settled = std::ranges::find_if(numbers_, &NumberReader::knows_mark);
    for (std::size_t i = 0; i < numbers_.size(); ++i) {
      if (settled != numbers_.end()) numbers_[i].follow(*settled);
      numbers_[i].finish(table_.columns[i].numbers.span(), layout_.separator, file_);
    }
    file_.report.rows = table_.ids.size();
    const Index filtered = filter_.finish();
    if (table_.ids.size() > 0) return std::move(table_);
    if (filtered > 0) file_.refuse("bad_where", 0, "--where leaves no row; loosen it");
    file_.finish();  // It names the first fault, if all the rows were skipped.
    file_.refuse("empty_file", 0, "the table has no rows");
  }

 private:
  void add_column(Index column, const std::string& name, Kind kind) {
    places_.push_back(column);
    table_.columns.push_back({name, kind});
    numbers_.emplace_back(file_.options.decimal);
  }

  [[nodiscard]] Kind kind_in_sample(Index column) const {
    // Codes that a typed source calls categories are no quantities, though they look like numbers.
    const bool coded = source_->types()[column] == ColumnType::category;
    if (layout_.mostly(column, coded ? is_truth : is_quantity)) return Kind::numbers;
    const auto missing = [&](const Names& row) { return means_missing(row[column]); };
    return std::ranges::all_of(layout_.sample, missing) ? Kind::blank : Kind::categories;
  }

  void name_row(const BatchRow& cells) {
    id_.clear();
    if (!id_columns_.empty()) return cells.append_id(id_, id_columns_);
    // Rows in memory count from 0.
    const Index position = file_.data != nullptr ? cells.line() - 1 : rows_seen_;
    id_ = position < own_ids_.size() ? own_ids_[position] : std::to_string(position);
  }

  void add_row(const BatchRow& cells) {
    const Index row = table_.ids.size();
    const Index line = cells.line();
    ++rows_seen_;
    if (!filter_.keeps(cells)) return;
    name_row(cells);
    if (id_.empty()) return file_.reject(line, "the row has no id");
    if (table_.ids.find(id_) >= 0) {
      return file_.reject(line, fmt::format("an earlier row also has the id {} (--id names another "
                                            "column, and --id none numbers the rows)",
                                            in_quotes(id_)));
    }
    if (!add_numbers(cells, row)) return;
    for (std::size_t i = 0; i < places_.size(); ++i) {
      auto& column = table_.columns[i];
      if (column.kind != Kind::categories) continue;
      const auto text = cells.text(places_[i], buffer_);
      if (!is_missing_category(text)) column.categories.set(row, text);
    }
    for (std::size_t i = 0; i < label_columns_.size(); ++i) {
      table_.labels[i].set(row, cells.text(label_columns_[i], buffer_));
    }
    for (std::size_t i = 0; i < key_columns_.size(); ++i) {
      table_.keys[i].set(row, cells.text(key_columns_[i], buffer_));
    }
    table_.ids.add(id_);
  }

  bool add_numbers(const BatchRow& cells, Index row) {
    for (std::size_t i = 0; i < places_.size(); ++i) {
      auto& column = table_.columns[i];
      if (column.kind == Kind::blank) {
        const auto text = cells.text(places_[i], buffer_);
        if (means_missing(text)) continue;
        const bool coded = cells.column(places_[i]).type == ColumnType::category;
        column.kind = (coded ? is_truth : is_quantity)(text) ? Kind::numbers : Kind::categories;
        if (column.kind == Kind::numbers) column.numbers.resize(row, no_number);
      }
      if (column.kind != Kind::numbers) continue;
      const auto number = read_feature(numbers_[i], cells, places_[i], row, column.name, file_);
      if (!number) {
        forget_row(row);
        return false;
      }
      column.numbers.push_back(*number);
    }
    return true;
  }

  void forget_row(Index row) {
    for (auto& column : table_.columns) column.numbers.resize(std::min(column.numbers.size(), row));
    for (auto& reader : numbers_) reader.forget_from(row);
  }

  InputFile& file_;
  std::unique_ptr<Source> source_;
  const Layout& layout_;
  RowFilter filter_;
  Texts own_ids_;  ///< Of a frame.
  std::vector<Index> id_columns_;
  std::vector<Index> label_columns_, key_columns_;
  std::vector<Index> places_;  ///< In the file, of each of the table's columns.
  std::vector<NumberReader> numbers_;
  Table table_;
  std::string id_, buffer_;
  Index rows_seen_ = 0;
};

CodedColumn texts_by_node(const Attribute& attribute, Index nodes, bool keep_missing) {
  CodedColumn column{attribute.name};
  const auto code_of = [&](std::string_view text) {
    const bool missing = keep_missing ? text.empty() : is_missing_category(text);
    return missing ? -1 : column.values.add(text);
  };
  const bool all_have_one = attribute.values.size() >= nodes;
  column.codes.resize(nodes, all_have_one ? -1 : code_of(attribute.fallback.value_or("")));
  for (Index i = 0; i < attribute.values.size(); ++i) {
    column.codes[attribute.owners[i]] = code_of(attribute.values[i]);
  }
  return column;
}

/// Empty unless every value is a number, a truth value or missing.
Growing<double> numbers_by_node(const Attribute& attribute, Index nodes) {
  bool all_fit = true;
  const auto number_of = [&](std::string_view text) {
    double number = parse_plain_number(text);
    if (std::isnan(number)) number = parse_truth(text);
    all_fit = all_fit && (!std::isnan(number) || means_missing(text));
    return number;
  };
  Growing<double> numbers;
  numbers.resize(nodes, number_of(attribute.fallback.value_or("")));
  for (Index i = 0; i < attribute.values.size() && all_fit; ++i) {
    numbers[attribute.owners[i]] = number_of(attribute.values[i]);
  }
  return all_fit ? std::move(numbers) : Growing<double>{};
}

}  // namespace

double parse_truth(std::string_view text) {
  if (text.size() > 5) return no_number;
  const auto word = lower_case(text);
  return is_in("true yes", word) ? 1 : is_in("false no", word) ? 0 : no_number;
}

bool is_missing_category(std::string_view text) {
  return means_missing(text) && !is_in("none nil unknown missing", lower_case(text));
}

std::vector<Index> table_id_columns(const Layout& layout, const TableOptions& options,
                                    InputFile& file) {
  std::vector<Index> columns;
  if (options.id == Names{"none"} && find_column(layout.names, "none") < 0) return columns;
  for (const auto& name : options.id) {
    columns.push_back(require_column(layout.names, name, "--id", file));
  }
  const bool in_memory = file.data != nullptr;
  const bool has_index = in_memory && file.data->frame && file.data->frame->ids &&
                         !file.data->frame->ids->name.empty();
  if (columns.empty() && !has_index) {
    const auto found = find_id_column(layout, options, in_memory);
    if (found >= 0) columns.push_back(found);
  }
  if (columns.empty()) {
    if (in_memory) return columns;
    file.warn("rows_numbered",
              "no column plainly holds ids, so the rows are numbered from 1; --id names one");
    return columns;
  }
  auto& names = file.report.roles.emplace_back("id", Names{}).second;
  for (const Index column : columns) names.push_back(layout.names[column]);
  return columns;
}

Table read_table(InputFile& file, const TableOptions& options) {
  return TableReader(file, options).read();
}

Table table_of(std::span<const Attribute> attributes, Index nodes, const TableOptions& options,
               Monitor& monitor) {
  // Columns are dense, so many rare attributes would take far more memory than their file.
  const bool crowded = std::ssize(attributes) * nodes > 1 << 22;
  Table table;
  Names drawing;
  Names rare;
  for (const auto& attribute : attributes) {
    const auto& name = attribute.name;
    const auto label = std::ranges::find(options.label_columns, lower_case(name), lower_case);
    if (label != options.label_columns.end()) {
      table.labels.push_back(texts_by_node(attribute, nodes, true));
      table.labels.back().name = *label;
      continue;
    }
    const auto key = std::ranges::find(options.key_columns, lower_case(name), lower_case);
    if (key != options.key_columns.end()) {
      table.keys.emplace_back(texts_by_node(attribute, nodes, true)).name = *key;
      continue;
    }
    const auto* code = options.encoding != nullptr ? options.encoding->find(name) : nullptr;
    if (options.encoding != nullptr ? code == nullptr : is_named(options.drop, name)) continue;
    if (code == nullptr && is_drawing_name(name) && !is_named(options.keep, name)) {
      drawing.push_back(name);
    } else if (crowded && 20 * attribute.values.size() < nodes) {
      rare.push_back(name);
    } else {
      auto& column = table.columns.emplace_back(name, Kind::numbers);
      const bool as_text =
          code != nullptr ? code->kind() == Kind::categories : is_named(options.categories, name);
      if (!as_text) column.numbers = numbers_by_node(attribute, nodes);
      if (!column.numbers.empty()) continue;
      column.kind = Kind::categories;
      column.categories = texts_by_node(attribute, nodes, false);
    }
  }
  warn_of_columns_left_out(drawing, "they say how nodes are drawn; --keep uses one", monitor);
  warn_of_columns_left_out(rare, "fewer than 5% of the nodes have them", monitor);
  return table;
}

}  // namespace graphad
