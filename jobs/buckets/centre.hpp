// The one process that leads a run by buckets. It goes through the run from the start each time,
// and skips what its folder shows to be done.
#pragma once

#include "graph/bucket.hpp"
#include "host/pipeline.hpp"
#include "jobs/buckets/budget.hpp"
#include "jobs/buckets/task.hpp"
#include "jobs/request.hpp"
#include "support/stopwatch.hpp"

namespace graphad::buckets {

class Centre {
 public:
  Centre(const Request& its_request, WorkFolder its_folder, Budget its_budget, Monitor& its_monitor)
      : request(its_request),
        folder(std::move(its_folder)),
        budget(its_budget),
        monitor(its_monitor) {}

  const Request& request;
  const WorkFolder folder;
  const Budget budget;
  Monitor& monitor;
  Index buckets = 0;
  double mail_bytes = 0;
  int lanes = 1;  ///< How many tasks run at once on this machine.

  /// Does the work unless the folder has its result. Either way, its warnings are given.
  Value once(const std::string& name, const std::function<Value()>& work);

  /// Runs a task for each bucket, or as many as the order says. Returns the sums of their reports'
  /// total.*, the greatest of their greatest.*, and the first one's other single numbers and
  /// `notes`.
  Value exchange(Json order);
  /// Of the last exchange, without what every task reports. They are deleted after the next, so
  /// only ask inside `once`.
  [[nodiscard]] std::vector<Value> reports() const;

  /// What is done from now on is this share of the run, and goes by this name.
  void begin_stage(const std::string& name, double share);

  /// Some accounts of each bucket, such as a sample or the top of the ranking.
  struct Selection {
    std::vector<std::vector<std::int32_t>> rows;  ///< By bucket.
    std::vector<AccountKey> keys;                 ///< Of all of them, rising.
    std::vector<std::int32_t> order;  ///< For each key, its place among the buckets' rows in turn.
  };
  [[nodiscard]] Selection select(
      const std::function<std::vector<std::int32_t>(Index bucket)>& rows_of) const;
  /// The selected rows of a value, by their keys. `adjust` may change each bucket's part.
  [[nodiscard]] Value collect(const std::string& name, const Selection& selection,
                              const std::function<void(Value&, Index bucket)>& adjust = {}) const;
  [[nodiscard]] std::shared_ptr<const Rows> rows_of(const Selection& selection) const;

 private:
  void show_progress(double share_of_exchange);

  Index exchanges_ = 0;
  Index last_tasks_ = 0;
  Stopwatch watch_;
  std::mutex mutex_;
  std::string stage_;
  double before_stage_ = 0;
  double stage_share_ = 0;
  Index stage_exchanges_ = 0;
  double skipped_ = 0;  ///< The share of the run that an earlier one did.
};

}  // namespace graphad::buckets
