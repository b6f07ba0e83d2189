#pragma once

#include <nlohmann/json_fwd.hpp>

namespace graphad {

/// Keeps keys in the order in which they were written.
using Json = nlohmann::ordered_json;

}  // namespace graphad
