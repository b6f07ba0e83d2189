#include "support/platform.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace graphad {
namespace {

double quota_of_group(const std::filesystem::path& group) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? quota / period : HUGE_VAL;
}

}  // namespace

std::filesystem::path own_file() {
  static const char marker = 0;
  Dl_info info{};
  void* link = nullptr;
  dladdr1(&marker, &info, &link, RTLD_DL_LINKMAP);
  // The program's own entry has an empty name.
  const std::string_view name = static_cast<const link_map*>(link)->l_name;
  return std::filesystem::canonical(name.empty() ? "/proc/self/exe" : name);
}

std::filesystem::path descriptors_folder() { return "/proc/self/fd"; }

std::string path_of_descriptor(int descriptor) {
  return descriptors_folder() / std::to_string(descriptor);
}

int unnamed_file_flags() {
  return ::access(descriptors_folder().c_str(), X_OK) == 0 ? O_WRONLY | O_TMPFILE : 0;
}

int open_memory_file() { return ::memfd_create("graphad", MFD_CLOEXEC); }

bool join_lock_on_byte(int descriptor, std::size_t byte) {
  struct flock range{};
  range.l_type = F_RDLCK;
  range.l_start = off_t(byte);
  range.l_len = 1;
  if (::fcntl(descriptor, F_OFD_SETLK, &range) != 0) return false;
  // Only the locks of others would stand in the way of an exclusive one.
  range.l_type = F_WRLCK;
  return ::fcntl(descriptor, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

void advise_huge_pages(void* start, std::size_t bytes) { ::madvise(start, bytes, MADV_HUGEPAGE); }

double processor_quota(const std::filesystem::path& root) {
  double quota = HUGE_VAL;
  std::ifstream memberships(root / "proc/self/cgroup");
  // Each line is NUMBER:CONTROLLERS:PATH, and version 2 names no controllers.
  for (std::string number, controllers, path; std::getline(memberships, number, ':') &&
                                              std::getline(memberships, controllers, ':') &&
                                              std::getline(memberships, path);) {
    const bool unified = controllers.empty();
    if (!unified && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    // A container may see its own group at the top, whatever the path says.
    auto group = root / (unified ? "sys/fs/cgroup" : "sys/fs/cgroup/cpu");
    quota = std::min(quota, quota_of_group(group));
    for (const auto& name : std::filesystem::path(path).relative_path()) {
      quota = std::min(quota, quota_of_group(group /= name));
    }
  }
  return quota;
}

}  // namespace graphad
