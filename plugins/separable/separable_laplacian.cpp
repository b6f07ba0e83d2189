#include <fmt/core.h>

#include <bit>
#include <unordered_map>

#include "plugins/separable/groups.hpp"
#include "plugins/separable/steps.hpp"
#include "plugins/separable/training.hpp"
#include "support/random.hpp"

namespace graphad::separable {
namespace {

/// Asks the model whether patterns were planted, for those have no direction.
SignalForm signal_form(const Call& call, const Collection& collection) {
  const Texts orders{"attachment", "breadth_first", "degree", "given"};
  const SignalForm form{NodeOrder(orders.view().find(call.text("order"))), call.flag("weighted"),
                        collection.rooted,
                        call.flag("directed") && call.model().scalar<std::uint8_t>("planted") == 0};
  if (form.weighted && std::ranges::any_of(collection.weight, [](double w) { return w < 0; })) {
    throw Error(
        "negative_weight",
        "a Laplacian cannot have a negative weight; fix the edge, or set \"weighted\" to false");
  }
  return form;
}

BucketOptions bucket_options(const Call& call, Index size) {
  BucketOptions options{.iterations = call.integer("iterations")};
  if (!call.is("sparsity", "auto")) options.sparsity = call.integer("sparsity");
  if (!call.is("atoms", "auto")) {
    options.atoms = call.is("atoms", "nodes") ? size : call.integer("atoms");
  }
  return options;
}

Index fingerprint(std::span<const double> signal) {
  std::uint64_t hash = 0;
  for (const double value : signal) {
    hash = Random::mix(hash + std::bit_cast<std::uint64_t>(value) + 1);
  }
  return Index(hash);
}

/// Fills the model, and the fold of each row whose label it has seen.
void learn_buckets(const Call& call, const Collection& collection, std::span<std::int32_t> fold) {
  const Texts unnamed{"normal", "anomalous"};
  const auto labels = call.has("labels") ? call.input("labels").labels()
                                         : LabelsView{.classes = unnamed, .positive = 1};
  const auto [planted, group, class_of] = choose_groups(call, collection, labels);
  auto model = call.model();
  model.put_texts("classes", labels.classes);
  model.put_scalar("positive", labels.positive);
  model.put_scalar<std::uint8_t>("planted", planted ? 1 : 0);
  model.put_vector("group_class", class_of);
  const auto form = signal_form(call, collection);

  auto ranges =
      size_ranges(collection, group, planted ? 1 : std::ssize(class_of), call.integer("max_nodes"));
  if (std::ranges::count(group, 0) < 2) {
    call.warn("too_few_subgraphs",
              "fewer than 2 subgraphs have the 4 nodes that a ring or a clique needs, so there is "
              "nothing to learn from");
    ranges.clear();
  }
  model.put_scalar("buckets", Index(ranges.size()));
  for (Index b = 0; b < std::ssize(ranges); ++b) {
    const auto seed = Random(call.seed(), b).bits();
    const auto prefix = fmt::format("bucket{}", b);
    const auto [examples, rows] = (planted ? planted_training : labelled_training)(
        collection, form, ranges[b], call.integer("examples"), seed);
    Bucket::fit(examples, bucket_options(call, examples.size), seed, workers_of(call))
        .save(model, prefix);
    // With no labels, scoring the same data again must give the same result. So the model itself
    // knows its examples, by their signals.
    const Index known = planted ? std::ssize(rows) : 0;
    const auto prints = model.add_vector<Index>(prefix + ".fingerprint", known);
    for (Index k = 0; k < known; ++k) prints[k] = fingerprint(examples.signals.row(k));
    model.put_vector(prefix + ".fold", std::span(examples.fold).first(known));
    for (Index k = known; k < std::ssize(rows); ++k) fold[rows[k]] = examples.fold[k];
    call.progress(double(b + 1) / double(ranges.size() + 1));
  }
}

/// A model, checked, and the evidence that it fills.
class LaplacianClassifier {
 public:
  LaplacianClassifier(const Arrays& model, Port output, Index rows)
      : planted_(model.scalar<std::uint8_t>("planted") != 0),
        positive_(model.scalar<std::int32_t>("positive")),
        group_class_(model.vector<std::int32_t>("group_class", planted_ ? 3 : Arrays::any)) {
    const auto classes = model.texts("classes");
    const auto is_class = [&](std::int32_t k) { return k >= 0 && k < classes.size(); };
    if (group_class_.size() < 2 || !std::ranges::all_of(group_class_, is_class)) {
      throw Error("bad_model", "the model's classes are damaged; fit it again");
    }
    for (Index b = 0; b < model.scalar<Index>("buckets"); ++b) load_bucket(model, b);
    output.put_texts("classes", classes);
    output.put_scalar("positive", positive_);
    evidence_ = output.add_matrix("values", rows, classes.size());
    add_causes(output, classes);
  }

  [[nodiscard]] const std::vector<Bucket>& buckets() const { return buckets_; }

  void classify(const Collection& collection, const SignalForm& form,
                std::span<const std::int32_t> fold, const Workers& workers) const {
    std::vector<std::vector<std::int32_t>> rows(buckets_.size());
    for (std::int32_t row = 0; row < collection.size() && !buckets_.empty(); ++row) {
      if (planted_ && collection.nodes(row) < fewest_nodes_to_plant) {
        evidence_(row, group_class_[0]) = 1;
        continue;
      }
      const auto fitting =
          std::find_if(buckets_.begin(), buckets_.end() - 1,
                       [&](const auto& bucket) { return bucket.size() >= collection.nodes(row); });
      rows[fitting - buckets_.begin()].push_back(row);
    }
    for (Index b = 0; b < std::ssize(buckets_); ++b) {
      const Index size = buckets_[b].size();
      workers.for_blocks(std::ssize(rows[b]), 128, [&](Block block) {
        const auto own = std::span(rows[b]).subspan(block.begin, block.end - block.begin);
        Matrix signals(std::ssize(own), size * size);
        std::vector<std::int32_t> folds;
        for (Index k = 0; k < signals.rows; ++k) {
          form.write(collection, own[k], size, signals.row(k));
          const auto seen = planted_ ? seen_[b].find(fingerprint(signals.row(k))) : seen_[b].end();
          folds.push_back(seen == seen_[b].end() ? fold[own[k]] : seen->second);
        }
        const auto [error, probability] = buckets_[b].judge(signals, folds);
        for (Index k = 0; k < signals.rows; ++k) record(own[k], error.row(k), probability.row(k));
      });
    }
  }

 private:
  void load_bucket(const Arrays& model, Index b) {
    const auto prefix = fmt::format("bucket{}", b);
    buckets_.push_back(Bucket::load(model, prefix, std::ssize(group_class_)));
    const auto prints = model.vector<Index>(prefix + ".fingerprint");
    const auto folds = model.vector<std::int32_t>(prefix + ".fold", std::ssize(prints));
    auto& seen = seen_.emplace_back();
    for (Index k = 0; k < std::ssize(prints); ++k) seen.emplace(prints[k], folds[k]);
  }

  void add_causes(Port& output, TextView classes) {
    const Texts patterns{"normal", "ring", "clique"};
    Texts causes;
    Texts phrases;
    for (Index group = 0; group < std::ssize(group_class_); ++group) {
      const auto name = planted_ ? patterns[group] : classes[group_class_[group]];
      causes.push_back(fmt::format("shape_{}", name));
      const auto taught =
          group_class_[group] == positive_ ? "the bad ones" : fmt::format("class {}", name);
      phrases.push_back("shaped like " + (planted_ ? fmt::format("a {}", name) : taught) +
                        ": that leaves {value:percent} of its shape unexplained (otherwise: "
                        "{typical:percent})");
    }
    why_ = add_contributions(output, evidence_.rows, causes, phrases, 1);
  }

  void record(Index row, std::span<const double> error, std::span<const double> probability) const {
    const auto best = std::int32_t(std::ranges::min_element(error) - error.begin());
    double rival = 1;
    for (Index group = 0; group < std::ssize(error); ++group) {
      evidence_(row, group_class_[group]) += probability[group];
      if (group_class_[group] != group_class_[best]) rival = std::min(rival, error[group]);
    }
    if (positive_ < 0 || group_class_[best] == positive_) {
      why_.offer(row, {.cause = best, .share = 1, .value = error[best], .typical = rival});
    }
  }

  bool planted_;
  std::int32_t positive_;
  std::span<const std::int32_t> group_class_;
  std::vector<Bucket> buckets_;
  std::vector<std::unordered_map<Index, std::int32_t>> seen_;  // Folds by fingerprint.
  MatrixView<double> evidence_;
  Contributions why_;
};

void note_buckets(const Call& call, const Collection& collection, std::span<const Bucket> buckets) {
  const auto note = [&](const char* key, Index (Bucket::*figure)() const) {
    std::vector<double> figures;
    for (const auto& bucket : buckets) figures.push_back(double((bucket.*figure)()));
    call.note(key, figures);
  };
  note("bucket_sizes", &Bucket::size);
  note("sparsity", &Bucket::sparsity);
  note("left_atoms", &Bucket::left_atoms);
  note("right_atoms", &Bucket::right_atoms);
  Index cut = 0;
  for (Index row = 0; row < collection.size() && !buckets.empty(); ++row) {
    cut += collection.nodes(row) > buckets.back().size() ? 1 : 0;
  }
  if (cut > 0) {
    call.warn("subgraphs_cut",
              fmt::format("{} of {} subgraphs are larger than the largest bucket, so their "
                          "Laplacians cover only their first {} nodes",
                          cut, collection.size(), buckets.back().size()));
  }
}

}  // namespace

void run_separable_laplacian(const Call& call) {
  const auto input = call.input("subgraphs");
  const auto collection = Collection::of(input);
  std::vector<std::int32_t> fold(collection.size(), -1);
  if (call.learning()) learn_buckets(call, collection, fold);
  const LaplacianClassifier classifier(call.model(), call.output("evidence"), collection.size());
  classifier.classify(collection, signal_form(call, collection), fold, workers_of(call));
  note_buckets(call, collection, classifier.buckets());
}

}  // namespace graphad::separable
