#include "plugins/payments/surprise.hpp"

namespace graphad::payments {
namespace {

constexpr std::size_t competing_views = Views::stake;
/// About the top 5% of a view: what it puts forward, and what is worth a mention in a reason.
constexpr double notable_surprisal = 3;

double relay_of(const HistoryFigures& figures, const TimeScales& scales) {
  const double closeness = std::clamp((figures.receipt_match - 0.8) * 5, 0.0, 1.0);
  return closeness > 0 ? closeness * std::exp2(-figures.receipt_age / scales.half_lives()[1]) : 0;
}

double above_usual_of(const FlowFigures& flow) { return flow.payments >= 3 ? flow.amount_z : 0; }

}  // namespace

Views Views::of(const Layout& layout, std::span<const float> row) {
  const Placed<OwnFigures> own(row, Layout::own);
  const Placed<HistoryFigures> past(row, Layout::past);
  const Placed<HistoryFigures> later(row, layout.later);  // Its ends and directions are swapped.
  const Placed<KeyFigures> keys(row, layout.keys);
  const auto &paid = past.payer.out, &got = past.payee.in;
  const auto &will_pay = later.payee.in, &will_get = later.payer.out;

  Views views;
  const auto set = [&](Name name, double figure, Index first, Index second) {
    views.value[name] = figure;
    views.told_by[name] = {first, second};
  };
  // Of an earlier and a later figure, the one whose side is the stronger tells.
  const auto either = [&](Name name, double figure, const float& before, const float& after,
                          bool later_is_stronger) {
    const Index place = later_is_stronger ? later.place(after) : past.place(before);
    set(name, figure, place, place);
  };
  const Index sum = own.place(own.amount);
  const double pair = 1 + past.pair.payments + later.pair.payments;
  const double weight = std::log1p(own.amount) / pair;

  set(amount, own.amount, sum, sum);
  set(stake, own.amount / (pair * pair), sum, pair == 1 ? past.place(past.pair.payments) : sum);
  const double made = paid.payments + will_pay.payments;
  const double received = got.payments + will_get.payments;
  const double busiest = std::max(made, received);
  const Index of_busiest = past.place(made >= received ? paid.payments : got.payments);
  set(one_off, own.amount / (1 + busiest), sum, busiest <= 5 ? of_busiest : sum);
  either(above_usual, above_usual_of(paid) + above_usual_of(will_pay), paid.amount_ratio,
         will_pay.amount_ratio, above_usual_of(will_pay) > std::max(above_usual_of(paid), 0.0));

  const auto fan = [&](Name name, const FlowFigures& before, const FlowFigures& after) {
    const auto &earlier = before.new_partners[2], &coming = after.new_partners[2];
    either(name, (earlier + coming) / (2 + before.count[2] + after.count[2]) / pair, earlier,
           coming, coming > earlier);
  };
  fan(fan_in, got, will_get);
  fan(fan_out, paid, will_pay);

  const double relay_in = relay_of(past, layout.scales);
  const double relay_on = relay_of(later, layout.scales);
  either(relay, (relay_in + relay_on) * weight, past.receipt_match, later.receipt_match,
         relay_on > relay_in);
  either(ring, past.ring > 2 || later.ring > 2 ? weight : 0, past.ring, later.ring,
         later.ring > past.ring);
  either(gathered, (past.shared_upstream + later.shared_upstream) * weight, past.shared_upstream,
         later.shared_upstream, later.shared_upstream > past.shared_upstream);

  double rarity = 0;
  Index rarest = sum;
  for (Index place = Layout::categories; place < layout.numbers;
       place += width_of<CategoryFigures>) {
    rarity -= std::log(std::max(row[place], 1e-6F));
    if (rarest == sum || row[place] < row[rarest]) rarest = place;
  }
  set(rare_kind, rarity * weight, rarest, sum);
  const auto& sharers = std::max(keys.payer_sharers, keys.payee_sharers);
  set(shared_keys, sharers * weight, sharers > 0 ? keys.place(sharers) : sum, sum);
  return views;
}

void Surprise::learn(WritableArrays& model, ConstMatrix reference, const Workers& workers) {
  const auto series = [&](Index view) { return take_column(reference, view); };
  ensemble::Surprisals::learn(model, Views::count, reference.rows, series, workers);
  model.put_vector("view_weights", std::vector(competing_views, 1.0));
}

void Surprise::weigh(WritableArrays& model, ConstMatrix views, std::span<const std::uint8_t> bad) {
  // A view's precision has a beta prior, as if one of five verdicts had been bad.
  constexpr double prior_verdicts = 5;
  const ensemble::Surprisals surprisals(model, Views::count);
  std::vector<double> weights(competing_views);
  for (Index view = 0; view < std::ssize(weights); ++view) {
    double hits = 1;
    double verdicts = prior_verdicts;
    for (Index i = 0; i < views.rows; ++i) {
      if (surprisals(view, views(i, view)) < notable_surprisal) continue;
      hits += bad[i];
      ++verdicts;
    }
    weights[view] = prior_verdicts * hits / verdicts;
  }
  model.put_vector("view_weights", weights);
}

Surprise::Surprise(const Arrays& model)
    : surprisals_(model, Views::count), weights_(model.vector("view_weights", competing_views)) {
  if (std::ranges::all_of(weights_, [](double x) { return x > 1e-12 && x < 1e12; })) return;
  throw Error("bad_model", "the model's weights are damaged; fit it again");
}

double Surprise::operator()(const Views& views, double scale, std::span<double> credits) const {
  const auto surprisal = [&](std::size_t view) {
    return std::min(surprisals_(Index(view), views.value[view]), 100.0);
  };
  std::array<double, competing_views> odds{};
  double total = 0;
  for (std::size_t view = 0; view < odds.size(); ++view) {
    const double rarity = surprisal(view);
    total += odds[view] = weights_[view] * std::exp(rarity);
    if (rarity < notable_surprisal) odds[view] = 0;
  }
  const double softest = std::log(total / double(odds.size()));
  const double staked = surprisal(Views::stake);
  // Roots, so that the second and third views are heard too.
  for (std::size_t view = 0; view < odds.size(); ++view) {
    if (odds[view] == 0) continue;
    views.credit(view, scale * std::max(softest, 1.0) * std::sqrt(odds[view] / total), credits);
  }
  if (staked >= notable_surprisal) views.credit(Views::stake, scale * staked / 2, credits);
  return softest + staked / 2;
}

}  // namespace graphad::payments
