// The steps of this family. Each one's manifest says what it does.
#pragma once

#include <graphad/plugin.hpp>

namespace graphad::features {

void run_account_features(const Call& call);
void run_egonet_excess(const Call& call);
void run_neighbour_contrast(const Call& call);
void run_neighbour_means(const Call& call);
void run_scheme_surprise(const Call& call);
void run_table_features(const Call& call);

}  // namespace graphad::features
