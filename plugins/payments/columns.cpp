#include "plugins/payments/columns.hpp"

#include <fmt/core.h>

#include <charconv>
#include <numeric>

#include "support/statistics.hpp"

namespace graphad::payments {
namespace {

std::uint32_t category_hash(std::string_view column, std::string_view category) {
  return std::uint32_t(key_of(category, key_of(column)));
}

/// The currency is one more text column.
std::vector<PaymentsView::Column> columns_with_currency(const PaymentsView& payments) {
  auto columns = payments.columns;
  if (!payments.currency.empty()) {
    columns.insert(columns.begin(), {"currency", payments.currency, payments.currencies});
  }
  return columns;
}

void learn_medians(WritableArrays& model, const PaymentsView& payments) {
  std::vector<double> all;
  std::vector<std::vector<double>> by_currency(payments.currencies.size());
  for (Index i = 0; i < payments.size(); ++i) {
    const double amount = std::abs(payments.amount_of(i));
    if (amount == 0) continue;
    all.push_back(amount);
    if (!payments.currency.empty() && payments.currency[i] >= 0) {
      by_currency[payments.currency[i]].push_back(amount);
    }
  }
  model.put_scalar("median_amount", all.empty() ? 1.0 : median(std::move(all)));
  Texts currencies;
  std::vector<double> medians;
  for (Index c = 0; c < payments.currencies.size(); ++c) {
    if (by_currency[c].empty()) continue;
    currencies.push_back(payments.currencies[c]);
    medians.push_back(median(std::move(by_currency[c])));
  }
  model.put_texts("currencies", currencies);
  model.put_vector("currency_medians", medians);
}

bool varies(std::span<const double> numbers) {
  return std::ranges::any_of(numbers, [&](double x) {
    return x != numbers[0] && !(std::isnan(x) && std::isnan(numbers[0]));
  });
}

}  // namespace

void Columns::learn(const Call& call, const PaymentsView& payments) {
  auto model = call.model();
  learn_medians(model, payments);
  Texts texts;
  Texts numbers;
  std::vector<Index> hashes;
  std::vector<double> shares;
  const auto leave_out = [&](const std::string& name, std::string_view why) {
    call.warn("column_left_out", fmt::format("column \"{}\" is not used, as {}", name, why));
  };
  for (const auto& column : columns_with_currency(payments)) {
    if (column.codes.empty()) {
      if (!varies(column.numbers)) continue;
      if (numbers.size() < most_number_columns) {
        numbers.push_back(column.name);
      } else {
        leave_out(column.name, fmt::format("only {} columns of numbers are", most_number_columns));
      }
      continue;
    }
    std::vector<Index> counts(column.categories.size() + 1);
    for (const auto code : column.codes) ++counts[code + 1];
    const auto used = std::ssize(counts) - std::ranges::count(counts, 0);
    if (used < 2) continue;
    if (used > 20 && 2 * used > payments.size()) {
      leave_out(column.name, "few payments share a value of it");
    } else if (texts.size() == Index(most_text_columns)) {
      leave_out(column.name, fmt::format("only {} columns of text are", most_text_columns));
    } else {
      texts.push_back(column.name);
      for (Index c = 0; c < std::ssize(counts); ++c) {
        if (counts[c] == 0) continue;
        hashes.push_back(category_hash(column.name, c == 0 ? "" : column.categories[c - 1]));
        shares.push_back(double(counts[c]) / double(payments.size()));
      }
    }
  }
  model.put_texts("text_columns", texts);
  model.put_texts("number_columns", numbers);
  model.put_vector("category_hashes", hashes);
  model.put_vector("category_shares", shares);
}

Columns::Columns(const Arrays& model) : median_amount_(model.scalar("median_amount")) {
  const auto texts = model.texts("text_columns");
  const auto numbers = model.texts("number_columns");
  const auto currencies = model.texts("currencies");
  const auto medians = model.vector("currency_medians", currencies.size());
  const auto is_amount = [](double x) { return x > 0 && std::isfinite(x); };
  if (texts.size() > Index(most_text_columns) || numbers.size() > most_number_columns ||
      !is_amount(median_amount_) || !std::ranges::all_of(medians, is_amount)) {
    throw Error("bad_model", "the model's columns are damaged; fit it again");
  }
  for (Index c = 0; c < texts.size(); ++c) texts_.emplace_back(texts[c]);
  for (Index c = 0; c < numbers.size(); ++c) numbers_.emplace_back(numbers[c]);
  for (Index c = 0; c < currencies.size(); ++c)
    currency_medians_[key_of(currencies[c])] = medians[c];
  const auto hashes = model.vector<Index>("category_hashes");
  const auto shares = model.vector("category_shares", std::ssize(hashes));
  for (std::size_t c = 0; c < hashes.size(); ++c) shares_[hashes[c]] = float(shares[c]);
}

double Columns::median_amount(std::string_view currency) const {
  const auto found = currency_medians_.find(key_of(currency));
  return found == currency_medians_.end() ? median_amount_ : found->second;
}

float Columns::share_of(std::uint32_t category) const {
  const auto found = shares_.find(category);
  return found == shares_.end() ? 0 : found->second;
}

Batch::Batch(const Call& call, const Columns& columns)
    : view_(timed_payments(call.input("graph"))) {
  const auto ids = call.input("graph").ids();
  accounts_.reserve(ids.size() + 1);
  for (Index i = 0; i < ids.size(); ++i) accounts_.push_back(account_key(ids[i]));
  for (Index c = -1; c < view_.currencies.size(); ++c) {
    medians_.push_back(columns.median_amount(c < 0 ? "" : view_.currencies[c]));
  }
  if (size() == 0) return;

  const auto given = columns_with_currency(view_);
  const auto find = [&](const std::string& name) {
    const auto found = std::ranges::find(given, name, &PaymentsView::Column::name);
    if (found != given.end()) return *found;
    call.warn("missing_column",
              fmt::format("the model learnt from a column \"{}\", which is missing or blank in all "
                          "of these payments; add it, or fit a model without it",
                          name));
    return PaymentsView::Column{name, made_codes_.emplace_back(size(), -1)};
  };
  for (const auto& name : columns.numbers()) numbers_.push_back(as_numbers(find(name)));
  for (const auto& name : columns.texts()) {
    auto& text = texts_.emplace_back(as_text(find(name)));
    for (Index c = -1; c < text.categories.size(); ++c) {
      text.hashes.push_back(category_hash(name, c < 0 ? "" : text.categories[c]));
      text.shares.push_back(columns.share_of(text.hashes.back()));
    }
  }
}

std::span<const double> Batch::as_numbers(const PaymentsView::Column& column) {
  if (column.codes.empty()) return column.numbers;
  auto& numbers = made_numbers_.emplace_back(size(), NAN);
  for (Index i = 0; i < size(); ++i) {
    if (column.codes[i] < 0) continue;
    const auto text = column.categories[column.codes[i]];
    const auto read = std::from_chars(text.data(), text.data() + text.size(), numbers[i]);
    if (read.ptr != text.data() + text.size()) numbers[i] = NAN;
  }
  return numbers;
}

Batch::Text Batch::as_text(const PaymentsView::Column& column) {
  if (!column.codes.empty()) return {column.codes, column.categories};
  auto& codes = made_codes_.emplace_back(size(), -1);
  auto& categories = made_categories_.emplace_back();
  std::unordered_map<double, std::int32_t> places;
  for (Index i = 0; i < size(); ++i) {
    if (std::isnan(column.numbers[i])) continue;
    const auto [entry, is_new] = places.try_emplace(column.numbers[i], places.size());
    if (is_new) categories.push_back(fmt::format("{}", column.numbers[i]));
    codes[i] = entry->second;
  }
  return {codes, categories};
}

Payment Batch::operator[](Index i) const {
  // The bounds keep every sum and ratio of amounts within single precision.
  Payment payment{accounts_[view_.source[i] + 1], accounts_[view_.target[i] + 1], view_.time[i],
                  std::clamp(std::abs(view_.amount_of(i)) / median_amount(i), 1e-6, 1e15)};
  for (std::size_t c = 0; c < texts_.size(); ++c) {
    payment.categories[c] = texts_[c].hashes[texts_[c].codes[i] + 1];
  }
  return payment;
}

std::string_view Batch::currency(Index i) const {
  return view_.currency.empty() || view_.currency[i] < 0 ? "" : view_.currencies[view_.currency[i]];
}

double Batch::median_amount(Index i) const {
  return medians_[view_.currency.empty() ? 0 : view_.currency[i] + 1];
}

std::string_view Batch::category(std::size_t column, Index i) const {
  const auto code = texts_[column].codes[i];
  return code < 0 ? "" : texts_[column].categories[code];
}

PaymentsView timed_payments(const Port& graph) {
  auto payments = PaymentsView::of(graph, graph.rows());
  if (payments.time.empty() && payments.size() > 0) {
    throw Error("no_times",
                "the payments have no times, and each is judged by those before it; name the "
                "column with --time (a running number will do), or rank accounts");
  }
  return payments;
}

std::vector<std::int32_t> time_order(std::span<const double> times) {
  std::vector<std::int32_t> order(times.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(times)) {
    std::ranges::stable_sort(order, {}, [&](std::int32_t i) { return times[i]; });
  }
  return order;
}

}  // namespace graphad::payments
