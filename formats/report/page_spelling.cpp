#include "formats/report/page_spelling.hpp"

#include "formats/read/edge_origins.hpp"
#include "host/json.hpp"

namespace graphad::report {
namespace {

// A payment takes 50 to 150 bytes of the page, with the ids that it brings.
constexpr Index payments_of_patterns = 10000;
constexpr Index most_of_a_pattern = 300;

}  // namespace

Index fair_share(std::span<const Index> sizes, Index most, Index budget) {
  for (;; most = most * 7 / 8) {
    Index kept = 0;
    for (const auto size : sizes) kept += std::min(size, most);
    if (kept <= budget || most <= 2) return most;
  }
}

Json PageSpelling::payment(Index payment) {
  payments_(payment);
  return payment;
}

Json PageSpelling::pattern(Index position) {
  patterns_(position);
  return position + 1;
}

Json PageSpelling::time(double time) { return time; }

/// Of a long pattern, the first and the last payments.
Json PageSpelling::mentioned_patterns() {
  auto positions = patterns_.keys;
  std::ranges::sort(positions);
  std::vector<Index> sizes(positions.size());
  std::ranges::transform(positions, sizes.begin(),
                         [&](Index one) { return std::ssize(inquiry_.patterns().edges_of(one)); });
  const Index half = fair_share(sizes, most_of_a_pattern, payments_of_patterns) / 2;

  auto patterns = Json::array();
  for (const auto position : positions) {
    auto& listed = patterns.emplace_back(pattern_figures(inquiry_, position, *this))["payments"];
    const auto edges = inquiry_.patterns().edges_of(position);
    for (Index i = 0; i < std::ssize(edges); ++i) {
      if (i < half || i >= std::ssize(edges) - half)
        listed.push_back(payment(inquiry_.index().payments().payment_of_edge(edges[i])));
    }
  }
  return patterns;
}

void PageSpelling::add_mentioned(Json& data) {
  data["patterns"] = mentioned_patterns();
  Mentions<std::int32_t> accounts;
  Mentions<std::string_view> files;
  const auto* origins = inquiry_.findings().origins.get();
  auto listed = Json::array();
  for (const auto number : payments_.keys) {
    const auto& payments = inquiry_.index().payments();
    const auto end = [&](std::int32_t account) { return account < 0 ? -1 : accounts(account); };
    const auto cell = [&](auto column) { return column.empty() ? Json() : Json(column[number]); };
    const auto origin = origins != nullptr ? origins->of_payment(number) : EdgeOrigins::Origin{};
    auto& row = listed.emplace_back(
        Json::array({number, end(payments.source[number]), end(payments.target[number]),
                     cell(payments.amount), cell(payments.time), files(origin.file), origin.line,
                     origin.id, cell(payments.currency)}));
    for (const auto& column : payments.columns) row.push_back(cell_of(column, number));
  }
  data["payments"] = std::move(listed);
  data["files"] = files.keys;
  auto ids = Json::array();
  for (const auto account : accounts.keys) ids.push_back(inquiry_.account_ids()[account]);
  data["ids"] = std::move(ids);
}

}  // namespace graphad::report
