#pragma once

#include "host/json.hpp"

namespace graphad {

/// For a summary: the "time" now, in UTC, and the versions of the compiler and the "libraries". A
/// step notes the version of a library that only its module uses.
[[nodiscard]] Json provenance();

}  // namespace graphad
