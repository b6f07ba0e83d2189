#include "support/thread_pool.hpp"

#include <omp.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace graphad {
namespace {

thread_local bool sharing_work = false;

/// Waking a thread takes about this long, and a solver's loops follow one another more closely.
template <class Condition>
void spin_briefly_until(const Condition& condition) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(50);
  while (!condition() && std::chrono::steady_clock::now() < end) continue;
}

class ThreadPool {
 public:
  ThreadPool() = default;
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool() {
    {
      const std::scoped_lock lock(mutex_);
      closing_ = true;
    }
    offered_.notify_all();
    for (auto& thread : threads_) thread.join();
  }

  [[nodiscard]] bool was_forked() const { return process_ != ::getpid(); }

  void share(int threads, const std::function<void(int)>& work) {
    grow_to(threads - 1);
    std::unique_lock lock(mutex_);
    work_ = &work;
    places_ = threads - 1;
    lock.unlock();
    offered_.notify_all();

    work(0);

    lock.lock();
    places_ = 0;
    lock.unlock();
    const auto all_done = [&] { return working_ == 0; };
    spin_briefly_until(all_done);
    lock.lock();
    finished_.wait(lock, all_done);
  }

 private:
  /// Results do not depend on the number of threads, so one that the system refuses is not missed.
  void grow_to(int count) try {
    while (std::ssize(threads_) < count) threads_.emplace_back([this] { serve(); });
  } catch (const std::system_error&) {
    return;
  }

  void serve() {
    sharing_work = true;
    omp_set_num_threads(1);  // An OpenMP build of BLAS asks the thread that calls it.
    const auto is_wanted = [&] { return places_ > 0 || closing_; };
    while (true) {
      spin_briefly_until(is_wanted);
      std::unique_lock lock(mutex_);
      offered_.wait(lock, is_wanted);
      if (closing_) return;
      const int worker = places_--;
      const auto& work = *work_;
      ++working_;
      lock.unlock();
      work(worker);
      lock.lock();
      if (--working_ == 0) finished_.notify_one();
    }
  }

  pid_t process_ = ::getpid();
  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable offered_, finished_;
  const std::function<void(int)>* work_ = nullptr;
  // Changed under the mutex, and read without it while spinning.
  std::atomic<int> places_ = 0, working_ = 0;
  std::atomic<bool> closing_ = false;
};

/// A child has none of its parent's threads, so it cannot join them.
struct AbandonIfForked {
  void operator()(ThreadPool* pool) const {
    if (!pool->was_forked()) delete pool;
  }
};

}  // namespace

void share_work(int threads, const std::function<void(int)>& work) {
  if (sharing_work) return work(0);
  // One for each calling thread, so that runs side by side never wait for each other.
  thread_local std::unique_ptr<ThreadPool, AbandonIfForked> pool;
  if (!pool || pool->was_forked()) pool.reset(new ThreadPool);
  sharing_work = true;
  const std::unique_ptr<bool, void (*)(bool*)> reset(&sharing_work,
                                                     [](bool* flag) { *flag = false; });
  pool->share(threads, work);
}

}  // namespace graphad
