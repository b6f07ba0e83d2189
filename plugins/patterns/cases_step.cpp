#include <fmt/format.h>

#include <limits>
#include <map>

#include "graph/patterns_view.hpp"
#include "graph/payments_view.hpp"
#include "plugins/patterns/grouping.hpp"
#include "plugins/patterns/steps.hpp"

namespace graphad::patterns {
namespace {

/// The head of the queue: the rows that must be alerted, and the best of the others up to `count`.
/// Rows with a label, or that are not listed, are left out. Ties are in row order.
std::vector<std::int32_t> head_of_queue(const Port& input, const LabelsView& labels, Index count) {
  const auto scores = input.vector("score");
  const auto listed = input.optional<std::uint8_t>("listed");
  const auto alert = input.has("alert") ? input.texts("alert") : TextView{};
  const auto by_score = [&](Index row) { return alert.empty() || alert[row].empty(); };
  std::vector<std::int32_t> rows;
  Index forced = 0;
  for (std::int32_t row = 0; row < std::ssize(scores); ++row) {
    const bool labelled = !labels.label.empty() && labels.label[row] != LabelsView::unknown;
    if (labelled || std::isnan(scores[row]) || (!listed.empty() && listed[row] == 0)) continue;
    rows.push_back(row);
    forced += Index(!by_score(row));
  }
  const auto end = rows.begin() + std::min(std::max(count, forced), std::ssize(rows));
  std::ranges::partial_sort(rows, end, {},
                            [&](auto row) { return std::tuple(by_score(row), -scores[row], row); });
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

/// Who holds each key that is held by a suspect, by someone else, and by no more than fit in a
/// case. `for_each_holding(visit)` calls `visit(account, key)`.
template <class Holdings>
std::vector<Bond> shared_keys(const std::vector<bool>& suspect, Index keys,
                              const Holdings& for_each_holding) {
  std::vector<bool> wanted(keys);
  for_each_holding([&](auto account, auto key) { wanted[key] = wanted[key] || suspect[account]; });
  std::map<std::int32_t, std::vector<std::int32_t>> holders;
  for_each_holding([&](auto account, auto key) {
    if (!wanted[key]) return;
    auto& rows = holders[key];
    if (std::ranges::count(rows, account) == 0) rows.push_back(account);
    wanted[key] = std::ssize(rows) <= largest_case;
  });
  std::vector<Bond> bonds;
  for (auto& [key, rows] : holders) {
    if (wanted[key] && rows.size() > 1) bonds.push_back({std::ssize(rows), std::move(rows)});
  }
  return bonds;
}

/// Owners first, and then keys from the rarest on.
std::vector<Bond> owners_and_keys(const Call& call, const Suspects& suspects, Index rows) {
  std::vector<bool> suspect(rows);
  for (const auto row : suspects.alerts) suspect[row] = true;
  std::vector<Bond> bonds;
  if (call.has("owners")) {
    const auto view = OwnersView::of(call.input("owners"), rows);
    bonds = shared_keys(suspect, view.owners.size(), [&](const auto& visit) {
      for (std::int32_t row = 0; row < rows; ++row) {
        if (view.owner[row] >= 0) visit(row, view.owner[row]);
      }
      for (std::size_t i = 0; i < view.joint_account.size(); ++i) {
        visit(view.joint_account[i], view.joint_owner[i]);
      }
    });
    for (auto& bond : bonds) bond.accounts = 0;  // However few of an owner's accounts are alerts.
  }
  for (const auto& port : call.inputs("links")) {
    const auto links = LinksView::of(port);
    auto more = shared_keys(suspect, links.keys.size(), [&](const auto& visit) {
      for (std::size_t i = 0; i < links.key.size(); ++i) visit(links.account[i], links.key[i]);
    });
    std::ranges::move(more, std::back_inserter(bonds));
  }
  std::ranges::stable_sort(bonds, {}, &Bond::accounts);
  return bonds;
}

using Memberships = std::span<const PatternsView::Membership>;

/// By pattern. An account counts for one only, or a busy one would unite all that it is in.
std::vector<Bond> schemes_of(const GraphView& graph, const PatternsView& patterns,
                             Memberships memberships) {
  std::vector<Bond> schemes(patterns.size());
  std::int32_t previous = -1;
  for (const auto& [account, pattern] : memberships) {
    auto& scheme = schemes[pattern];
    if (scheme.accounts == 0) scheme.accounts = std::ssize(patterns.accounts_of(pattern, graph));
    if (account != previous) scheme.rows.push_back(account);
    previous = account;
  }
  return schemes;
}

std::string remark_on(const PatternsView& patterns, Index pattern, std::string_view accounts) {
  const auto kind = patterns.kind[pattern];
  return fmt::format("in a {} of {}{} accounts (pattern {})",
                     kind == "dense" ? "dense block" : kind,
                     patterns.is_excerpt(pattern) ? "at least " : "", accounts, pattern + 1);
}

/// For reasons that are already in words.
void append_patterns(TextView reasons, Port& output, const PatternsView& patterns,
                     Memberships memberships, std::span<const Bond> schemes) {
  Texts longer;
  for (Index row = 0; row < reasons.size(); ++row) {
    std::string reason(reasons[row]);
    for (; !memberships.empty() && memberships[0].account == row;
         memberships = memberships.subspan(1)) {
      const auto pattern = memberships[0].pattern;
      if (!reason.empty()) reason += "; ";
      reason += remark_on(patterns, pattern,
                          fmt::to_string(fmt::group_digits(schemes[pattern].accounts)));
    }
    longer.push_back(reason);
  }
  output.put_texts("column.reason", longer);
}

/// Copies the contributions, and adds each row's main patterns after them with a share of 0.
void name_patterns(const Port& input, Port& output, const PatternsView& patterns,
                   Memberships memberships, std::span<const Bond> schemes) {
  const auto before = input.contributions();
  Texts causes, phrases;
  for (Index i = 0; i < before.causes.size(); ++i) {
    causes.push_back(before.causes[i]);
    phrases.push_back(before.phrases.empty() ? "" : before.phrases[i]);
  }
  for (Index p = 0; p < patterns.size(); ++p) {
    causes.push_back(fmt::format("pattern {}", p + 1));
    phrases.push_back(remark_on(patterns, p, "{value}"));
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

  Suspects suspects{head_of_queue(input, labels, call.integer("alerts")), known_bad(labels)};
  suspects.bonds = owners_and_keys(call, suspects, input.rows());
  if (call.has("patterns")) {
    const auto patterns = PatternsView::of(call.input("patterns"), graph);
    const auto memberships = patterns.main_memberships(graph);
    auto schemes = schemes_of(graph, patterns, memberships);
    if (input.has("column.reason")) {
      append_patterns(input.texts("column.reason"), output, patterns, memberships, schemes);
    } else if (!memberships.empty()) {
      name_patterns(input, output, patterns, memberships, schemes);
    }
    std::ranges::move(schemes, std::back_inserter(suspects.bonds));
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
