#include "jobs/stream/path_lock.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

namespace graphad {

PathLock::PathLock(const std::filesystem::path& path) {
  std::error_code fault;
  const auto real =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, fault), fault);
  folder_ = ::open(real.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder_ < 0) return;

  // Each name has a byte of its own. A folder takes only shared locks, so we take one, and then
  // ask whether anybody else's would stand in the way of an exclusive one.
  const auto name = real.filename().string();
  struct flock range{};
  range.l_type = F_RDLCK;
  range.l_start = off_t(crc32_z(0, reinterpret_cast<const Bytef*>(name.data()), name.size()));
  range.l_len = 1;
  if (::fcntl(folder_, F_OFD_SETLK, &range) != 0) return;
  range.l_type = F_WRLCK;
  contested_ = ::fcntl(folder_, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

PathLock::~PathLock() {
  if (folder_ >= 0) ::close(folder_);
}

}  // namespace graphad
