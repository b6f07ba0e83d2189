// Review without a store: the scores file is the record, and no round may lose what is in it.
#pragma once

#include "formats/findings/findings.hpp"
#include "jobs/config.hpp"

namespace graphad {

/// Has the table of ranks repeat what reviewers wrote in the scores files among the labels: their
/// own columns, and rows that it would not list, such as those of ids that the input lacks. Warns
/// of a cleared row that would now top the list.
void carry_reviews_over(const Config& config, Findings& findings, Monitor& monitor);

}  // namespace graphad
