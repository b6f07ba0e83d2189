#include "linalg/elimination.hpp"

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>
#include <numeric>

namespace graphad {
namespace {

std::vector<Index> minimum_degree_order(const Csr& graph) {
  const Index n = graph.nodes();
  Eigen::SparseMatrix<float, Eigen::ColMajor, Index> lower(n, n);
  for (Index j = 0; j < n; ++j) {
    lower.startVec(j);
    lower.insertBack(j, j) = 1;
    for (const Index i : graph.neighbours(j)) {
      if (i > j) lower.insertBack(i, j) = 1;
    }
  }
  lower.finalize();
  Eigen::AMDOrdering<Index>::PermutationType order;
  Eigen::AMDOrdering<Index>()(lower.selfadjointView<Eigen::Lower>(), order);
  return {order.indices().begin(), order.indices().end()};
}

/// Disjoint sets of columns, each of which is a subtree and is named by its root.
class Subtrees {
 public:
  explicit Subtrees(Index columns) : above_(columns) { std::iota(above_.begin(), above_.end(), 0); }

  void attach(Index root, Index parent) { above_[root] = parent; }
  Index root_of(Index column) {
    while (above_[column] != column) column = above_[column] = above_[above_[column]];
    return column;
  }

 private:
  std::vector<Index> above_;
};

Elimination tree_in_order(const Csr& graph, std::vector<Index> node_at) {
  const Index n = graph.nodes();
  Elimination tree{std::move(node_at), std::vector<Index>(n), std::vector<Index>(n, -1)};
  for (Index j = 0; j < n; ++j) tree.column_of[tree.node_at[j]] = j;
  Subtrees subtrees(n);
  for (Index j = 0; j < n; ++j) {
    for (const Index other : graph.neighbours(tree.node_at[j])) {
      const Index root = subtrees.root_of(tree.column_of[other]);
      if (root >= j) continue;
      tree.parent[root] = j;
      subtrees.attach(root, j);
    }
  }
  return tree;
}

/// The nodes in an order with the same fill, in which each subtree is one stretch of columns.
std::vector<Index> postorder(const Elimination& tree) {
  const Index n = std::ssize(tree.parent);
  std::vector<Index> size(n, 1);
  for (Index j = 0; j < n; ++j) {
    if (tree.parent[j] >= 0) size[tree.parent[j]] += size[j];
  }
  // A root takes the end of its stretch, and its children share what is left.
  std::vector<Index> node_at(n);
  std::vector<Index> free_until(n);
  Index roots_until = n;
  for (Index j = n - 1; j >= 0; --j) {
    Index& end = tree.parent[j] < 0 ? roots_until : free_until[tree.parent[j]];
    free_until[j] = end - 1;
    node_at[end - 1] = tree.node_at[j];
    end -= size[j];
  }
  return node_at;
}

/// Row i of the factor is the union of the tree's paths from i's earlier neighbours up to i. Each
/// path is marked +1 where it starts, and -1 where it meets the one before; the union gets -1 just
/// above i. The marks under a column then add up to the number of rows that it holds.
std::vector<Index> column_counts(const Csr& graph, const Elimination& tree) {
  const Index n = graph.nodes();
  std::vector<Index> count(n);
  std::vector<Index> last_start(n, -1);
  Subtrees finished(n);
  for (Index j = 0; j < n; ++j) {
    const auto start_path = [&](Index row) {
      ++count[j];
      if (last_start[row] >= 0) --count[finished.root_of(last_start[row])];
      last_start[row] = j;
    };
    start_path(j);
    for (const Index other : graph.neighbours(tree.node_at[j])) {
      if (tree.column_of[other] > j) start_path(tree.column_of[other]);
    }
    if (tree.parent[j] < 0) continue;
    count[tree.parent[j]] += count[j] - 1;
    finished.attach(j, tree.parent[j]);
  }
  return count;
}

}  // namespace

Elimination eliminate(const Csr& graph) {
  auto tree = tree_in_order(graph, postorder(tree_in_order(graph, minimum_degree_order(graph))));
  tree.count = column_counts(graph, tree);
  return tree;
}

}  // namespace graphad
