#include "jobs/stream/path_lock.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include "support/platform.hpp"

namespace graphad {

PathLock::PathLock(const std::filesystem::path& path) {
  std::error_code fault;
  const auto real =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, fault), fault);
  folder_ = ::open(real.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder_ < 0) return;

  // Each name has a byte of its own. A folder takes only shared locks.
  const auto name = real.filename().string();
  contested_ = join_lock_on_byte(
      folder_, crc32_z(0, reinterpret_cast<const Bytef*>(name.data()), name.size()));
}

PathLock::~PathLock() {
  if (folder_ >= 0) ::close(folder_);
}

}  // namespace graphad
