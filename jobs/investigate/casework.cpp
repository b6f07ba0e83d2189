#include "jobs/investigate/casework.hpp"

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>
#include <zlib.h>

#include "formats/read/edge_origins.hpp"
#include "formats/read/text.hpp"
#include "formats/read/times.hpp"
#include "formats/report/dossier.hpp"
#include "formats/report/page_data.hpp"
#include "host/elements.hpp"
#include "jobs/investigate/later_activity.hpp"
#include "jobs/investigate/reviewed_scores.hpp"

namespace graphad {
namespace {

constexpr Index alerts_of_a_run = 500;
constexpr report::DossierLimits evidence_limits{
    .payments = 20, .counterparties = 5, .patterns = 2, .views = 0, .links = 5};

/// With no past, one ordinary payment can look odd enough for the tail of the alerts. So payments
/// that are less than what was cleared reopen only from this share of the queue, or its first ten.
constexpr double head_of_queue = 0.02;

/// The store's alerts by their rows in today's input.
using AlertsByRow = std::map<Index, store::Alert>;

std::shared_ptr<const Rows> ranked_rows(const Dataset& dataset) {
  const auto* payments = dataset.find("payments");
  return payments != nullptr ? payments->rows : dataset.rows;
}

/// Of the data alone, whatever its file is called, and whatever labels come with it.
std::string fingerprint_of(const Dataset& dataset) {
  std::string fingerprint;
  const auto add = [&](const graphad_array& array) {
    const auto size = array.type == GRAPHAD_TEXT ? array.offsets[array.rows] : byte_count(array);
    fingerprint += fmt::format("{:08x}", crc32_z(0, static_cast<const Bytef*>(array.data), size));
  };
  add(array_of(dataset.rows->ids));
  for (const auto& [key, names] : std::map<std::string, std::string_view>{
           {"graph", "source target weight time all.source all.target all.weight all.time"},
           {"features", "values"},
           {"subgraphs", "source target"}}) {
    const auto* value = dataset.find(key);
    for (const auto name : pieces_of(value != nullptr ? names : "")) {
      if (const auto* array = value->find(std::string(name))) add(*array);
    }
  }
  return fingerprint;
}

IdTable ids_of_alerts(std::span<const store::Alert> alerts) {
  IdTable ids;
  for (const auto& alert : alerts) ids.add(alert.latest.id);
  return ids;
}

AlertsByRow by_row(std::span<const store::Alert> alerts, const Rows& rows) {
  const auto ids = ids_of_alerts(alerts);
  AlertsByRow found;
  for (Index row = 0; row < rows.ids.size() && ids.size() > 0; ++row) {
    if (const auto number = ids.find(rows.ids[row]); number >= 0)
      found.emplace(row, alerts[number]);
  }
  return found;
}

std::span<const double> times_in(const Dataset& dataset) {
  const auto* graph = dataset.find("graph");
  return graph != nullptr ? PaymentsView::of(*graph, graph->row_count()).time
                          : std::span<const double>{};
}

/// Lays verdicts over the labels that were given. An empty verdict takes a label away.
void set_verdicts(Dataset& dataset, const std::map<Index, std::string_view>& verdicts) {
  const auto* given = dataset.find("labels");
  const auto is_label = [](const auto& entry) { return !entry.second.empty(); };
  if (given == nullptr && std::ranges::none_of(verdicts, is_label)) return;
  Value labels = given != nullptr ? *given : Value("labels", ranked_rows(dataset));
  if (given == nullptr) {
    labels.adopt("label", std::vector<std::int32_t>(labels.row_count(), LabelsView::unknown));
    labels.put_texts("classes", Texts{"good", "bad"});
    labels.put_scalar("positive", std::int32_t{1});
  }
  const auto known = labels.labels();
  if (known.positive < 0 || known.classes.size() != 2) {
    throw Error("no_positive_class",
                "--store: its verdicts are bad and good, so other labels must be of two classes, "
                "with the bad one named by --positive");
  }
  std::vector<std::int32_t> label(known.label.begin(), known.label.end());
  for (const auto& [row, verdict] : verdicts) {
    const auto of_verdict = verdict == "bad" ? known.positive : 1 - known.positive;
    label[row] = verdict.empty() ? LabelsView::unknown : of_verdict;
  }
  labels.adopt("label", std::move(label));
  if (dataset.label_columns.empty()) dataset.label_columns.push_back({"verdict", {}});
  dataset.label_columns.front().labels = dataset.set("labels", std::move(labels));
}

/// An alert that is escalated or reopened is open, whatever an older file of labels says.
Dataset with_verdicts(Dataset dataset, const AlertsByRow& alerts) {
  std::map<Index, std::string_view> verdicts;
  for (const auto& [row, alert] : alerts) {
    if (alert.is_closed()) verdicts[row] = alert.verdict;
    if (alert.verdict == "escalated" || alert.status == "reopened") verdicts[row] = "";
  }
  set_verdicts(dataset, verdicts);
  return dataset;
}

std::string_view rules_hit(const Ranking& ranking, Index row) {
  const auto* rules = ranking.scores.find("column.rule");
  return rules != nullptr && rules->type == GRAPHAD_TEXT ? texts_of(*rules)[row] : "";
}

store::Hits hits_of(const report::Inquiry& inquiry, const report::Subject& subject) {
  store::Hits hits;
  for (const auto rule : pieces_of(rules_hit(inquiry.ranking(), subject.ranked), ';'))
    hits.emplace(trimmed(rule));
  const auto& values = inquiry.findings().values;
  const auto watch = values.find("input.watch");
  if (hits.empty() || watch == values.end()) return hits;

  const auto watched = watch->second.vector<std::uint8_t>("watched");
  const auto& payments = inquiry.index().payments();
  const auto add = [&](Index account) {
    if (account >= 0 && watched[account] != 0)
      hits.insert(fmt::format("watched: {}", inquiry.account_ids()[account]));
  };
  if (subject.payment >= 0) {
    add(payments.source[subject.payment]);
    add(payments.target[subject.payment]);
  } else if (subject.account >= 0) {
    add(subject.account);
    for (const auto payment : inquiry.index().out(subject.account)) add(payments.target[payment]);
    for (const auto payment : inquiry.index().in(subject.account)) add(payments.source[payment]);
  }
  return hits;
}

/// The rows of cleared alerts with a hit that their reviewers did not see.
std::vector<Index> newly_hit(const Findings& findings, const AlertsByRow& alerts,
                             const Workers& workers) {
  std::vector<Index> rows;
  for (const auto& [row, alert] : alerts) {
    if (alert.verdict == "good" && !rules_hit(findings.ranking.value(), row).empty())
      rows.push_back(row);
  }
  if (rows.empty()) return rows;
  const report::Inquiry inquiry(findings, workers);
  std::erase_if(rows, [&](Index row) {
    return !store::has_new_hit(hits_of(inquiry, inquiry.of_ranked(row)),
                               alerts.at(row).covered_hits);
  });
  return rows;
}

/// A score is of all that an account did, and may not show what reopened it.
void bring_reopened_forward(Ranking& ranking, const AlertsByRow& alerts) {
  const auto by_score = std::span(ranking.order).first(ranking.listable).subspan(ranking.alerted);
  const auto rest = std::ranges::stable_partition(by_score, [&](auto row) {
    const auto alert = alerts.find(row);
    return alert != alerts.end() && alert->second.status == "reopened";
  });
  ranking.alerted += rest.begin() - by_score.begin();
  ranking.top = std::max(ranking.top, ranking.alerted);
}

Index alert_count(const Config& config) {
  return config.top() > 0 ? config.top() : alerts_of_a_run;
}

std::vector<store::Run::Alerting> alerting_in(const report::Inquiry& inquiry, Index count) {
  const auto& ranking = inquiry.ranking();
  const auto* cases = ranking.scores.find("column.case");
  const auto scores = ranking.scores.vector("score");
  std::vector<store::Run::Alerting> alerting;
  for (Index position = 0; position < ranking.listable; ++position) {
    const Index row = ranking.order[position];
    if ((position >= count || std::isnan(scores[row])) && position >= ranking.alerted) break;
    auto id = inquiry.id_of({.ranked = row});
    if (inquiry.find_ranked(id) != row) continue;
    const bool has_case = cases != nullptr && cases->type != GRAPHAD_TEXT;
    alerting.push_back({std::move(id), has_case ? number_at(*cases, row) : NAN});
  }
  return alerting;
}

std::string evidence_on(const report::Inquiry& inquiry, const report::Subject& subject) {
  report::PlainSpelling spelling(inquiry);
  auto dossier = dossier_of(inquiry, subject, evidence_limits, spelling);
  // The log has columns for some of these. Patterns are left out because only some runs seek them.
  for (const char* key : {"id", "kind", "rank", "score", "reason", "verdict", "views", "peers",
                          "timeline", "patterns", "customer"}) {
    dossier.erase(key);
  }
  return dossier.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

store::Finding Casework::finding_of(const report::Inquiry& inquiry,
                                    const report::Subject& subject) const {
  const auto& ranking = inquiry.ranking();
  const Index rank = inquiry.rank_of(subject);
  return {.id = inquiry.id_of(subject),
          .rank = rank > 0 ? double(rank) : NAN,
          .score = ranking.scores.vector("score")[subject.ranked],
          .reason = ranking.reasons.of(subject.ranked),
          .hits = hits_of(inquiry, subject),
          .stake = inquiry.stake_of(subject),
          .last_payment = inquiry.last_time_of(subject),
          .period_end = period_end_};
}

Casework::Casework(const Job& job, Context context) : job_(job), context_(std::move(context)) {
  for (const auto& path : job.config().paths("store")) path_ = path;
  if (path_ == "-") refuse_config("--store", "must be a file", "bad_arguments");
  if (!path_.empty() && job.config().audit)
    refuse_config("--store", "is for alerts, not for an audit", "bad_arguments");
  if (store::Store::exists(path_)) store_.emplace(path_, store::Store::Mode::existing);
}

store::Store& Casework::store() {
  return store_ ? *store_ : store_.emplace(path_, store::Store::Mode::create);
}

Findings Casework::run_job(Dataset dataset, Monitor& monitor) const {
  auto findings = job_.analyse(without_blank_verdicts(std::move(dataset), job_.config()), monitor);
  if (!findings.ranking) refuse_config("no scores", "no step gives any; add one that does");
  return findings;
}

std::vector<Index> Casework::alerting_again(const Dataset& dataset, const AlertsByRow& alerts,
                                            Monitor& monitor) const {
  const auto* graph = dataset.find("graph");
  if (graph == nullptr || graph->rows != ranked_rows(dataset) || graph->graph().time.empty())
    return {};
  std::vector<Cleared> cleared;
  for (const auto& [row, alert] : alerts) {
    if (alert.verdict != "good") continue;
    const double covered = std::fmax(alert.covered_until, -HUGE_VAL);
    cleared.push_back({std::int32_t(row), covered, std::fmax(alert.seen_until, covered)});
  }
  if (cleared.empty()) return {};
  const auto later = later_activity(
      PaymentIndex(PaymentsView::of(*graph, graph->row_count()), monitor.workers()), cleared);
  if (later.with_news.empty()) return {};

  // A trial run, in which these accounts have no verdict and no past.
  std::map<Index, std::string_view> withdrawn;
  for (const auto account : later.with_news) withdrawn[account] = "";
  auto trial = with_verdicts(dataset, alerts);
  trial.set("graph", with_payments(*graph, later.kept));
  set_verdicts(trial, withdrawn);
  Monitor quiet({.threads = context_.threads,
                 .on_progress = context_.on_progress,
                 .cancelled = context_.cancelled});
  const auto ranking = run_job(std::move(trial), quiet).ranking.value();

  const Index places = std::min(ranking.alerted + alert_count(job_.config()), ranking.listable);
  const Index head =
      ranking.alerted + std::max<Index>(10, Index(head_of_queue * double(ranking.listable)));
  std::vector<Index> rows;
  for (Index position = 0; position < places; ++position) {
    const auto row = ranking.order[position];
    if (position < head ? withdrawn.contains(row) : std::ranges::count(later.mostly_news, row) > 0)
      rows.push_back(row);
  }
  return rows;
}

Findings Casework::analyse(const Dataset& dataset, Monitor& monitor) {
  const auto rows = ranked_rows(dataset);
  if (!path_.empty() && rows != dataset.rows && !(dataset.origins && dataset.origins->has_ids())) {
    refuse_config("--store",
                  "needs each payment's own id, since a line means another payment tomorrow; name "
                  "their column with --edge-id",
                  "bad_arguments");
  }
  fingerprint_ = fingerprint_of(dataset);
  const auto times = times_in(dataset);
  last_payment_ = times.empty() ? NAN : std::ranges::max(times);
  period_end_ = end_of_period(times);
  reopening_.clear();
  if (!store_) return run_job(dataset, monitor);

  store_->require_ranked(rows->name);
  auto alerts = by_row(store_->alerts(), *rows);
  const auto reopen = [&](const std::vector<Index>& cleared, std::string_view why) {
    for (const auto row : cleared) {
      auto& alert = alerts.at(row);
      reopening_.push_back(alert);
      alert.verdict.clear();
      alert.status = "reopened";
    }
    if (cleared.empty()) return false;
    monitor.warn("alerts_reopened", fmt::format("reopened {} {}, such as {}",
                                                counted(std::ssize(cleared), "cleared alert"), why,
                                                in_quotes(rows->ids[cleared.front()])));
    return true;
  };
  const bool is_current = !store_->is_past(fingerprint_, last_payment_);
  if (is_current && !store_->has_run(fingerprint_))
    reopen(alerting_again(dataset, alerts, monitor), "whose later payments alert by themselves");
  auto findings = run_job(with_verdicts(dataset, alerts), monitor);
  // Only a run tells the hits, and this one has learnt from the verdicts that they undo.
  if (is_current && reopen(newly_hit(findings, alerts, monitor.workers()),
                           "with a new hit of a rule or the watch list")) {
    findings = {};
    findings = run_job(with_verdicts(dataset, alerts), monitor);
  }
  bring_reopened_forward(findings.ranking.value(), alerts);
  return findings;
}

void Casework::record(const Findings& findings, Monitor& monitor) {
  monitor.begin("recording alerts");
  const report::Inquiry inquiry(findings, monitor.workers());
  const auto subject = [&](const std::string& id) {
    return inquiry.of_ranked(inquiry.find_ranked(id));
  };
  const Json description{{"summary", *findings.summary},
                         {"configuration", *findings.configuration}};
  const bool recorded = store().record(
      {.fingerprint = fingerprint_,
       .ranked = inquiry.rows()->name,
       .description = description.dump(-1, ' ', false, Json::error_handler_t::replace),
       .ids = inquiry.rows()->ids,
       .last_payment = last_payment_,
       .period_end = period_end_,
       .alerting = alerting_in(inquiry, alert_count(job_.config())),
       .reopening = reopening_,
       .find = [&](const std::string& id) -> std::optional<store::Finding> {
         if (inquiry.find_ranked(id) < 0) return {};
         return finding_of(inquiry, subject(id));
       },
       .evidence = [&](const std::string& id) { return evidence_on(inquiry, subject(id)); },
       .stake_after = [&](const auto& id,
                          double time) { return inquiry.stake_of(subject(id), time); }});
  if (recorded) return;
  monitor.warn("store_is_later",
               "the store has had a later run than this, so nothing was added to it; to work on "
               "an earlier period, give it a store of its own");
}

void Casework::annotate(Findings& findings) {
  if (!store_ || path_.empty()) return;
  const auto alerts = store_->alerts();
  const auto ids = ids_of_alerts(alerts);
  auto& scores = findings.ranking.value().scores;
  Texts names;
  Texts cases;
  Texts statuses;
  const store::Alert none;
  for (Index row = 0; row < scores.row_count(); ++row) {
    const auto number = ids.find(scores.rows->ids[row]);
    const auto& alert = number < 0 ? none : alerts[number];
    names.push_back(store::alert_name(alert.number));
    cases.push_back(store::case_name(alert.case_number));
    statuses.push_back(alert.status);
  }
  scores.put_texts("column.alert", names);
  scores.put_texts("column.case_id", cases);
  scores.put_texts("column.alert_status", statuses);
}

void Casework::add_history(Json& dossier, bool dates_as_text) {
  if (!store_ || !dossier.contains("score")) return;
  const std::string id = dossier["id"];
  if (const auto alert = store_->alert_on(id); alert && !alert->verdict.empty())
    dossier["verdict"] = alert->verdict;
  auto history = Json::array();
  for (const auto& event : store_->log_of(id)) {
    history.push_back({{"time", dates_as_text ? Json(iso_time(event.time)) : Json(event.time)},
                       {"event", event.event},
                       {"case_id", store::case_name(event.case_number)},
                       {"verdict", event.verdict},
                       {"reviewer", event.reviewer},
                       {"note", event.note},
                       {"rank", std::isnan(event.rank) ? Json() : Json(Index(event.rank))},
                       {"reason", event.reason}});
  }
  dossier["history"] = std::move(history);
}

std::string Casework::case_file(const report::Inquiry& inquiry,
                                std::span<const report::Subject> subjects) {
  auto data = case_file_data(inquiry, subjects);
  for (auto& dossier : data["subjects"]) add_history(dossier, false);
  return report::page_of(data);
}

Findings analyse_for_review(const Job& job, const Context& context, Monitor& monitor) {
  Findings findings;
  const auto load = [&] { return without_blank_verdicts(job.load(monitor), job.config()); };
  if (job.config().output.contains("store")) {
    Casework casework(job, context);
    findings = casework.analyse(load(), monitor);
    casework.record(findings, monitor);
    casework.annotate(findings);
  } else {
    findings = job.analyse(load(), monitor);
  }
  carry_reviews_over(job.config(), findings, monitor);
  return findings;
}

std::string reviewer_of(const Request& request) {
  if (auto given = request.text("reviewer"); !given.empty()) return given;
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> buffer{};
  ::getpwuid_r(::geteuid(), &entry, buffer.data(), buffer.size(), &found);
  return found != nullptr ? found->pw_name : fmt::format("user {}", ::geteuid());
}

}  // namespace graphad
