#include "jobs/regroup.hpp"

#include <cmath>

#include "formats/findings/reasons.hpp"
#include "host/elements.hpp"

namespace graphad {
namespace {

/// Where a new row comes from; `part` is -1 if from nowhere.
struct Origin {
  Index part = -1;
  Index row = 0;
};

/// Contributions differ between parts and name rows, so they come along as words.
Value gathered(const std::vector<Value>& parts, const std::vector<Origin>& origins,
               std::shared_ptr<const Rows> rows) {
  Value all("scores", std::move(rows));
  for (const auto& name : parts.front().names()) {
    if ((name != "score" && !name.starts_with("column.")) || name == "column.reason") continue;
    const auto type = parts.front().find(name)->type;
    Texts texts;
    std::vector<double> numbers;
    for (const auto [part, row] : origins) {
      const auto* array = part < 0 ? nullptr : parts[part].find(name);
      const bool given = array != nullptr && array->type == type;
      if (type == GRAPHAD_TEXT) {
        texts.push_back(given ? texts_of(*array)[row] : "");
      } else {
        numbers.push_back(given ? number_at(*array, row) : NAN);
      }
    }
    type == GRAPHAD_TEXT ? all.put_texts(name, texts) : all.adopt(name, std::move(numbers));
  }

  const std::vector<Reasons> reasons(parts.begin(), parts.end());
  Texts words;
  for (const auto [part, row] : origins) words.push_back(part < 0 ? "" : reasons[part].of(row));
  all.put_texts("column.reason", words);
  return all;
}

}  // namespace

Value on_all_rows(Value scores) {
  while (const auto parent = scores.rows->parent) {
    std::vector<Origin> origins(parent->ids.size());
    for (Index row = 0; row < scores.row_count(); ++row)
      origins[scores.rows->in_parent[row]] = {0, row};
    scores = gathered({scores}, origins, parent);
  }
  return scores;
}

Value stacked_by_column(const std::vector<std::pair<std::string, Value>>& scores) {
  const auto& first = scores.front().second;
  const auto rows = std::make_shared<Rows>(Rows{"labels", {}, first.rows});
  std::vector<Value> parts;
  std::vector<Origin> origins;
  Texts columns;
  std::vector<std::int32_t> neighbours;
  for (const auto& [column, part] : scores) {
    if (part.has("neighbours")) {
      for (const auto row : part.matrix<std::int32_t>("neighbours", part.row_count()).flat()) {
        neighbours.push_back(row < 0 ? row : row + std::int32_t(origins.size()));
      }
    }
    for (std::int32_t row = 0; row < part.row_count(); ++row) {
      origins.push_back({std::ssize(parts), row});
      rows->ids.push_back(part.rows->ids[row]);
      rows->in_parent.push_back(row);
      columns.push_back(column);
    }
    parts.push_back(part);
  }
  Value stacked("scores", rows);
  stacked.put_texts("column.column", columns);
  stacked.put_all(gathered(parts, origins, rows));
  if (const auto width = std::ssize(neighbours) / std::max<Index>(1, std::ssize(origins));
      width > 0) {
    stacked.adopt("neighbours", std::move(neighbours), width);
  }
  return stacked;
}

}  // namespace graphad
