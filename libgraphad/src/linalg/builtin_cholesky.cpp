// A right-looking supernodal Cholesky factorisation, for builds without CHOLMOD.
#include <cblas.h>

#include "linalg/elimination.hpp"
#include "linalg/lapack.hpp"
#include "linalg/sparse_cholesky.hpp"

namespace graphad {
namespace {

/// Cuts the tree's chains into supernodes. Dense blocks are much the faster, so one may store zeros
/// in up to a fifth of its triangle.
std::vector<Index> supernode_starts(const Elimination& tree) {
  std::vector<Index> starts;
  Index needed = 0;
  for (Index j = 0; j < std::ssize(tree.parent); ++j) {
    needed += tree.count[j];
    if (j > 0 && tree.parent[j - 1] == j) {
      const Index width = j + 1 - starts.back();
      const Index stored = width * tree.count[j] + width * (width - 1) / 2;
      if (5 * (stored - needed) <= stored) continue;
    }
    starts.push_back(j);
    needed = tree.count[j];
  }
  starts.push_back(std::ssize(tree.parent));
  return starts;
}

/// Turns the block [A1; A2] into [L1; L2], where L1 L1' = A1 and L2 L1' = A2, and leaves the lower
/// triangle of L2 L2' in `update`.
bool factorise_supernode(const Supernode& node, std::vector<double>& update) {
  const int height = node.height();
  const int below = height - node.width;
  int info = 0;
  dpotrf_("L", &node.width, node.values, &height, &info, 1);
  if (info != 0) return false;
  if (below == 0) return true;
  double* const lower_part = node.values + node.width;
  cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, below, node.width, 1,
              node.values, height, lower_part, height);
  update.resize(std::max(update.size(), std::size_t(below) * below));
  cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, below, node.width, 1, lower_part, height, 0,
              update.data(), below);
  return true;
}

/// Replaces x by (L L')^-1 x.
void substitute(const Supernodes& factor, std::span<double> x) {
  for (Index position = 0; position < factor.size(); ++position) {
    const Supernode node = factor[position];
    for (Index k = 0; k < node.width; ++k) {
      const double* column = node.column(node.first + k);
      const double solved = x[node.first + k] /= column[k];
      for (Index i = k + 1; i < node.height(); ++i) x[node.rows[i]] -= column[i] * solved;
    }
  }
  for (Index position = factor.size() - 1; position >= 0; --position) {
    const Supernode node = factor[position];
    for (Index k = node.width - 1; k >= 0; --k) {
      const double* column = node.column(node.first + k);
      double rest = x[node.first + k];
      for (Index i = k + 1; i < node.height(); ++i) rest -= column[i] * x[node.rows[i]];
      x[node.first + k] = rest / column[k];
    }
  }
}

class BuiltinCholesky final : public SparseCholesky {
 public:
  BuiltinCholesky(const Csr& graph, std::span<const double> shift)
      : graph_(graph),
        shift_(shift),
        tree_(eliminate(graph)),
        column_start_(supernode_starts(tree_)) {
    for (std::size_t next = 1; next < column_start_.size(); ++next) {
      const Index width = column_start_[next] - column_start_[next - 1];
      const Index height = width - 1 + tree_.count[column_start_[next] - 1];
      row_start_.push_back(row_start_.back() + height);
      value_start_.push_back(value_start_.back() + height * width);
    }
  }

  [[nodiscard]] double operations() const override {
    double total = 0;
    for (const Index count : tree_.count) total += double(count) * double(count);
    return total;
  }
  [[nodiscard]] double entries() const override { return double(value_start_.back()); }

  bool factorise(const Workers& workers) override {
    rows_.resize(row_start_.back());
    values_.assign(value_start_.back(), 0);
    const Supernodes factor = supernodes();
    const auto owner = factor.owners();
    list_rows(owner);
    copy_matrix();
    std::vector<double> update;
    for (Index position = 0; position < factor.size(); ++position) {
      workers.poll();
      const Supernode node = factor[position];
      if (!factorise_supernode(node, update)) return false;
      const Index below = node.height() - node.width;
      factor.for_each_entry(node.rows_below(), owner, [&](double& stored, Index i, Index j) {
        stored -= update[j * below + i];
      });
    }
    return true;
  }

  Matrix solve(ConstMatrix right) override {
    Matrix solved(right.rows, right.columns);
    std::vector<double> x(right.rows);
    for (Index c = 0; c < right.columns; ++c) {
      for (Index j = 0; j < right.rows; ++j) x[j] = right(tree_.node_at[j], c);
      substitute(supernodes(), x);
      for (Index j = 0; j < right.rows; ++j) solved(tree_.node_at[j], c) = x[j];
    }
    return solved;
  }

  Supernodes supernodes() override {
    return {tree_.node_at,       column_start_, row_start_.data(),
            value_start_.data(), rows_.data(),  values_.data()};
  }

 private:
  /// A row is in each supernode on the way up from its earlier neighbours to its own.
  void list_rows(std::span<const Index> owner) {
    auto filled = row_start_;
    const auto add = [&](Index position, Index row) {
      const bool is_new =
          filled[position] == row_start_[position] || rows_[filled[position] - 1] != row;
      if (is_new) rows_[filled[position]++] = row;
      return is_new;
    };
    for (Index row = 0; row < graph_.nodes(); ++row) {
      add(owner[row], row);
      for (const Index other : graph_.neighbours(tree_.node_at[row])) {
        Index column = tree_.column_of[other];
        while (column < row && add(owner[column], row)) {
          column = tree_.parent[column_start_[owner[column] + 1] - 1];
        }
      }
    }
  }

  void copy_matrix() {
    const Supernodes factor = supernodes();
    const auto degrees = weighted_degrees(graph_);
    std::vector<Index> place(graph_.nodes());
    for (Index position = 0; position < factor.size(); ++position) {
      const Supernode block = factor[position];
      for (Index i = 0; i < block.height(); ++i) place[block.rows[i]] = i;
      for (Index j = block.first; j < block.first + block.width; ++j) {
        const Index node = tree_.node_at[j];
        block.column(j)[place[j]] = degrees[node] + shift_[node];
        for (Index entry = graph_.start[node]; entry < graph_.start[node + 1]; ++entry) {
          const Index row = tree_.column_of[graph_.neighbour[entry]];
          if (row > j) block.column(j)[place[row]] = -graph_.weight[entry];
        }
      }
    }
  }

  const Csr& graph_;
  std::span<const double> shift_;
  Elimination tree_;
  std::vector<Index> column_start_;
  std::vector<Index> row_start_{0};
  std::vector<Index> value_start_{0};
  std::vector<Index> rows_;
  std::vector<double> values_;
};

}  // namespace

std::unique_ptr<SparseCholesky> builtin_cholesky(const Csr& graph, std::span<const double> shift) {
  return std::make_unique<BuiltinCholesky>(graph, shift);
}

}  // namespace graphad
