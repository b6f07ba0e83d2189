#pragma once

namespace graphad {

/// Holds OpenBLAS at one thread while any guard lives, then restores its count. We work in parallel
/// above it, and its results change with its threads. The count belongs to the whole process: this
/// is the one piece of global state that a run touches.
class BlasGuard {
 public:
  /// `callers` threads are to call OpenBLAS. Throws std::bad_alloc if there is room for none.
  explicit BlasGuard(int callers = 1);
  BlasGuard(const BlasGuard&) = delete;
  BlasGuard& operator=(const BlasGuard&) = delete;
  ~BlasGuard();

  /// As many as were asked for, unless memory is limited.
  [[nodiscard]] int callers() const { return callers_; }

 private:
  int callers_;
  int openmp_threads_;
};

/// OpenBLAS starts idle threads before `main`. Under a limit on memory they may wait for ever for
/// their buffers, so this then replaces the process by one that starts none.
void restart_without_blas_threads_if_limited(char** argv);

}  // namespace graphad
