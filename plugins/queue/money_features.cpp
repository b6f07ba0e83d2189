#include <fmt/core.h>

#include "plugins/queue/account.hpp"
#include "plugins/queue/keys.hpp"
#include "plugins/queue/profile.hpp"
#include "plugins/queue/steps.hpp"
#include "support/statistics.hpp"
#include "support/time_bulk.hpp"
#include "support/wording.hpp"

namespace graphad::queue {
namespace {

/// Saves what `learn` gives if the step is learning, and reads it back.
template <class Learn>
double learnt_scale(const Call& call, const char* name, const Learn& learn) {
  if (call.learning()) call.model().put_scalar(name, double(learn()));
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
std::vector<Partner> partners_of(const Call& call, const FeaturesView& shape,
                                 const PaymentsView& payments, const Ledger& ledger) {
  constexpr double smallest_hub = 20;
  const auto degree = shape_column(shape, "partners");
  const double hub = learnt_scale(call, "hub", [&] { return quantile(degree, 0.99); });
  std::vector<Partner> partners(payments.accounts + 1);
  for (Index account = 0; account < payments.accounts; ++account) {
    auto& partner = partners[account];
    partner.obscurity = float(1 / (1 + degree[account] / std::max(hub, smallest_hub)));
    for (const int side : {0, 1}) {
      const auto own = side == 0 ? ledger.out(account) : ledger.in(account);
      auto count = double(own.size());
      for (const auto& payment : payments.count.empty() ? own.first(0) : own) {
        count += count_of(payments, payment.edge) - 1;
      }
      partner.payments[side] = float(std::min(count, 1e30));
    }
  }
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

void measure_payments(const Background& background, const Ledger& ledger, MatrixView<double> figure,
                      MatrixView<std::int32_t> witness, const Workers& workers) {
  constexpr Index accounts_a_block = 256;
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
  read_relay_messages(messages, figure, witness);
}

/// An account with no routine is held against the median account's turnover.
void compare_with_routine(const Call& call, MatrixView<double> figure) {
  std::vector<double> turnover(figure.rows);
  for (Index i = 0; i < figure.rows; ++i) turnover[i] = figure(i, sent) + figure(i, received);
  const double usual = learnt_scale(call, "turnover", [&] {
    auto positive = turnover;
    std::erase(positive, 0.0);
    return median(std::move(positive));
  });
  for (Index i = 0; i < figure.rows && usual > 0; ++i) {
    figure(i, new_money) /= std::max(turnover[i] - figure(i, new_money), 0.0) + usual;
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

void run_money_features(const Call& call) {
  constexpr double bursts_a_window = 12.5;  // As in account_features.
  const auto workers = workers_of(call);
  const auto graph = call.input("graph");
  const auto payments = PaymentsView::of(graph, graph.rows());
  const auto shape = call.input("shape").features();
  const auto owner = owners_of(call);
  const auto amounts = Amounts::of(call, payments);
  const auto ledger = ledger_of(payments, amounts, owner, workers);
  const TrafficClock clock(times_in_bulk(payments.time, payments.dated));
  const double span = learnt_scale(call, "span", [&] { return clock.span(); });
  warn_of_other_span(call, clock.span(), span, payments.dated);

  const auto off_the_hour = [&](double time) {
    return std::fmod(time - payments.time[0], 3600) != 0;
  };
  const Background background{
      .payments = payments,
      .clock = clock,
      .amounts = amounts,
      .burst = (call.is("window", "auto") ? span / 4 : call.number("window")) / bursts_a_window,
      .directed = graph.graph().directed,
      .has_time_of_day = payments.dated && std::ranges::any_of(payments.time, off_the_hour),
      .partners = partners_of(call, shape, payments, ledger),
      .rarity = rarity_of(payments),
      .limit_shares = limit_shares_of(payments, amounts)};

  auto output = call.output("money");
  const auto figure = output.add_matrix("figures", payments.accounts, figure_count);
  const auto witness = output.add_matrix<std::int32_t>("witness", figure.rows, witness_count);
  measure_payments(background, ledger, figure, witness, workers);
  compare_with_routine(call, figure);
  measure_round_trips(shape, amounts.unit, figure);
  measure_keys(holdings_of(call), owner, figure);
  measure_newness(opening_dates(call), payments, figure);
  if (call.has("table")) measure_profile(call, figure, witness);
  round_to_single_precision(figure, workers);

  const auto obscurity = output.add_vector("obscurity", figure.rows);
  for (Index i = 0; i < figure.rows; ++i) obscurity[i] = background.partners[i].obscurity;
  output.put_vector("rates", amounts.rate);
  output.put_scalar("unit", amounts.unit);
  output.put_scalar("spread", amounts.spread);
  output.put_scalar("burst", background.burst);
}

}  // namespace graphad::queue
