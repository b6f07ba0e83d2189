#include "plugins/ensemble/diagnostics.hpp"

#include <fmt/core.h>

#include <map>

#include "support/parallel.hpp"
#include "support/statistics.hpp"

namespace graphad::ensemble {
namespace {

std::vector<std::uint8_t> truth_of(const TrainingSet& training, Index count,
                                   std::int32_t positive) {
  std::vector<std::uint8_t> truth(count);
  for (Index i = 0; i < count; ++i) truth[i] = std::uint8_t(training.label[i] == positive);
  return truth;
}

std::vector<double> column_of(ConstMatrix table, Index column, const TrainingSet& training,
                              Index count) {
  std::vector<double> values(count);
  for (Index i = 0; i < count; ++i) values[i] = table(training.row[i], column);
  return values;
}

double auc_either_way(std::span<const double> values, std::span<const std::uint8_t> truth) {
  const double rising = roc_auc(values, truth);
  return std::max(rising, 1 - rising);
}

/// How well being filled in tells the truth. A blank has become the column's median.
double auc_of_being_filled(std::vector<double> values, std::vector<std::uint8_t> truth) {
  const double blank = median(values);
  for (double& value : values) value = double(value != blank);
  // One filled row may be the median itself, so a lone blank in a class is left out.
  for (const int side : {0, 1}) {
    std::vector<Index> blanks;
    for (Index i = 0; i < std::ssize(values); ++i) {
      if (truth[i] == side && values[i] == 0) blanks.push_back(i);
    }
    if (blanks.size() != 1) continue;
    values.erase(values.begin() + blanks[0]);
    truth.erase(truth.begin() + blanks[0]);
  }
  return auc_either_way(values, truth);
}

/// Scores each row by the share of bad rows among the others of its category.
double auc_of_categories(ConstMatrix table, std::span<const Index> categories,
                         const TrainingSet& training, std::span<const std::uint8_t> truth) {
  std::vector<Index> category(truth.size());
  std::vector<double> size(categories.size() + 1);  // The last is for rows with no category.
  std::vector<double> bad(size.size());
  for (std::size_t i = 0; i < truth.size(); ++i) {
    const auto is_set = [&](Index j) { return table(training.row[i], j) > 0; };
    category[i] = std::ranges::find_if(categories, is_set) - categories.begin();
    ++size[category[i]];
    bad[category[i]] += truth[i];
  }
  std::vector<double> shares(truth.size());
  for (std::size_t i = 0; i < truth.size(); ++i) {
    shares[i] = (bad[category[i]] - truth[i] + 0.5) / size[category[i]];
  }
  return roc_auc(shares, truth);
}

/// The features "status=open" and "status=closed" are the categories of the text column "status".
std::map<std::string_view, std::vector<Index>> text_columns(TextView names) {
  std::map<std::string_view, std::vector<Index>> categories;
  for (Index j = 0; j < names.size(); ++j) {
    const auto sign = names[j].find('=');
    if (sign != std::string_view::npos) categories[names[j].substr(0, sign)].push_back(j);
  }
  return categories;
}

}  // namespace

void note_cross_validation(const Call& call, const TrainingSet& training, std::int32_t positive,
                           ConstMatrix evidence) {
  call.note("labelled_rows", double(training.labelled));
  call.note("presumed_good_rows", double(training.presumed()));
  for (std::int32_t label = 0; label < evidence.columns; ++label) {
    if (training.count_of(label) == 1) return;  // It could not be held out.
  }
  if (positive == LabelsView::unknown) {
    double right = 0;
    for (Index i = 0; i < training.size(); ++i) {
      const auto support = evidence.row(training.row[i]);
      right += double(std::ranges::max_element(support) - support.begin() == training.label[i]);
    }
    call.note("cross_validated_accuracy", right / double(training.size()));
    return;
  }
  // Presumed rows count only where no row is known to be good.
  const Index bad = training.count_of(positive);
  const Index count = bad < training.labelled ? training.labelled : training.size();
  const auto truth = truth_of(training, count, positive);
  const auto scores = column_of(evidence, positive, training, count);
  call.note("cross_validated_average_precision", average_precision(scores, truth));
  call.note("cross_validated_precision", precision_at(bad, scores, truth));
  call.note("cross_validated_roc_auc", roc_auc(scores, truth));
  call.note("chance_precision", double(bad) / double(count));
}

void warn_of_leaks(const Call& call, const TrainingSet& training, std::int32_t positive) {
  constexpr Index fewest_rows = 10;
  constexpr double telling = 0.99;
  const Index bad = training.count_of(positive);
  // Presumed rows count only where too few are known to be good.
  const Index count = training.labelled - bad < fewest_rows ? training.size() : training.labelled;
  if (bad < fewest_rows || count - bad < fewest_rows) return;
  const auto truth = truth_of(training, count, positive);

  std::vector<std::pair<double, std::string_view>> leaks;
  for (const auto& table : call.inputs("features")) {
    const auto features = table.features();
    std::vector<double> auc(features.values.columns);
    workers_of(call).for_each(features.values.columns, [&](Index j) {
      const auto values = column_of(features.values, j, training, count);
      auc[j] = std::max(auc_either_way(values, truth), auc_of_being_filled(values, truth));
    });
    for (const auto& [name, categories] : text_columns(features.columns)) {
      if (std::ranges::any_of(categories, [&](Index j) { return auc[j] >= telling; })) continue;
      const double together = auc_of_categories(features.raw, categories, training, truth);
      if (together >= telling) leaks.emplace_back(together, name);
    }
    for (Index j = 0; j < std::ssize(auc); ++j) {
      if (auc[j] >= telling) leaks.emplace_back(auc[j], features.columns[j]);
    }
  }
  if (leaks.empty()) return;
  const auto [auc, name] = std::ranges::max(leaks, {}, [](const auto& leak) { return leak.first; });
  const auto others = leaks.size() > 1 ? fmt::format(", as do {} more", leaks.size() - 1) : "";
  call.warn(
      "label_leak",
      fmt::format("column \"{}\" nearly gives the label away (ROC-AUC {:.3f}){}; remove it if "
                  "it would not be known before a case is decided",
                  name, auc, others));
}

}  // namespace graphad::ensemble
