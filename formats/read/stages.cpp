#include "formats/read/stages.hpp"

#include <condition_variable>
#include <exception>
#include <limits>
#include <mutex>

namespace graphad {
namespace {

class StageSchedule {
 public:
  StageSchedule(const std::vector<Stage>& stages, int slots)
      : stages_(stages), slots_(slots), done_(stages.size()), busy_(stages.size()) {}

  void work() {
    std::unique_lock lock(mutex_);
    while (done_.back() < end_) {
      const auto stage = ready_stage();
      if (stage < 0) {
        changed_.wait(lock);
        continue;
      }
      const Index block = done_[stage];
      busy_[stage] = true;
      lock.unlock();
      bool passed = false;
      std::exception_ptr failure;
      try {
        passed = stages_[stage](int(block % slots_));
      } catch (...) {
        failure = std::current_exception();
      }
      lock.lock();
      busy_[stage] = false;
      if (passed) {
        ++done_[stage];
      } else if (block < end_) {
        end_ = block;
        failure_ = failure;
      }
      changed_.notify_all();
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  /// The latest, whose block is likeliest to be in the cache.
  [[nodiscard]] Index ready_stage() const {
    for (auto stage = std::ssize(stages_) - 1; stage >= 0; --stage) {
      const Index available = stage == 0 ? done_.back() + slots_ : done_[stage - 1];
      if (!busy_[stage] && done_[stage] < std::min(available, end_)) return stage;
    }
    return -1;
  }

  const std::vector<Stage>& stages_;
  int slots_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Index> done_;
  std::vector<bool> busy_;
  Index end_ = std::numeric_limits<Index>::max();
  std::exception_ptr failure_;
};

}  // namespace

void run_stages(const Workers& workers, const std::vector<Stage>& stages) {
  const auto threads = std::min<Index>(workers.threads, std::ssize(stages));
  StageSchedule schedule(stages, threads > 1 ? stage_slots : 1);
  workers.for_each(threads, [&](Index) { schedule.work(); });
  schedule.rethrow();
}

}  // namespace graphad
