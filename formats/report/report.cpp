#include "formats/report/report.hpp"

#include "formats/report/page_data.hpp"
#include "formats/report/scripts_embedded.hpp"
#include "formats/report/skeleton_embedded.hpp"
#include "formats/report/styles_embedded.hpp"

namespace graphad {

void write_report(OutputFile& file, const Findings& findings, const ReportOptions& options) {
  std::string_view rest = report::skeleton::report_html;
  const auto write_up_to = [&](std::string_view slot) {
    const auto place = rest.find(slot);
    file.write(rest.substr(0, place));
    rest.remove_prefix(place + slot.size());
  };

  write_up_to("/* styles */");
  for (const auto& style : report::styles::all) file.write(style.text);

  // With no "<" in it, no text of the user's can close the element that holds the data.
  write_up_to("/* data */");
  std::string escaped;
  for (const char c : report::page_data(findings, options)) {
    if (c == '<') {
      escaped += "\\u003c";
    } else {
      escaped += c;
    }
  }
  file.write(escaped);

  write_up_to("/* scripts */");
  for (const auto& script : report::scripts::all) file.write(script.text);
  file.write(rest);
}

}  // namespace graphad
