#include "plugins/rules/steps.hpp"

#include <fmt/core.h>

#include <limits>
#include <map>

#include "plugins/rules/hits.hpp"

namespace graphad::rules {
namespace {

constexpr std::string_view watch_rule = "watch list";

/// What each row has hit: the rules' names, and what happened.
class Alerts {
 public:
  void add(Index row, std::string_view rule, std::string_view words) {
    auto& alert = alerts_[row];
    if (alert.last_rule != rule) append(alert.rules, rule);
    alert.last_rule = rule;
    append(alert.words, words);
  }

  /// Puts out the scores with these alerts.
  void finish(const Call& call) const {
    const auto input = call.input("scores");
    Texts rules, words;
    auto next = alerts_.begin();
    for (Index row = 0; row < input.rows(); ++row) {
      const bool hit = next != alerts_.end() && next->first == row;
      rules.push_back(hit ? next->second.rules : "");
      words.push_back(hit ? next->second.words : "");
      if (hit) ++next;
    }
    auto output = call.output("scores");
    output.put_all(input);
    output.put_texts("column.rule", rules);
    output.put_texts("alert", words);
    call.note("hits", double(alerts_.size()));
  }

 private:
  struct Alert {
    std::string rules, words;
    std::string_view last_rule;
  };
  static void append(std::string& list, std::string_view item) {
    list.append(list.empty() ? "" : "; ").append(item);
  }

  std::map<Index, Alert> alerts_;
};

/// The input of both steps.
struct Book {
  explicit Book(const Call& call)
      : ids(call.input("graph").ids()),
        payments(PaymentsView::of(call.input("graph"), ids.size())) {
    if (call.has("rules")) rules = rules_of(call.input("rules"));
    if (call.has("watch"))
      watched = call.input("watch").vector<std::uint8_t>("watched", ids.size());
  }

  [[nodiscard]] bool is_watched(std::int32_t account) const {
    return !watched.empty() && account != PaymentsView::outside && watched[account] != 0;
  }
  /// Calls `visit(received, passing)` for each direction of the rule.
  template <class Visit>
  void for_each_side(const Rule& rule, const Visit& visit) const {
    const auto passing = payments_passing(rule, payments, ids);
    if (rule.out) visit(false, passing);
    if (rule.in) visit(true, passing);
  }
  /// For each account that has a hit, the one with the highest figure.
  [[nodiscard]] std::vector<Hit> largest_hits(const Rule& rule, bool received,
                                              std::span<const std::int32_t> passing) const {
    std::vector<Hit> hits;
    const auto size = [&](const Hit& hit) {
      return std::pair(hit.figure(rule.aggregate), hit.count);
    };
    for_each_hit(rule, received, passing, payments, [&](const Hit& hit) {
      if (hits.empty() || hits.back().account != hit.account) hits.push_back(hit);
      if (size(hit) > size(hits.back())) hits.back() = hit;
    });
    return hits;
  }
  [[nodiscard]] std::string in_words(const Rule& rule, const Hit& hit,
                                     std::string_view who = "") const {
    return fmt::format("rule \"{}\": {}{}{}", rule.name, who, who.empty() ? "" : " ",
                       hit_in_words(hit, payments, ids));
  }

  TextView ids;
  PaymentsView payments;
  std::vector<Rule> rules;
  std::span<const std::uint8_t> watched;
};

void alert_watched_accounts(const Book& book, Alerts& alerts) {
  const auto& payments = book.payments;
  for (std::int32_t account = 0; account < payments.accounts; ++account) {
    if (book.is_watched(account)) alerts.add(account, watch_rule, "on the watch list");
  }
  const Rule any_dealing{.window = std::numeric_limits<double>::infinity()};
  for (const bool received : {false, true}) {
    std::vector<std::int32_t> passing;
    for (std::int32_t payment = 0; payment < payments.size(); ++payment) {
      if (payments.source[payment] != payments.target[payment] &&
          book.is_watched((received ? payments.source : payments.target)[payment])) {
        passing.push_back(payment);
      }
    }
    for (const auto& hit : book.largest_hits(any_dealing, received, passing)) {
      alerts.add(hit.account, watch_rule, "watch list: " + hit_in_words(hit, payments, book.ids));
    }
  }
}

}  // namespace

void run_rules(const Call& call) {
  const Book book(call);
  Alerts alerts;
  if (!book.watched.empty()) alert_watched_accounts(book, alerts);
  for (const auto& rule : book.rules) {
    call.progress();
    book.for_each_side(rule, [&](bool received, const auto& passing) {
      for (const auto& hit : book.largest_hits(rule, received, passing)) {
        alerts.add(hit.account, rule.name, book.in_words(rule, hit));
      }
    });
  }
  alerts.finish(call);
}

void run_payment_rules(const Call& call) {
  const Book book(call);
  const auto& payments = book.payments;
  if (payments.size() != call.input("scores").rows()) {
    throw Error("different_rows", "the scores are not those of this graph's payments");
  }
  Alerts alerts;
  for (Index payment = 0; payment < payments.size(); ++payment) {
    for (const auto end : {payments.source[payment], payments.target[payment]}) {
      if (!book.is_watched(end)) continue;
      alerts.add(payment, watch_rule, fmt::format("{} is on the watch list", book.ids[end]));
    }
  }
  for (const auto& rule : book.rules) {
    call.progress();
    // A rule that hits at both ends is told once, of the payer.
    std::vector<bool> told(payments.size());
    book.for_each_side(rule, [&](bool received, const auto& passing) {
      for_each_hit(rule, received, passing, payments, [&](const Hit& hit) {
        if (!told[hit.last])
          alerts.add(hit.last, rule.name, book.in_words(rule, hit, book.ids[hit.account]));
        told[hit.last] = true;
      });
    });
  }
  alerts.finish(call);
}

void run_only(const Call& call) {
  auto output = call.output("scores");
  output.put_all(call.input("scores"));
  output.put_all(call.input("only"), "listed");
}

}  // namespace graphad::rules
