#include "plugins/rules/hits.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/wording.hpp"

namespace graphad::rules {
namespace {

/// The figures of a window whose ends only move forwards.
class RunningFigures {
 public:
  RunningFigures(const PaymentsView& payments, bool received)
      : payments_(payments),
        partner_(received ? payments.source : payments.target),
        by_partner_(payments.accounts + 1),
        by_currency_(payments.currencies.size() + 1) {}

  /// `sign` is 1 for a payment that enters, and -1 for one that leaves.
  void change(std::int32_t payment, int sign) {
    size_ += sign;
    count_ += sign * (payments_.count.empty() ? 1 : payments_.count[payment]);
    sum_ += sign * std::abs(payments_.amount_of(payment));
    if (size_ == 0) sum_ = count_ = 0;  // Rounding is not carried over to the next account.
    const auto partner = partner_[payment];
    if (tally(by_partner_[partner + 1], sign) && partner != PaymentsView::outside) {
      partners_ += sign;
      partner_sum_ += Index(sign) * partner;
    }
    if (!payments_.currency.empty() && tally(by_currency_[payments_.currency[payment] + 1], sign)) {
      currencies_ += sign;
    }
  }

  void fill(Hit& hit) const {
    hit.count = double(count_);
    hit.sum = double(sum_);
    hit.partners = double(partners_);
    hit.with_cash = by_partner_[0] > 0;
    hit.only_partner = partners_ == 1 && !hit.with_cash ? std::int32_t(partner_sum_) : -1;
    hit.one_currency = currencies_ <= 1;
  }

 private:
  /// Whether that was the first to enter, or the last to leave.
  static bool tally(std::int32_t& times, int sign) { return (times += sign) == (sign > 0 ? 1 : 0); }

  const PaymentsView& payments_;
  std::span<const std::int32_t> partner_;
  std::vector<std::int32_t> by_partner_, by_currency_;  // The first is for -1.
  long double count_ = 0, sum_ = 0;
  Index size_ = 0, partners_ = 0, partner_sum_ = 0, currencies_ = 0;
};

std::string counted_in_words(double count, std::string_view noun) {
  return fmt::format("{} {}{}", figure_in_words(count), noun, count == 1 ? "" : "s");
}

}  // namespace

void for_each_hit(const Rule& rule, bool received, std::span<const std::int32_t> passing,
                  const PaymentsView& payments, const std::function<void(const Hit&)>& visit) {
  struct Entry {
    std::int32_t account;
    double time;
    std::int32_t payment;
    auto operator<=>(const Entry&) const = default;
  };
  std::vector<Entry> entries;
  entries.reserve(passing.size());
  for (const auto payment : passing) {
    const auto account = (received ? payments.target : payments.source)[payment];
    if (account == PaymentsView::outside) continue;
    entries.push_back({account, payments.time.empty() ? 0 : payments.time[payment], payment});
  }
  std::ranges::sort(entries);

  // Cents are not exact in binary, and a sum that equals the threshold must reach it.
  const double threshold = rule.threshold * (1 - 1e-12);
  RunningFigures figures(payments, received);
  auto first = entries.begin();
  for (const auto& last : entries) {
    for (; first->account != last.account || last.time - first->time > rule.window; ++first) {
      figures.change(first->payment, -1);
    }
    figures.change(last.payment, 1);
    Hit hit{last.account, received, first->payment, last.payment};
    figures.fill(hit);
    if (hit.figure(rule.aggregate) >= threshold) visit(hit);
  }
}

std::string hit_in_words(const Hit& hit, const PaymentsView& payments, TextView account_ids) {
  auto words = fmt::format("{} {}", hit.received ? "received" : "made",
                           counted_in_words(hit.count, "payment"));
  const char* towards = hit.received ? "from" : "to";
  if (hit.only_partner >= 0) {
    words += fmt::format(" {} {}", towards, account_ids[hit.only_partner]);
  } else if (hit.partners > 0) {
    words += fmt::format(" {} {}{}", towards, counted_in_words(hit.partners, "account"),
                         hit.with_cash ? " and outside" : "");
  }
  if (!payments.amount.empty()) {
    const auto code = payments.currency.empty() ? -1 : payments.currency[hit.last];
    const auto currency = code < 0 ? "" : payments.currencies[code];
    words += fmt::format(
        ", {}{}", money_in_words(hit.sum, hit.one_currency ? currency : "in mixed currencies"),
        hit.count > 1 && hit.one_currency ? " in all" : "");
  }
  if (payments.time.empty()) return words;
  return fmt::format(
      "{}, {}", words,
      period_in_words(payments.time[hit.first], payments.time[hit.last], payments.dated));
}

}  // namespace graphad::rules
