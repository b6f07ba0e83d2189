#include "formats/read/table_encoding.hpp"

#include <fmt/core.h>

#include <numeric>

#include "support/statistics.hpp"

namespace graphad {
namespace {

constexpr Index most_categories = 32;
constexpr const char* because_of_dates = "dates";

bool holds_numbers(const TableColumn& column) { return column.kind == TableColumn::Kind::numbers; }

/// A category counts as its code. NaN is missing.
double value_in(const TableColumn& column, Index row) {
  if (holds_numbers(column)) return column.number(row);
  const auto& codes = column.categories.codes;
  return row < codes.size() && codes[row] >= 0 ? codes[row] : no_number;
}

std::vector<double> present_values(const TableColumn& column, Index rows) {
  std::vector<double> values;
  values.reserve(rows);
  for (Index row = 0; row < rows; ++row) {
    if (const double value = value_in(column, row); !std::isnan(value)) values.push_back(value);
  }
  return values;
}

bool are_whole(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
}

/// Whether each class has a value of its own in this column, on enough rows to rule out chance.
bool copies_labels(const TableColumn& column, const LabelsView& labels) {
  std::vector<double> value_of(labels.classes.size(), no_number);
  std::vector<Index> sizes(value_of.size());
  for (Index row = 0; row < std::ssize(labels.label); ++row) {
    const auto label = labels.label[row];
    if (label < 0) continue;
    // Being blank for just one class gives it away too.
    const double value = std::isnan(value_in(column, row)) ? HUGE_VAL : value_in(column, row);
    if (sizes[label]++ > 0 && value_of[label] != value) return false;
    value_of[label] = value;
  }
  std::erase_if(value_of, [](double value) { return std::isnan(value); });
  std::ranges::sort(value_of);
  std::ranges::sort(sizes, std::greater{});
  return value_of.size() >= 2 && sizes[0] >= 20 && sizes[1] >= 5 &&
         std::ranges::adjacent_find(value_of) == value_of.end();
}

/// Null if the column is a feature.
const char* reason_to_leave_out(const TableColumn& column, std::span<const double> values,
                                std::span<const LabelsView> labels, bool beside_x) {
  const auto distinct = column.categories.values.size();
  const bool discrete = are_whole(values);
  if (discrete && is_id_name(column.name)) return "they look like ids; --keep uses one";
  const bool coordinate = beside_x && plain_name(column.name) == "y";
  if (discrete && is_label_name(column.name) && !coordinate) {
    return "they look like labels; --label-column or --keep uses one";
  }
  if (std::ranges::any_of(labels, [&](const auto& of) { return copies_labels(column, of); })) {
    return "they repeat the labels; --keep uses one";
  }
  const bool mostly_differ =
      2 * Index(distinct) > std::ssize(values) &&
      (distinct > 8 || distinct == std::ssize(values) || is_remark_name(column.name));
  if ((mostly_differ || holds_numbers(column) || distinct > most_categories) &&
      column.holds_dates())
    return because_of_dates;
  return mostly_differ ? "most of their texts differ, as names do; --keep uses one" : nullptr;
}

/// A feature that is 1 in so few rows would make an outlier of every misspelling.
bool is_rare(Index rows, Index rows_of_commonest) {
  return rows < 5 && 10 * rows <= rows_of_commonest;
}

/// In alphabetical order, so that the order of the rows does not matter. Nor does case.
Names commonest_categories(const CodedColumn& column, bool keep_rare) {
  std::vector<Index> counts(column.values.size());
  for (const auto code : column.codes.span()) {
    if (code >= 0) ++counts[code];
  }
  using Ranked = std::pair<Index, std::string_view>;
  std::map<std::string, Ranked> folded;
  for (Index code = 0; code < std::ssize(counts); ++code) {
    if (counts[code] == 0) continue;
    const auto text = column.values[code];
    auto& [rank, name] = folded.try_emplace(lower_case(text), 0, text).first->second;
    rank -= counts[code];
    name = std::min(name, text);
  }
  std::vector<Ranked> ranked;
  ranked.reserve(folded.size());
  for (const auto& entry : folded) ranked.push_back(entry.second);
  std::ranges::sort(ranked);
  Names names;
  for (Index i = 0; i < std::min(most_categories, std::ssize(ranked)); ++i) {
    if (keep_rare || !is_rare(-ranked[i].first, -ranked[0].first))
      names.emplace_back(ranked[i].second);
  }
  std::ranges::sort(names);
  return names;
}

/// Its width if the category is not one of the column's.
Index place_of_category(const TableEncoding::Column& column, std::string_view text) {
  return std::ranges::find(column.categories, lower_case(text), lower_case) -
         column.categories.begin();
}

std::string lack_of_column(const std::string& name) {
  return fmt::format("there is no column {}, which the model learnt from", in_quotes(name));
}

/// One column of a table on its way into the matrix of features.
struct ColumnCopy {
  const TableEncoding::Column* code;
  const TableColumn* column;
  Index first_feature;
  std::vector<Index> places{};  ///< Of each category.
  Index missing = 0;
  Index unseen = 0;

  void copy(Index begin, Index end, MatrixView<double> features) {
    for (Index row = begin; row < end; ++row) {
      const double value = value_in(*column, row);
      missing += std::isnan(value) ? 1 : 0;
      if (code->categories.empty()) {
        features(row, first_feature) = std::isnan(value) ? code->fill : value;
      } else if (!std::isnan(value)) {
        const auto place = places[std::size_t(value)];
        if (place < code->width()) features(row, first_feature + place) = 1;
        unseen += place < code->width() ? 0 : 1;
      }
    }
  }
};

void warn_of_cells(const std::vector<ColumnCopy>& copies, Index ColumnCopy::* count,
                   const char* code, std::string_view rule, Monitor& monitor) {
  Names names;
  Index total = 0;
  for (const auto& copy : copies) {
    if (copy.*count > 0) names.push_back(copy.code->name);
    total += copy.*count;
  }
  if (total == 0) return;
  monitor.warn(code, fmt::format("{} in {}: {}", counted(total, "cell"), in_quotes(names), rule));
}

}  // namespace

void TableEncoding::add(Column column) {
  if (!places_.emplace(column.name, columns_.size()).second) {
    throw Error("repeated_column", fmt::format("two columns are named {}; rename one, or --drop it",
                                               in_quotes(column.name)));
  }
  columns_.push_back(std::move(column));
}

TableEncoding TableEncoding::learn(std::span<const TableColumn> columns, Index rows,
                                   std::span<const LabelsView> labels, const Names& keep,
                                   Monitor& monitor) {
  TableEncoding encoding;
  std::map<std::string_view, Names> left_out;
  Names of_text;
  const bool has_x = std::ranges::any_of(
      columns, [](const TableColumn& column) { return plain_name(column.name) == "x"; });
  for (const auto& column : columns) {
    monitor.progress();
    auto values = present_values(column, rows);
    if (values.empty() && column.name.empty()) continue;
    const bool kept = std::ranges::count(keep, lower_case(column.name), lower_case) > 0;
    const char* reason = values.empty() ? "they are blank"
                         : kept         ? nullptr
                                        : reason_to_leave_out(column, values, labels, has_x);
    if (reason != nullptr) {
      left_out[reason].push_back(column.name);
    } else if (holds_numbers(column)) {
      encoding.add({column.name, median(std::move(values))});
    } else {
      encoding.add({column.name, 0, commonest_categories(column.categories, kept)});
      of_text.push_back(column.name);
    }
  }
  if (const auto dates = left_out.extract(because_of_dates)) {
    monitor.warn(
        "dates_kept",
        fmt::format("took {} ({}) for dates, which are no features unless named in --keep; "
                    "beside payments, a date of opening gives an account's age",
                    counted(std::ssize(dates.mapped()), "column"), in_quotes(dates.mapped())));
  }
  for (const auto& [reason, names] : left_out) warn_of_columns_left_out(names, reason, monitor);
  if (!of_text.empty()) {
    monitor.warn("categories_encoded",
                 fmt::format("each category became a 0/1 feature in {} of text: {}",
                             counted(std::ssize(of_text), "column"), in_quotes(of_text)));
  }
  return encoding;
}

TableEncoding TableEncoding::of(const Arrays& saved) {
  const auto names = saved.texts("columns");
  const auto fills = saved.vector("fill", names.size());
  const auto counts = saved.vector<std::int32_t>("category_count", names.size());
  const auto categories = saved.texts("categories");
  TableEncoding encoding;
  Index next = 0;
  for (Index i = 0; i < names.size(); ++i) {
    if (!std::isfinite(fills[i]) || counts[i] < 0 || counts[i] > categories.size() - next) {
      throw Error("bad_model", "the model's description of its table is damaged; fit it again");
    }
    Column column{std::string(names[i]), fills[i]};
    for (int k = 0; k < counts[i]; ++k) column.categories.emplace_back(categories[next++]);
    encoding.add(std::move(column));
  }
  return encoding;
}

Value TableEncoding::save() const {
  Texts names;
  Texts categories;
  std::vector<double> fills;
  std::vector<std::int32_t> counts;
  for (const auto& column : columns_) {
    names.push_back(column.name);
    fills.push_back(column.fill);
    counts.push_back(std::int32_t(column.categories.size()));
    for (const auto& category : column.categories) categories.push_back(category);
  }
  Value saved;
  saved.put_texts("columns", names);
  saved.put_vector("fill", fills);
  saved.put_vector("category_count", counts);
  saved.put_texts("categories", categories);
  return saved;
}

const TableEncoding::Column* TableEncoding::find(const std::string& name) const {
  const auto found = places_.find(name);
  return found == places_.end() ? nullptr : &columns_[found->second];
}

std::vector<Index> TableEncoding::places_in(const Names& names) const {
  std::unordered_map<std::string, Index> exact;
  std::unordered_map<std::string, Index> folded;
  for (Index place = 0; place < std::ssize(names); ++place) {
    exact.emplace(feature_column_name(names, place), place);
    folded.emplace(lower_case(names[place]), place);
  }
  std::vector<Index> places;
  places.reserve(columns_.size());
  for (const auto& column : columns_) {
    places.push_back(exact.contains(column.name)
                         ? exact[column.name]
                         : folded.try_emplace(lower_case(column.name), -1).first->second);
  }
  return places;
}

Texts TableEncoding::feature_names() const {
  Texts names;
  for (const auto& column : columns_) {
    if (column.categories.empty()) names.push_back(column.name);
    for (const auto& category : column.categories) names.push_back(column.name + '=' + category);
  }
  return names;
}

Value TableEncoding::encode(std::span<const TableColumn> columns,
                            const std::shared_ptr<const Rows>& rows, Monitor& monitor) const {
  std::unordered_map<std::string_view, const TableColumn*> by_name;
  for (const auto& column : columns) by_name.emplace(column.name, &column);
  std::vector<ColumnCopy> copies;
  Index width = 0;
  for (const auto& code : columns_) {
    const auto found = by_name.find(code.name);
    if (found == by_name.end()) throw Error("no_such_column", lack_of_column(code.name));
    const auto& column = *found->second;
    if (column.kind != code.kind() && column.kind != TableColumn::Kind::blank) {
      throw Error("wrong_input",
                  fmt::format("column {} held {} when the model learnt from it, and now does not",
                              in_quotes(code.name), code.categories.empty() ? "numbers" : "text"));
    }
    auto& copy = copies.emplace_back(&code, &column, width);
    for (Index category = 0; category < column.categories.values.size(); ++category) {
      copy.places.push_back(place_of_category(code, column.categories.values[category]));
    }
    width += code.width();
  }

  Value features("features", rows);
  const auto values = features.add_matrix("values", rows->ids.size(), width);
  constexpr Index cached_rows = 256;
  for (Index begin = 0; begin < values.rows; begin += cached_rows) {
    monitor.progress();
    for (auto& copy : copies) copy.copy(begin, std::min(values.rows, begin + cached_rows), values);
  }
  features.put_texts("columns", feature_names());
  warn_of_cells(copies, &ColumnCopy::missing, "values_missing",
                "a missing number became its column's median, and a missing text no category",
                monitor);
  warn_of_cells(copies, &ColumnCopy::unseen, "categories_rare",
                "a rare or new text counts as no category", monitor);
  return features;
}

RowEncoder::RowEncoder(const TableEncoding& encoding, const Names& names, InputFile& file,
                       char separator)
    : encoding_(encoding),
      file_(file),
      places_(encoding.places_in(names)),
      separator_(separator),
      numbers_(file.options.decimal) {
  for (std::size_t i = 0; i < places_.size(); ++i) {
    if (places_[i] < 0)
      file.refuse("no_such_column", 0, lack_of_column(encoding.columns()[i].name));
  }
}

bool RowEncoder::encode(const BatchRow& row, std::span<double> features) {
  const Index line = row.line();
  std::string buffer;
  std::ranges::fill(features, 0);
  numbers_.forget_from(0);
  for (std::size_t i = 0, next = 0; i < places_.size(); ++i) {
    const auto& column = encoding_.columns()[i];
    if (column.categories.empty()) {
      const auto number = read_feature(numbers_, row, places_[i], Index(next), column.name, file_);
      if (!number) return false;
      features[next] = std::isnan(*number) ? column.fill : *number;
      if (std::isnan(*number)) file_.tally("values_missing", "took the median for a blank", line);
    } else if (const auto place = place_of_category(column, row.text(places_[i], buffer));
               place < column.width()) {
      features[next + place] = 1;
    } else {
      file_.tally("categories_rare", "took a missing, rare or new text for no category", line);
    }
    next += column.width();
  }
  // A row cannot wait for later ones to settle the decimal mark.
  numbers_.finish(features, separator_, file_);
  return true;
}

std::string feature_column_name(const Names& names, Index column) {
  return column > 0 && names[column].empty() ? fmt::format("column {}", column + 1) : names[column];
}

std::optional<double> read_feature(NumberReader& reader, const BatchRow& row, Index column,
                                   Index position, std::string_view name, InputFile& file) {
  const auto& cells = row.column(column);
  if (cells.holds_numbers() && !std::isinf(cells.number(row.index))) return cells.number(row.index);
  std::string buffer;
  const auto text = cells.text(row.index, buffer);
  double number = reader.read(text, {position, row.line()});
  if (std::isnan(number)) number = parse_truth(text);
  if (!std::isnan(number) || means_missing(text)) return number;
  file.reject(row.line(), fmt::format("column {} holds {}, which {} (--drop leaves a column out, "
                                      "and --category reads it as text)",
                                      in_quotes(name), in_quotes(text), reader.fault(text)));
  return {};
}

void warn_of_columns_left_out(const Names& names, std::string_view because, Monitor& monitor) {
  if (names.empty()) return;
  monitor.warn("columns_left_out",
               fmt::format("left out {} ({}): {}", counted(std::ssize(names), "column"),
                           in_quotes(names), because));
}

}  // namespace graphad
