#include <doctest/doctest.h>

#include "plugins/separable/subtrees.hpp"
#include "support/statistics.hpp"
#include "tests/separable/collections.hpp"

namespace graphad::separable {
namespace {

testing::Outcome by_kernel(const testing::Inputs& inputs, const testing::Setup& setup = {}) {
  return testing::run("graph_kernel", inputs, setup);
}

TEST_CASE("the likeness of subtrees, by hand") {
  const auto path = drawn(3, {{0, 1}, {1, 2}});
  const auto square = drawn(4, {{0, 1}, {1, 2}, {2, 3}, {3, 0}});
  const auto hashes = [](const Csr& graph, const std::vector<std::int32_t>& kinds = {}) {
    return subtree_hashes(graph, kinds, false, 1);
  };
  Value model;
  SubtreeIndex::save(model, {hashes(path), hashes(square), hashes(path, {0, 0, 1})});
  // Of its 6 colours, the path shares three nodes and one of degree 2 with the square's 8, and two
  // nodes and one leaf with the path that ends in another kind.
  CHECK(SubtreeIndex(model, 3).similarities(hashes(drawn(3, {{2, 0}, {0, 1}}))) ==
        std::vector{1.0, 4.0 / 10, 3.0 / 9});
  CHECK(testing::error_of([&] { SubtreeIndex(model, 2); }).starts_with("bad_model"));
}

TEST_CASE("a labelled subgraph's evidence is what it would get with no label") {
  auto sample = Sample{}.add(15, 14).add(10, 14, Plant::clique);
  const auto all = support_of(by_kernel(sample.labelled()));
  for (const Index row : {2, 20}) {
    auto without = sample;
    without.label[row] = -1;
    CHECK(support_of(by_kernel(without.labelled()))[row] ==
          doctest::Approx(all[row]).epsilon(1e-9));
  }
}

TEST_CASE("the kernel learns from known bad subgraphs, names one, and scores from its model") {
  auto sample = Sample{}.add(80, 14).add(16, 14, Plant::ring);
  const auto truth = sample.truth();
  std::fill_n(sample.label.begin(), 86, -1);
  const auto outcome = by_kernel(sample.labelled(), {.with = R"({"references": 40})"});
  const auto support = support_of(outcome);
  CHECK(roc_auc(support, truth) > 0.95);
  CHECK(outcome["evidence"].contributions().at(80, 0).other >= 86);

  const auto again = support_of(by_kernel(sample.unlabelled(), {.model = outcome.model}));
  CHECK(roc_auc(again, truth) > 0.95);
  const Sample alone{{sample.graphs[83]}, {}};
  CHECK(support_of(by_kernel(alone.unlabelled(), {.model = outcome.model}))[0] == again[83]);

  std::ranges::fill(sample.label, -1);
  CHECK(testing::error_of([&] { by_kernel(sample.labelled()); }).starts_with("no_labels"));
}

}  // namespace
}  // namespace graphad::separable
