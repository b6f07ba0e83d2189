// The command `explain`.
#include "formats/report/dossier.hpp"
#include "formats/report/page_data.hpp"
#include "jobs/investigate/casework.hpp"
#include "jobs/investigate/commands.hpp"
#include "jobs/investigate/nearby_patterns.hpp"
#include "jobs/investigate/search.hpp"
#include "jobs/outputs.hpp"

namespace graphad {
namespace {

constexpr Index payments_in_an_answer = 10000;

}  // namespace

Findings explain(const Request& request) {
  auto keeping = request;
  keeping.arguments["keep"] = Json::array({"features", "rings"});
  const Job job(std::move(keeping));
  Monitor monitor(request.context);
  Outputs outputs(job.config());
  Casework casework(job, request.context);
  const bool has_store = !casework.path().empty();
  if (has_store) store::Store::require_existing(casework.path());

  const auto dataset = job.load(monitor);
  const auto id = request.text("account");
  const auto* payments = dataset.find("payments");
  const Index payment = payments != nullptr && dataset.rows->ids.view().find(id) < 0
                            ? payments->rows->ids.view().find(id)
                            : -1;
  const Index row = payment >= 0 ? payment : require_id(dataset.rows->ids, id, "--account");
  auto findings = has_store ? casework.analyse(dataset, monitor) : job.analyse(dataset, monitor);
  if (!findings.ranking) refuse_config("explain", "no step gives scores; add one that does");
  casework.annotate(findings);
  if (payment < 0 && !findings.patterns)
    findings.patterns =
        patterns_near(std::int32_t(row), findings, dataset, *request.registry, monitor);

  monitor.begin("explaining");
  const report::Inquiry inquiry(findings, monitor.workers());
  const auto subject =
      inquiry.has_graph() && payment < 0 ? inquiry.of_account(row) : inquiry.of_ranked(row);
  report::PlainSpelling spelling(inquiry);
  auto dossier = dossier_of(inquiry, subject, {.payments = payments_in_an_answer}, spelling);
  casework.add_history(dossier, true);
  dossier["ranked"] = {{"kind", inquiry.rows()->name}, {"rows", inquiry.rows()->ids.size()}};

  Findings answer{.summary = std::make_shared<const Json>(std::move(dossier))};
  if (job.config().output.contains("report"))
    answer.page = casework.case_file(inquiry, {&subject, 1});
  outputs.write(answer, monitor);
  return answer;
}

}  // namespace graphad
