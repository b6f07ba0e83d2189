// What a model keeps of the payments' own columns, and a batch as that model reads it.
#pragma once

#include <graphad/plugin.hpp>
#include <list>
#include <unordered_map>

#include "graph/payments_view.hpp"
#include "plugins/payments/payment.hpp"

namespace graphad::payments {

/// The columns that are used, the median amount of each currency, and how common each category is.
class Columns {
 public:
  static constexpr Index most_number_columns = 32;

  /// Puts them in the call's model, and warns of columns that are left out.
  static void learn(const Call& call, const PaymentsView& payments);
  explicit Columns(const Arrays& model);

  [[nodiscard]] const std::vector<std::string>& texts() const { return texts_; }
  [[nodiscard]] const std::vector<std::string>& numbers() const { return numbers_; }
  /// For an unknown currency, or none, that of all payments.
  [[nodiscard]] double median_amount(std::string_view currency) const;
  /// Of the payments that were learnt from; 0 for a new category.
  [[nodiscard]] float share_of(std::uint32_t category) const;

 private:
  std::vector<std::string> texts_;
  std::vector<std::string> numbers_;
  double median_amount_;
  std::unordered_map<Key, double> currency_medians_;
  std::unordered_map<std::uint32_t, float> shares_;
};

/// Payments with their columns matched to a model's. Refers to the graph's arrays.
class Batch {
 public:
  /// Those of the call's port "graph". Throws Error if there are no times.
  Batch(const Call& call, const Columns& columns);
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;

  [[nodiscard]] const PaymentsView& view() const { return view_; }
  [[nodiscard]] Index size() const { return view_.size(); }
  [[nodiscard]] Payment operator[](Index i) const;

  [[nodiscard]] std::string_view currency(Index i) const;
  [[nodiscard]] double median_amount(Index i) const;
  [[nodiscard]] double number(std::size_t column, Index i) const { return numbers_[column][i]; }
  [[nodiscard]] std::string_view category(std::size_t column, Index i) const;
  [[nodiscard]] float category_share(std::size_t column, Index i) const {
    return texts_[column].shares[texts_[column].codes[i] + 1];
  }

 private:
  /// The vectors start with the blank.
  struct Text {
    std::span<const std::int32_t> codes;
    TextView categories;
    std::vector<std::uint32_t> hashes{};
    std::vector<float> shares{};
  };

  // A small file's column of codes may hold only numbers, and one stray word makes numbers text.
  std::span<const double> as_numbers(const PaymentsView::Column& column);
  Text as_text(const PaymentsView::Column& column);

  PaymentsView view_;
  std::list<std::vector<double>> made_numbers_;
  std::list<std::vector<std::int32_t>> made_codes_;
  std::list<Texts> made_categories_;
  std::vector<Key> accounts_{outside};
  std::vector<double> medians_;
  std::vector<Text> texts_;
  std::vector<std::span<const double>> numbers_;
};

/// The payments of a graph. Throws Error if they have no times.
[[nodiscard]] PaymentsView timed_payments(const Port& graph);

/// Positions from the earliest payment to the latest; those of one instant as in the input.
[[nodiscard]] std::vector<std::int32_t> time_order(std::span<const double> times);

}  // namespace graphad::payments
