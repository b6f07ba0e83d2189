// What the page shows, as the JSON that page/model.js reads.
#pragma once

#include "formats/report/inquiry.hpp"
#include "formats/report/report.hpp"

namespace graphad::report {

/// The head of the queue, with its cases, patterns and charts.
[[nodiscard]] Json queue_data(const Inquiry& inquiry, const ReportOptions& options);

/// These subjects in full and no others, for a case file.
[[nodiscard]] Json case_file_data(const Inquiry& inquiry, std::span<const Subject> subjects);

/// The whole page. It may ask its own server for more only if the data has the key "live".
[[nodiscard]] std::string page_of(const Json& data);

}  // namespace graphad::report
