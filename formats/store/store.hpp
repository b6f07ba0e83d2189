// What outlasts a run: alerts, cases, their evidence, and a log that only grows.
#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <set>

#include "formats/store/database.hpp"

namespace graphad::store {

/// Such as "alert-17" and "case-5"; empty for 0.
[[nodiscard]] std::string alert_name(Index number);
[[nodiscard]] std::string case_name(Index number);

/// What rules and the watch list have against an id: the name of each rule that it hit, and an
/// entry for each watched id that it is or deals with.
using Hits = std::set<std::string>;
[[nodiscard]] bool has_new_hit(const Hits& now, const Hits& known);

/// What one run found about one id. A figure that it does not have is NaN.
struct Finding {
  std::string id{};
  double rank = NAN;
  double score = NAN;
  std::string reason{};
  Hits hits{};
  double stake = NAN;         ///< The money at stake.
  double last_payment = NAN;  ///< Its time.
  double period_end = NAN;    ///< That of the run.
};

/// An id has one alert for the life of the store.
struct Alert {
  Index number = 0;
  Index case_number = 0;  ///< 0 if it is in none.
  std::string status{};   ///< "new", "open", "changed", "closed" or "reopened".
  Finding latest{};       ///< With no rank if the latest run did not have the id.
  double raised = NAN;    ///< When, in Unix seconds.

  /// The verdict in force: "bad", "good", "escalated" or "".
  std::string verdict{}, reviewer{}, note{};
  double reviewed = NAN;
  Index verdict_event = 0;
  /// What the reviewer could see: the id's last payment, the end of the run's period, and the hits.
  double covered_until = NAN;
  double seen_until = NAN;
  Hits covered_hits{};

  [[nodiscard]] bool is_closed() const { return verdict == "bad" || verdict == "good"; }
};

struct Event {
  Index number = 0;
  double time = 0;
  std::string event{};  ///< "raised", "changed", "reopened", "moved", "verdict" or "note".
  std::string id{};
  Index alert = 0, case_number = 0, run = 0;
  std::string verdict{}, reviewer{}, note{};
  double rank = NAN, score = NAN;
  std::string reason{};
  std::string evidence{};  ///< JSON.
};

struct Review {
  std::string verdict{};  ///< "bad", "good" or "escalated"; empty for a note alone.
  std::string note{};
  std::string reviewer{};
  /// A verdict on a case passes over the members that have their own. Once all have one, it settles
  /// those that are escalated.
  bool of_case = false;
};

/// A finished run, as the store asks about it.
struct Run {
  struct Alerting {
    std::string id;
    double group = NAN;  ///< Those with the same number form a case.
  };

  std::string fingerprint{};  ///< Of the input: the same again is the same run.
  std::string ranked{};       ///< Such as "accounts".
  std::string description{};  ///< JSON: what was read, and how it was scored.
  TextView ids{};
  double last_payment = NAN;
  double period_end = NAN;           ///< As `last_payment`, but for a few that may be misdated.
  std::vector<Alerting> alerting{};  ///< The head of the queue, in order.
  /// Cleared alerts as they were when the run began. One with a later verdict stays closed.
  std::vector<Alert> reopening{};

  std::function<std::optional<Finding>(const std::string& id)> find{};
  std::function<std::string(const std::string& id)> evidence{};
  std::function<double(const std::string& id, double time)> stake_after{};
};

/// One SQLite file, which several programs may use at once. Each change is on the disk when its
/// call returns, or was not made at all. One object is for one thread at a time.
class Store {
 public:
  enum class Mode : std::uint8_t { existing, create };

  /// Throws Error, and leaves the file as it was, if that is locked, damaged, of a later version or
  /// not a store. An empty path gives a store in memory.
  Store(const std::filesystem::path& path, Mode mode);

  /// Whether there is anything at the path to open.
  [[nodiscard]] static bool exists(const std::filesystem::path& path);
  /// Returns the path, or throws Error if there is not.
  static std::filesystem::path require_existing(const std::filesystem::path& path);

  /// The queue: open alerts by their latest rank, and then the closed ones.
  [[nodiscard]] std::vector<Alert> alerts() const { return select_alerts(nullptr); }
  [[nodiscard]] std::optional<Alert> alert_on(const std::string& id) const;
  /// Oldest first.
  [[nodiscard]] std::vector<Event> log() const { return select_events(nullptr); }
  [[nodiscard]] std::vector<Event> log_of(const std::string& id) const {
    return select_events(&id);
  }

  [[nodiscard]] bool has_run(const std::string& fingerprint) const;
  /// Whether the store has moved on from such a run: it has had the same input and another since,
  /// or its latest period ends after this one's last payment.
  [[nodiscard]] bool is_past(const std::string& fingerprint, double last_payment) const;
  /// Throws Error if the store's runs ranked something else.
  void require_ranked(const std::string& ranked) const;

  /// Raises, changes and reopens alerts, and carries the ids of cases on. The latest run may come
  /// again, and then adds only what new verdicts have brought to the head of the queue. For a
  /// run that `is_past` nothing is written, and the result is false.
  bool record(const Run& run);

  /// `name` is an id, an alert or a case. An id of the latest run that has no alert gets one.
  /// Returns the alerts that were reviewed, as they are now.
  std::vector<Alert> review(const std::string& name, Review review);
  /// For a reviewer who looks at a run of their own, which may not be the latest.
  std::vector<Alert> review(const std::vector<Finding>& seen, const Review& review);

 private:
  [[nodiscard]] std::vector<Alert> select_alerts(const std::string* id) const;
  [[nodiscard]] std::vector<Event> select_events(const std::string* id) const;
  [[nodiscard]] Finding named_by(const std::string& name) const;
  [[nodiscard]] std::vector<Finding> members_of(const std::string& name) const;
  [[nodiscard]] std::vector<Finding> awaiting_verdict(const std::vector<Finding>& members) const;
  std::vector<Alert> add_review(const std::vector<Finding>& seen, const Review& review);

  Database database_;
};

/// The store remembers the ids of its latest run by this, to tell a typing error from an id that
/// never alerted.
[[nodiscard]] std::uint32_t checksum_of_id(std::string_view id);

/// Hits are kept as a JSON list.
[[nodiscard]] std::string text_of_hits(const Hits& hits);
[[nodiscard]] Hits hits_in_text(const std::string& text);

}  // namespace graphad::store
