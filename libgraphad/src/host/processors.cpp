#include "host/processors.hpp"

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace graphad {
namespace {

/// In processors. A container sees its own control group as the root, in version 2 or 1.
double processor_quota() {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)) {
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") >> quota;
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::ceil(quota / period) : HUGE_VAL;
}

}  // namespace

int default_threads() {
  static const double quota = processor_quota();
  return int(std::min<double>(omp_get_max_threads(), quota));
}

}  // namespace graphad
