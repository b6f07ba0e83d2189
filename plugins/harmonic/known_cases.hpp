// Contributions that name the labelled rows behind a row's evidence: those of the bad class or,
// where no class is bad, those of the best-supported class other than the row's own.
#pragma once

#include "plugins/harmonic/edge_weights.hpp"

namespace graphad::harmonic {

/// Names labelled neighbours, each with its part of the support that flows in. A row with no bad
/// neighbour gets a known bad case two links away, if there is one.
void explain_by_known_cases(const Call& call, const Csr& graph, const LabelsView& labels,
                            ConstMatrix fitted);

/// For new rows, whose neighbours are in the model: counts the known bad cases among them.
void explain_by_links(const Call& call, const Links& links, const LabelsView& reference,
                      ConstMatrix fitted);

}  // namespace graphad::harmonic
