#pragma once

#include <array>

namespace graphad {

/// One node's entries in several columns. Eight fill a cache line, so fetching a neighbour costs
/// about the same for eight columns as for one.
template <int Width>
struct alignas(8 * Width) Pack : std::array<double, Width> {};

}  // namespace graphad
