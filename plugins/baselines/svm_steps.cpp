// The steps that rest on support vector machines.
#include <cmath>
#include <numeric>

#include "graph/harmonic.hpp"
#include "plugins/baselines/problem.hpp"
#include "plugins/baselines/reasons.hpp"
#include "plugins/baselines/steps.hpp"
#include "plugins/baselines/svm.hpp"
#include "support/classes.hpp"
#include "support/random.hpp"
#include "support/scaling.hpp"

namespace graphad::baselines {
namespace {

double kernel_gamma(const Call& call) {
  if (call.is("kernel", "linear")) return 0;
  if (!call.is("kernel_gamma", "auto")) return call.number("kernel_gamma");
  const auto spread = Scaling::load(call.model(), Arrays::any).deviation;
  const auto varying = std::ranges::count_if(spread, [](double size) { return size > 0; });
  return 1 / double(std::max<Index>(varying, 1));
}

/// Gives the classes to train on, from the labels that may be used; -1 leaves a row out.
using TargetsOf = std::function<std::vector<std::int32_t>(std::vector<std::int32_t>)>;

/// Every row's margins. When learning, those of a labelled row come from machines that were trained
/// without the labels of its fold.
Matrix held_out_margins(const Call& call, const Problem& problem, const TargetsOf& targets_of) {
  const auto workers = workers_of(call);
  const Index classes = problem.classes.size();
  const auto& points = problem.points;
  auto model = call.model();
  if (!call.learning()) {
    return margins_of(load_machines(model, machines_for(classes), points.columns), points, workers);
  }

  const Index folds = call.integer("folds");
  const auto all_targets = targets_of(problem.label);
  const auto trained = double(labelled_rows(all_targets).size());
  call.note("libsvm", svm_library_version());
  call.note("training_rows", trained);
  require_affordable(double((folds + 1) * machines_for(classes)) * trained * double(points.rows),
                     points.columns);
  const SvmOptions options{
      .gamma = kernel_gamma(call), .cost = call.number("cost"), .balanced = call.flag("balanced")};
  // Unlabelled rows form a last fold, which holds nothing out: its machines are the model.
  auto fold_of = stratified_folds(problem.label, folds, call.seed());
  std::ranges::replace(fold_of, -1, std::int32_t(folds));
  const auto held = rows_by_class(fold_of, folds + 1);
  Matrix margins(points.rows, classes);
  std::vector<Machine> whole;
  workers.for_each(folds + 1, [&](Index fold) {
    if (fold < folds && held[fold].empty()) return;
    auto kept = problem.label;
    for (const auto row : held[fold]) kept[row] = LabelsView::unknown;
    const auto targets = fold < folds ? targets_of(std::move(kept)) : all_targets;
    auto machines = train_classifier(points, targets, classes, options, workers.serial());
    const auto part = margins_of(machines, take_rows(points, held[fold]), workers.serial());
    for (Index i = 0; i < part.rows; ++i) {
      std::ranges::copy(part.row(i), margins.row(held[fold][i]).begin());
    }
    if (fold == folds) whole = std::move(machines);
  });
  save_machines(model, whole);
  return margins;
}

/// The given labels, and for every other row the class whose evidence leads by `epsilon` or more.
std::vector<std::int32_t> confident_targets(std::vector<std::int32_t> label, ConstMatrix evidence,
                                            double epsilon) {
  for (Index i = 0; i < evidence.rows; ++i) {
    if (label[i] != LabelsView::unknown) continue;
    const auto row = evidence.row(i);
    const auto best = std::int32_t(std::ranges::max_element(row) - row.begin());
    if (row[best] - row[strongest_rival(row, best)] >= epsilon) label[i] = best;
  }
  return label;
}

}  // namespace

void run_svm_cad(const Call& call) {
  const auto problem = Problem::of(call, 2);
  const auto margins = held_out_margins(call, problem, std::identity{});
  const auto scores = problem.add_scores(call);
  for (const auto i : labelled_rows(problem.label)) {
    const auto own = problem.label[i];
    scores[i] = (margins(i, strongest_rival(margins.row(i), own)) - margins(i, own)) / 2;
  }
  clear_trusted(call, scores);
  explain_doubts(call, problem, margins);
}

void run_graph_cuts(const Call& call) {
  const auto problem = Problem::of(call, 1);
  const Index rows = problem.points.rows;
  const auto graph = call.learning() ? csr_of(call.input("graph").graph()) : Csr{};
  const HarmonicOptions options{.label_weight = HarmonicOptions::clamped,
                                .gamma = call.number("gamma")};
  const double epsilon = call.number("epsilon");
  const auto serial = workers_of(call).serial();
  const auto margins = held_out_margins(call, problem, [&](std::vector<std::int32_t> label) {
    const auto spread = harmonic_solution(graph, {label, problem.classes}, options, serial);
    return confident_targets(std::move(label), spread.fitted, epsilon);
  });

  auto evidence = call.output("evidence");
  const auto shares = add_evidence(evidence, rows, call.model());
  for (Index i = 0; i < rows; ++i) {
    const double top = std::ranges::max(margins.row(i));
    const auto row = shares.row(i);
    std::ranges::transform(margins.row(i), row.begin(),
                           [&](double f) { return std::exp(f - top); });
    const double total = std::reduce(row.begin(), row.end());
    for (double& share : row) share /= total;
  }
  explain_evidence(call);
}

void run_one_class_svm(const Call& call) {
  const auto problem = Problem::of(call, 2);
  const auto workers = workers_of(call);
  const Index classes = problem.classes.size();
  const auto& points = problem.points;
  auto model = call.model();
  if (call.learning()) {
    const auto members = rows_by_class(problem.label, classes);
    double pairs = 0;
    for (const auto& rows : members) pairs += 2 * std::pow(double(rows.size()), 2);
    require_affordable(pairs, points.columns);
    const SvmOptions options{.gamma = kernel_gamma(call), .nu = call.number("nu")};
    std::vector<Machine> trained(classes);
    workers.for_each(classes, [&](Index c) {
      trained[c] = train_one_class(points, members[c], options, workers);
    });
    save_machines(model, trained);
    call.note("libsvm", svm_library_version());
  }
  const auto machines = load_machines(model, classes, points.columns);
  const auto scores = problem.add_scores(call);
  workers.for_blocks(points.rows, 64, [&](Block block) {
    for (Index i = block.begin; i < block.end; ++i) {
      if (problem.label[i] == LabelsView::unknown) continue;
      // In units of the offset, which grows with the class, so that classes are comparable.
      const auto& machine = machines[problem.label[i]];
      scores[i] = -machine(points.row(i)) / machine.offset;
    }
  });
  clear_trusted(call, scores);
  explain_doubts(call, problem);
}

}  // namespace graphad::baselines
