#include "plugins/payments/figures.hpp"

#include <numeric>

namespace graphad::payments {
namespace {

constexpr Index payments_in_block = 2048;
constexpr std::array prefetch_distances{std::pair{Ahead::far, 6}, std::pair{Ahead::near, 3}};

template <class Figures>
void put_figures(std::span<float> row, Index place, const Figures& figures) {
  std::memcpy(&row[place], &figures, sizeof(figures));
}

float roundness_of(double amount) {
  const double cents = std::abs(amount) * 100;
  const bool countable = cents >= 1 && cents < 1e15;
  if (!countable || std::abs(cents - std::round(cents)) > 1e-4) return 0;
  float zeros = 0;
  for (auto whole = std::llround(cents); whole % 10 == 0; whole /= 10) ++zeros;
  return zeros;
}

Clock clock_for(const TimeScales& scales) { return Clock(std::min(scales.memory, scales.period)); }

float hour_of(double time) {
  const double hours = std::floor(time / 3600);
  return float(hours - 24 * std::floor(hours / 24));
}

}  // namespace

PaymentLabels Input::prepare_to_learn(const Call& call) {
  const auto times = timed_payments(call.input("graph")).time;
  auto labels = PaymentLabels::of(call);
  // An investigation knows all of its labels. If they lie among the payments to be judged, each
  // payment sees every label but its own.
  const bool hindsight = call.flag("hindsight");
  const bool all_others = hindsight && labels.are_interleaved(time_order(times));
  if (hindsight) labels.arrival.clear();
  if (!all_others) labels.arrive_in_blocks(times);
  Layout::learn(call, {.labels = call.has("labels"), .later_labels = all_others});
  return labels;
}

Input::Input(const Call& call, const Layout& layout, PaymentLabels its_labels, Order how)
    : batch(call, layout.columns), labels(std::move(its_labels)) {
  if (call.has("payments")) {
    const auto payments = call.input("payments");
    if (payments.rows() != batch.size()) {
      throw Error("different_rows", "its payments are not those of its graph");
    }
    if (payments.has("from")) scored_from = payments.scalar("from");
  }
  if (how == Order::by_time) {
    order = time_order(batch.view().time);
  } else {
    order.resize(batch.size());
    std::iota(order.begin(), order.end(), 0);
  }
  if (layout.later == Layout::absent) return;
  if (!call.learning()) {
    throw Error("cannot_score",
                "this model learnt with hindsight, which new payments do not have; fit it again "
                "without");
  }
  look_ahead(call, layout);
}

bool Input::needs_scores() const {
  return std::ranges::any_of(batch.view().time, [&](double time) { return time >= scored_from; });
}

void Input::look_ahead(const Call& call, const Layout& layout) {
  later_width_ = layout.width - layout.later;
  later_.assign(batch.size() / payments_in_block + 1,
                std::vector<std::uint16_t>(payments_in_block * later_width_));
  History history(layout.scales);
  LabelHistory label_history(layout.scales, 0);
  std::vector<float> row(later_width_);
  for (Index position = batch.size() - 1; position >= 0; --position) {
    if (position % payments_in_block == 0) call.progress();
    for (const auto& [ahead, distance] : prefetch_distances) {
      if (position >= distance)
        history.prefetch(batch[order[position - distance]].reversed(), ahead);
    }
    const Index i = order[position];
    const auto payment = batch[i].reversed();
    history.settle(payment.time);
    label_history.settle(payment.time);
    put_figures(row, 0, history.next(payment).figures);
    if (layout.later_labels != Layout::absent) {
      put_figures(row, layout.later_labels - layout.later, label_history.next(payment, {}));
      if (labels.is_known(i)) label_history.expect(payment, labels.bad[i] == 1, payment.time);
    }
    auto* kept = &later_[position / payments_in_block][position % payments_in_block * later_width_];
    std::ranges::transform(row, kept, [](float figure) {
      return std::uint16_t((std::bit_cast<std::uint32_t>(figure) + 0x8000) >> 16);
    });
  }
}

void Input::add_hindsight(Index position, std::span<float> row) const {
  if (later_.empty()) return;
  const auto later = std::span(later_[position / payments_in_block])
                         .subspan(position % payments_in_block * later_width_, later_width_);
  std::ranges::transform(later, row.last(later_width_).begin(), [](std::uint16_t figure) {
    return std::bit_cast<float>(std::uint32_t(figure) << 16);
  });
}

void Input::release_hindsight(Index position) {
  if (later_.empty() || position < payments_in_block) return;
  later_[position / payments_in_block - 1] = std::vector<std::uint16_t>();
}

FigureState::FigureState(const Layout& layout)
    : layout_(layout),
      clock_(clock_for(layout.scales)),
      history_(layout.scales),
      labels_(layout.scales, layout.columns.texts().size()) {}

void FigureState::restore(const Arrays& model) {
  if (!model.has("state.clock")) return;
  clock_.restore(model);
  history_.restore(model);
  labels_.restore(model);
  keys_.restore(model);
}

void FigureState::save(WritableArrays& model) const {
  clock_.save(model);
  history_.save(model);
  labels_.save(model);
  keys_.save(model);
}

void FigureState::rewind_for(const Input& input, const Call& call) {
  if (input.order.empty() || !clock_.has_passed(input.batch.view().time[input.order[0]])) return;
  clock_ = clock_for(layout_.scales);
  history_ = History(layout_.scales);
  labels_ = LabelHistory(layout_.scales, layout_.columns.texts().size());
  keys_.rewind();
  call.warn("history_restarted",
            "these payments begin before the last ones that the model has seen, so they are judged "
            "by their own history alone, without the model's");
}

void FigureState::advance_clock(const Call& call, double time) {
  const auto timing = clock_.advance(time);
  history_.settle(clock_.settled());
  labels_.settle(clock_.settled());
  if (timing == Clock::Timing::leap && !call.learning()) {
    call.warn("time_jumps",
              "a payment is so far ahead of the last that all history would be forgotten; the jump "
              "is followed once four payments agree");
  }
  if (timing == Clock::Timing::out_of_order && !std::exchange(warned_of_order_, true)) {
    call.warn("late_row",
              "a payment is older than the one before it; any such counts as made no earlier than "
              "most of the last seven");
  }
}

void FigureState::make_row(const Batch& batch, Index i, const Payment& payment,
                           std::span<float> row) {
  put_figures(row, Layout::own,
              OwnFigures{.amount = float(payment.amount),
                         .roundness = roundness_of(batch.view().amount_of(i)),
                         .to_self = float(payment.payer == payment.payee),
                         .from_outside = float(payment.payer == outside),
                         .to_outside = float(payment.payee == outside),
                         .hour = layout_.dated ? hour_of(batch.view().time[i]) : 0});
  const auto past = history_.next(payment);
  put_figures(row, Layout::past, past.figures);
  const std::size_t texts = layout_.columns.texts().size();
  for (std::size_t c = 0; c < texts; ++c) {
    put_figures(row, Layout::categories + Index(c) * width_of<CategoryFigures>,
                CategoryFigures{batch.category_share(c, i), float((past.new_categories >> c) & 1)});
  }
  for (std::size_t c = 0; c < layout_.columns.numbers().size(); ++c) {
    const double number = batch.number(c, i);
    row[layout_.numbers + c] =
        std::isnan(number) ? Layout::blank : float(std::clamp(number, -1e29, 1e29));
  }
  if (layout_.keys != Layout::absent) put_figures(row, layout_.keys, keys_.next(payment));
  if (layout_.labels != Layout::absent) {
    put_figures(row, layout_.labels,
                labels_.next(payment, row.subspan(layout_.category_labels, texts)));
  }
}

void FigureState::pass(const Call& call, const Input& input, Unlabelled unlabelled,
                       const std::function<void(const FigureBlock&)>& visit) {
  const auto& batch = input.batch;
  const auto& labels = input.labels;
  const auto& order = input.order;
  if (layout_.keys != Layout::absent) keys_.add(call.inputs("links"));
  const bool takes_labels = layout_.labels != Layout::absent;
  const bool awaits = takes_labels && unlabelled == Unlabelled::awaited;
  const auto ids = awaits ? call.input("payments").ids() : TextView{};
  unmatched_.clear();
  std::size_t late = 0;
  const auto take_late_labels = [&](Index position) {
    for (; late < labels.late.size() && labels.late[late].before <= position; ++late) {
      if (labels_.answer(key_of(labels.late[late].id), labels.late[late].bad)) continue;
      unmatched_.push_back(double(late));
    }
  };

  for (Index first = 0; first < batch.size(); first += payments_in_block) {
    call.progress(double(first) / double(batch.size()));
    const Index count = std::min(payments_in_block, batch.size() - first);
    rows_.resize(count * layout_.width);
    const MatrixView rows{rows_.data(), count, layout_.width};
    for (Index position = first; position < first + count; ++position) {
      for (const auto& [ahead, distance] : prefetch_distances) {
        if (position + distance >= batch.size()) continue;
        const auto coming = batch[order[position + distance]];
        history_.prefetch(coming, ahead);
        if (takes_labels) labels_.prefetch(coming, ahead);
      }
      take_late_labels(position);
      const Index i = order[position];
      auto payment = batch[i];
      advance_clock(call, payment.time);
      payment.time = clock_.now();
      make_row(batch, i, payment, rows.row(position - first));
      input.add_hindsight(position, rows.row(position - first));
      if (takes_labels && labels.is_known(i)) {
        const double arrival = labels.arrival.empty() ? payment.time : labels.arrival[i];
        labels_.expect(payment, labels.bad[i] == 1, std::fmax(arrival, payment.time));
      } else if (awaits) {
        labels_.await(key_of(ids[i]), payment);
      }
    }
    visit({first, rows});
  }
  take_late_labels(batch.size());
}

}  // namespace graphad::payments
