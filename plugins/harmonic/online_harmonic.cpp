#include "plugins/harmonic/online_harmonic.hpp"

#include <fmt/core.h>

#include <bit>
#include <cfloat>

#include "graph/known_cases.hpp"
#include "plugins/harmonic/embedding.hpp"
#include "plugins/harmonic/evidence.hpp"
#include "plugins/harmonic/steps.hpp"

namespace graphad::harmonic {
namespace {

constexpr Index most_online_classes = 1000;

OnlineOptions online_options(const Call& call) {
  const bool clamped = call.is("label_weight", "clamped");
  return {.centres = {call.integer("centres"), call.integer("k"), call.number("growth")},
          .label_weight = clamped ? 1e6 : call.number("label_weight"),
          .gamma = call.number("gamma"),
          .fading = call.is("half_life", "none") ? 1 : std::exp2(-1 / call.number("half_life")),
          .solve_every = call.integer("solve_every"),
          .solve_on_label = clamped};
}

/// The columns of the step's output, filled a row at a time.
struct OnlineScores {
  std::span<double> doubt, confidence, suspicion;
  Contributions why;
  Texts predicted{};

  static Contributions add_causes(Port& output, Index rows) {
    return add_contributions(output, rows, Texts{"other_labels", "no_label"},
                             Texts{"similar rows give {value:percent} support to other labels, and "
                                   "{typical:percent} to its own",
                                   "has no label to doubt"},
                             1);
  }

  void add(const Prediction& prediction, std::optional<std::int32_t> label, TextView classes,
           std::int32_t positive) {
    const auto& evidence = prediction.evidence;
    const Index row = predicted.size();
    double other = 0;
    for (Index c = 0; c < std::ssize(evidence); ++c) {
      confidence[row] += evidence[c];
      if (c != label) other += evidence[c];
    }
    confidence[row] *= prediction.familiarity;
    doubt[row] = label ? other * prediction.familiarity : std::nan("");
    suspicion[row] = positive >= 0 ? evidence[positive] : std::nan("");
    if (label) {
      const double own = *label >= 0 && *label < std::ssize(evidence) ? evidence[*label] : 0;
      put_remark(why, row, 0, {.cause = 0, .value = other, .typical = own});
      why.share(row, 0) = doubt[row] > 0 ? 1 : 0;
    } else {
      put_remark(why, row, 0, {.cause = 1});
    }
    const auto top = std::ranges::max_element(evidence);
    predicted.push_back(top != evidence.end() && *top > 0 ? classes[top - evidence.begin()] : "");
  }
};

}  // namespace

OnlineHarmonic::OnlineHarmonic(const Call& call)
    : options_(online_options(call)),
      clip_(call.is("clip", "none") ? Scaling::unclipped
                                    : std::min(call.number("clip"), Scaling::unclipped)),
      warm_up_rows_(call.integer("warm_up")) {
  if (!call.learning()) load(call.model());
}

void OnlineHarmonic::load(const Arrays& model) {
  const TextView classes = model.texts("classes");
  for (Index c = 0; c < classes.size(); ++c) classes_.push_back(classes[c]);
  const auto last_class = double(classes.size() - 1);
  positive_ = model.scalar<std::int32_t>("positive");
  require_range(std::array{double(positive_)}, -1, last_class, "a bad class");
  if (!model.has("centres")) return;

  const Index columns = model.matrix("centres").columns;
  scaling_ = load_scaling(model, columns);
  solution_ = OnlineSolution::load(model, columns, classes.size(), options_);
  warming_ = model.has("early_labels");
  if (!warming_) return;
  const auto labels = model.vector<std::int32_t>("early_labels");
  const auto rows = model.matrix("early_rows", std::ssize(labels), columns).flat();
  require_range(std::vector<double>(labels.begin(), labels.end()), -1, last_class, "labels");
  require_range(rows, -DBL_MAX, DBL_MAX, "rows");
  early_labels_.assign(labels.begin(), labels.end());
  early_rows_.assign(rows.begin(), rows.end());
}

void OnlineHarmonic::save(const Call& call) const {
  Port model = call.model();
  model.put_texts("classes", classes_);
  model.put_scalar("positive", positive_);
  if (!solution_) return;
  scaling_.save(model);
  solution_->save(model);
  if (!warming_) return;
  model.put_vector("early_labels", early_labels_);
  model.put_matrix("early_rows", ConstMatrix{early_rows_.data(), std::ssize(early_labels_),
                                             std::ssize(scaling_.mean)});
}

void OnlineHarmonic::start(Scaling scaling) {
  scaling_ = std::move(scaling);
  solution_.emplace(std::ssize(scaling_.mean), classes_.size(), options_);
}

std::int32_t OnlineHarmonic::class_of(const LabelsView& labels, Index row, bool learn) {
  const std::string_view name = labels.classes[labels.label[row]];
  auto found = std::int32_t(classes_.view().find(name));
  if (!learn) return found;
  if (found < 0) {
    if (classes_.size() >= most_online_classes) {
      throw Error("too_many_classes",
                  fmt::format("the label \"{}\" is past the limit of {} classes; check that the "
                              "label column holds classes, not ids or amounts",
                              name, most_online_classes));
    }
    found = std::int32_t(classes_.size());
    classes_.push_back(name);
    solution_->add_class();
  }
  if (labels.label[row] == labels.positive) positive_ = found;
  return found;
}

void OnlineHarmonic::warm_up(const Call& call, std::span<const double> row, std::int32_t label) {
  early_rows_.insert(early_rows_.end(), row.begin(), row.end());
  early_labels_.push_back(label);
  const ConstMatrix early{early_rows_.data(), std::ssize(early_labels_), std::ssize(row)};
  warming_ = early.rows < warm_up_rows_;
  if (warming_ && !std::has_single_bit(early_labels_.size())) return;

  start(Scaling::fit(early));
  const Matrix points = scaling_.apply(early, clip_);
  for (Index i = 0; i < points.rows; ++i) {
    if (i % 256 == 255) call.progress();
    solution_->learn(points.row(i), early_labels_[i], solution_->predict(points.row(i)));
  }
  if (warming_) return;
  if (const Index constant = std::ranges::count(scaling_.deviation, 0.0); constant > 0) {
    call.warn("constant_columns",
              fmt::format("{} of {} columns did not vary in the first {} rows, and are ignored "
                          "from here on; raise \"warm_up\", or start from a fitted model",
                          constant, early.columns, early.rows));
  }
  early_rows_ = std::vector<double>();
  early_labels_.clear();
}

void OnlineHarmonic::score(const Call& call, bool learn) {
  const ConstMatrix rows = call.input("features").features().values;
  const LabelsView labels = call.has("labels") ? call.input("labels").labels() : LabelsView{};
  if (!solution_) start(Scaling::fit({nullptr, 0, rows.columns}));
  if (rows.columns != std::ssize(scaling_.mean)) {
    throw Error("dimension_mismatch", fmt::format("the rows have {} columns, but the model has {}",
                                                  rows.columns, scaling_.mean.size()));
  }

  Port output = call.output("scores");
  OnlineScores scores{output.add_vector("score", rows.rows),
                      output.add_vector("column.confidence", rows.rows),
                      output.add_vector("column.suspicion", rows.rows),
                      OnlineScores::add_causes(output, rows.rows)};
  std::vector<double> point(rows.columns);
  for (Index row = 0; row < rows.rows; ++row) {
    if (row % 256 == 255) call.progress(double(row) / double(rows.rows));
    std::optional<std::int32_t> label;
    if (!labels.label.empty() && labels.label[row] >= 0) label = class_of(labels, row, learn);
    scaling_.apply(rows.row(row), point, clip_);
    Prediction prediction = solution_->predict(point);
    scores.add(prediction, label, classes_, positive_);
    if (!learn) continue;
    solution_->learn(point, label.value_or(LabelsView::unknown), std::move(prediction));
    if (warming_) warm_up(call, rows.row(row), label.value_or(LabelsView::unknown));
  }
  output.put_texts("column.predicted", scores.predicted);
}

void OnlineHarmonic::run(const Call& call) {
  if (!call.learning()) {
    score(call, false);
    return;
  }
  warming_ = false;
  start(Scaling::fit(call.input("features").features().values));
  score(call, true);
  solution_->solve();
  save(call);
  call.note("centres", double(solution_->summary().centres().count()));
  call.note("radius", std::sqrt(solution_->summary().radius2()));
}

void run_online_harmonic(const Call& call) { OnlineHarmonic(call).run(call); }

}  // namespace graphad::harmonic
