#include "support/parallel.hpp"

#include <omp.h>

#include <atomic>
#include <exception>
#include <graphad/plugin.hpp>
#include <numeric>

namespace graphad {

void Workers::for_blocks(Index count, Index block_size,
                         const std::function<void(Block)>& body) const {
  const Index blocks = block_count(count, block_size);
  const auto run = [&](Index index, int worker) {
    poll();
    body({index * block_size, std::min(count, (index + 1) * block_size), index, worker});
  };
  if (threads <= 1 || blocks <= 1) {
    for (Index index = 0; index < blocks; ++index) run(index, 0);
    return;
  }

  std::atomic<Index> first_failed = blocks;
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) num_threads(int(std::min<Index>(threads, blocks)))
  for (Index index = 0; index < blocks; ++index) {
    if (index > first_failed.load(std::memory_order_relaxed)) continue;
    try {
      run(index, omp_get_thread_num());
    } catch (...) {
#pragma omp critical(graphad_failure)
      if (index < first_failed) {
        first_failed = index;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void Workers::for_each(Index count, const std::function<void(Index)>& body) const {
  for_blocks(count, 1, [&](Block block) { body(block.index); });
}

double Workers::sum(Index count, Index block_size, const std::function<double(Block)>& body) const {
  std::vector<double> parts(block_count(count, block_size));
  for_blocks(count, block_size, [&](Block block) { parts[block.index] = body(block); });
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

Workers workers_of(const Call& call) {
  return {call.threads(), [call] { call.progress(); }};
}

}  // namespace graphad
