#include "plugins/queue/bookkeeper.hpp"

#include <fmt/core.h>

#include "graph/bucket.hpp"
#include "plugins/queue/account.hpp"
#include "plugins/queue/keys.hpp"
#include "plugins/queue/profile.hpp"
#include "support/time_bulk.hpp"
#include "support/wording.hpp"

namespace graphad::queue {
namespace {

double learnt_scale(const Call& call, const char* name) {
  const double scale = call.model().scalar(name);
  if (!(scale >= 0) || std::isinf(scale)) {
    throw Error("bad_model", fmt::format("the model's {} is damaged; fit it again", name));
  }
  return scale;
}

void warn_of_other_span(const Call& call, double span, double learnt, bool dated) {
  constexpr double far = 4;
  if (span == 0 || learnt == 0 || (span < far * learnt && learnt < far * span)) return;
  call.warn("span_differs",
            fmt::format("these payments cover a far {} time than the model's {}, so their counts "
                        "and sums compare badly; score a like period, or fit the model on one",
                        span > learnt ? "longer" : "shorter",
                        dated ? duration_in_words(learnt) : figure_in_words(learnt) + " steps"));
}

/// A raw column of account_features; zeros if the graph does not give it.
std::vector<double> shape_column(const FeaturesView& shape, std::string_view name) {
  const auto column = shape.columns.find(name);
  return column < 0 ? std::vector<double>(shape.raw.rows) : take_column(shape.raw, column);
}

/// Shops, employers and the tax office deal with everyone, and a payment with one needs no excuse.
std::vector<Partner> partners_of(std::span<const Standing> standings, double hub) {
  constexpr double smallest_hub = 20;
  std::vector<Partner> partners(standings.size() + 1);
  std::ranges::transform(standings, partners.begin(), [&](const Standing& one) {
    return Partner{
        float(1 / (1 + one.partners / std::max(hub, smallest_hub))),
        {float(std::min(one.payments[0], 1e30)), float(std::min(one.payments[1], 1e30))}};
  });
  return partners;
}

std::vector<float> rarity_of(const PaymentsView& payments) {
  std::vector<float> rarity;
  for (const auto& column : payments.columns) {
    auto nats = category_shares(column);
    if (nats.empty()) continue;
    for (double& share : nats) share = -std::log(share);
    rarity.resize(payments.size());
    for (Index p = 0; p < payments.size(); ++p) {
      if (column.codes[p] >= 0) rarity[p] = std::max(rarity[p], float(nats[column.codes[p]]));
    }
  }
  return rarity;
}

std::map<double, double> limit_shares_of(const PaymentsView& payments, const Amounts& amounts) {
  std::map<double, double> shares;
  double large = 0;
  for (Index p = 0; p < std::ssize(payments.amount); ++p) {
    if (amounts.money(payments, p) < amounts.large * count_of(payments, p)) continue;
    ++large;
    ++shares[limit_above(face_value(payments, p))];
  }
  for (auto& [limit, share] : shares) share /= large;
  return shares;
}

/// An account with no routine is held against the median account's turnover.
void compare_with_routine(double usual, MatrixView<double> figure) {
  for (Index i = 0; i < figure.rows && usual > 0; ++i) {
    const double turnover = figure(i, sent) + figure(i, received);
    figure(i, new_money) /= std::max(turnover - figure(i, new_money), 0.0) + usual;
  }
}

void measure_round_trips(const FeaturesView& shape, double unit, MatrixView<double> figure) {
  const auto rings = shape_column(shape, "matched_rings");
  const auto amount = shape_column(shape, "matched_ring_amount");
  for (Index i = 0; i < figure.rows && unit > 0; ++i) {
    figure(i, round_trip) = rings[i] * amount[i] / unit;
  }
}

/// Ranks must not split a tie by the last bits of sums, which follow the order of the rows.
void round_to_single_precision(MatrixView<double> figure, const Workers& workers) {
  workers.for_blocks(figure.rows, 4096, [&](Block block) {
    for (Index i = block.begin; i < block.end; ++i) {
      for (double& cell : figure.row(i).subspan(one_off)) cell = float(std::min(cell, 1e38));
    }
  });
}

}  // namespace

Bookkeeper::Bookkeeper(const Call& call, Index nodes)
    : call_(call),
      payments_(PaymentsView::of(call.input("graph"), nodes)),
      sample_(call.input("graph")),
      amounts_(Amounts::of(call, sample_.payments)),
      clock_(times_in_bulk(sample_.payments.time, payments_.dated)) {
  if (call.learning()) call.model().put_scalar("span", clock_.span());
  if (call.learning() && call.has("table")) learn_profile(call);
  span_ = learnt_scale(call, "span");
  warn_of_other_span(call, clock_.span(), span_, payments_.dated);
}

std::vector<Standing> Bookkeeper::standings() const {
  const auto degree = shape_column(call_.input("shape").features(), "partners");
  const auto owner = owners_of(call_);
  std::array<std::vector<double>, 2> counts;
  workers_of(call_).for_each(2, [&](Index side) {
    const auto own = side == 0 ? payments_.source : payments_.target;
    const auto other = side == 0 ? payments_.target : payments_.source;
    std::vector<double> count(degree.size());
    for (Index p = 0; p < payments_.size(); ++p) {
      if (std::size_t(own[p]) < count.size() && own[p] != other[p] &&
          !is_own_transfer(owner, own[p], other[p])) {
        count[own[p]] += count_of(payments_, p);
      }
    }
    counts[side] = std::move(count);
  });
  std::vector<Standing> standings(degree.size());
  for (std::size_t i = 0; i < degree.size(); ++i)
    standings[i] = {degree[i], {counts[0][i], counts[1][i]}};
  return standings;
}

std::vector<std::vector<RelayMessage>> Bookkeeper::measure(std::span<const Standing> standings,
                                                           MatrixView<double> figure,
                                                           MatrixView<std::int32_t> witness,
                                                           WritableArrays& money) const {
  constexpr double bursts_a_window = 12.5;  // As in account_features.
  const auto times = sample_.payments.time;
  const auto off_the_hour = [&](double time) { return std::fmod(time - times[0], 3600) != 0; };
  const Background background{
      .payments = payments_,
      .clock = clock_,
      .amounts = amounts_,
      .burst = (call_.is("window", "auto") ? span_ / 4 : call_.number("window")) / bursts_a_window,
      .directed = call_.input("graph").graph().directed,
      .has_time_of_day = payments_.dated && std::ranges::any_of(times, off_the_hour),
      .partners = partners_of(standings, learnt_scale(call_, "hub")),
      .rarity = rarity_of(payments_),
      .limit_shares = limit_shares_of(sample_.payments, amounts_)};

  const auto obscurity = money.add_vector("obscurity", figure.rows);
  for (Index i = 0; i < figure.rows; ++i) obscurity[i] = background.partners[i].obscurity;
  money.put_vector("whole.rates", amounts_.rate);
  money.put_scalar("whole.unit", amounts_.unit);
  money.put_scalar("whole.spread", amounts_.spread);
  money.put_scalar("whole.burst", background.burst);
  const auto refers = money.add_vector<std::uint8_t>("whole.refers.witness", witness_count);
  std::ranges::fill(refers.first(limit_payment), refers_to_node);
  std::ranges::fill(refers.subspan(limit_payment), refers_to_payment);
  refers[odd_column] = refers_to_nothing;

  constexpr Index accounts_a_block = 256;
  const auto workers = workers_of(call_);
  const auto ledger = ledger_of(payments_, figure.rows, amounts_, owners_of(call_), workers);
  std::vector<std::vector<RelayMessage>> messages(block_count(figure.rows, accounts_a_block));
  std::vector<std::unique_ptr<AccountMeter>> meters(workers.threads);
  workers.for_blocks(figure.rows, accounts_a_block, [&](Block block) {
    auto& meter = meters[block.worker];
    if (!meter) meter = std::make_unique<AccountMeter>(background);
    for (auto account = std::int32_t(block.begin); account < block.end; ++account) {
      std::ranges::fill(witness.row(account), -1);
      meter->measure(account, ledger, figure.row(account), witness.row(account),
                     messages[block.index]);
    }
  });
  return messages;
}

void Bookkeeper::finish(double last_opening, MatrixView<double> figure,
                        MatrixView<std::int32_t> witness) const {
  compare_with_routine(learnt_scale(call_, "turnover"), figure);
  measure_round_trips(call_.input("shape").features(), amounts_.unit, figure);
  measure_keys(holdings_of(call_), owners_of(call_), figure);
  measure_newness(opening_dates(call_),
                  payments_.dated ? last_time_of(sample_.payments.time, true) : last_opening,
                  figure);
  if (call_.has("table")) measure_profile(call_, figure, witness);
  round_to_single_precision(figure, workers_of(call_));
}

std::vector<double> positive_turnovers(ConstMatrix figure) {
  std::vector<double> turnovers;
  for (Index i = 0; i < figure.rows; ++i) {
    if (const double sum = figure(i, sent) + figure(i, received); sum > 0) turnovers.push_back(sum);
  }
  return turnovers;
}

}  // namespace graphad::queue
