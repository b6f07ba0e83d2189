#include "host/blas_guard.hpp"

#include <cblas.h>
#include <omp.h>

#include <mutex>

namespace graphad {
namespace {

std::mutex guard_mutex;
int live_guards = 0;
int threads_before = 1;

}  // namespace

BlasGuard::BlasGuard() : openmp_threads_(omp_get_max_threads()) {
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

}  // namespace graphad
