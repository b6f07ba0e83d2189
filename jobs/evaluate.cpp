#include "jobs/evaluate.hpp"

#include <fmt/core.h>

#include <set>

#include "formats/read/id_rows.hpp"
#include "formats/read/labels.hpp"
#include "formats/read/numbers.hpp"
#include "host/json.hpp"
#include "support/statistics.hpp"

namespace graphad {
namespace {

/// Numbered accounts also match the lines that stand for payments, so a mix-up would pass unseen.
void require_ranked(const Names& columns, const std::string& rank, const InputFile& file) {
  const auto has = [&](const char* name) { return find_column(columns, name) >= 0; };
  const bool is_ours = has("score") && has("reason");
  const bool of_payments = has("source") && has("target");
  if (rank.empty() || !is_ours || of_payments == (rank == "payments")) return;
  file.refuse(
      "wrong_input", 0,
      fmt::format("does not list {0}; score again with --rank {0}, or leave --rank out", rank));
}

/// By the row's place in `ids`; NaN where it has none.
std::vector<double> read_scores(InputFile& file, const std::string& rank, IdTable& ids) {
  IdRows rows(file, nullptr);
  require_ranked(rows.names(), rank, file);
  const bool only_one = rows.names().size() == 2 && !is_label_name(rows.names()[1]);
  const auto column =
      only_one ? 1 - rows.id_column() : require_column(rows.names(), "score", "the scores", file);
  NumberReader numbers(file.options.decimal);
  std::vector<double> scores;
  rows.for_each([&](std::string_view id, Cells cells, Index line) {
    const auto text = cells[column];
    if (ids.add(id) < std::ssize(scores)) {
      file.refuse("repeated_id", line, in_quotes(id) + " has a score already; keep one");
    }
    scores.push_back(numbers.read(text, {std::ssize(scores), line}));
    if (!std::isnan(scores.back()) || means_missing(text)) return;
    file.refuse("bad_row", line,
                fmt::format("the score {} {}", in_quotes(text), numbers.fault(text)));
  });
  numbers.finish(scores, rows.separator(), file);
  file.finish();
  return scores;
}

}  // namespace

Findings evaluate(const Request& request) {
  const auto scores = request.text("scores");
  const auto truth = request.text("truth");
  const auto positive = request.text("positive");
  const Index top = request.count("top");
  Monitor monitor(request.context);
  IdTable ids;
  InputFile scores_file(scores, {}, monitor);
  const auto rank = request.arguments.value("/input/rank"_json_pointer, std::string());
  auto score_of = read_scores(scores_file, rank, ids);
  const Index listed = ids.size();

  InputFile truth_file(truth, {}, monitor);
  LabelTexts texts{positive};
  read_labels(truth_file, {}, ids, true, texts);
  truth_file.finish();
  if (texts.columns.size() > 1) {
    truth_file.refuse("several_label_columns", 0, "has several columns of labels; keep one");
  }
  score_of.resize(ids.size(), no_number);
  const auto value =
      labels_of(texts.columns[0], positive,
                std::make_shared<const Rows>("rows", std::move(ids).release()), monitor);
  const auto labels = value.labels();
  if (labels.positive < 0) {
    truth_file.refuse("no_positive_class", 0,
                      "no class plainly means bad; name one with --positive");
  }
  if (std::ranges::none_of(labels.label.first(listed), [](auto label) { return label >= 0; })) {
    truth_file.refuse("labels_unmatched", 0, "labels none of the ids in " + scores);
  }

  const bool only_bad = std::ranges::all_of(
      labels.label, [&](auto label) { return label < 0 || label == labels.positive; });
  std::vector<double> ranked;
  std::vector<std::uint8_t> is_bad;
  Index unscored = 0;
  for (Index row = 0; row < std::ssize(score_of); ++row) {
    if (labels.label[row] < 0 && (!only_bad || row >= listed)) continue;
    unscored += std::isnan(score_of[row]) ? 1 : 0;
    ranked.push_back(std::isnan(score_of[row]) ? -HUGE_VAL : score_of[row]);
    is_bad.push_back(labels.label[row] == labels.positive ? 1 : 0);
  }
  const Index rows = std::ssize(ranked);
  const Index bad = std::ranges::count(is_bad, 1);
  if (bad == 0 || bad == rows) {
    truth_file.refuse("one_class", 0, "the measures need both bad and good rows");
  }
  if (unscored > 0)
    monitor.warn("rows_unscored", counted(unscored, "row") + " with no score ranked last");

  auto precisions = Json::object();
  for (const Index k : std::set<Index>{10, 100, bad, std::min(top, rows)}) {
    if (k > 0 && k <= rows) precisions[std::to_string(k)] = precision_at(k, ranked, is_bad);
  }
  return {.summary = std::make_shared<const Json>(
              Json{{"rows", rows},
                   {"bad", bad},
                   {"roc_auc", roc_auc(ranked, is_bad)},
                   {"average_precision", average_precision(ranked, is_bad)},
                   {"precision_at", precisions}})};
}

}  // namespace graphad
