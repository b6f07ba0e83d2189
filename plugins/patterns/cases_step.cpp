#include <fmt/core.h>

#include <limits>

#include "graph/patterns_view.hpp"
#include "plugins/patterns/grouping.hpp"
#include "plugins/patterns/steps.hpp"

namespace graphad::patterns {
namespace {

/// The best `count` rows that have a score and no label; ties in row order.
std::vector<std::int32_t> top_unlabelled(std::span<const double> scores, const LabelsView& labels,
                                         Index count) {
  std::vector<std::int32_t> rows;
  for (std::int32_t row = 0; row < std::ssize(scores); ++row) {
    const bool labelled = !labels.label.empty() && labels.label[row] != LabelsView::unknown;
    if (!labelled && !std::isnan(scores[row])) rows.push_back(row);
  }
  const auto end = rows.begin() + std::min(count, std::ssize(rows));
  std::ranges::partial_sort(rows, end, {}, [&](auto row) { return std::pair(-scores[row], row); });
  rows.erase(end, rows.end());
  return rows;
}

std::vector<std::int32_t> known_bad(const LabelsView& labels) {
  std::vector<std::int32_t> rows;
  if (labels.positive == LabelsView::unknown) return rows;
  for (std::int32_t row = 0; row < std::ssize(labels.label); ++row) {
    if (labels.label[row] == labels.positive) rows.push_back(row);
  }
  return rows;
}

using Memberships = std::span<const PatternsView::Membership>;

/// By pattern. An account counts for one only, or a busy one would unite all that it is in.
std::vector<Scheme> schemes_of(const GraphView& graph, const PatternsView& patterns,
                               Memberships memberships) {
  std::vector<Scheme> schemes(patterns.size());
  std::int32_t previous = -1;
  for (const auto& [account, pattern] : memberships) {
    auto& scheme = schemes[pattern];
    if (scheme.accounts == 0) scheme.accounts = std::ssize(patterns.accounts_of(pattern, graph));
    if (account != previous) scheme.rows.push_back(account);
    previous = account;
  }
  return schemes;
}

/// Copies the contributions, and adds each row's main patterns after them with a share of 0.
void name_patterns(const Port& input, Port& output, const PatternsView& patterns,
                   Memberships memberships, std::span<const Scheme> schemes) {
  const auto before = input.contributions();
  Texts causes, phrases;
  for (Index i = 0; i < before.causes.size(); ++i) {
    causes.push_back(before.causes[i]);
    phrases.push_back(before.phrases.empty() ? "" : before.phrases[i]);
  }
  for (Index p = 0; p < patterns.size(); ++p) {
    const auto kind = patterns.kind[p];
    causes.push_back(fmt::format("pattern {}", p + 1));
    phrases.push_back(fmt::format("in a {} of {{value}} accounts (pattern {})",
                                  kind == "dense" ? "dense block" : kind, p + 1));
  }

  const Index rows = input.rows();
  const auto after = add_contributions(output, rows, causes, phrases, before.width() + 2);
  const auto widen = [&](auto from, auto to) {
    for (Index row = 0; row < from.rows; ++row) std::ranges::copy(from.row(row), &to(row, 0));
  };
  widen(before.cause, after.cause);
  widen(before.other, after.other);
  widen(before.share, after.share);
  widen(before.value, after.value);
  widen(before.typical, after.typical);

  for (const auto& [row, pattern] : memberships) {
    Index place = 0;
    while (after.cause(row, place) >= 0) ++place;
    after.cause(row, place) = std::int32_t(before.causes.size() + pattern);
    after.value(row, place) = double(schemes[pattern].accounts);
  }
}

}  // namespace

void run_cases(const Call& call) {
  const auto input = call.input("scores");
  const auto graph = call.input("graph").graph();
  const auto labels = call.has("labels") ? call.input("labels").labels() : LabelsView{};
  auto output = call.output("scores");
  output.put_all(input);

  Suspects suspects{top_unlabelled(input.vector("score"), labels, call.integer("alerts")),
                    known_bad(labels)};
  if (call.has("patterns")) {
    const auto patterns = PatternsView::of(call.input("patterns"), graph);
    const auto memberships = patterns.main_memberships(graph);
    suspects.schemes = schemes_of(graph, patterns, memberships);
    if (!memberships.empty()) name_patterns(input, output, patterns, memberships, suspects.schemes);
  }

  const auto cases = group_alerts(graph, suspects);
  const auto column = output.add_vector("column.case", input.rows());
  std::ranges::fill(column, std::numeric_limits<double>::quiet_NaN());
  for (std::size_t i = 0; i < cases.size(); ++i) column[suspects.alerts[i]] = cases[i];
  output.put_scalar<std::uint8_t>("whole.case", 1);
  call.note("alerts", double(cases.size()));
  call.note("cases", cases.empty() ? 0 : std::ranges::max(cases));
}

}  // namespace graphad::patterns
