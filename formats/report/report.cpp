#include "formats/report/report.hpp"

#include "formats/report/page_data.hpp"
#include "formats/report/scripts_embedded.hpp"
#include "formats/report/skeleton_embedded.hpp"
#include "formats/report/styles_embedded.hpp"
#include "host/json.hpp"

namespace graphad {

std::string report::page_of(const Json& data) {
  std::string page;
  std::string_view rest = skeleton::report_html;
  const auto copy_up_to = [&](std::string_view slot) {
    const auto place = rest.find(slot);
    page += rest.substr(0, place);
    rest.remove_prefix(place + slot.size());
  };

  copy_up_to("/* server */");
  page += data.contains("live") ? "'self'" : "'none'";

  copy_up_to("/* styles */");
  for (const auto& style : styles::all) page += style.text;

  // With no "<" in it, no text of the user's can close the element that holds the data.
  copy_up_to("/* data */");
  for (const char c : data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (c == '<') {
      page += "\\u003c";
    } else {
      page += c;
    }
  }

  copy_up_to("/* scripts */");
  for (const auto& script : scripts::all) page += script.text;
  return page += rest;
}

void write_report(OutputFile& file, const Findings& findings, const ReportOptions& options) {
  file.write(report::page_of(report::queue_data(report::Inquiry(findings), options)));
}

}  // namespace graphad
