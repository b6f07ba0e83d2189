#include "formats/read/party_numbers.hpp"

#include <bit>
#include <utility>

#include "support/huge_pages.hpp"

namespace graphad {
namespace {

/// Stands for a cell that is no integer. That one integer is simply looked up by its text.
constexpr std::int64_t no_integer = INT64_MIN;

inline std::int64_t integer_in(const BatchColumn& column, Index row) {
  if (column.type == ColumnType::integer) {
    return column.nulls.empty() || column.nulls[row] == 0 ? column.integers[row] : no_integer;
  }
  const bool whole = column.type == ColumnType::number && is_integer(column.numbers[row]);
  return whole ? std::int64_t(column.numbers[row]) : no_integer;
}

}  // namespace

inline std::size_t PartyNumbers::IntegerMap::home_of(std::int64_t key) const {
  // Fibonacci hashing, twice over, since account numbers come in arithmetic runs.
  constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
  const auto mixed = std::uint64_t(key) * golden;
  return (mixed ^ mixed >> 32U) * golden >> (std::countl_zero(slots_.size()) + 1);
}

inline std::size_t PartyNumbers::IntegerMap::place_of(std::int64_t key) const {
  auto place = home_of(key);
  while (slots_[place].key != key && slots_[place].number >= 0) {
    place = (place + 1) & (slots_.size() - 1);
  }
  return place;
}

void PartyNumbers::IntegerMap::add(std::int64_t key, std::int32_t number) {
  if (std::exchange(slots_[place_of(key)], {key, number}).number >= 0) return;
  if (++size_ <= slots_.size() / 2) return;
  for (const auto slot : std::exchange(slots_, huge_vector<Slot>(2 * slots_.size()))) {
    if (slot.number >= 0) slots_[place_of(slot.key)] = slot;
  }
}

inline std::int32_t PartyNumbers::recall(const BatchColumn& column, Cell cell) const {
  if (column.type == ColumnType::category) {
    const auto code = column.codes[cell.row];
    return code < 0 ? -1 : dictionaries_[cell.in_target ? 1 : 0].numbers[code];
  }
  return column.holds_numbers() ? integers_.find(integer_in(column, cell.row)) : -1;
}

inline void PartyNumbers::remember(const BatchColumn& column, Cell cell, std::int32_t number) {
  if (column.type == ColumnType::category) {
    dictionaries_[cell.in_target ? 1 : 0].numbers[column.codes[cell.row]] = number;
  } else if (const auto integer = integer_in(column, cell.row); integer != no_integer) {
    integers_.add(integer, number);
  }
}

void PartyNumbers::number(const BatchColumn& source, const BatchColumn& target,
                          std::span<const Cell> cells, std::span<std::int32_t> numbers) {
  const auto column_of = [&](Cell cell) -> const BatchColumn& {
    return cell.in_target ? target : source;
  };
  for (const bool in_target : {false, true}) {
    const auto& column = column_of({0, in_target});
    auto& known = dictionaries_[in_target ? 1 : 0];
    if (column.type != ColumnType::category) continue;
    if (std::exchange(known.version, column.dictionary) != column.dictionary) known.numbers.clear();
    known.numbers.resize(column.categories.size(), -1);
  }
  const bool has_integers = source.holds_numbers() || target.holds_numbers();

  texts_.resize(cells.size());
  if (source.type == ColumnType::text && target.type == ColumnType::text) {
    const std::array starts{source.texts, target.texts};
    const std::array strides{source.stride, target.stride};
    std::ranges::transform(cells, texts_.begin(), [starts, strides](Cell cell) {
      const auto end = std::size_t(cell.in_target);
      return starts[end][cell.row * strides[end]];
    });
    if (std::ranges::none_of(texts_, &std::string_view::empty))
      return ids_.add_all(texts_, numbers);
  }
  places_.resize(cells.size());
  spelt_.clear();
  std::size_t count = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    constexpr std::size_t lead = 24;
    if (has_integers && i + lead < cells.size()) {
      const auto ahead = cells[i + lead];
      integers_.prefetch(integer_in(column_of(ahead), ahead.row));
    }
    const auto& column = column_of(cells[i]);
    const Index row = cells[i].row;
    numbers[i] = recall(column, cells[i]);
    if (numbers[i] >= 0) continue;
    texts_[count] = column.type == ColumnType::text ? column.texts[row * column.stride]
                                                    : column.text(row, spelt_.emplace_back());
    places_[count] = std::int32_t(i);
    count += texts_[count].empty() ? 0 : 1;
  }

  // What was recalled is not new, so the new ids keep their order.
  found_.resize(count);
  ids_.add_all(std::span(texts_).first(count), found_);
  for (std::size_t i = 0; i < count; ++i) {
    const auto cell = cells[places_[i]];
    numbers[places_[i]] = found_[i];
    remember(column_of(cell), cell, found_[i]);
  }
}

}  // namespace graphad
