// The steps of this family. Each one's manifest says what it does.
#pragma once

#include <graphad/plugin.hpp>

namespace graphad::queue {

void run_case_notes(const Call& call);
void run_feedback(const Call& call);
void run_key_graph(const Call& call);
void run_money_features(const Call& call);
void run_review_queue(const Call& call);

}  // namespace graphad::queue
