#include "support/parallel.hpp"

#include <atomic>
#include <exception>
#include <graphad/plugin.hpp>
#include <mutex>
#include <numeric>

#include "support/thread_pool.hpp"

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
  std::atomic<Index> next = 0;
  std::exception_ptr failure;
  std::mutex failing;
  share_work(int(std::min<Index>(threads, blocks)), [&](int worker) {
    for (Index index = next++; index < first_failed; index = next++) {
      try {
        run(index, worker);
      } catch (...) {
        const std::scoped_lock lock(failing);
        if (index > first_failed) return;
        first_failed = index;
        failure = std::current_exception();
      }
    }
  });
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
