// The family's steps. Each one's manifest says what it does.
#pragma once

#include <graphad/plugin.hpp>

namespace graphad::dictionary {

void run_dictionary_error(const Call& call);

}  // namespace graphad::dictionary
