#pragma once

#include <graphad/graphad.hpp>

#include "jobs/execute.hpp"

namespace graphad {

[[nodiscard]] Result result_of(Config config, Finished finished);

}  // namespace graphad
