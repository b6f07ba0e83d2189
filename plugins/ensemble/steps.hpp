// The steps of this family. Each one's manifest says what it does.
#pragma once

#include <graphad/plugin.hpp>

namespace graphad::ensemble {

void run_combine_scores(const Call& call);
void run_stack(const Call& call);
void run_suspicion(const Call& call);

}  // namespace graphad::ensemble
