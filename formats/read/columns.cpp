#include "formats/read/columns.hpp"

#include "formats/read/times.hpp"
#include "formats/source/batch.hpp"

namespace graphad {

void CodedColumn::set(Index row, std::string_view text) {
  if (text.empty()) return;
  codes.resize(std::max(codes.size(), row + 1), -1);
  codes[row] = values.add(text);
}

void CodedColumn::append(Index first, const CodedColumn& more) {
  for (Index row = 0; row < more.codes.size(); ++row) set(first + row, more[row]);
}

void CodedColumn::keep(const std::vector<bool>& rows) {
  codes.keep(rows);
  append(0, std::exchange(*this, {name}));
}

void CodedColumn::move_to(Value& value, const std::string& codes_name,
                          const std::string& values_name, Index rows) {
  codes.resize(rows, -1);
  codes.move_to(value, codes_name);
  value.put_texts(values_name, std::exchange(values, {}).texts());
}

double TableColumn::number(Index row) const {
  return row < numbers.size() ? numbers[row] : no_number;
}

bool TableColumn::holds_dates() const {
  if (kind == Kind::numbers) return unit_of_date_column(name, numbers.span()) != TimeUnit::steps;
  for (Index code = 0; code < categories.values.size(); ++code) {
    if (!is_date(categories.values[code])) return false;
  }
  return categories.values.size() > 0;
}

void TableColumn::make_categories() {
  const BatchColumn cells{.type = ColumnType::number, .numbers = numbers.span()};
  std::string buffer;
  for (Index row = 0; row < numbers.size(); ++row) categories.set(row, cells.text(row, buffer));
  numbers = {};
  kind = Kind::categories;
}

void TableColumn::append(Index first, TableColumn more) {
  kind = std::max(kind, more.kind);
  if (kind == Kind::categories) {
    make_categories();
    more.make_categories();
    categories.append(first, more.categories);
  } else if (kind == Kind::numbers) {
    numbers.resize(first, no_number);
    numbers.append(more.numbers.span());
  }
}

void TableColumn::move_rows(std::span<const std::int32_t> places, Index rows) {
  numbers.scatter(places, rows, no_number);
  categories.codes.scatter(places, rows, -1);
}

void TableColumn::move_to(Value& value, Index rows) {
  if (kind == Kind::categories) {
    categories.move_to(value, "column." + name, "categories." + name, rows);
  } else if (kind == Kind::numbers) {
    numbers.resize(rows, no_number);
    numbers.move_to(value, "column." + name);
  }
}

}  // namespace graphad
