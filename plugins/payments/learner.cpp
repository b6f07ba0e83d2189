#include "plugins/payments/learner.hpp"

#include <fmt/ranges.h>

#include <numeric>

#include "linalg/logistic.hpp"
#include "plugins/ensemble/boosting.hpp"
#include "support/statistics.hpp"

namespace graphad::payments {
namespace {

/// With fewer good labels, or fewer than bad ones, they say too little of ordinary payments.
constexpr Index enough_good_labels = 500;
/// From this many bad labels on, the trees alone decide.
constexpr double enough_bad_labels = 200;
constexpr Index fewest_bad_in_fold = 3;

/// Keeps at most `most` of the positions, at random, and returns the share that is kept.
double thin_out(std::vector<Index>& positions, Index most, std::uint64_t seed) {
  if (std::ssize(positions) <= most) return 1;
  std::vector<Index> kept;
  kept.reserve(most);
  for (const auto i : Random(seed).sample(std::ssize(positions), most))
    kept.push_back(positions[i]);
  return double(most) / double(std::exchange(positions, std::move(kept)).size());
}

/// Both must have one depth.
ensemble::Trees mean_of(ensemble::Trees trees, const ensemble::Trees& others) {
  trees.count += others.count;
  trees.column.insert(trees.column.end(), others.column.begin(), others.column.end());
  trees.threshold.insert(trees.threshold.end(), others.threshold.begin(), others.threshold.end());
  trees.value.insert(trees.value.end(), others.value.begin(), others.value.end());
  for (double& value : trees.value) value /= 2;
  return trees;
}

}  // namespace

Learner::Learner(const Call& call, const Layout& layout, const Input& input)
    : call_(call),
      layout_(layout),
      input_(input),
      labels_delayed_(layout.later == Layout::absent && call.input("labels").has("time")),
      labels_stop_(!labels_delayed_ && layout.later_labels == Layout::absent) {
  choose();
  cut_folds();
  rows_ = Matrix(std::ssize(chosen_), layout.width + Views::count);
}

std::int8_t Learner::label_at(Index position) const {
  return input_.labels.bad[input_.order[position]];
}

void Learner::choose() {
  std::vector<Index> bad;
  std::vector<Index> good;
  Index end = 0;
  for (Index position = 0; position < input_.batch.size(); ++position) {
    if (label_at(position) == PaymentLabels::unknown) continue;
    (label_at(position) == 1 ? bad : good).push_back(position);
    end = position + 1;
  }
  if (end == 0) {
    throw Error("no_labels", "no payment has a label to learn from; give some with --labels");
  }
  bad_ = std::ssize(bad);
  good_ = std::ssize(good);
  if (good_ < std::max(enough_good_labels, bad_)) {
    // Payments after the last label are not presumed good: their labels may be on the way.
    if (end - bad_ < std::max<Index>(bad_, 100)) end = input_.batch.size();
    for (Index position = 0; position < end; ++position) {
      if (label_at(position) == PaymentLabels::unknown) good.push_back(position);
    }
    presumed_ = std::ssize(good) - good_;
  }
  const double base_rate = (double(bad_) + 0.5) / (double(bad_ + good_ + presumed_) + 1);
  call_.model().put_scalar("base_log_odds", log_odds_of(base_rate));
  call_.note("xgboost", ensemble::xgboost_version());
  call_.note("labelled_rows", double(bad_ + good_));
  call_.note("bad_rows", double(bad_));
  call_.note("presumed_good_rows", double(presumed_));

  const Index most = call_.is("sample", "auto")
                         ? std::clamp<Index>((bad_ + good_ + presumed_) / 20, 20'000, 60'000)
                         : call_.integer("sample");
  // Some presumed payments are bad, and trees that see them all learn to excuse each one.
  const Index most_good = presumed_ > 0 ? std::min(most, std::max<Index>(15 * bad_, 300)) : most;
  sampling_log_odds_ = std::log(thin_out(good, most_good, call_.seed())) -
                       std::log(thin_out(bad, most, call_.seed() + 1));
  chosen_ = std::move(good);
  chosen_.insert(chosen_.end(), bad.begin(), bad.end());
  // Verdicts that are few must not be lost among the presumed payments.
  for (Index position = 0; presumed_ > 0 && good_ < enough_good_labels && position < end;
       ++position) {
    if (label_at(position) == 0) chosen_.push_back(position);
  }
  std::ranges::sort(chosen_);
  chosen_.erase(std::ranges::unique(chosen_).begin(), chosen_.end());
}

/// Stretches of time with equally many bad labels. Random folds would leak: one account's payments
/// give each other away.
void Learner::cut_folds() {
  const Index folds = call_.integer("folds");
  if (folds < 2 || bad_ < fewest_bad_in_fold * folds || !input_.needs_scores()) return;
  fold_starts_ = {0};
  Index seen = 0;
  for (Index position = 0; std::ssize(fold_starts_) < folds; ++position) {
    seen += Index(label_at(position) == 1);
    if (seen * folds >= bad_ * std::ssize(fold_starts_)) fold_starts_.push_back(position + 1);
  }
  test_scores_.assign(chosen_.back() + 1 - fold_starts_.back(), NAN);
}

Index Learner::fold_at(Index position) const {
  return std::ranges::upper_bound(fold_starts_, position) - fold_starts_.begin() - 1;
}

void Learner::collect(const FigureBlock& block) {
  for (; collected_ < rows_.rows && chosen_[collected_] < block.first + block.rows.rows;
       ++collected_) {
    const auto figures = block.rows.row(chosen_[collected_] - block.first);
    fill_design_row(figures, Views::of(layout_, figures), rows_.row(collected_));
  }
}

ensemble::Trees Learner::grow(const std::function<bool(Index)>& keep) const {
  std::vector<std::int32_t> kept;
  Examples examples;
  for (std::int32_t example = 0; example < rows_.rows; ++example) {
    if (!keep(example)) continue;
    kept.push_back(example);
    examples.inside.push_back(std::uint8_t(label_at(chosen_[example]) == 1));
    examples.weight.push_back(1);
  }
  examples.rows = take_rows(rows_, kept);
  const auto boost = [&] {
    return ensemble::fit_boosted_trees(examples,
                                       {.trees = call_.integer("trees"),
                                        .depth = call_.integer("depth"),
                                        .rate = call_.number("rate"),
                                        .seed = call_.seed()},
                                       workers_of(call_).serial());
  };
  auto trees = boost();
  if (labels_stop_) {
    // Earlier labels explain so much that trees learn little else, and they mislead once stale.
    for (Index example = 0; example < examples.rows.rows; ++example) {
      const auto row = examples.rows.row(example);
      std::ranges::fill(row.subspan(layout_.labels, width_of<LabelFigures>), 0);
      std::ranges::fill(row.subspan(layout_.category_labels, layout_.columns.texts().size()), 0);
    }
    trees = mean_of(std::move(trees), boost());
  }
  for (double& value : std::span(trees.value).first(trees.nodes())) value += sampling_log_odds_;
  return trees;
}

void Learner::fit() {
  auto model = call_.model();
  std::vector<std::uint8_t> bad;
  Matrix views(0, Views::count);
  for (Index example = 0; example < rows_.rows; ++example) {
    if (label_at(chosen_[example]) == PaymentLabels::unknown) continue;
    bad.push_back(label_at(chosen_[example]));
    const auto own = rows_.row(example).last(Views::count);
    views.values.insert(views.values.end(), own.begin(), own.end());
    ++views.rows;
  }
  Surprise::weigh(model, views, bad);

  const auto folds = std::ssize(fold_starts_);
  trees_.resize(folds + 1);
  workers_of(call_).for_each(folds + 1, [&](Index fold) {
    trees_[fold] = grow([&](Index example) {
      const Index position = chosen_[example];
      if (fold_at(position) == fold) return false;
      // The last fold is the test, so it must do without the labels that were still to come.
      if (!labels_delayed_ || fold != folds - 1 || label_at(position) == PaymentLabels::unknown)
        return true;
      return input_.labels.arrival[input_.order[position]] <=
             input_.batch.view().time[input_.order[fold_starts_.back()]];
    });
  });
  trees_.back().save(model, "trees");
  const double share = std::sqrt(std::min(double(bad_) / enough_bad_labels, 1.0));
  model.put_scalar("trees_share", share);
  call_.note("trees_share", share);
}

const ensemble::Trees* Learner::held_out_trees(Index position) const {
  // A payment that was presumed good has been learnt from, like one with a label.
  const bool learnt_from =
      label_at(position) != PaymentLabels::unknown || std::ranges::binary_search(chosen_, position);
  if (fold_starts_.empty() || !learnt_from) return nullptr;
  return &trees_[fold_at(position)];
}

void Learner::test(const Judge& judge, Index position, std::span<const float> figures) {
  if (fold_starts_.empty() || position < fold_starts_.back() || position > chosen_.back()) return;
  if (label_at(position) == PaymentLabels::unknown && presumed_ == 0) return;
  test_scores_[position - fold_starts_.back()] = judge.score_of(figures, trees_[fold_at(position)]);
}

void Learner::note_validation() const {
  if (fold_starts_.empty()) return;
  std::vector<double> tested;
  std::vector<std::uint8_t> truth;
  for (Index i = 0; i < std::ssize(test_scores_); ++i) {
    if (std::isnan(test_scores_[i])) continue;
    tested.push_back(test_scores_[i]);
    truth.push_back(std::uint8_t(label_at(fold_starts_.back() + i) == 1));
  }
  const Index bad = std::ranges::count(truth, 1);
  // With hindsight the tested payments have seen later ones, so that is no forward test.
  const bool forward = layout_.later == Layout::absent;
  const auto note = [&](const char* measure, double figure) {
    call_.note(fmt::format("{}_{}", forward ? "forward" : "cross_validated", measure).c_str(),
               figure);
  };
  if (forward) note("from", input_.batch.view().time[input_.order[fold_starts_.back()]]);
  note("average_precision", average_precision(tested, truth));
  note("precision", precision_at(bad, tested, truth));
  note("roc_auc", roc_auc(tested, truth));
  call_.note("chance_precision", double(bad) / double(truth.size()));
}

void Learner::note_reliance(const std::vector<Figure>& catalogue) const {
  std::vector<double> reliance(layout_.width);
  std::vector<double> credits(rows_.columns);
  for (Index example = 0; example < rows_.rows; example += 1 + rows_.rows / 4000) {
    const auto row = rows_.row(example);
    std::ranges::fill(credits, 0);
    std::ignore = trees_.back().sum(row, credits);
    const std::vector<float> figures(row.begin(), row.begin() + layout_.width);
    const auto views = Views::of(layout_, figures);
    for (std::size_t view = 0; view < Views::count; ++view) {
      views.credit(view, credits[layout_.width + view], credits);
    }
    for (Index place = 0; place < layout_.width; ++place)
      reliance[place] += std::abs(credits[place]);
  }
  const double total = std::accumulate(reliance.begin(), reliance.end(), 0.0);
  std::vector<std::string> leading;
  for (const auto place : descending_order(reliance)) {
    if (leading.size() == 5 || !(reliance[place] > 0)) break;
    leading.push_back(
        fmt::format("{} ({:.0f}%)", catalogue[place].name, 100 * reliance[place] / total));
  }
  if (!leading.empty()) call_.note("relies_on", fmt::format("{}", fmt::join(leading, ", ")));

  constexpr Index fewest_rows = 10;
  if (bad_ < fewest_rows || good_ + presumed_ < fewest_rows) return;
  std::vector<std::uint8_t> truth;
  truth.reserve(chosen_.size());
  for (const Index position : chosen_) truth.push_back(std::uint8_t(label_at(position) == 1));
  const auto check = [&](const std::string& name, Index place) {
    const double auc = roc_auc(take_column(rows_, place), truth);
    if (std::max(auc, 1 - auc) < 0.99) return;
    call_.warn("label_leak",
               fmt::format("column \"{}\" nearly gives the label away (ROC-AUC {:.3f}); remove it "
                           "if it would not be known when the payment is made",
                           name, std::max(auc, 1 - auc)));
  };
  const auto& columns = layout_.columns;
  for (Index c = 0; c < std::ssize(columns.texts()); ++c) {
    check(columns.texts()[c], Layout::categories + c * width_of<CategoryFigures>);
  }
  for (Index c = 0; c < std::ssize(columns.numbers()); ++c) {
    check(columns.numbers()[c], layout_.numbers + c);
  }
}

}  // namespace graphad::payments
