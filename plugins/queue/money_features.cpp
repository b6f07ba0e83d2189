#include "graph/round.hpp"
#include "plugins/queue/bookkeeper.hpp"
#include "plugins/queue/profile.hpp"
#include "plugins/queue/steps.hpp"
#include "support/digest.hpp"
#include "support/statistics.hpp"

namespace graphad::queue {
namespace {

constexpr double hub_level = 0.99;

struct MoneyTables {
  MoneyTables(WritableArrays& value, Index accounts)
      : figure(value.add_matrix("figures", accounts, figure_count)),
        witness(value.add_matrix<std::int32_t>("witness", accounts, witness_count)) {}

  MatrixView<double> figure;
  MatrixView<std::int32_t> witness;
};

std::vector<double> partner_counts(std::span<const Standing> standings) {
  std::vector<double> counts(standings.size());
  std::ranges::transform(standings, counts.begin(), &Standing::partners);
  return counts;
}

/// Each end's bucket needs both ends' messages. In the mail, `payment` is the edge's shared place.
void post_relays(const Round& round, const PaymentsView& payments,
                 std::span<const std::vector<RelayMessage>> messages) {
  const auto& bucket = round.bucket;
  const auto places = bucket.shared_places();
  auto outbox = round.outbox<RelayMessage>();
  std::vector<RelayMessage> own;
  for (const auto& batch : messages) {
    own.insert(own.end(), batch.begin(), batch.end());
    for (auto message : batch) {
      const auto far = std::max(message.source, message.target);
      if (bucket.owns(far) || far == payments.accounts) continue;
      const auto& of_edge = payments.of_edge;
      message.payment = places[of_edge.empty() ? message.payment
                                               : std::ranges::lower_bound(
                                                     of_edge, std::int32_t(message.payment)) -
                                                     of_edge.begin()];
      outbox[bucket_of(bucket.key[far])].push_back(message);
    }
  }
  round.post("relays", std::move(outbox));
  round.keep("relays", own);
}

std::vector<RelayMessage> received_relays(const Round& round, const PaymentsView& payments) {
  const auto& bucket = round.bucket;
  const auto own = round.kept<RelayMessage>("relays", round.number() - 1);
  std::vector all(own.begin(), own.end());
  for (Index from = 0; from < bucket.buckets(); ++from) {
    for (const auto& message : round.letter<RelayMessage>("relays", from)) {
      const auto edge = bucket.shared.of(from)[message.payment];
      all.push_back({bucket.graph.source[edge], bucket.graph.target[edge],
                     std::uint32_t(payments.payment_of_edge(edge)), message.evidence,
                     message.pair_payments});
    }
  }
  return all;
}

void learn_money_at_centre(const Call& call, const Round& round) {
  if (round.number() == 0) {
    std::ignore = Bookkeeper(call, 0);
  } else if (round.number() == 1) {
    call.model().put_scalar("hub", Digest(round.reports(), "partners").quantile(hub_level));
  } else {
    call.model().put_scalar("turnover", Digest(round.reports(), "turnover").quantile(0.5));
  }
}

void run_money_round(const Call& call) {
  const Round round(call);
  if (round.at_centre()) return learn_money_at_centre(call, round);
  const Bookkeeper keeper(call, round.bucket.graph.nodes);
  if (round.number() == 0) {
    const auto standings = keeper.standings();
    round.share("standing", standings);
    round.offer_greatest("opening", last_time_of(opening_dates(call), false));
    if (round.run_learns()) Digest::put(round.report(), "partners", partner_counts(standings));
    return;
  }
  if (round.number() == 1) {
    auto state = round.state();
    const MoneyTables tables(state, round.bucket.accounts);
    post_relays(round, keeper.payments(),
                keeper.measure(round.with_ghosts<Standing>("standing"), tables.figure,
                               tables.witness, state));
    if (round.run_learns())
      Digest::put(round.report(), "turnover", positive_turnovers(tables.figure));
    return;
  }
  const auto measured = round.state_of(1);
  auto output = call.output("money");
  output.put_all(measured, "whole.");
  output.put_all(measured, "obscurity");
  const MoneyTables tables(output, round.bucket.accounts);
  std::ranges::copy(measured.matrix("figures").flat(), tables.figure.data);
  std::ranges::copy(measured.matrix<std::int32_t>("witness").flat(), tables.witness.data);
  read_relay_messages(std::array{received_relays(round, keeper.payments())},
                      round.bucket.graph.nodes, tables.figure, tables.witness);
  keeper.finish(round.greatest("opening"), tables.figure, tables.witness);
  round.finish();
}

}  // namespace

void run_money_features(const Call& call) {
  if (Round::is_on(call)) return run_money_round(call);
  const Index accounts = call.input("graph").rows();
  const Bookkeeper keeper(call, accounts);
  const auto standings = keeper.standings();
  auto model = call.model();
  if (call.learning()) model.put_scalar("hub", quantile(partner_counts(standings), hub_level));

  auto output = call.output("money");
  const MoneyTables tables(output, accounts);
  read_relay_messages(keeper.measure(standings, tables.figure, tables.witness, output), accounts,
                      tables.figure, tables.witness);
  if (call.learning()) model.put_scalar("turnover", median(positive_turnovers(tables.figure)));
  keeper.finish(last_time_of(opening_dates(call), false), tables.figure, tables.witness);
}

}  // namespace graphad::queue
