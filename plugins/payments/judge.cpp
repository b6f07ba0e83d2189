#include "plugins/payments/judge.hpp"

#include "linalg/logistic.hpp"

namespace graphad::payments {

void fill_design_row(std::span<const float> figures, const Views& views, std::span<double> row) {
  std::ranges::copy(figures, row.begin());
  // The trees were grown on single precision.
  std::ranges::transform(views.value, row.last(Views::count).begin(),
                         [](double view) { return float(view); });
}

Judge::Judge(const Arrays& model)
    : layout_(model),
      surprise_(model),
      explainer_(layout_, model),
      has_trees_(layout_.labels != Layout::absent) {
  if (!has_trees_) return;
  trees_ = ensemble::Trees::load(model, "trees", layout_.width + Views::count);
  trees_share_ = model.scalar("trees_share");
  base_log_odds_ = model.scalar("base_log_odds");
  if (trees_share_ >= 0 && trees_share_ <= 1 && std::abs(base_log_odds_) < 100) return;
  throw Error("bad_model", "the model's weights are damaged; fit it again");
}

/// An end counts by the share of its payments that proved bad, so that one fraud at a large shop
/// does not taint its other customers.
double Judge::association(std::span<const float> figures, double scale,
                          std::span<double> credits) const {
  constexpr double log_odds_if_all_bad = 6;
  const Placed<HistoryFigures> past(figures, Layout::past);
  const Placed<HistoryFigures> later(figures, layout_.later);
  const auto payments_of = [](const EndFigures& before, const EndFigures& after) {
    return 1 + before.out.payments + before.in.payments + after.out.payments + after.in.payments;
  };
  const double of_payer = payments_of(past.payer, later.payee);
  const double of_payee = payments_of(past.payee, later.payer);
  double total = 0;
  for (const Index group : {layout_.labels, layout_.later_labels}) {
    const Placed<LabelFigures> labels(figures, group);
    const auto add = [&](const RecordFigures& record, double payments) {
      if (!(record.bad > 0)) return;
      const double part = log_odds_if_all_bad * std::sqrt(std::min(record.bad / payments, 1.0));
      credits[labels.place(record.bad)] += scale * part;
      total += part;
    };
    const bool swapped = group != layout_.labels;
    add(labels.payer_out, swapped ? of_payee : of_payer);
    add(labels.payer_in, swapped ? of_payee : of_payer);
    add(labels.payee_out, swapped ? of_payer : of_payee);
    add(labels.payee_in, swapped ? of_payer : of_payee);
  }
  return total;
}

double Judge::judge(std::span<const float> figures, const ensemble::Trees& trees,
                    std::span<double> row, std::span<double>& credits) const {
  const auto views = Views::of(layout_, figures);
  if (!has_trees_) return surprise_(views, 1, credits);

  fill_design_row(figures, views, row);
  double log_odds = trees_share_ * trees.sum(row, credits);
  for (std::size_t view = 0; view < Views::count; ++view) {
    views.credit(view, credits[layout_.width + view], credits);
  }
  if (const double rest = 1 - trees_share_; rest > 0) {
    constexpr double usual_surprise = 1.5;
    for (double& credit : credits) credit *= trees_share_;
    log_odds +=
        rest * (base_log_odds_ + (surprise_(views, rest / 2, credits) - usual_surprise) / 2 +
                association(figures, rest, credits));
  }
  if (log_odds <= base_log_odds_) credits = {};
  return sigmoid(log_odds);
}

double Judge::score_of(std::span<const float> figures, const ensemble::Trees& trees) const {
  std::vector<double> row(layout_.width + Views::count);
  std::vector<double> all_credits(row.size());
  std::span credits(all_credits);
  return judge(figures, trees, row, credits);
}

void Judge::score(const Call& call, Input& input, FigureState& state,
                  FigureState::Unlabelled unlabelled, const TreesAt& trees_at) const {
  auto output = call.output("scores");
  if (!call.has("payments")) {  // Then the scores bring their rows.
    Texts positions;
    for (Index i = 0; i < input.batch.size(); ++i) positions.push_back(std::to_string(i));
    output.put_texts("ids", positions);
  }
  const auto scores = output.add_vector("score", input.batch.size());
  const auto why = add_contributions(output, input.batch.size(), Texts{}, {});
  const auto times = input.batch.view().time;
  const auto workers = workers_of(call);

  state.pass(call, input, unlabelled, [&](const FigureBlock& block) {
    input.release_hindsight(block.first);
    workers.for_blocks(block.rows.rows, 256, [&](Block part) {
      std::vector<double> row(layout_.width + Views::count);
      std::vector<double> all_credits(row.size());
      for (Index r = part.begin; r < part.end; ++r) {
        const Index i = input.order[block.first + r];
        scores[i] = NAN;
        if (times[i] < input.scored_from) continue;
        const auto* other = trees_at ? trees_at(block.first + r, block.rows.row(r)) : nullptr;
        std::ranges::fill(all_credits, 0);
        std::span credits(all_credits);
        scores[i] = judge(block.rows.row(r), other != nullptr ? *other : trees_, row, credits);
        explainer_.explain(input.batch, i, block.rows.row(r), credits, why);
      }
    });
  });
  explainer_.name_causes(input.batch, why, output);
}

}  // namespace graphad::payments
