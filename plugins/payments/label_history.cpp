#include "plugins/payments/label_history.hpp"

#include <cmath>
#include <functional>

namespace graphad::payments {
namespace {

// One table holds the records of accounts, pairs and categories.
Key paid_by(Key account) { return key_of(account, 1); }
Key paid_to(Key account) { return key_of(account, 2); }
Key paid_as(std::uint32_t category) { return key_of(category, 3); }

}  // namespace

float LabelHistory::fading(double elapsed, std::size_t half_life) const {
  const auto halvings = float(std::max(elapsed, 0.0) / scales_.label_half_lives()[half_life]);
  return halvings > 40 ? 0 : std::exp2(-halvings);
}

void LabelHistory::add(Key key, double time, bool bad) {
  Record& record = records_.obtain(key, time);
  const double last = std::max(std::min(record.last, now_), time);
  for (std::size_t h = 0; h < record.recent_all.size(); ++h) {
    const float kept = fading(last - record.last, h);
    const float weight = time == last ? 1 : fading(last - time, h);
    record.recent_all[h] = record.recent_all[h] * kept + weight;
    record.recent_bad[h] = record.recent_bad[h] * kept + (bad ? weight : 0);
    if (record.recent_bad[h] < 1e-12F) record.recent_bad[h] = 0;
  }
  record.last = last;
  record.bad_streak = bad ? record.bad_streak + 1 : 0;
  if (!bad) return;
  record.last_bad = record.bad > 0 ? std::max(record.last_bad, time) : time;
  record.bad += 1;
}

void LabelHistory::take_in(const Payment& payment, bool bad) {
  const double time = std::min(payment.time, now_);
  newest_ = std::max(newest_, time);
  if (payment.payer != outside) add(paid_by(payment.payer), time, bad);
  if (payment.payee != outside) add(paid_to(payment.payee), time, bad);
  if (bad) add(key_of(payment.payer, payment.payee), time, bad);
  for (std::size_t c = 0; c < text_columns_; ++c) add(paid_as(payment.categories[c]), time, bad);
}

RecordFigures LabelHistory::read(Key key) const {
  const Record* record = records_.find(key);
  if (record == nullptr || record->bad == 0) return {.since_bad = scales_.never()};
  RecordFigures figures{
      .bad = record->bad,
      .bad_streak = record->bad_streak,
      .since_bad = std::clamp(float(newest_ - record->last_bad), 0.0F, scales_.never())};
  for (std::size_t h = 0; h < figures.recent_bad.size(); ++h) {
    constexpr float prior_good = 0.5F;  // One bad label is not yet certainty.
    const float factor = fading(newest_ - record->last, h);
    figures.recent_bad[h] = record->recent_bad[h] * factor;
    figures.bad_share[h] = figures.recent_bad[h] / (record->recent_all[h] * factor + prior_good);
  }
  return figures;
}

LabelFigures LabelHistory::next(const Payment& payment, std::span<float> category_shares) {
  now_ = payment.time;
  newest_ = std::min(newest_, now_);
  awaited_.forget_before(now_ - scales_.memory);
  while (!expected_.empty() && expected_.front().arrival <= now_) {
    std::ranges::pop_heap(expected_, &Expected::is_after);
    // By its own arrival, so that a payment which is dated ahead cannot make it wipe a record.
    records_.forget_before(std::max(expected_.back().arrival, settled_) - scales_.memory);
    take_in(expected_.back().payment, expected_.back().turn % 2 == 1);
    expected_.pop_back();
  }
  records_.forget_before(now_ - scales_.memory);
  for (std::size_t c = 0; c < category_shares.size(); ++c) {
    category_shares[c] = read(paid_as(payment.categories[c])).bad_share[0];
  }
  return {read(paid_by(payment.payer)), read(paid_to(payment.payer)), read(paid_by(payment.payee)),
          read(paid_to(payment.payee)), read(key_of(payment.payer, payment.payee)).bad};
}

void LabelHistory::settle(double time) {
  settled_ = time;
  records_.free_before(time - scales_.memory);
  awaited_.free_before(time - scales_.memory);
}

void LabelHistory::prefetch(const Payment& payment, Ahead ahead) const {
  for (const Key end : {payment.payer, payment.payee}) {
    records_.prefetch(paid_by(end), ahead);
    records_.prefetch(paid_to(end), ahead);
  }
  records_.prefetch(key_of(payment.payer, payment.payee), ahead);
}

void LabelHistory::expect(const Payment& payment, bool bad, double arrival) {
  expected_.push_back({arrival, 2 * turns_++ + std::uint64_t(bad), payment});
  std::ranges::push_heap(expected_, &Expected::is_after);
}

void LabelHistory::await(Key id, const Payment& payment) {
  awaited_.obtain(id, payment.time) = {id, payment.time, payment};
}

bool LabelHistory::answer(Key id, bool bad) {
  const Awaited* awaited = awaited_.find(id);
  if (awaited == nullptr) return false;
  expect(awaited->payment, bad, now_);
  awaited_.obtain(id, now_).last = -std::numeric_limits<double>::infinity();
  return true;
}

void LabelHistory::save(WritableArrays& model) const {
  records_.save(model, "state.label_records");
  awaited_.save(model, "state.awaited");
  model.put_matrix("state.expected",
                   MatrixView{reinterpret_cast<const std::uint8_t*>(expected_.data()),
                              std::ssize(expected_), sizeof(Expected)});
  model.put_vector("state.label_clocks", std::array{now_, newest_});
  model.put_scalar("state.label_turns", Index(turns_));
}

void LabelHistory::restore(const Arrays& model) {
  records_.restore(model, "state.label_records");
  awaited_.restore(model, "state.awaited");
  const auto saved = model.matrix<std::uint8_t>("state.expected", Arrays::any, sizeof(Expected));
  expected_.resize(saved.rows);
  std::ranges::copy(saved.flat(), reinterpret_cast<std::uint8_t*>(expected_.data()));
  const auto clocks = model.vector("state.label_clocks", 2);
  now_ = clocks[0];
  newest_ = clocks[1];
  turns_ = model.scalar<Index>("state.label_turns");
  records_.forget_before(now_ - scales_.memory);
  awaited_.forget_before(now_ - scales_.memory);
}

}  // namespace graphad::payments
