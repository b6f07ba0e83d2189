#pragma once

#include <functional>
#include <graphad/arrays.hpp>

namespace graphad {

class Call;

/// A range of items handed to one thread.
struct Block {
  Index begin = 0;
  Index end = 0;
  Index index = 0;  ///< Its position among the blocks.
  int worker = 0;   ///< Below Workers::threads: picks scratch space, and must not affect results.
};

/// The threads that a computation may use, and its way to learn that it was cancelled.
/// Blocks are cut by size alone, so results need not depend on the number of threads.
struct Workers {
  int threads = 1;
  std::function<void()> on_poll{};

  /// Throws if the run was cancelled. The loops below ask before each block.
  void poll() const {
    if (on_poll) on_poll();
  }
  /// For work inside a block: one thread, the same cancellation.
  [[nodiscard]] Workers serial() const { return {1, on_poll}; }

  /// If blocks throw, the exception of the earliest is rethrown.
  void for_blocks(Index count, Index block_size, const std::function<void(Block)>& body) const;
  /// For items that are each a sizeable piece of work.
  void for_each(Index count, const std::function<void(Index)>& body) const;
  /// Adds the blocks' results in order.
  [[nodiscard]] double sum(Index count, Index block_size,
                           const std::function<double(Block)>& body) const;
};

[[nodiscard]] Workers workers_of(const Call& call);

[[nodiscard]] constexpr Index block_count(Index count, Index block_size) {
  return (count + block_size - 1) / block_size;
}

}  // namespace graphad

/// Compiles a function for AVX2 as well, to be chosen at run time. Only for `noexcept` raw loops:
/// an exception that leaves a clone aborts.
#if defined(__x86_64__) && !defined(__clang__)
#define GRAPHAD_VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define GRAPHAD_VECTORISED
#endif
