#pragma once

namespace graphad {

/// Holds OpenBLAS at one thread while any guard lives, then restores its count. We work in parallel
/// above it, and its results change with its threads. The count belongs to the whole process: this
/// is the one piece of global state that a run touches.
class BlasGuard {
 public:
  BlasGuard();
  BlasGuard(const BlasGuard&) = delete;
  BlasGuard& operator=(const BlasGuard&) = delete;
  ~BlasGuard();

 private:
  int openmp_threads_;
};

}  // namespace graphad
