#include "host/processors.hpp"

#include <omp.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <cmath>

#include "support/platform.hpp"

namespace graphad {

double usable_memory() {
  struct sysinfo machine{};
  ::sysinfo(&machine);
  rlimit limit{};
  ::getrlimit(RLIMIT_AS, &limit);
  double least = std::min(double(machine.totalram + machine.totalswap) * machine.mem_unit,
                          double(limit.rlim_cur));
  for (const char* path :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (double bound = 0; std::ifstream(path) >> bound) least = std::min(least, bound);
  }
  return least;
}

int default_threads() {
  static const double quota = std::ceil(processor_quota());
  return int(std::min<double>(omp_get_max_threads(), quota));
}

}  // namespace graphad
