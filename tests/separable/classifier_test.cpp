#include <doctest/doctest.h>

#include "plugins/separable/training.hpp"
#include "support/statistics.hpp"
#include "tests/separable/collections.hpp"
#include "tests/support/matrices.hpp"

namespace graphad::separable {
namespace {

using Nodes = std::vector<std::int32_t>;

testing::Outcome classify(const testing::Inputs& inputs, const testing::Setup& setup = {}) {
  return testing::run("separable_laplacian", inputs, setup);
}

/// On as many new graphs as it learnt from.
double balanced_accuracy(Csr (*model)(Index, Random&), Plant plant, const char* with) {
  constexpr Index each = 80;
  Sample sample;
  for (int half = 0; half < 2; ++half) sample.add(each, 20, {}, model).add(each, 20, plant, model);
  const auto truth = sample.truth();
  std::fill(sample.label.begin() + 2 * each, sample.label.end(), -1);
  const auto support = support_of(classify(sample.labelled(), {.with = with}));
  double right = 0;
  for (Index row = 2 * each; row < 4 * each; ++row) {
    right += (support[row] > 0.5) == (truth[row] == 1) ? 1 : 0;
  }
  return right / (2 * each);
}

TEST_CASE("the three orders, by hand") {
  // Degrees rank 2 first and then 5. Node 2 is in the triangle 2 3 4, and 1 leads on to 5.
  const auto graph = drawn(8, {{2, 3}, {2, 4}, {3, 4}, {2, 1}, {2, 0}, {1, 5}, {5, 6}, {5, 7}});
  CHECK(first_nodes(graph, NodeOrder::degree, 8) == Nodes{2, 5, 1, 3, 4, 0, 6, 7});
  CHECK(first_nodes(graph, NodeOrder::breadth_first, 8) == Nodes{2, 1, 3, 4, 0, 5, 6, 7});
  CHECK(first_nodes(graph, NodeOrder::attachment, 99) == Nodes{2, 1, 5, 6, 3, 4, 0, 7});
  CHECK(first_nodes(graph, NodeOrder::attachment, 3, true) == Nodes{0, 2, 1});
}

TEST_CASE("a signal is the padded Laplacian at unit length, with amounts if asked") {
  const auto path = drawn(3, {{0, 1, 1.5e300}, {1, 2, 0.5e300}});
  const auto signal = [&](bool weighted, double length) {
    Matrix laplacian(4, 4);
    SignalForm{NodeOrder::given, weighted}.write(path, 4, laplacian.values);
    for (double& value : laplacian.values) value *= length;
    return laplacian;
  };
  const Matrix plain{{1, -1, 0, 0}, {-1, 2, -1, 0}, {0, -1, 1, 0}, {0, 0, 0, 0}};
  const Matrix weighted{{3, -3, 0, 0}, {-3, 4, -1, 0}, {0, -1, 1, 0}, {0, 0, 0, 0}};
  CHECK(testing::largest_gap(signal(false, std::sqrt(10)), plain) < 1e-12);
  CHECK(testing::largest_gap(signal(true, std::sqrt(46)), weighted) < 1e-12);
}

TEST_CASE("renumbering the nodes seldom changes the signal") {
  int same = 0;
  for (int seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const auto graph = block_model_graph(20, random);
    Matrix signals(2, 400);
    SignalForm{}.write(graph, 20, signals.row(0));
    SignalForm{}.write(shuffled(graph, random), 20, signals.row(1));
    same += std::ranges::equal(signals.row(0), signals.row(1)) ? 1 : 0;
  }
  CHECK(same >= 85);
}

TEST_CASE("buckets span a factor of 1.5, and merge where a class is short") {
  Sample sample;
  sample.add(8, 10).add(8, 15, Plant::ring);
  sample.add(8, 16).add(8, 26).add(8, 26, Plant::ring);
  sample.add(8, 50).add(1, 50, Plant::ring);
  const auto value = collection_of(sample.graphs);
  const auto ranges = size_ranges(Collection::of(value), sample.label, 2, 40);
  REQUIRE(ranges.size() == 2);
  CHECK(ranges[0].size == 15);
  CHECK(ranges[1].size == 40);
  CHECK(ranges[1].rows[0].size() == 24);
  CHECK(ranges[1].rows[1].size() == 9);
}

TEST_CASE("rings and cliques are found among shuffled nodes, but only once those are ordered") {
  CHECK(balanced_accuracy(block_model_graph, Plant::ring, "{}") >= 0.88);
  CHECK(balanced_accuracy(small_world_graph, Plant::clique, "{}") >= 0.88);
  CHECK(balanced_accuracy(block_model_graph, Plant::ring, R"({"order": "given"})") < 0.7);
}

TEST_CASE("a subgraph's own label is held out") {
  Sample sample;
  sample.add(120, 12);
  for (Index row = 0; row < 120; row += 10) sample.label[row] = 1;
  CHECK(roc_auc(support_of(classify(sample.labelled())), sample.truth()) < 0.7);
}

TEST_CASE("classes that differ only in their amounts need `weighted`") {
  Sample sample;
  sample.add(80, 10);
  for (Index row = 0; row < 80; row += 2) {
    auto& graph = sample.graphs[row];
    const auto hub = first_nodes(graph, NodeOrder::degree, 1)[0];
    for (const auto other : graph.neighbours(hub)) {
      graph.weight[graph.find(hub, other)] = graph.weight[graph.find(other, hub)] = 40.5;
    }
    sample.label[row] = 1;
  }
  const testing::Setup weighted{.with = R"({"weighted": true})"};
  CHECK(roc_auc(support_of(classify(sample.labelled(), weighted)), sample.truth()) > 0.97);
  CHECK(roc_auc(support_of(classify(sample.labelled())), sample.truth()) < 0.7);

  sample.graphs[0] = drawn(2, {{0, 1, -2.5}});
  CHECK(testing::error_of([&] {
          classify(sample.labelled(), weighted);
        }).starts_with("negative_weight"));
}

TEST_CASE("sparsity and atoms can be left to the data") {
  Sample sample;
  sample.add(24, 10).add(24, 10, Plant::ring);
  const auto outcome =
      classify(sample.labelled(), {.with = R"({"sparsity": "auto", "atoms": "auto"})"});
  CHECK(roc_auc(support_of(outcome), sample.truth()) > 0.9);
  CHECK(outcome.model.matrix("bucket0.left0").rows > 6);  // It has grown from its start.
}

TEST_CASE("with no labels, it finds rings and cliques and says which it saw") {
  Sample sample;
  sample.add(90, 16).add(5, 16, Plant::ring).add(5, 16, Plant::clique);
  const auto outcome = classify(sample.unlabelled(), {.threads = 1});
  const auto support = support_of(outcome);
  CHECK(roc_auc(support, sample.truth()) > 0.9);
  CHECK(outcome.warnings.empty());
  const auto why = outcome["evidence"].contributions();
  const auto likeliest = [&](Index first) {
    const auto row = first + descending_order(std::span(support).subspan(first, 5))[0];
    return why.causes[std::max(why.at(row, 0).cause, 0)];
  };
  CHECK(likeliest(90) == "shape_ring");
  CHECK(likeliest(95) == "shape_clique");

  CHECK(support_of(classify(sample.unlabelled(), {.threads = 5})) == support);
  CHECK(support_of(classify(sample.unlabelled(), {.model = outcome.model})) == support);
  const Sample alone{{sample.graphs[97]}, {}};
  CHECK(support_of(classify(alone.unlabelled(), {.model = outcome.model}))[0] == support[97]);
}

TEST_CASE("known bad subgraphs are learnt against the rest, whatever their shape") {
  Sample sample;
  sample.add(80, 12).add(20, 12, {}, block_model_graph);
  std::fill(sample.label.begin() + 80, sample.label.end(), 1);
  const auto truth = sample.truth();
  std::fill_n(sample.label.begin(), 90, -1);
  const auto outcome = classify(sample.labelled());
  CHECK(outcome.warnings.empty());
  CHECK(roc_auc(support_of(outcome), truth) > 0.85);
}

TEST_CASE("classes with too few subgraphs") {
  Sample sample;
  sample.add(20, 12).add(3, 12, Plant::clique);
  sample.label[21] = sample.label[22] = -1;
  const auto one_bad = classify(sample.labelled());
  CHECK(one_bad.warned("too_few_subgraphs"));
  CHECK(one_bad["evidence"].texts("classes")[1] == "1");
  CHECK(roc_auc(support_of(one_bad), Sample{}.add(20, 12).add(3, 12, Plant::clique).truth()) > 0.8);

  sample.label[21] = 2;
  CHECK(testing::error_of([&] { classify(sample.labelled()); }).starts_with("too_few_subgraphs"));
  sample.label[22] = 1;
  const auto lone_class = classify(sample.labelled());
  CHECK(lone_class.warned("too_few_subgraphs"));
  CHECK(lone_class["evidence"].matrix("values")(21, 2) == 0);
}

TEST_CASE("more atoms than signals, a sparsity past the dimension, and equal or zero signals") {
  const auto triangle = drawn(3, {{0, 1}, {1, 2}, {2, 0}});
  const auto path = drawn(3, {{0, 1}, {1, 2}, {1, 1}});
  const Sample sample{{path, path, path, triangle, triangle, triangle, drawn(3, {}), Csr{}},
                      {0, 0, 0, 1, 1, 1, 0, -1}};
  const auto outcome = classify(sample.labelled(), {.with = R"({"sparsity": 999, "atoms": 30})"});
  CHECK(outcome.notes.at("sparsity") == "[3]");
  const auto values = outcome["evidence"].matrix("values");
  for (Index row = 0; row < 8; ++row) CHECK(values(row, 0) + values(row, 1) == doctest::Approx(1));
  const auto support = support_of(classify(sample.labelled(), {.with = R"({"sparsity": 1})"}));
  CHECK(support[3] > support[0]);

  const auto too_small = classify(sample.unlabelled());
  CHECK(too_small.warned("too_few_subgraphs"));
  CHECK(support_of(too_small) == std::vector<double>(8));
  CHECK(support_of(classify(Sample{}.unlabelled())).empty());
}

TEST_CASE("a model judges larger graphs by their first nodes, and is checked before use") {
  const auto model = classify(Sample{}.add(20, 10).add(20, 10, Plant::clique).labelled()).model;
  const auto larger = Sample{}.add(10, 30).add(10, 30, Plant::clique);
  const auto outcome = classify(larger.unlabelled(), {.model = model});
  CHECK(outcome.warned("subgraphs_cut"));
  CHECK(roc_auc(support_of(outcome), larger.truth()) > 0.9);

  const auto refused = [&](const char* name, const auto& numbers) {
    auto damaged = model;
    damaged.put_vector(name, numbers);
    return testing::error_of([&] { classify(larger.unlabelled(), {.model = damaged}); })
        .starts_with("bad_");
  };
  CHECK(refused("group_class", Nodes{0, 2}));
  CHECK(refused("buckets", std::vector<Index>{2}));
  CHECK(refused("bucket0.sparsity", std::vector<Index>{1'000'000}));
  CHECK(refused("bucket0.right3", std::vector<double>(10)));
}

}  // namespace
}  // namespace graphad::separable
