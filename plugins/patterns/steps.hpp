#pragma once

#include <graphad/plugin.hpp>

namespace graphad::patterns {

void run_patterns(const Call& call);
void run_cases(const Call& call);

}  // namespace graphad::patterns
