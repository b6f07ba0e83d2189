#pragma once

#include <graphad/value.hpp>

namespace graphad {

/// Throws Error unless a value of a built-in type is as docs/values.md says, so that whatever reads
/// it may index freely. Linear in its size. Other types pass.
void check_value(const Value& value, bool has_ghosts = false);

}  // namespace graphad
