#pragma once

#include <graphad/plugin.hpp>

namespace graphad::connectivity {

void run_blend(const Call& call);
void run_connectivity(const Call& call);
void run_label_doubt(const Call& call);
void run_metric_view(const Call& call);

}  // namespace graphad::connectivity
