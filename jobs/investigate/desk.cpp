// The command `serve`: what the page may ask, and the answers.
#include <mutex>
#include <tuple>

#include "formats/read/text.hpp"
#include "formats/report/page_data.hpp"
#include "formats/report/page_spelling.hpp"
#include "formats/sink/output_file.hpp"
#include "jobs/investigate/casework.hpp"
#include "jobs/investigate/commands.hpp"
#include "jobs/investigate/loopback.hpp"
#include "jobs/investigate/search.hpp"
#include "jobs/investigate/trace.hpp"

namespace graphad {
namespace {

constexpr std::size_t results_of_a_search = 30;
constexpr Index payments_of_a_trace = 1000;
constexpr std::size_t subjects_of_a_question = 200;

[[noreturn]] void refuse_question(const std::string& fault) { throw Error("bad_request", fault); }

Site::Reply json_reply(const Json& json) {
  return {json.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

Request keeping_evidence(Request request) {
  request.arguments["keep"] = Json::array({"features", "patterns"});
  return request;
}

/// One ranking, with all that is prepared for questions about it.
struct RankedQueue {
  RankedQueue(Findings found, Index top, const Workers& workers)
      : findings(std::move(found)),
        inquiry(findings, workers),
        search(inquiry),
        page(queue_data(inquiry, {.top = top})) {}

  Findings findings;
  report::Inquiry inquiry;
  Search search;
  Json page;
};

/// Answers one question at a time.
class Desk {
 public:
  Desk(const Request& request, Monitor& monitor)
      : job_(keeping_evidence(request)),
        monitor_(monitor),
        casework_(job_, request.context),
        reviewer_(reviewer_of(request)),
        dataset_(job_.load(monitor)) {
    rank();
  }

  Site::Reply page() {
    const std::scoped_lock lock(mutex_);
    auto& data = queue_->page;
    data["live"] = {{"store", casework_.path().string()}, {"reviewer", reviewer_}};
    auto verdicts = Json::array();
    for (const auto& alert : casework_.store().alerts()) {
      if (!alert.verdict.empty()) verdicts.push_back(Json::array({alert.latest.id, alert.verdict}));
    }
    data["verdicts"] = std::move(verdicts);
    return {report::page_of(data), "text/html; charset=utf-8"};
  }

  Site::Reply answer(const std::string& name, const std::string& body) {
    const auto question = parse_json(body, "the request");
    const std::scoped_lock lock(mutex_);
    try {
      if (name == "search") return json_reply(search(question));
      if (name == "subject") return json_reply(describe(question));
      if (name == "trace") return json_reply(trace(question));
      if (name == "review") return json_reply(save_review(question));
      if (name == "export")
        return {casework_.case_file(queue_->inquiry, subjects_in(question)),
                "text/html; charset=utf-8"};
    } catch (const Json::exception& error) {
      refuse_question(error.what());
    }
    if (name != "rank") refuse_question("there is no question " + in_quotes(name));
    rank();
    return json_reply(Json::object());
  }

 private:
  void rank() {
    auto findings = casework_.analyse(dataset_, monitor_);
    casework_.record(findings, monitor_);
    casework_.annotate(findings);
    queue_ =
        std::make_unique<RankedQueue>(std::move(findings), job_.config().top(), monitor_.workers());
    // So that the first question is as quick as the rest.
    std::ignore = queue_->inquiry.find_ranked("");
    monitor_.note("Ranked the queue.");
  }

  [[nodiscard]] std::int32_t account_named(const std::string& id) const {
    const Index account = queue_->search.account(id);
    if (account < 0) refuse_question(in_quotes(id) + " is not in the input");
    return std::int32_t(account);
  }

  [[nodiscard]] report::Subject subject_of(const Json& reference) const {
    const auto& inquiry = queue_->inquiry;
    if (reference.at("kind") == "account")
      return inquiry.of_account(account_named(reference.at("id")));
    if (reference.at("kind") == "payment") {
      const auto& number = reference.at("payment");
      if (!number.is_number_unsigned() || !inquiry.has_graph() ||
          number.get<std::uint64_t>() >= std::uint64_t(inquiry.index().payments().size())) {
        refuse_question("there is no such payment");
      }
      return inquiry.of_payment(number);
    }
    const Index row = inquiry.find_ranked(reference.at("id").get<std::string>());
    if (row < 0) refuse_question("there is no such row");
    return inquiry.of_ranked(row);
  }

  [[nodiscard]] std::vector<report::Subject> subjects_in(const Json& question) const {
    const auto& references = question.at("subjects");
    if (references.empty() || references.size() > subjects_of_a_question)
      refuse_question("name from 1 to 200 subjects");
    std::vector<report::Subject> subjects;
    subjects.reserve(references.size());
    for (const auto& reference : references) subjects.push_back(subject_of(reference));
    return subjects;
  }

  [[nodiscard]] Json search(const Json& question) const {
    report::PageSpelling spelling(queue_->inquiry);
    Json answer{{"subjects", Json::array()}};
    for (const auto& subject : queue_->search.find(question.at("text"), results_of_a_search))
      answer["subjects"].push_back(heading_of(queue_->inquiry, subject, spelling));
    spelling.add_mentioned(answer);
    return answer;
  }

  [[nodiscard]] Json describe(const Json& reference) {
    report::PageSpelling spelling(queue_->inquiry);
    auto dossier =
        dossier_of(queue_->inquiry, subject_of(reference), {.payments = 300, .views = 8}, spelling);
    casework_.add_history(dossier, false);
    Json answer{{"subjects", Json::array({std::move(dossier)})}};
    spelling.add_mentioned(answer);
    return answer;
  }

  [[nodiscard]] Json trace(const Json& question) const {
    const auto& inquiry = queue_->inquiry;
    const auto start = subject_of(question.at("start"));
    if ((start.account < 0 && start.payment < 0) || inquiry.index().payments().time.empty())
      refuse_question("a trace needs an account or a payment, and times");
    const double hops = question.value("hops", double(usual_hops));
    if (hops < 1 || hops > most_hops) refuse_question("hops must be from 1 to 100");
    const auto to = question.value("to", "");
    const TraceOptions options{.account = std::int32_t(start.account),
                               .payment = std::int32_t(start.payment),
                               .to = to.empty() ? TraceOptions::none : account_named(to),
                               .back = question.value("back", false),
                               .hops = int(hops),
                               .limit = payments_of_a_trace};
    const auto found = trace_money(inquiry.index(), options);

    report::PageSpelling spelling(inquiry);
    Json answer{{"traced", Json::array()}, {"remarks", Json::array()}};
    for (const auto& [payment, hop, carried] : found.payments)
      answer["traced"].push_back({spelling.payment(payment), hop, carried});
    for (const auto& remark : remarks_on(found, options, inquiry.account_ids()))
      answer["remarks"].push_back(remark.message);
    spelling.add_mentioned(answer);
    return answer;
  }

  Json save_review(const Json& question) {
    std::vector<store::Finding> seen;
    for (const auto& subject : subjects_in(question)) {
      if (subject.ranked < 0) refuse_question("a verdict needs one of what is ranked");
      seen.push_back(casework_.finding_of(queue_->inquiry, subject));
    }
    auto& store = casework_.store();
    store.review(seen, {question.value("verdict", ""), question.value("note", ""), reviewer_,
                        question.value("of_case", false)});
    // A member of a case may have kept a verdict that another reviewer gave it.
    auto verdicts = Json::array();
    for (const auto& finding : seen) verdicts.push_back(store.alert_on(finding.id).value().verdict);
    return {{"verdicts", std::move(verdicts)}};
  }

  Job job_;
  Monitor& monitor_;
  Casework casework_;
  std::string reviewer_;
  Dataset dataset_;
  std::mutex mutex_;
  std::unique_ptr<RankedQueue> queue_;
};

}  // namespace

Findings serve(const Request& request) {
  constexpr Index highest_port = 65535;
  if (request.count("port") > highest_port)
    refuse_config("--port", "must be at most 65535", "bad_arguments");
  Monitor monitor(request.context);
  Desk desk(request, monitor);
  if (!request.arguments.contains("/output/store"_json_pointer)) {
    monitor.warn("no_store",
                 "verdicts will last only until graphad stops; --store FILE keeps them");
  }
  const auto tell_address = [&](const std::string& address) {
    monitor.note("Open this address in a browser. Ctrl-C stops the server.");
    OutputFile out("-");
    out.write(address + "\n");
    out.commit();
  };
  try {
    serve_on_loopback(int(request.count("port")),
                      {[&] { return desk.page(); },
                       [&](const auto& name, const auto& body) { return desk.answer(name, body); }},
                      tell_address, [&] { monitor.progress(); });
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::cancelled) throw;
  }
  return {};
}

}  // namespace graphad
