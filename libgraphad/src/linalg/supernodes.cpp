#include "linalg/supernodes.hpp"

#include <cblas.h>

#include "linalg/lapack.hpp"

namespace graphad {
namespace {

/// With the supernode as [L1; L2], U = L2 L1^-1 and `inverse_below` as G22:
/// G21 = -G22 U and G11 = (L1 L1')^-1 - U' G21.
void invert_supernode(const Supernode& node, std::span<const double> inverse_below) {
  const int height = node.height();
  const int width = node.width;
  const int below = height - width;
  double* const lower_part = node.values + width;

  std::vector<double> u(Index(below) * width);
  if (below > 0) {
    for (Index j = 0; j < width; ++j) std::copy_n(lower_part + j * height, below, &u[j * below]);
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasNoTrans, CblasNonUnit, below, width, 1,
                node.values, height, u.data(), below);
  }
  int info = 0;
  dpotri_("L", &width, node.values, &height, &info, 1);
  if (below == 0) return;
  cblas_dsymm(CblasColMajor, CblasLeft, CblasLower, below, width, -1, inverse_below.data(), below,
              u.data(), below, 0, lower_part, height);
  cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, width, width, below, -1, u.data(), below,
              lower_part, height, 1, node.values, height);
}

void invert_on_pattern(const Supernodes& factor, const Workers& workers) {
  const auto owner = factor.owners();
  std::vector<double> inverse_below;
  for (Index position = factor.size() - 1; position >= 0; --position) {
    workers.poll();
    const Supernode node = factor[position];
    const Index below = node.height() - node.width;
    inverse_below.resize(below * below);
    factor.for_each_entry(node.rows_below(), owner, [&](double inverse, Index i, Index j) {
      inverse_below[j * below + i] = inverse;
    });
    invert_supernode(node, inverse_below);
  }
}

}  // namespace

std::vector<Index> Supernodes::owners() const {
  std::vector<Index> owner;
  for (Index position = 0; position < size(); ++position) {
    owner.resize(column_start[position + 1], position);
  }
  return owner;
}

std::vector<double> returning_weights(const Csr& graph, const Supernodes& factor,
                                      const Workers& workers) {
  invert_on_pattern(factor, workers);

  const Index n = graph.nodes();
  const auto node_at = factor.node_at;
  std::vector<Index> column_of(n);
  for (Index j = 0; j < n; ++j) column_of[node_at[j]] = j;

  // Each edge is met at its earlier end, so a node's sum is whole once its own column is read.
  std::vector<double> returning(n);
  std::vector<Index> place(n);
  for (Index position = 0; position < factor.size(); ++position) {
    const Supernode block = factor[position];
    for (Index i = 0; i < std::ssize(block.rows); ++i) place[node_at[block.rows[i]]] = i;
    for (Index j = block.first; j < block.first + block.width; ++j) {
      const Index node = node_at[j];
      const double* inverse = block.column(j);
      for (Index entry = graph.start[node]; entry < graph.start[node + 1]; ++entry) {
        const Index other = graph.neighbour[entry];
        if (column_of[other] < j) continue;
        const double term = graph.weight[entry] * inverse[place[other]];
        returning[node] += term;
        returning[other] += term;
      }
      returning[node] /= inverse[place[node]];
    }
  }
  return returning;
}

}  // namespace graphad
