#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <fstream>
#include <latch>

#include "support/parallel.hpp"
#include "support/platform.hpp"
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

TEST_CASE("a forked child works on two threads, as its parent did") {
  const auto meet = [] {
    std::latch both(2);
    Workers{2}.for_each(2, [&](Index) { both.arrive_and_wait(); });
  };
  meet();
  const pid_t child = ::fork();
  if (child == 0) {
    ::alarm(120);  // Only ends a test that would otherwise hang.
    meet();
    ::_exit(0);
  }
  int status = -1;
  ::waitpid(child, &status, 0);
  CHECK(status == 0);
}

TEST_CASE("the tightest quota of a control group and those above it counts") {
  const auto root =
      std::filesystem::temp_directory_path() / ("graphad-quota-" + std::to_string(::getpid()));
  const auto put = [&](const char* file, const char* text) {
    std::filesystem::create_directories((root / file).parent_path());
    std::ofstream(root / file) << text;
  };
  put("proc/self/cgroup", "0::/batch/job\n");
  put("sys/fs/cgroup/batch/job/cpu.max", "max 100000\n");
  CHECK(std::isinf(processor_quota(root)));
  put("sys/fs/cgroup/batch/cpu.max", "250000 100000\n");
  CHECK(processor_quota(root) == 2.5);

  put("proc/self/cgroup", "5:cpuset:/batch\n4:cpu,cpuacct:/docker/1f\n");
  put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "75000\n");
  put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n");
  CHECK(processor_quota(root) == 1.5);
  std::filesystem::remove_all(root);
}

}  // namespace graphad
