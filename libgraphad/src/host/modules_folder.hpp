#pragma once

#include <filesystem>

namespace graphad {

/// Where graphad's own modules are installed. Empty if they are not, as in a static link.
[[nodiscard]] std::filesystem::path modules_folder();

}  // namespace graphad
