#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "tests/fuzz/targets.hpp"

namespace graphad {

TEST_CASE("each file of the fuzzers' corpus is read or refused, whole and cut short") {
  for (const auto& [name, target] : {std::pair{"edges", &fuzz::edges},
                                     {"inputs", &fuzz::inputs},
                                     {"tables", &fuzz::tables},
                                     {"model", &fuzz::model}}) {
    int files = 0;
    for (const auto& entry :
         std::filesystem::directory_iterator(std::filesystem::path(FUZZ_CORPUS) / name)) {
      std::ostringstream read;
      read << std::ifstream(entry.path(), std::ios::binary).rdbuf();
      const auto bytes = read.str();
      const auto path = entry.path().string();
      CAPTURE(path);
      for (std::size_t cut = 0; cut <= bytes.size(); cut += 1 + bytes.size() / 64) {
        CHECK_NOTHROW(target(std::string_view(bytes).substr(0, bytes.size() - cut)));
      }
      ++files;
    }
    CHECK(files > 0);
  }
}

}  // namespace graphad
