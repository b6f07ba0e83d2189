#include "plugins/separable/training.hpp"

#include <map>

#include "graph/small_graphs.hpp"

namespace graphad::separable {
namespace {

bool has_every_group(const SizeRange& range) {
  return std::ranges::all_of(range.rows,
                             [](const auto& rows) { return std::ssize(rows) >= 2 * fold_count; });
}

void absorb(SizeRange& range, const SizeRange& larger) {
  range.size = larger.size;
  for (std::size_t group = 0; group < range.rows.size(); ++group) {
    auto& rows = range.rows[group];
    rows.insert(rows.end(), larger.rows[group].begin(), larger.rows[group].end());
  }
}

/// Returns its signal, zeroed.
std::span<double> add_example(Examples& examples, Index group, Index fold) {
  auto& signals = examples.signals;
  signals.columns = examples.size * examples.size;
  signals.values.resize(++signals.rows * signals.columns);
  examples.group.push_back(std::int32_t(group));
  examples.fold.push_back(std::int32_t(fold));
  return signals.row(signals.rows - 1);
}

/// A pattern on a fifth to a half of the nodes. In an egonet it passes through the centre, and a
/// ring is laid over the old edges: cutting the centre off would leave nothing like an egonet.
Csr with_pattern(const Csr& graph, Plant plant, bool rooted, Random& random) {
  const Index fewest = std::max(fewest_nodes_to_plant, graph.nodes() / 5);
  const Index count = fewest + random.below(std::max(fewest, graph.nodes() / 2) - fewest + 1);
  auto nodes = random.sample(graph.nodes(), count);
  if (rooted && std::ranges::count(nodes, 0) == 0) nodes[0] = 0;
  return with_planted(graph, rooted && plant == Plant::ring ? Plant::overlay : plant, nodes,
                      random);
}

}  // namespace

std::vector<SizeRange> size_ranges(const Collection& collection,
                                   std::span<const std::int32_t> group, Index groups,
                                   Index max_nodes) {
  std::map<Index, SizeRange> by_size;
  for (std::int32_t row = 0; row < collection.size(); ++row) {
    if (group[row] < 0) continue;
    const Index size = std::clamp<Index>(collection.nodes(row), 1, max_nodes);
    auto& same = by_size[size];
    same.size = size;
    same.rows.resize(groups);
    same.rows[group[row]].push_back(row);
  }

  std::vector<SizeRange> ranges;
  Index smallest = 0;
  for (const auto& [size, same] : by_size) {
    if (ranges.empty() || (2 * size > 3 * smallest && has_every_group(ranges.back()))) {
      ranges.push_back(same);
      smallest = size;
    } else {
      absorb(ranges.back(), same);
    }
  }
  if (ranges.size() > 1 && !has_every_group(ranges.back())) {
    absorb(ranges[ranges.size() - 2], ranges.back());
    ranges.pop_back();
  }
  return ranges;
}

Training labelled_training(const Collection& collection, const SignalForm& form,
                           const SizeRange& range, Index most, std::uint64_t seed) {
  Training training{.examples = {.size = range.size}};
  for (Index group = 0; group < std::ssize(range.rows); ++group) {
    const auto& rows = range.rows[group];
    training.examples.prior.push_back(double(rows.size()));
    for (const auto pick : Random(seed, group).sample(std::ssize(rows), most)) {
      form.write(collection, rows[pick], range.size,
                 add_example(training.examples, group, std::ssize(training.rows) % fold_count));
      training.rows.push_back(rows[pick]);
    }
  }
  return training;
}

Training planted_training(const Collection& collection, const SignalForm& form,
                          const SizeRange& range, Index most, std::uint64_t seed) {
  auto training = labelled_training(collection, form, range, most, seed);
  auto& examples = training.examples;
  examples.prior = {0.9, 0.05, 0.05};
  for (Index k = 0; k < std::ssize(training.rows); ++k) {
    Random random(~seed, k);
    // The pattern must land among the nodes that the signal keeps.
    const auto whole = collection.graph(training.rows[k]);
    const auto graph = induced(whole, first_nodes(whole, form.order, range.size, form.rooted));
    const Index fold = examples.fold[k];
    form.write(with_pattern(graph, Plant::ring, form.rooted, random), range.size,
               add_example(examples, 1, fold));
    form.write(with_pattern(graph, Plant::clique, form.rooted, random), range.size,
               add_example(examples, 2, fold));
  }
  return training;
}

}  // namespace graphad::separable
