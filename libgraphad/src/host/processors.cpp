#include "host/processors.hpp"

#include <omp.h>

#include <algorithm>
#include <cmath>

#include "support/platform.hpp"

namespace graphad {

int default_threads() {
  static const double quota = std::ceil(processor_quota());
  return int(std::min<double>(omp_get_max_threads(), quota));
}

}  // namespace graphad
