// Contributions that name the labelled rows behind a row's evidence: those of the bad class or,
// where no class is bad, those of the best-supported class other than the row's own.
#pragma once

#include <graphad/plugin.hpp>

#include "graph/csr.hpp"
#include "support/matrix.hpp"

namespace graphad {

/// For a step with the input "graph" and the output "evidence". Names labelled neighbours, each
/// with its part of the support that flows in, which is a weight times `fitted`. A row with no bad
/// neighbour gets the nearest known bad case other than itself, and as remarks the path to it.
void explain_by_known_cases(const Call& call, const Csr& graph, const LabelsView& labels,
                            ConstMatrix fitted);

/// For a bucket, which sees no paths: only the labelled neighbours of the first `rows` nodes.
void explain_by_known_neighbours(const Call& call, const Csr& graph, const LabelsView& labels,
                                 ConstMatrix fitted, Index rows);

/// For new rows, each with some `neighbours` among a model's rows and the `support` for the bad
/// class that each gives: counts the known bad cases among them.
void explain_by_model_neighbours(WritableArrays& evidence,
                                 MatrixView<const std::int32_t> neighbours, ConstMatrix support,
                                 const LabelsView& reference);

/// Fills one place with words that have no share in the score.
inline void put_remark(const Contributions& why, Index row, Index place, const Contribution& item) {
  why.cause(row, place) = item.cause;
  why.value(row, place) = item.value;
  why.typical(row, place) = item.typical;
  why.other(row, place) = item.other;
}

}  // namespace graphad
