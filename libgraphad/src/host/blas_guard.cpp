#include "host/blas_guard.hpp"

#include <cblas.h>
#include <omp.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "support/platform.hpp"

// OpenBLAS's pool of buffers. No header declares these, and a build may hide them.
extern "C" {
[[gnu::weak]] void* blas_memory_alloc(int position);
[[gnu::weak]] void blas_memory_free(void* buffer);
}

namespace graphad {
namespace {

std::mutex guard_mutex;
int live_guards = 0;
int threads_before = 1;

constexpr std::size_t buffer_bytes = std::size_t(129) << 20;
int buffers_mapped = 0;
bool buffers_exhausted = false;

rlim_t memory_limit() {
  rlimit addresses{};
  rlimit data{};
  ::getrlimit(RLIMIT_AS, &addresses);
  ::getrlimit(RLIMIT_DATA, &data);
  return std::min(addresses.rlim_cur, data.rlim_cur);
}

bool has_room_for_buffer() {
  void* trial =
      ::mmap(nullptr, buffer_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return trial != MAP_FAILED && ::munmap(trial, buffer_bytes) == 0;
}

/// OpenBLAS maps a buffer for each concurrent caller and keeps it, but retries for ever if that
/// fails. So under a limit they are mapped beforehand. Returns how many callers have one.
int reserve_buffers(int callers) {
  const rlim_t limit = memory_limit();
  if (limit == RLIM_INFINITY || blas_memory_alloc == nullptr) return callers;
  // Most of the limit is left for the data.
  const int wanted = int(std::clamp<rlim_t>(limit / 3 / buffer_bytes, 1, callers));
  const std::scoped_lock lock(guard_mutex);
  if (buffers_mapped < wanted && !buffers_exhausted) {
    std::vector<void*> held;
    held.reserve(wanted);
    while (std::ssize(held) < buffers_mapped ||
           (std::ssize(held) < wanted && has_room_for_buffer())) {
      held.push_back(blas_memory_alloc(0));
    }
    for (void* buffer : held) blas_memory_free(buffer);
    if (held.empty()) throw std::bad_alloc();
    buffers_mapped = int(held.size());
    // A stream's step must not get more threads in a later call than it was opened with.
    buffers_exhausted = buffers_mapped < wanted;
  }
  return std::min(wanted, buffers_mapped);
}

}  // namespace

BlasGuard::BlasGuard(int callers)
    : callers_(reserve_buffers(callers)), openmp_threads_(omp_get_max_threads()) {
  // An OpenMP build takes its count from the thread that calls it.
  if (openblas_get_parallel() == OPENBLAS_OPENMP) omp_set_num_threads(1);
  const std::scoped_lock lock(guard_mutex);
  if (live_guards++ > 0) return;
  threads_before = openblas_get_num_threads();
  if (threads_before > 1) openblas_set_num_threads(1);
}

BlasGuard::~BlasGuard() {
  const std::scoped_lock lock(guard_mutex);
  if (--live_guards == 0 && threads_before > 1) openblas_set_num_threads(threads_before);
  omp_set_num_threads(openmp_threads_);
}

void restart_without_blas_threads_if_limited(char** argv) {
  constexpr const char* setting = "OPENBLAS_NUM_THREADS";
  const char* given = std::getenv(setting);
  if (memory_limit() == RLIM_INFINITY || openblas_get_num_threads() == 1) return;
  if (given != nullptr && std::string_view(given) == "1") return;
  ::setenv(setting, "1", 1);
  ::execv(own_file().c_str(), argv);
}

}  // namespace graphad
