#pragma once

#include <vector>

#include "support/parallel.hpp"

namespace graphad {

/// Takes the block in a slot one stage further. The first stage fills it, or returns false at the
/// end.
using Stage = std::function<bool(int slot)>;

/// How many blocks `run_stages` has under way at once.
constexpr int stage_slots = 6;

/// Passes blocks through the stages. Each stage sees one block at a time, in order, so it may keep
/// state; different stages run side by side. If stages throw, the earliest block's exception is
/// rethrown, so nothing depends on the number of threads.
void run_stages(const Workers& workers, const std::vector<Stage>& stages);

}  // namespace graphad
