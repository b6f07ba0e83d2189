#include <doctest/doctest.h>

#include <cmath>

#include "support/parallel.hpp"
#include "tests/support/steps.hpp"

namespace graphad {

TEST_CASE("a sum has the same bits with any number of threads") {
  const auto harmonic_sum = [](int threads) {
    return Workers{threads}.sum(100000, 64, [](Block block) {
      double sum = 0;
      for (Index i = block.begin; i < block.end; ++i) sum += 1 / double(i + 1);
      return sum;
    });
  };
  CHECK(harmonic_sum(1) == doctest::Approx(std::log(1e5) + 0.5772157));
  CHECK(harmonic_sum(2) == harmonic_sum(1));
  CHECK(harmonic_sum(7) == harmonic_sum(1));
}

TEST_CASE("of several failing blocks, the earliest is reported") {
  const auto fail_from_five = [](Index item) {
    if (item >= 5) throw Error("failed", std::to_string(item));
  };
  CHECK(testing::error_of([&] { Workers{4}.for_each(50, fail_from_five); }) == "failed: 5");
}

}  // namespace graphad
