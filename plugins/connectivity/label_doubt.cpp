// Turns held-out evidence into how wrong each label looks.
#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "plugins/connectivity/calibration.hpp"
#include "plugins/connectivity/dissent.hpp"
#include "plugins/connectivity/shares.hpp"
#include "plugins/connectivity/steps.hpp"
#include "support/class_profiles.hpp"
#include "support/classes.hpp"

namespace graphad::connectivity {
namespace {

/// The step's inputs, with labels as positions among the evidence's classes.
struct Audit {
  TextView classes;
  ConstMatrix evidence;
  Shares shares;
  std::vector<std::int32_t> label;
  std::vector<std::int32_t> doubted;  ///< The rows that are labelled and not trusted.

  [[nodiscard]] static Audit of(const Call& call) {
    const auto input = call.input("evidence");
    const auto classes = input.texts("classes");
    if (call.learning()) require_classes(call.input("labels").labels());
    if (classes.size() < 2) throw Error("too_few_classes", "the evidence must be for two classes");
    const auto values = input.matrix("values", input.rows(), classes.size());
    Audit audit{classes, values, Shares(values), std::vector(values.rows, LabelsView::unknown), {}};
    if (!call.has("labels")) return audit;

    const auto labels = call.input("labels").labels();
    audit.label = labels_among(classes, labels);
    audit.doubted = labelled_rows(audit.label);
    if (!labels.trusted.empty()) {
      std::erase_if(audit.doubted, [&](Index row) { return labels.trusted[row] != 0; });
    }
    return audit;
  }

  [[nodiscard]] bool decided(Index row) const { return shares.support[row] > 0; }

  /// The class with the most evidence; a tie goes to the row's label.
  [[nodiscard]] std::int32_t suggested(Index row) const {
    if (!decided(row)) return LabelsView::unknown;
    const auto own = std::max(label[row], 0);
    const auto rival = strongest_rival(evidence.row(row), own);
    return evidence(row, rival) > evidence(row, own) ? rival : own;
  }

  /// The chance of naming the row's label by drawing among the classes with the most evidence.
  [[nodiscard]] double credit(Index row) const {
    const auto support = evidence.row(row);
    const double most = std::ranges::max(support);
    return support[label[row]] == most ? 1 / double(std::ranges::count(support, most)) : 0;
  }

  /// Not 1 less the row's own evidence, which would put isolated rows on top.
  [[nodiscard]] double against(Index row) const {
    double sum = 0;
    for (Index c = 0; c < evidence.columns; ++c) sum += c == label[row] ? 0 : evidence(row, c);
    return sum;
  }

  [[nodiscard]] double probability_wrong(Index row, const NoiseModel& noise) const {
    return shares.support[row] * noise.probability_wrong(shares.share.row(row), label[row]);
  }
};

/// A column that is blank for unlabelled rows and starts at 0 for the others.
std::span<double> add_for_labelled(Port& output, const char* name, const Audit& audit) {
  const auto column = output.add_vector(name, audit.evidence.rows);
  std::ranges::transform(audit.label, column.begin(), [](std::int32_t label) {
    return label == LabelsView::unknown ? std::numeric_limits<double>::quiet_NaN() : 0;
  });
  return column;
}

/// Replaces each score by the share of its class that scored lower when the model was learnt.
void rank_within_classes(const Call& call, const Audit& audit, std::span<double> scores) {
  auto model = call.model();
  const auto members = rows_by_class(audit.label, audit.classes.size());
  for (Index c = 0; c < audit.classes.size(); ++c) {
    const auto name = fmt::format("class{}.scores", c);
    if (call.learning()) {
      const auto sorted = model.add_vector(name, std::ssize(members[c]));
      std::ranges::transform(members[c], sorted.begin(), [&](Index row) { return scores[row]; });
      std::ranges::sort(sorted);
    }
    const auto sorted = model.vector(name);
    for (const auto row : members[c]) {
      const auto lower = std::ranges::lower_bound(sorted, scores[row]) - sorted.begin();
      scores[row] = double(lower) / std::max(double(sorted.size()), 1.0);
    }
  }
}

void add_doubt(const Call& call, const Audit& audit, const NoiseModel& noise, Port& output) {
  const auto scores = add_for_labelled(output, "score", audit);
  const bool published = call.is("score", "in_sample");
  const bool calibrated = call.is("score", "probability");
  for (const auto row : audit.doubted) {
    scores[row] = published ? 1 - audit.evidence(row, audit.label[row]) : audit.against(row);
    if (calibrated) scores[row] = audit.probability_wrong(row, noise);
  }
  if (call.flag("within_class")) rank_within_classes(call, audit, scores);

  Texts given;
  Texts suggested;
  const auto name = [&](Index c) { return c == LabelsView::unknown ? "" : audit.classes[c]; };
  for (Index row = 0; row < audit.evidence.rows; ++row) {
    given.push_back(name(audit.label[row]));
    suggested.push_back(name(audit.suggested(row)));
  }
  output.put_texts("column.label", given);
  output.put_texts("column.suggested", suggested);
}

NoiseModel noise_of(const Call& call, const Audit& audit) {
  auto model = call.model();
  if (call.learning()) {
    auto rows = audit.doubted;
    std::erase_if(rows, [&](Index row) { return !audit.decided(row); });
    NoiseModel::fit(audit.shares.share, audit.label, rows, workers_of(call)).save(model);
  }
  return NoiseModel::load(model, audit.classes.size());
}

void add_probabilities(const Call& call, const Audit& audit, const NoiseModel& noise,
                       Port& output) {
  const auto probability = add_for_labelled(output, "column.probability", audit);
  const auto flag = add_for_labelled(output, "column.flag", audit);
  double expected = 0;
  double flagged = 0;
  for (const auto row : audit.doubted) {
    probability[row] = audit.probability_wrong(row, noise);
    flag[row] = probability[row] > 0.5 ? 1 : 0;
    expected += probability[row];
    flagged += flag[row];
  }
  output.put_vector("column.confidence", audit.shares.support);
  call.note("estimated_wrong_labels", std::round(expected));
  call.note("flagged", flagged);
  call.note("flip_rates", noise.flip_rate);
}

/// Every score rests on a row's context predicting its label, so say how well it does.
void report_accuracy(const Call& call, const Audit& audit) {
  std::vector<double> sizes(audit.classes.size());
  double judged = 0;
  double right = 0;
  double undecided = 0;
  for (const auto row : labelled_rows(audit.label)) {
    if (!audit.decided(row)) {
      ++undecided;
      continue;
    }
    ++judged;
    ++sizes[audit.label[row]];
    right += audit.credit(row);
  }
  const double accuracy = right / std::max(judged, 1.0);
  const double guess = std::ranges::max(sizes) / std::max(judged, 1.0);
  call.note("leave_one_out_accuracy", accuracy);
  call.note("largest_class_share", guess);
  call.note("undecided", undecided);

  // Two standard errors, or pure noise would pass half of the time.
  const double luck = 2 * std::sqrt(guess * (1 - guess) / std::max(judged, 1.0));
  if (!call.learning() || accuracy > guess + luck) return;
  call.warn("neighbours_do_not_predict",
            fmt::format("neighbours do not predict labels: leave-one-out accuracy is {:.1f}%, and "
                        "always naming the largest class gives {:.1f}%; a high score may not mean "
                        "a wrong label",
                        100 * accuracy, 100 * guess));
}

std::vector<Dissent> add_neighbours(const Call& call, const Audit& audit, Port& output) {
  std::vector<Dissent> dissent(audit.evidence.rows);
  if (!call.has("graph")) return dissent;
  const auto graph = csr_of(call.input("graph").graph(), Direction::both, workers_of(call));
  for (const auto row : audit.doubted) dissent[row] = Dissent::of(graph, audit.label, row);

  const auto ids = call.input("graph").ids();
  const auto nearest = output.add_matrix<std::int32_t>("neighbours", ids.size(), Dissent::shown);
  Texts listed;
  for (Index row = 0; row < nearest.rows; ++row) {
    std::ranges::copy(dissent[row].nearest, nearest.row(row).begin());
    std::string list;
    for (const auto other : dissent[row].nearest) {
      if (other >= 0) list.append(list.empty() ? "" : "; ").append(ids[other]);
    }
    listed.push_back(list);
  }
  output.put_texts("column.neighbours", listed);
  return dissent;
}

void add_reasons(const Call& call, const Audit& audit, const std::vector<Dissent>& dissent,
                 Port& output) {
  constexpr double least_doubt = 0.1;  // Below this, a column that leans the other way is chance.
  const auto features = call.has("features") ? call.input("features").features() : FeaturesView{};
  auto model = call.model();
  if (call.learning()) learn_profiles(model, features, audit.label, audit.classes.size());
  const ClassProfiles profiles(model, features, audit.classes.size());

  Texts causes;
  Texts phrases;
  for (Index j = 0; j < features.columns.size(); ++j) {
    causes.push_back(features.columns[j]);
    phrases.push_back(features.phrases.empty() ? "" : features.phrases[j]);
  }
  const auto neighbours_cause = std::int32_t(causes.size());
  causes.push_back("neighbours");
  phrases.push_back("another label on {value} of its {typical} neighbours, such as {other}");
  const auto why = add_contributions(output, audit.evidence.rows, causes, phrases);

  for (const auto row : audit.doubted) {
    if (audit.against(row) < least_doubt) continue;
    const auto& [labelled, disagreeing, nearest] = dissent[row];
    // The neighbours get up to half of the reason, as far as they disagree.
    const double theirs = double(disagreeing) / double(std::max<Index>(labelled, 1)) /
                          (features.columns.empty() ? 1 : 2);
    why.offer(row, {neighbours_cause, theirs, double(disagreeing), double(labelled), nearest[0]});
    const auto own = audit.label[row];
    profiles.explain(row, own, strongest_rival(audit.evidence.row(row), own), 1 - theirs, why);
  }
}

}  // namespace

void run_label_doubt(const Call& call) {
  const auto audit = Audit::of(call);
  auto output = call.output("scores");
  const auto noise = noise_of(call, audit);
  add_doubt(call, audit, noise, output);
  add_probabilities(call, audit, noise, output);
  report_accuracy(call, audit);
  if (call.has("graph") || call.has("features")) {
    add_reasons(call, audit, add_neighbours(call, audit, output), output);
  } else {
    output.put_all(call.input("evidence"), "why.");
  }
}

}  // namespace graphad::connectivity
