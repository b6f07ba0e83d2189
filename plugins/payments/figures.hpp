// One pass over payments. For each, the state is first read and then updated, so its figures
// depend only on the payments before it, and a batch and a stream agree by construction.
#pragma once

#include <functional>
#include <optional>

#include "plugins/payments/clock.hpp"
#include "plugins/payments/labels.hpp"
#include "plugins/payments/layout.hpp"

namespace graphad::payments {

/// The payments of one call of a step, ready for any number of passes.
class Input {
 public:
  enum class Order : std::uint8_t {
    by_time,
    as_given,  ///< A Clock says when each counts.
  };
  /// Makes the pass backwards if the layout has hindsight.
  Input(const Call& call, const Layout& layout, PaymentLabels its_labels, Order how);

  /// For a step that learns: puts a layout in the model, and makes the labels as stale as they will
  /// be in use.
  [[nodiscard]] static PaymentLabels prepare_to_learn(const Call& call);

  Batch batch;
  PaymentLabels labels;
  std::vector<std::int32_t> order;
  double scored_from = -HUGE_VAL;  ///< Earlier payments are only history.

  [[nodiscard]] bool needs_scores() const;
  /// Fills the row's later figures.
  void add_hindsight(Index position, std::span<float> row) const;
  /// Frees the hindsight of the last block that ends by this position; no pass may reach it again.
  void release_hindsight(Index position);

 private:
  void look_ahead(const Call& call, const Layout& layout);

  Index later_width_ = 0;
  /// In blocks, by position in `order`; as bfloat16, to halve the memory.
  std::vector<std::vector<std::uint16_t>> later_;
};

/// The figures of the payments at `first` and on in the order of an Input.
struct FigureBlock {
  Index first = 0;
  MatrixView<const float> rows{};
};

class FigureState {
 public:
  /// Knows no payment yet. The layout must outlive it.
  explicit FigureState(const Layout& layout);

  /// Takes up where the model's data or stream ended.
  void restore(const Arrays& model);
  void save(WritableArrays& model) const;
  /// Starts afresh, and says so, if the input begins before the last few payments that were seen.
  void rewind_for(const Input& input, const Call& call);

  enum class Unlabelled : std::uint8_t {
    dropped,
    awaited,  ///< They are kept by id, for labels that come later.
  };
  /// Hands the figures to `visit` a block at a time. Takes in the call's links first.
  void pass(const Call& call, const Input& input, Unlabelled unlabelled,
            const std::function<void(const FigureBlock&)>& visit);

  /// The positions among the last pass's late labels of those whose payment was not awaited.
  [[nodiscard]] const std::vector<double>& unmatched_labels() const { return unmatched_; }

 private:
  void advance_clock(const Call& call, double time);
  void make_row(const Batch& batch, Index i, const Payment& payment, std::span<float> row);

  const Layout& layout_;
  Clock clock_;
  bool warned_of_order_ = false;
  History history_;
  LabelHistory labels_;
  SharedKeys keys_;
  std::vector<float> rows_;
  std::vector<double> unmatched_;
};

}  // namespace graphad::payments
