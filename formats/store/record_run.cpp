// How a run changes the store.
#include <map>
#include <set>
#include <unordered_map>

#include "formats/store/store.hpp"

namespace graphad::store {
namespace {

/// An open alert has changed once later payments add this share to the money in its evidence.
/// Any payment at all would mark every living account each day.
constexpr double share_that_changes = 0.1;

/// Cases last, so without a limit they would grow for ever. A run's own groups have the same.
constexpr Index most_open_in_a_case = 50;

class Recorder {
 public:
  Recorder(Database& database, const Run& run, Index number, const std::vector<Alert>& stored)
      : database_(database), run_(run), number_(number) {
    for (const auto& alert : stored) alerts_.emplace(alert.latest.id, alert);
  }

  void record() {
    for (const auto& entry : alerts_) refresh(entry.second);
    const auto reopened = reopen();
    const auto cases = assign_cases();
    for (const auto& [id, group] : run_.alerting) {
      const Index case_number = cases.contains(id) ? cases.at(id) : 0;
      const auto stored = alerts_.find(id);
      if (stored == alerts_.end()) {
        raise(id, case_number);
      } else if (!stored->second.is_closed()) {
        move(stored->second, case_number);
        if (!reopened.contains(id) && has_changed(id))
          keep_evidence(id, stored->second.status == "reopened" ? "reopened" : "changed",
                        "changed");
      }
    }
    for (const auto& id : reopened) keep_evidence(id, "reopened", "reopened");
  }

 private:
  [[nodiscard]] Finding finding_on(const std::string& id) const {
    return run_.find(id).value_or(Finding{id});
  }

  void refresh(const Alert& alert) {
    const auto now = run_.find(alert.latest.id);
    if (!now) {
      database_.change("UPDATE alerts SET rank = NULL WHERE number = ?", {alert.number});
      return;
    }
    database_.change(
        "UPDATE alerts SET rank = ?, score = ?, reason = ?, hits = ?, stake = ?, "
        "  last_payment = ?, period_end = ? WHERE number = ?",
        {now->rank, now->score, now->reason, text_of_hits(now->hits), now->stake,
         std::fmax(now->last_payment, alert.latest.last_payment), now->period_end, alert.number});
  }

  std::set<std::string> reopen() {
    std::set<std::string> reopened;
    for (const auto& cleared : run_.reopening) {
      auto& alert = alerts_.at(cleared.latest.id);
      if (alert.verdict_event != cleared.verdict_event) continue;
      database_.change("UPDATE alerts SET verdict_event = NULL WHERE number = ?", {alert.number});
      alert.verdict.clear();
      reopened.insert(alert.latest.id);
    }
    return reopened;
  }

  /// The case of each alert that is to get one, or to change it. A run groups its alerts afresh,
  /// and a small change in the ranking regroups many. So a stored case never splits: a group
  /// gathers in the case that has most of its alerts, and takes those of another only if they are
  /// most of it.
  std::map<std::string, Index> assign_cases() {
    std::map<Index, Index> open_in;
    for (const auto& entry : alerts_)
      open_in[entry.second.case_number] += Index(!entry.second.is_closed());
    // Each group's ids, by the case that they are in; 0 for none.
    std::map<double, std::map<Index, std::vector<std::string>>> groups;
    for (const auto& [id, group] : run_.alerting) {
      const auto stored = alerts_.find(id);
      if (std::isnan(group) || (stored != alerts_.end() && stored->second.is_closed())) continue;
      groups[group][stored == alerts_.end() ? 0 : stored->second.case_number].push_back(id);
    }

    std::map<std::string, Index> cases;
    for (auto& entry : groups) {
      auto& by_case = entry.second;
      const auto newcomers = std::move(by_case[0]);
      by_case.erase(0);
      const auto largest = std::ranges::max_element(
          by_case, {}, [](const auto& part) { return part.second.size(); });
      Index home = by_case.empty() ? 0 : largest->first;
      const auto has_room = [&](const auto& ids) {
        return open_in[home] + std::ssize(ids) <= most_open_in_a_case;
      };
      const auto admit = [&](const auto& ids) {
        for (const auto& id : ids) cases[id] = home;
        open_in[home] += std::ssize(ids);
      };
      for (const auto& [number, ids] : by_case) {
        if (number == home || 2 * std::ssize(ids) <= open_in[number] || !has_room(ids)) continue;
        admit(ids);
        open_in[number] -= std::ssize(ids);
      }
      if (newcomers.empty()) continue;
      if (home == 0 || !has_room(newcomers))
        home = database_.change("INSERT INTO cases (run) VALUES (?)", {number_});
      admit(newcomers);
    }
    return cases;
  }

  void raise(const std::string& id, Index case_number) {
    const auto now = finding_on(id);
    database_.change(
        "INSERT INTO alerts (id, case_number, rank, score, reason, hits, stake, last_payment, "
        "  period_end) VALUES (?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?)",
        {id, case_number, now.rank, now.score, now.reason, text_of_hits(now.hits), now.stake,
         now.last_payment, now.period_end});
    keep_evidence(id, "raised", "raised");
  }

  void move(const Alert& alert, Index case_number) {
    if (case_number == 0) return;
    database_.change("UPDATE alerts SET case_number = ? WHERE number = ?",
                     {case_number, alert.number});
    database_.change("INSERT INTO log (event, alert, case_number, run) VALUES ('moved', ?, ?, ?)",
                     {alert.number, case_number, number_});
  }

  [[nodiscard]] bool has_changed(const std::string& id) const {
    auto kept = database_.query(
        "SELECT evidence_hits, evidence_stake, evidence_until, evidence_hits IS NULL FROM alerts "
        "WHERE id = ?",
        {id});
    kept.next();
    // An alert that a reviewer opened has no evidence yet.
    if (kept.integer(3) != 0) return true;
    if (has_new_hit(finding_on(id).hits, hits_in_text(kept.text(0)))) return true;
    if (std::isnan(kept.number(2))) return false;
    const double added = run_.stake_after(id, kept.number(2));
    return added > 0 && added >= share_that_changes * kept.number(1);
  }

  void keep_evidence(const std::string& id, std::string_view state, std::string_view event) {
    const auto now = finding_on(id);
    database_.change(
        "UPDATE alerts SET state = ?, state_run = ?, evidence_hits = ?, evidence_stake = ?, "
        "evidence_until = ? WHERE id = ?",
        {state, number_, text_of_hits(now.hits), now.stake, now.last_payment, id});
    database_.change(
        "INSERT INTO log (event, alert, case_number, run, rank, score, reason, evidence) "
        "SELECT ?, number, case_number, ?, ?, ?, ?, ? FROM alerts WHERE id = ?",
        {event, number_, now.rank, now.score, now.reason, run_.evidence(id), id});
  }

  Database& database_;
  const Run& run_;
  Index number_;
  std::unordered_map<std::string, Alert> alerts_;
};

}  // namespace

bool Store::record(const Run& run) {
  Database::Transaction transaction(database_);
  require_ranked(run.ranked);
  if (is_past(run.fingerprint, run.last_payment)) return false;
  Index number =
      database_.integer("SELECT number FROM runs WHERE fingerprint = ?", {run.fingerprint});
  if (number == 0) {
    number = database_.change(
        "INSERT INTO runs (fingerprint, ranked, period_end, description) VALUES (?, ?, ?, ?)",
        {run.fingerprint, run.ranked, run.period_end, run.description});
    std::vector<std::uint32_t> checksums(run.ids.size());
    for (Index row = 0; row < run.ids.size(); ++row) checksums[row] = checksum_of_id(run.ids[row]);
    database_.change("DELETE FROM latest_ids");
    database_.change("INSERT INTO latest_ids VALUES (?)", {std::as_bytes(std::span(checksums))});
  }
  Recorder(database_, run, number, alerts()).record();
  transaction.commit();
  return true;
}

}  // namespace graphad::store
