#include "plugins/ensemble/diagnostics.hpp"

#include <fmt/core.h>

#include "support/parallel.hpp"
#include "support/statistics.hpp"

namespace graphad::ensemble {
namespace {

std::vector<std::uint8_t> truth_of(const Lessons& lessons, Index count, std::int32_t positive) {
  std::vector<std::uint8_t> truth(count);
  for (Index i = 0; i < count; ++i) truth[i] = std::uint8_t(lessons.label[i] == positive);
  return truth;
}

std::vector<double> column_of(ConstMatrix table, Index column, const Lessons& lessons,
                              Index count) {
  std::vector<double> values(count);
  for (Index i = 0; i < count; ++i) values[i] = table(lessons.row[i], column);
  return values;
}

}  // namespace

void note_cross_validation(const Call& call, const Lessons& lessons, std::int32_t positive,
                           ConstMatrix evidence) {
  call.note("labelled_rows", double(lessons.labelled));
  call.note("presumed_good_rows", double(lessons.presumed()));
  for (std::int32_t label = 0; label < evidence.columns; ++label) {
    if (lessons.count_of(label) == 1) return;  // It could not be held out.
  }
  if (positive == LabelsView::unknown) {
    double right = 0;
    for (Index i = 0; i < lessons.size(); ++i) {
      const auto support = evidence.row(lessons.row[i]);
      right += double(std::ranges::max_element(support) - support.begin() == lessons.label[i]);
    }
    call.note("cross_validated_accuracy", right / double(lessons.size()));
    return;
  }
  // Presumed rows count only where no row is known to be good.
  const Index bad = lessons.count_of(positive);
  const Index count = bad < lessons.labelled ? lessons.labelled : lessons.size();
  const auto truth = truth_of(lessons, count, positive);
  const auto scores = column_of(evidence, positive, lessons, count);
  call.note("cross_validated_average_precision", average_precision(scores, truth));
  call.note("cross_validated_precision", precision_at(bad, scores, truth));
  call.note("cross_validated_roc_auc", roc_auc(scores, truth));
  call.note("chance_precision", double(bad) / double(count));
}

void warn_of_leaks(const Call& call, const Lessons& lessons, std::int32_t positive) {
  constexpr Index fewest_rows = 10;
  constexpr double telling = 0.99;
  const Index bad = lessons.count_of(positive);
  if (bad < fewest_rows || lessons.labelled - bad < fewest_rows) return;
  const auto truth = truth_of(lessons, lessons.labelled, positive);

  std::vector<std::pair<double, std::string_view>> leaks;
  for (const auto& table : call.inputs("features")) {
    const auto features = table.features();
    std::vector<double> auc(features.values.columns);
    workers_of(call).for_each(features.values.columns, [&](Index j) {
      const double rising =
          roc_auc(column_of(features.values, j, lessons, lessons.labelled), truth);
      auc[j] = std::max(rising, 1 - rising);
    });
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
