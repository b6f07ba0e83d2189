#pragma once

#include "formats/report/report.hpp"

namespace graphad::report {

/// All that the page shows, as the JSON that page/model.js reads.
[[nodiscard]] std::string page_data(const Findings& findings, const ReportOptions& options);

}  // namespace graphad::report
