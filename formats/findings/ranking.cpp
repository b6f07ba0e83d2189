#include "formats/findings/ranking.hpp"

#include "support/statistics.hpp"

namespace graphad {

Ranking::Ranking(Value ranked, const Value* labels, Index limit)
    : scores(std::move(ranked)),
      reasons(scores),
      order(descending_order(scores.vector("score"))),
      verdicts(order.size(), open) {
  if (labels != nullptr && labels->rows == scores.rows && labels->labels().positive >= 0) {
    const auto known = labels->labels();
    for (std::size_t row = 0; row < verdicts.size(); ++row) {
      if (known.label[row] >= 0) verdicts[row] = known.label[row] == known.positive ? bad : good;
    }
  }
  const auto move_forward = [&](Index among, const auto& test) {
    const auto part = std::span(order).first(among);
    return std::ranges::stable_partition(part, test).begin() - part.begin();
  };
  listable = queue =
      move_forward(std::ssize(order), [&](auto row) { return verdicts[row] == open; });
  if (scores.has("listed")) {
    const auto chosen = scores.vector<std::uint8_t>("listed");
    listable = move_forward(queue, [&](auto row) { return chosen[row] != 0; });
  }
  if (scores.has("alert")) {
    const auto alert = scores.texts("alert");
    alerted = move_forward(listable, [&](auto row) { return !alert[row].empty(); });
  }
  top = limit > 0 ? std::clamp(limit, alerted, listable) : listable;
}

std::string_view Ranking::verdict(Index row) const {
  if (verdicts[row] == open) return "";
  return verdicts[row] == bad ? "bad" : "good";
}

std::vector<std::string> further_columns_of(const Value& scores) {
  constexpr std::string_view prefix = "column.";
  std::vector<std::string> columns;
  for (const auto& name : scores.names()) {
    if (name.starts_with(prefix) && name != "column.reason")
      columns.push_back(name.substr(prefix.size()));
  }
  return columns;
}

}  // namespace graphad
