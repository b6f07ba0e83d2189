#include "formats/store/store.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <cstring>

#include "formats/read/text.hpp"
#include "host/json.hpp"

namespace graphad::store {
namespace {

constexpr Index store_version = 1;
/// SQLite's application id, at byte 68 of the file.
constexpr std::string_view store_mark = "grad";
constexpr std::size_t longest_note = 10000;

// Stores of a release must open in every later one: add a migration, and never edit this.
constexpr const char* store_schema = R"(
PRAGMA application_id = 0x67726164;
PRAGMA user_version = 1;
CREATE TABLE runs (
  number INTEGER PRIMARY KEY,
  time INTEGER NOT NULL DEFAULT (strftime('%s', 'now')),
  fingerprint TEXT NOT NULL UNIQUE,
  ranked TEXT NOT NULL,
  period_end REAL,
  description TEXT NOT NULL);
CREATE TABLE latest_ids (checksums BLOB); -- CRC-32 of each id of the latest run.
CREATE TABLE cases (number INTEGER PRIMARY KEY, run INTEGER NOT NULL REFERENCES runs);
CREATE TABLE alerts (
  number INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  time INTEGER NOT NULL DEFAULT (strftime('%s', 'now')),
  case_number INTEGER REFERENCES cases,
  -- The last of raised, changed, reopened and verdict, and the run in which it happened.
  state TEXT, state_run INTEGER REFERENCES runs,
  -- From the last run that had the id.
  rank INTEGER, score REAL, reason TEXT, hits TEXT, stake REAL, last_payment REAL,
  period_end REAL,
  -- As they were when evidence was last kept.
  evidence_hits TEXT, evidence_stake REAL, evidence_until REAL,
  verdict_event INTEGER REFERENCES log);
CREATE TABLE log (
  number INTEGER PRIMARY KEY,
  time INTEGER NOT NULL DEFAULT (strftime('%s', 'now')),
  event TEXT NOT NULL,
  alert INTEGER NOT NULL REFERENCES alerts,
  case_number INTEGER REFERENCES cases,
  run INTEGER REFERENCES runs,
  verdict TEXT, reviewer TEXT, note TEXT,
  -- What the reviewer could see: the id's last payment, the end of the period, and the hits.
  covered_until REAL, seen_until REAL, covered_hits TEXT,
  rank INTEGER, score REAL, reason TEXT, evidence TEXT);
CREATE INDEX log_by_alert ON log (alert);
CREATE TRIGGER log_is_never_changed BEFORE UPDATE ON log
  BEGIN SELECT RAISE(ABORT, 'the log only grows'); END;
CREATE TRIGGER log_is_never_cut BEFORE DELETE ON log
  BEGIN SELECT RAISE(ABORT, 'the log only grows'); END;
)";

void check_review(const Review& review) {
  if (!is_in("bad good escalated", review.verdict) &&
      (!review.verdict.empty() || review.note.empty())) {
    throw Error("bad_arguments", "give a verdict (bad, good or escalated), a note, or both");
  }
  for (const auto* text : {&review.note, &review.reviewer}) {
    if (text->size() <= longest_note && valid_text_length(*text) == text->size()) continue;
    throw Error("bad_arguments", "a note or a name must be UTF-8 text of at most 10,000 bytes");
  }
}

}  // namespace

std::string alert_name(Index number) { return number > 0 ? fmt::format("alert-{}", number) : ""; }
std::string case_name(Index number) { return number > 0 ? fmt::format("case-{}", number) : ""; }

std::uint32_t checksum_of_id(std::string_view id) {
  return std::uint32_t(crc32_z(0, reinterpret_cast<const Bytef*>(id.data()), id.size()));
}

bool has_new_hit(const Hits& now, const Hits& known) { return !std::ranges::includes(known, now); }

std::string text_of_hits(const Hits& hits) {
  return Json(hits).dump(-1, ' ', false, Json::error_handler_t::replace);
}

Hits hits_in_text(const std::string& text) {
  Hits hits;
  for (const auto& hit : Json::parse(text, nullptr, false)) {
    if (hit.is_string()) hits.insert(hit.get<std::string>());
  }
  return hits;
}

bool Store::exists(const std::filesystem::path& path) {
  std::error_code fault;
  return std::filesystem::exists(path, fault) && std::filesystem::file_size(path, fault) != 0;
}

std::filesystem::path Store::require_existing(const std::filesystem::path& path) {
  if (exists(path)) return path;
  throw Error("no_store", fmt::format("{}: there is no store here; `graphad detect --store FILE` "
                                      "makes one",
                                      path.string()));
}

Store::Store(const std::filesystem::path& path, Mode mode)
    : database_(mode == Mode::create ? path : require_existing(path), mode == Mode::create) {
  const auto header = database_.header();
  const bool is_ours = header.starts_with("SQLite format 3") && header.size() == 100 &&
                       header.substr(68, 4) == store_mark;
  if (!header.empty() && !is_ours) {
    database_.refuse("not_a_store",
                     "this is not a graphad store, and was left as it is; give --store a store, or "
                     "a name that is not in use");
  }
  const auto version = [&] { return database_.integer("PRAGMA user_version"); };
  if (version() > store_version) {
    database_.refuse("store_too_new",
                     fmt::format("the store has version {}, from a newer graphad, and this one "
                                 "knows up to {}; it was left as it is, so upgrade graphad",
                                 version(), store_version));
  }
  if (auto verdict = database_.query("PRAGMA quick_check(1)");
      verdict.next() && verdict.text(0) != "ok") {
    database_.refuse_damaged("it fails SQLite's check");
  }
  // EXTRA also syncs the folder, so that a commit outlasts a power cut.
  database_.run_script("PRAGMA synchronous = EXTRA");
  if (version() > 0) return;
  Database::Transaction transaction(database_);
  if (version() == 0) database_.run_script(store_schema);
  transaction.commit();
}

std::vector<Alert> Store::select_alerts(const std::string* id) const {
  const auto sql = fmt::format(R"(
    SELECT a.number, a.case_number,
      CASE WHEN v.verdict IN ('bad', 'good') THEN 'closed'
           WHEN a.state = 'reopened' THEN 'reopened'
           WHEN a.state_run < (SELECT max(number) FROM runs) THEN 'open'
           WHEN a.state = 'raised' THEN 'new'
           WHEN a.state = 'changed' THEN 'changed'
           ELSE 'open' END AS status,
      a.id, a.rank, a.score, a.reason, a.stake, a.last_payment, a.time,
      v.verdict, v.reviewer, v.note, v.time, v.number, v.covered_until,
      a.hits, a.period_end, v.seen_until, v.covered_hits
    FROM alerts a LEFT JOIN log v ON v.number = a.verdict_event {}
    ORDER BY status = 'closed', a.rank IS NULL, a.rank, a.number)",
                               id != nullptr ? "WHERE a.id = ?" : "");
  auto rows = id != nullptr ? database_.query(sql.c_str(), {*id}) : database_.query(sql.c_str());
  std::vector<Alert> alerts;
  while (rows.next()) {
    alerts.push_back({.number = rows.integer(0),
                      .case_number = rows.integer(1),
                      .status = rows.text(2),
                      .latest = {.id = rows.text(3),
                                 .rank = rows.number(4),
                                 .score = rows.number(5),
                                 .reason = rows.text(6),
                                 .hits = hits_in_text(rows.text(16)),
                                 .stake = rows.number(7),
                                 .last_payment = rows.number(8),
                                 .period_end = rows.number(17)},
                      .raised = rows.number(9),
                      .verdict = rows.text(10),
                      .reviewer = rows.text(11),
                      .note = rows.text(12),
                      .reviewed = rows.number(13),
                      .verdict_event = rows.integer(14),
                      .covered_until = rows.number(15),
                      .seen_until = rows.number(18),
                      .covered_hits = hits_in_text(rows.text(19))});
  }
  return alerts;
}

std::optional<Alert> Store::alert_on(const std::string& id) const {
  auto found = select_alerts(&id);
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

std::vector<Event> Store::select_events(const std::string* id) const {
  const auto sql = fmt::format(R"(
    SELECT l.number, l.time, l.event, a.id, l.alert, l.case_number, l.run, l.verdict, l.reviewer,
      l.note, l.rank, l.score, l.reason, l.evidence
    FROM log l JOIN alerts a ON a.number = l.alert {} ORDER BY l.number)",
                               id != nullptr ? "WHERE a.id = ?" : "");
  auto rows = id != nullptr ? database_.query(sql.c_str(), {*id}) : database_.query(sql.c_str());
  std::vector<Event> events;
  while (rows.next()) {
    events.push_back({.number = rows.integer(0),
                      .time = rows.number(1),
                      .event = rows.text(2),
                      .id = rows.text(3),
                      .alert = rows.integer(4),
                      .case_number = rows.integer(5),
                      .run = rows.integer(6),
                      .verdict = rows.text(7),
                      .reviewer = rows.text(8),
                      .note = rows.text(9),
                      .rank = rows.number(10),
                      .score = rows.number(11),
                      .reason = rows.text(12),
                      .evidence = rows.text(13)});
  }
  return events;
}

bool Store::has_run(const std::string& fingerprint) const {
  return database_.integer("SELECT number FROM runs WHERE fingerprint = ?", {fingerprint}) > 0;
}

bool Store::is_past(const std::string& fingerprint, double last_payment) const {
  auto latest =
      database_.query("SELECT fingerprint, period_end FROM runs ORDER BY number DESC LIMIT 1");
  if (!latest.next() || latest.text(0) == fingerprint) return false;
  return last_payment < latest.number(1) || has_run(fingerprint);
}

void Store::require_ranked(const std::string& ranked) const {
  auto other = database_.query("SELECT ranked FROM runs WHERE ranked != ?", {ranked});
  if (!other.next()) return;
  database_.refuse("store_of_other_rows",
                   fmt::format("the store holds alerts on {}, and this run ranks {}; give each a "
                               "store of its own",
                               in_quotes(other.text(0)), in_quotes(ranked)));
}

std::vector<Finding> Store::members_of(const std::string& name) const {
  std::vector<Finding> members;
  for (const auto& alert : alerts()) {
    if (alert.case_number > 0 && case_name(alert.case_number) == name)
      members.push_back(alert.latest);
  }
  return members;
}

std::vector<Finding> Store::awaiting_verdict(const std::vector<Finding>& members) const {
  for (const std::string_view verdict : {"", "escalated"}) {
    std::vector<Finding> waiting;
    std::ranges::copy_if(members, std::back_inserter(waiting), [&](const Finding& member) {
      return alert_on(member.id).value_or(Alert{}).verdict == verdict;
    });
    if (!waiting.empty()) return waiting;
  }
  throw Error(
      "case_closed",
      "every alert of this case is closed; to change a verdict, give it to the alert itself");
}

Finding Store::named_by(const std::string& name) const {
  if (const auto own = alert_on(name)) return own->latest;
  for (const auto& alert : alerts()) {
    if (alert_name(alert.number) == name) return alert.latest;
  }

  auto latest = database_.query(
      "SELECT checksums, period_end FROM latest_ids, runs ORDER BY runs.number DESC LIMIT 1");
  const auto checksums = latest.next() ? latest.text(0) : "";
  const auto sought = checksum_of_id(name);
  for (std::size_t at = 0; at + sizeof sought <= checksums.size(); at += sizeof sought) {
    if (std::memcmp(&checksums[at], &sought, sizeof sought) == 0)
      return {.id = name, .last_payment = latest.number(1), .period_end = latest.number(1)};
  }
  database_.refuse("no_such_id", fmt::format("{} is no alert, case or id of the latest run; "
                                             "`graphad alerts` lists the queue",
                                             in_quotes(name)));
}

std::vector<Alert> Store::add_review(const std::vector<Finding>& seen, const Review& review) {
  std::vector<Alert> reviewed;
  reviewed.reserve(seen.size());
  for (const auto& finding :
       review.of_case && !review.verdict.empty() ? awaiting_verdict(seen) : seen) {
    const auto hits = text_of_hits(finding.hits);
    database_.change(
        "INSERT OR IGNORE INTO alerts (id, rank, score, reason, hits, stake, last_payment, "
        "  period_end) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        {finding.id, finding.rank, finding.score, finding.reason, hits, finding.stake,
         finding.last_payment, finding.period_end});
    const Index event = database_.change(
        "INSERT INTO log (event, alert, case_number, run, verdict, reviewer, note, covered_until, "
        "  seen_until, covered_hits, rank, score, reason) "
        "SELECT ?, number, case_number, (SELECT max(number) FROM runs), nullif(?, ''), ?, ?, ?, ?, "
        "  ?, ?, ?, ? FROM alerts WHERE id = ?",
        {review.verdict.empty() ? "note" : "verdict", review.verdict, review.reviewer, review.note,
         finding.last_payment, finding.period_end, hits, finding.rank, finding.score,
         finding.reason, finding.id});
    if (!review.verdict.empty()) {
      database_.change("UPDATE alerts SET verdict_event = ?, state = 'verdict' WHERE id = ?",
                       {event, finding.id});
    }
    reviewed.push_back(select_alerts(&finding.id).at(0));
  }
  return reviewed;
}

std::vector<Alert> Store::review(const std::string& name, Review review) {
  check_review(review);
  Database::Transaction transaction(database_);
  const auto members = alert_on(name) ? std::vector<Finding>{} : members_of(name);
  review.of_case = !members.empty();
  auto reviewed = add_review(review.of_case ? members : std::vector{named_by(name)}, review);
  transaction.commit();
  return reviewed;
}

std::vector<Alert> Store::review(const std::vector<Finding>& seen, const Review& review) {
  check_review(review);
  Database::Transaction transaction(database_);
  auto reviewed = add_review(seen, review);
  transaction.commit();
  return reviewed;
}

}  // namespace graphad::store
