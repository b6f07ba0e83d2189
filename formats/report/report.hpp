// One HTML page that holds its own style, script and data.
#pragma once

#include "formats/findings/findings.hpp"
#include "formats/sink/output_file.hpp"

namespace graphad {

struct ReportOptions {
  Index top = 0;  ///< How many alerts to list, up to 2000; 0 for 500.
  /// Labels of the ranked rows with a positive class, for precision-recall curves; or null.
  const Value* truth = nullptr;
};

/// The findings must have a ranking, a summary and a configuration. The page's size does not grow
/// with the input, and it holds no timings, so the same run gives the same bytes.
void write_report(OutputFile& file, const Findings& findings, const ReportOptions& options);

}  // namespace graphad
