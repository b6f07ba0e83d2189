#include "formats/source/batch.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "formats/read/times.hpp"

namespace graphad {
namespace {

template <class Number>
std::string_view shortest_digits(Number number, std::string& buffer) {
  std::array<char, 32> digits{};
  return buffer.assign(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

std::string_view number_cell(double number, std::string& buffer) {
  return is_integer(number) ? shortest_digits(Index(number), buffer)
                            : shortest_digits(number, buffer);
}

std::string_view time_cell(double time, std::string& buffer) {
  constexpr double year_1 = -62135596800;
  constexpr double year_9800 = 2.47e11;
  if (time < year_1 || time >= year_9800) return number_cell(time, buffer);
  const double whole = std::floor(time);
  const auto microseconds = std::lround(1e6 * (time - whole));
  buffer = iso_time(microseconds < 1000000 ? whole : whole + 1);
  buffer[10] = ' ';
  buffer.pop_back();
  if (microseconds % 1000000 > 0) buffer += '.' + std::to_string(1000000 + microseconds).substr(1);
  return buffer;
}

}  // namespace

std::string_view BatchColumn::printed(Index row, std::string& buffer) const {
  if (is_null(row)) return {};
  switch (type) {
    case ColumnType::number:
      return number_cell(numbers[row], buffer);
    case ColumnType::integer:
      return shortest_digits(integers[row], buffer);
    case ColumnType::time:
      return time_cell(numbers[row], buffer);
    default:
      return categories[codes[row]];
  }
}

std::vector<std::string> BatchRow::texts() const {
  std::vector<std::string> cells;
  cells.reserve(batch.columns.size());
  std::string buffer;
  for (const auto& column : batch.columns) cells.emplace_back(column.text(index, buffer));
  return cells;
}

void BatchRow::append_id(std::string& id, std::span<const Index> parts) const {
  std::string buffer;
  for (const Index column : parts.first(parts.size() - 1)) {
    for (const char c : text(column, buffer)) {
      if (c == '_' || c == '\\') id += '\\';
      id += c;
    }
    id += '_';
  }
  id += text(parts.back(), buffer);
}

}  // namespace graphad
