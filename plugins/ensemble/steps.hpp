// The steps of this family. Each one's manifest says what it does.
#pragma once

#include <graphad/plugin.hpp>

namespace graphad::ensemble {

void run_combine_scores(const Call& call);
void run_core_distance(const Call& call);
void run_covariance_distance(const Call& call);
void run_isolation_forest(const Call& call);
void run_stack(const Call& call);
void run_suspicion(const Call& call);
void run_tail_sum(const Call& call);

}  // namespace graphad::ensemble
