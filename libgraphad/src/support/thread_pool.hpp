#pragma once

#include <functional>

namespace graphad {

/// Calls work(0) on this thread, and work(1) to work(threads - 1) on others if they wake before the
/// first call returns. So each call must take tasks until none is left, and must not throw.
///
/// OpenMP would make every loop wait for its slowest thread, which on a busy machine may not be
/// running at all, and its threads do not survive `fork`. Inside `work`, no further thread joins.
void share_work(int threads, const std::function<void(int worker)>& work);

}  // namespace graphad
