#include "formats/read/further_columns.hpp"

namespace graphad {
namespace {

constexpr std::size_t most_further_columns = 1000;

/// Digits that a number would not give back: 007, or a card's number.
bool is_digit_code(std::string_view text) {
  return (text.size() > 15 || (text.size() > 1 && text[0] == '0')) &&
         std::ranges::all_of(text, is_digit);
}

bool is_worded(std::string_view text) {
  return !means_missing(text) && (!is_number(text) || is_digit_code(text));
}

/// Below 100,000 texts any column is cheap. Above, one in which hardly any text recurs tells no
/// payments apart, and one of millions would cost more than the payments themselves.
bool is_free_text(Index distinct, Index filled) {
  return distinct > 100'000 && (20 * distinct > 19 * filled || distinct > 2'000'000);
}

}  // namespace

std::vector<FurtherColumn> further_columns_of(const Source& source, const Schema& schema,
                                              const GraphOptions& options, Names& left_out) {
  const auto& layout = source.layout();
  const auto marks_of = [&](const Names& wanted) {
    std::vector<bool> marks(layout.names.size());
    for (const auto& name : wanted) {
      if (const Index place = find_column(layout.names, name); place >= 0) marks[place] = true;
    }
    return marks;
  };
  const auto labels = marks_of(options.label_columns);
  const auto dropped = marks_of(options.drop);
  const auto kept = marks_of(options.keep);
  const auto as_text = marks_of(options.categories);
  std::vector<FurtherColumn> columns;
  for (Index place = 0; place < layout.width(); ++place) {
    const auto& name = layout.names[place];
    const auto type = source.types()[place];
    if (name.empty() || labels[place] || dropped[place] || schema.columns.uses(place) ||
        place == schema.columns.other_target) {
      continue;
    }
    if (type == ColumnType::nested || columns.size() == most_further_columns ||
        (!kept[place] && is_label_name(name))) {
      left_out.push_back(name);
      continue;
    }
    columns.push_back({name, place,
                       type == ColumnType::category || as_text[place] || is_id_name(name),
                       kept[place]});
  }
  return columns;
}

TableColumn typed_column(const FurtherColumn& column, const CodedColumn& texts) {
  std::vector<double> numbers;
  for (Index code = 0; code < texts.values.size() && !column.coded; ++code) {
    const auto text = texts.values[code];
    if (is_worded(text)) break;
    numbers.push_back(any_number(text));
  }
  TableColumn typed{column.name};
  if (texts.values.size() == 0) return typed;
  if (std::ssize(numbers) < texts.values.size()) {
    typed.kind = TableColumn::Kind::categories;
    typed.categories.append(0, texts);
    return typed;
  }
  typed.kind = TableColumn::Kind::numbers;
  for (const auto code : texts.codes.span())
    typed.numbers.push_back(code < 0 ? no_number : numbers[code]);
  return typed;
}

FurtherColumns::FurtherColumns(const Source& source, const Schema& schema,
                               const GraphOptions& options)
    : source_(source) {
  for (const auto& found : further_columns_of(source, schema, options, left_out)) {
    const auto has_words = [&](const Names& row) { return is_worded(row[found.place]); };
    const bool coded = found.coded || std::ranges::any_of(source.layout().sample, has_words);
    const auto kind = coded ? TableColumn::Kind::categories : TableColumn::Kind::blank;
    columns_.push_back({found.place, {found.name, kind}, NumberReader(schema.decimal), found.kept});
  }
}

void FurtherColumns::add(const Batch& batch, std::span<const std::int32_t> rows) {
  for (auto& to : columns_) {
    const auto& cells = batch.columns[to.place];
    for (Index i = 0; i < std::ssize(rows) && !to.given_up; ++i) {
      if (!cells.is_null(rows[i])) add_cell(to, cells, rows[i], size_ + i);
    }
  }
  size_ += std::ssize(rows);
}

void FurtherColumns::add_cell(Collected& to, const BatchColumn& cells, Index row, Index position) {
  auto& column = to.column;
  ++to.filled;
  if (column.kind != TableColumn::Kind::categories) {
    double number = no_number;
    if (cells.holds_numbers()) {
      number = cells.number(row);
      if (std::isinf(number)) return;
      if (cells.type == ColumnType::integer && number >= 1e15) number = no_number;
    } else if (const auto text = cells.text(row, buffer_); !is_digit_code(text)) {
      number = to.numbers.read(text, {position, 0});
      if (std::isnan(number) && (means_missing(text) || is_in("inf -inf", text))) return;
    }
    if (!std::isnan(number)) {
      column.kind = TableColumn::Kind::numbers;
      column.numbers.resize(position, no_number);
      return column.numbers.push_back(number);
    }
    settle_numbers(to, DecimalMark::unknown);
    column.make_categories();
  }
  column.categories.set(position, cells.text(row, buffer_));
  if (to.kept || !is_free_text(column.categories.values.size(), to.filled)) return;
  to.given_up = true;
  left_out.push_back(column.name);
  column = {};
}

void FurtherColumns::settle_numbers(Collected& of, DecimalMark mark) const {
  // A column that nobody named must not stop the run, so the separator has the last word.
  const char separator = source_.layout().separator;
  of.numbers.follow(NumberReader(mark));
  of.numbers.follow(NumberReader(separator == ';' ? DecimalMark::comma : DecimalMark::point));
  of.numbers.finish(of.column.numbers.span(), separator, source_.file);
}

std::vector<TableColumn> FurtherColumns::release(DecimalMark mark) && {
  std::vector<TableColumn> columns;
  for (auto& of : columns_) {
    if (of.column.kind == TableColumn::Kind::numbers) settle_numbers(of, mark);
    if (!of.given_up) columns.push_back(std::move(of.column));
  }
  return columns;
}

}  // namespace graphad
