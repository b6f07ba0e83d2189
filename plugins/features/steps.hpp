// The steps of this family. Each one's manifest says what it does.
#pragma once

#include <graphad/plugin.hpp>

namespace graphad::features {

void run_account_features(const Call& call);

}  // namespace graphad::features
