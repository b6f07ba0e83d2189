// soft_harmonic by buckets: a few Jacobi sweeps, which carry every class and fold together. A
// label reaches as many links as there are sweeps, and farther it would have little weight.
#include <numeric>

#include "graph/known_cases.hpp"
#include "graph/round.hpp"
#include "plugins/harmonic/evidence.hpp"
#include "plugins/harmonic/steps.hpp"
#include "support/known_ids.hpp"
#include "support/random.hpp"

namespace graphad::harmonic {
namespace {

constexpr Index first_sweep_round = 2;
constexpr Index sweeps = 6;
constexpr Index sweep_folds = 5;

/// A row of a solution that is not all zeros, by its place among the ghosts.
struct Reached {
  std::int32_t place;
  std::int32_t label;
};

/// The solution has the classes' columns with all labels, and then without those of each fold.
class Sweeper {
 public:
  Sweeper(const Call& call, const Round& round, Csr graph)
      : call_(call),
        round_(round),
        bucket_(round.bucket),
        graph_(std::move(graph)),
        classes_(Classes::load(call.model())),
        known_(recall_labels(call.model(), call.input("graph").ids(), classes_.names.size())),
        width_(classes_.names.size() * (1 + sweep_folds)) {}

  /// From the last round's solution and the ghosts' letters.
  [[nodiscard]] Matrix sweep() const {
    Matrix next(bucket_.accounts, width_);
    const auto spread = [&](Index node, const auto* cells) {
      for (Index e = graph_.start[node];
           e < graph_.start[node + 1] && bucket_.owns(graph_.neighbour[e]); ++e) {
        const auto row = next.row(graph_.neighbour[e]);
        for (Index j = 0; j < width_; ++j) row[j] += graph_.weight[e] * cells[j];
      }
    };
    if (round_.number() > first_sweep_round) {
      const auto last = round_.state_of(round_.number() - 1).matrix("solution");
      for (Index row = 0; row < last.rows; ++row) spread(row, last.row(row).data());
      for_reached_ghosts(
          [&](Index ghost, std::int32_t, const float* cells) { spread(ghost, cells); });
    }
    for (Index row = 0; row < next.rows; ++row) settle(row, next.row(row));
    return next;
  }

  void post(const Matrix& solution) const {
    auto reached = round_.outbox<Reached>();
    auto cells = round_.outbox<float>();
    for (Index to = 0; to < bucket_.buckets(); ++to) {
      for (std::int32_t place = -1; const auto row : bucket_.lent.of(to)) {
        ++place;
        const auto own = solution.row(row);
        if (std::ranges::count(own, 0.0) == width_) continue;
        reached[to].push_back({place, known_.label[row]});
        cells[to].insert(cells[to].end(), own.begin(), own.end());
      }
    }
    round_.post("reached", std::move(reached));
    round_.post("cells", std::move(cells));
    round_.state().put_matrix("solution", solution.view());
  }

  void write_evidence(const Matrix& solution) const {
    const Index classes = classes_.names.size();
    Matrix fitted(graph_.nodes(), classes), evidence(solution.rows, classes), folded = evidence;
    auto label = known_.label;
    label.resize(graph_.nodes(), LabelsView::unknown);
    for_reached_ghosts([&](Index ghost, std::int32_t its_label, const float* cells) {
      label[ghost] = its_label;
      std::copy_n(cells, classes, fitted.row(ghost).begin());
    });
    for (Index row = 0; row < solution.rows; ++row) {
      const auto all = solution.row(row).first(classes);
      const auto held_out = solution.row(row).subspan((1 + fold_of(row)) * classes, classes);
      std::ranges::copy(all, fitted.row(row).begin());
      std::ranges::copy(held_out, folded.row(row).begin());
      std::ranges::copy(label[row] == LabelsView::unknown ? all : held_out,
                        evidence.row(row).begin());
    }
    explain_by_known_neighbours(call_, graph_, {label, classes_.names, classes_.positive}, fitted,
                                solution.rows);
    adjust_evidence(call_, folded, classes_);
    call_.output("evidence").put_matrix("folded", folded.view());
    finish_evidence(call_, std::move(evidence), classes_);
  }

 private:
  [[nodiscard]] Index fold_of(Index row) const {
    return Random(call_.seed(), bucket_.key[row] / most_buckets).below(sweep_folds);
  }

  template <class Visit>
  void for_reached_ghosts(const Visit& visit) const {
    for (Index from = 0; from < bucket_.buckets(); ++from) {
      const auto* cells = round_.letter<float>("cells", from).data();
      for (const auto [place, label] : round_.letter<Reached>("reached", from)) {
        visit(bucket_.ghosts.of(from)[place], label, cells);
        cells += width_;
      }
    }
  }

  /// From what flows into a row to its solution.
  void settle(Index row, std::span<double> cells) const {
    const Index classes = classes_.names.size();
    const auto weights = graph_.weights(row);
    const double pull = std::accumulate(weights.begin(), weights.end(), gamma_);
    for (Index part = 0; part * classes < width_; ++part) {
      const auto own = cells.subspan(part * classes, classes);
      const bool labelled = known_.label[row] >= 0 && part != 1 + fold_of(row);
      const bool trusted = labelled && !known_.trusted.empty() && known_.trusted[row] != 0;
      if (labelled) own[known_.label[row]] += label_weight_;
      for (double& cell : own) cell = trusted ? 0 : cell / (pull + (labelled ? label_weight_ : 0));
      if (trusted) own[known_.label[row]] = 1;
    }
  }

  const Call& call_;
  const Round& round_;
  const BucketView& bucket_;
  Csr graph_;
  Classes classes_;
  RowLabels known_;
  Index width_;
  double gamma_ = call_.number("gamma");
  double label_weight_ = call_.number("label_weight");
};

void report_labels(const Call& call, const Round& round) {
  const auto labels = call.input("labels").labels();
  auto report = round.report();
  Texts ids;
  std::vector<std::int32_t> label;
  std::vector<std::uint8_t> trusted;
  for (Index row = 0; row < round.bucket.accounts; ++row) {
    if (labels.label[row] == LabelsView::unknown) continue;
    ids.push_back(call.input("graph").ids()[row]);
    label.push_back(labels.label[row]);
    trusted.push_back(labels.trusted.empty() ? 0 : labels.trusted[row]);
  }
  report.put_texts("ids", ids);
  report.put_vector("label", label);
  report.put_vector("trusted", trusted);
}

void learn_labels_at_centre(const Call& call, const Round& round) {
  Texts ids;
  RowLabels all;
  for (const auto& report : round.reports()) {
    const auto some = report.texts("ids");
    for (Index i = 0; i < some.size(); ++i) ids.push_back(some[i]);
    std::ranges::copy(report.vector<std::int32_t>("label"), std::back_inserter(all.label));
    std::ranges::copy(report.vector<std::uint8_t>("trusted"), std::back_inserter(all.trusted));
  }
  auto labels = call.input("labels").labels();
  labels.label = all.label;
  labels.trusted = all.trusted;
  auto model = call.model();
  Classes::save(labels, model);
  save_labelled_ids(labels, ids, model);
}

/// The weights of the edges that have one of the bucket's accounts as an end.
void weigh_edges(const Call& call, Csr& graph, std::span<const float> degree, double unit) {
  const bool normalise = call.flag("normalise");
  for (Index node = 0; node < graph.nodes(); ++node) {
    for (Index e = graph.start[node]; e < graph.start[node + 1]; ++e) {
      graph.weight[e] =
          normalise ? unit / std::sqrt(double(degree[node]) * degree[graph.neighbour[e]]) : unit;
    }
  }
}

}  // namespace

void run_soft_harmonic_round(const Call& call) {
  const Round round(call);
  if (round.at_centre()) {
    if (round.number() == 1) learn_labels_at_centre(call, round);
    return;
  }
  const auto& bucket = round.bucket;
  auto edges = bucket.graph;
  edges.weight = {};
  auto graph = csr_of(edges, Direction::both, workers_of(call));
  if (round.number() == 0) {
    std::vector<float> degree(bucket.accounts);
    for (Index row = 0; row < bucket.accounts; ++row) degree[row] = float(graph.degree(row));
    round.share("degree", degree);
    if (round.run_learns()) report_labels(call, round);
    return;
  }
  if (round.number() == 1) round.keep("degrees", round.with_ghosts<float>("degree"));
  const bool rescales = call.flag("rescale") && round.total("weight") > 0;
  weigh_edges(call, graph, round.kept<float>("degrees", 1),
              rescales ? round.total("accounts") / round.total("weight") : 1);
  if (round.number() == 1) {
    round.add_to_total("weight",
                       std::accumulate(graph.weight.begin(),
                                       graph.weight.begin() + graph.start[bucket.accounts], 0.0));
    return round.add_to_total("accounts", double(bucket.accounts));
  }
  const Sweeper sweeper(call, round, std::move(graph));
  const auto solution = sweeper.sweep();
  if (round.number() < first_sweep_round + sweeps) return sweeper.post(solution);
  sweeper.write_evidence(solution);
  round.finish();
}

}  // namespace graphad::harmonic
