#include "jobs/buckets/take.hpp"

#include <cstring>
#include <numeric>

#include "formats/read/text.hpp"
#include "host/elements.hpp"

namespace graphad::buckets {
namespace {

/// By name first, since a bucket may have just as many rows as a table has columns.
bool is_by_row(const std::string& name, const graphad_array& array, Index count) {
  return array.rows == count && !name.starts_with("whole.") && !name.starts_with("categories.") &&
         !is_in(
             "classes columns currencies phrases positive ring.edge ring.start surprisal "
             "why.causes why.phrases",
             name);
}

void adopt_texts(Value& into, const std::string& name, Texts texts) {
  const auto owner = std::make_shared<const Texts>(std::move(texts));
  into.adopt(name, array_of(*owner), owner);
}

template <std::size_t Size>
void take_cells(char* into, const char* from, RowList rows) {
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (rows[k] >= 0) std::memcpy(into + k * Size, from + rows[k] * Size, Size);
  }
}

}  // namespace

void share_all(Value& into, const Value& from, std::string_view prefix) {
  for (const auto& name : from.names()) {
    if (name.starts_with(prefix)) into.share(name, *from.find(name), from);
  }
}

void take_array(Value& into, const std::string& name, const graphad_array& array, RowList rows) {
  if (array.type == GRAPHAD_TEXT) {
    constexpr std::size_t ahead = 8;
    Texts taken;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      if (k + 2 * ahead < rows.size() && rows[k + ahead] >= 0 && rows[k + 2 * ahead] >= 0) {
        __builtin_prefetch(array.offsets + rows[k + 2 * ahead]);
        __builtin_prefetch(texts_of(array)[rows[k + ahead]].data());
      }
      taken.push_back(rows[k] < 0 ? "" : texts_of(array)[rows[k]]);
    }
    return adopt_texts(into, name, std::move(taken));
  }
  const std::size_t width = array.columns * element_size(array.type);
  Value taken;
  auto* cells =
      static_cast<char*>(taken.allocate(name, array.type, std::ssize(rows), array.columns));
  const auto* from = static_cast<const char*>(array.data);
  if (array.type == GRAPHAD_I32) std::memset(cells, -1, rows.size() * width);
  if (width == 8) {
    take_cells<8>(cells, from, rows);
  } else if (width == 4) {
    take_cells<4>(cells, from, rows);
  } else {
    for (std::size_t k = 0; k < rows.size(); ++k) {
      if (rows[k] >= 0) std::memcpy(cells + k * width, from + rows[k] * width, width);
    }
  }
  share_all(into, taken);
}

Value take_rows(const Value& value, Index count, RowList rows) {
  Value taken(value.type, nullptr);
  for (const auto& name : value.names()) {
    const auto& array = *value.find(name);
    if (is_by_row(name, array, count)) {
      take_array(taken, name, array, rows);
    } else {
      taken.put_array(name, array);  // A copy lets go of the file that it came from.
    }
  }
  return taken;
}

Value join_rows(std::span<const Value> parts, std::span<const Index> counts) {
  const auto largest = std::ranges::max_element(counts) - counts.begin();
  const Index total = std::accumulate(counts.begin(), counts.end(), Index{0});
  auto joined = parts[largest];
  for (const auto& name : parts[largest].names()) {
    const auto& like = *parts[largest].find(name);
    if (!is_by_row(name, like, counts[largest])) continue;
    if (like.type == GRAPHAD_TEXT) {
      Texts texts;
      for (const auto& part : parts) {
        const auto some = part.texts(name);
        for (Index i = 0; i < some.size(); ++i) texts.push_back(some[i]);
      }
      adopt_texts(joined, name, std::move(texts));
      continue;
    }
    auto* cells = static_cast<char*>(joined.allocate(name, like.type, total, like.columns));
    for (std::size_t p = 0; p < parts.size(); ++p) {
      if (counts[p] == 0) continue;
      const auto* array = parts[p].find(name);
      if (array == nullptr || array->type != like.type || array->rows != counts[p] ||
          array->columns != like.columns) {
        throw Error("bad_output", "array \"" + name + "\" has another shape in each bucket",
                    Error::Kind::failure);
      }
      cells = std::copy_n(static_cast<const char*>(array->data), byte_count(*array), cells);
    }
  }
  return joined;
}

std::vector<std::int32_t> first_rows(Index count, Index size) {
  std::vector<std::int32_t> rows(std::max(count, size), -1);
  std::iota(rows.begin(), rows.begin() + count, 0);
  return rows;
}

}  // namespace graphad::buckets
