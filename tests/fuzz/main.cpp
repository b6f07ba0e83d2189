#include <cstdint>

#include "host/modules_folder.hpp"
#include "tests/fuzz/targets.hpp"

// With no modules, a Parquet file is refused: its parser is not ours.
std::filesystem::path graphad::modules_folder() { return {}; }

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  graphad::fuzz::FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
  return 0;
}
