#include <array>
#include <numeric>

#include "plugins/baselines/forest.hpp"

namespace graphad::baselines {
namespace {

/// One tree of a model. A node's links are (column, left child), with the right child next to the
/// left; a leaf's are (minus the number of its votes, its first vote).
struct TreeView {
  MatrixView<const std::int32_t> links;
  std::span<const double> cuts;
  std::span<const std::int32_t> vote_class;
  std::span<const double> vote_share;

  /// Children come after their parent, so every walk ends.
  [[nodiscard]] bool sound(Index columns, Index classes) const {
    for (Index node = 0; node < links.rows; ++node) {
      const Index column = links(node, 0);
      const Index link = links(node, 1);
      if (column < 0 ? link < 0 || link - column > std::ssize(vote_class)
                     : column >= columns || link <= node || link + 1 >= links.rows) {
        return false;
      }
    }
    return std::ranges::all_of(vote_class, [&](Index c) { return c >= 0 && c < classes; });
  }

  /// Walks several rows down in step, so that their memory accesses overlap.
  void vote(ConstMatrix points, std::span<const Index> rows, MatrixView<double> shares) const {
    constexpr std::size_t together = 16;
    for (std::size_t first = 0; first < rows.size(); first += together) {
      const auto group = rows.subspan(first, std::min(together, rows.size() - first));
      std::array<std::int32_t, together> nodes{};
      for (bool moved = true; moved;) {
        moved = false;
        for (std::size_t i = 0; i < group.size(); ++i) {
          const auto node = nodes[i];
          const auto column = links(node, 0);
          const auto child = links(node, 1) + (points(group[i], std::max(column, 0)) > cuts[node]);
          const auto stay = column >> 31;  // All ones at a leaf: no branch to mispredict.
          nodes[i] = (node & stay) | (child & ~stay);
          moved |= column >= 0;
        }
      }
      for (std::size_t i = 0; i < group.size(); ++i) add_leaf(nodes[i], shares.row(group[i]));
    }
  }

  void add_leaf(Index leaf, std::span<double> shares) const {
    for (Index v = links(leaf, 1); v < Index{links(leaf, 1)} - links(leaf, 0); ++v) {
      shares[vote_class[v]] += vote_share[v];
    }
  }
};

std::vector<TreeView> checked_trees(const Arrays& model, Index columns, Index classes) {
  const auto starts = model.matrix<Index>("starts", Arrays::any, 2);
  const auto links = model.matrix<std::int32_t>("links", Arrays::any, 2);
  const auto cuts = model.vector("cuts", links.rows);
  const auto vote_class = model.vector<std::int32_t>("vote_class");
  const auto vote_share = model.vector("vote_share", std::ssize(vote_class));
  const auto require = [](bool holds) {
    if (!holds) throw Error("bad_model", "the model's trees are damaged, or for other columns");
  };
  require(model.scalar<Index>("columns") == columns);

  std::vector<TreeView> trees;
  for (Index t = 0; t + 1 < starts.rows; ++t) {
    const Index node = starts(t, 0);
    const Index vote = starts(t, 1);
    require(0 <= node && node < starts(t + 1, 0) && starts(t + 1, 0) <= links.rows);
    require(0 <= vote && vote < starts(t + 1, 1) && starts(t + 1, 1) <= std::ssize(vote_class));
    const Index nodes = starts(t + 1, 0) - node;
    const Index votes = starts(t + 1, 1) - vote;
    trees.push_back({{&links(node, 0), nodes, 2},
                     cuts.subspan(node, nodes),
                     vote_class.subspan(vote, votes),
                     vote_share.subspan(vote, votes)});
    require(trees.back().sound(columns, classes));
  }
  return trees;
}

}  // namespace

void forest_votes(const Arrays& model, ConstMatrix points,
                  const std::vector<std::vector<bool>>& drawn, const Workers& workers,
                  MatrixView<double> shares) {
  const auto trees = checked_trees(model, points.columns, shares.columns);
  if (points.columns == 0) return;
  workers.for_blocks(points.rows, 1024, [&](Block block) {
    std::vector<Index> rows;
    for (std::size_t t = 0; t < trees.size(); ++t) {
      rows.clear();
      for (Index i = block.begin; i < block.end; ++i) {
        if (drawn.empty() || !drawn[t][i]) rows.push_back(i);
      }
      trees[t].vote(points, rows, shares);
    }
    for (Index i = block.begin; i < block.end; ++i) {
      const auto row = shares.row(i);
      const double votes = std::reduce(row.begin(), row.end());
      for (double& share : row) share = votes > 0 ? share / votes : 0;
    }
  });
}

}  // namespace graphad::baselines
