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

class Recorder {
 public:
  Recorder(Database& database, const Run& run, Index number, const std::vector<Alert>& stored)
      : database_(database), run_(run), number_(number) {
    for (const auto& alert : stored) alerts_.emplace(alert.latest.id, alert);
  }

  void record() {
    for (const auto& entry : alerts_) refresh(entry.second);
    const auto reopened = reopen();
    const auto cases = case_of_each_group();
    for (const auto& [id, group] : run_.alerting) {
      const Index case_number = std::isnan(group) ? 0 : cases.at(group);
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
        "UPDATE alerts SET rank = ?, score = ?, reason = ?, stake = ?, last_payment = ? "
        "WHERE number = ?",
        {now->rank, now->score, now->reason, now->stake,
         std::fmax(now->last_payment, alert.latest.last_payment), alert.number});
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

  /// A group takes over a stored case if the alerts that they share are at least half of either.
  /// Where cases split or merge, the largest overlap has the id, and then the oldest case.
  std::map<double, Index> case_of_each_group() {
    std::map<Index, Index> case_sizes;
    for (const auto& entry : alerts_)
      case_sizes[entry.second.case_number] += Index(!entry.second.is_closed());
    std::map<double, Index> group_sizes;
    // Of the shared alerts, first those that were at the head of the last run too, and then all.
    using Overlap = std::pair<Index, Index>;
    std::map<std::pair<Index, double>, Overlap> shared;
    for (const auto& [id, group] : run_.alerting) {
      if (std::isnan(group)) continue;
      ++group_sizes[group];
      const auto stored = alerts_.find(id);
      if (stored == alerts_.end() || stored->second.case_number == 0) continue;
      auto& overlap = shared[{stored->second.case_number, group}];
      overlap.first += Index(stored->second.latest.rank <= double(run_.alerting.size()));
      ++overlap.second;
    }
    std::vector<std::pair<std::pair<Index, double>, Overlap>> overlaps(shared.begin(),
                                                                       shared.end());
    std::ranges::stable_sort(overlaps, std::greater{}, [](auto& entry) { return entry.second; });

    std::map<double, Index> cases;
    std::set<Index> taken;
    for (const auto& [pair, overlap] : overlaps) {
      const auto [stored, group] = pair;
      if (2 * overlap.second < std::min(case_sizes[stored], group_sizes[group])) continue;
      if (!cases.contains(group) && taken.insert(stored).second) cases[group] = stored;
    }
    for (const auto& entry : group_sizes) {
      if (!cases.contains(entry.first))
        cases[entry.first] = database_.change("INSERT INTO cases (run) VALUES (?)", {number_});
    }
    return cases;
  }

  void raise(const std::string& id, Index case_number) {
    const auto now = finding_on(id);
    database_.change(
        "INSERT INTO alerts (id, case_number, rank, score, reason, stake, last_payment) "
        "VALUES (?, nullif(?, 0), ?, ?, ?, ?, ?)",
        {id, case_number, now.rank, now.score, now.reason, now.stake, now.last_payment});
    keep_evidence(id, "raised", "raised");
  }

  void move(const Alert& alert, Index case_number) {
    if (case_number == 0 || case_number == alert.case_number) return;
    database_.change("UPDATE alerts SET case_number = ? WHERE number = ?",
                     {case_number, alert.number});
    database_.change("INSERT INTO log (event, alert, case_number, run) VALUES ('moved', ?, ?, ?)",
                     {alert.number, case_number, number_});
  }

  [[nodiscard]] bool has_changed(const std::string& id) const {
    auto kept = database_.query(
        "SELECT evidence_rule, evidence_stake, evidence_until, evidence_rule IS NULL FROM alerts "
        "WHERE id = ?",
        {id});
    kept.next();
    // An alert that a reviewer opened has no evidence yet.
    if (kept.integer(3) != 0) return true;
    const auto rule = finding_on(id).rule;
    if (!rule.empty() && rule != kept.text(0)) return true;
    if (std::isnan(kept.number(2))) return false;
    const double added = run_.stake_after(id, kept.number(2));
    return added > 0 && added >= share_that_changes * kept.number(1);
  }

  void keep_evidence(const std::string& id, std::string_view state, std::string_view event) {
    const auto now = finding_on(id);
    database_.change(
        "UPDATE alerts SET state = ?, state_run = ?, evidence_rule = ?, evidence_stake = ?, "
        "evidence_until = ? WHERE id = ?",
        {state, number_, now.rule, now.stake, now.last_payment, id});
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
  Index number =
      database_.integer("SELECT number FROM runs WHERE fingerprint = ?", {run.fingerprint});
  if (number > 0 && number < database_.integer("SELECT max(number) FROM runs")) return false;
  if (number == 0) {
    number = database_.change(
        "INSERT INTO runs (fingerprint, ranked, last_payment, description) VALUES (?, ?, ?, ?)",
        {run.fingerprint, run.ranked, run.last_payment, run.description});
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
