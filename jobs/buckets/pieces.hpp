// The input, read once in pieces that each fit in memory.
#pragma once

#include "graph/bucket.hpp"
#include "jobs/buckets/work_folder.hpp"
#include "jobs/input/load.hpp"

namespace graphad::buckets {

/// A piece is a graph value with all its payments, one-ended ones too, and their `ids`.
[[nodiscard]] std::string piece_name(Index partition);
/// Has the `file`, `line` and `id` of each payment of a piece.
[[nodiscard]] std::string origins_name(Index partition);

/// Reads one partition of the input: all of it on one machine. Returns, as `about`, the "files"
/// and "schema" of a summary, and how many "pieces" it wrote. With no folder it writes none.
[[nodiscard]] Value read_pieces(const Json& input, const Replay& replay, const InMemory& memory,
                                Index piece_rows, const WorkFolder* folder, Index partition,
                                const Context& context, Monitor& monitor);

/// What the pieces of all partitions show together. `about` has their "pieces", each with its
/// "partition", "number" and "first" position, the counts of a summary's input, and a guess at the
/// number of "accounts". The arrays are those that every bucket's graph shares.
[[nodiscard]] Value survey_pieces(const WorkFolder& folder,
                                  std::span<const Index> pieces_by_partition);

/// Two spellings of one address have one hash.
[[nodiscard]] std::uint64_t account_hash(std::string_view id);
[[nodiscard]] inline std::int32_t home_of(std::string_view id, Index buckets) {
  return std::int32_t((account_hash(id) & UINT32_MAX) * buckets >> 32);
}

}  // namespace graphad::buckets
