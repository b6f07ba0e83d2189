#pragma once

namespace graphad {

/// The threads that a run uses unless it is told: as many as OpenMP would, which follows the
/// affinity mask, OMP_NUM_THREADS and threadpoolctl; but no more than a container's CPU quota.
[[nodiscard]] int default_threads();

/// In bytes: the machine's memory and swap, or a container's or a ulimit's bound if that is less.
[[nodiscard]] double usable_memory();

}  // namespace graphad
