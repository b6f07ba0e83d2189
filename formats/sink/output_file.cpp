#include "formats/sink/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <graphad/error.hpp>
#include <system_error>

namespace graphad {

OutputFile::OutputFile(std::filesystem::path path) : name_(std::move(path)), path_(name_) {
  struct stat existing{};
  const bool exists = ::stat(path_.c_str(), &existing) == 0;
  if (path_ == "-") {
    descriptor_ = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else if (exists && !S_ISREG(existing.st_mode)) {
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    if (exists) path_ = std::filesystem::canonical(path_);  // Write through a link.
    for (int attempt = 0; attempt == 0 || (descriptor_ < 0 && errno == EEXIST); ++attempt) {
      temporary_ = path_.parent_path() / fmt::format(".graphad-{}-{}.tmp", ::getpid(), attempt);
      descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    // A list of suspects that was private stays so.
    if (descriptor_ >= 0 && exists) ::fchmod(descriptor_, existing.st_mode & 0777);
  }
  if (descriptor_ < 0) {
    throw Error("cannot_create",
                fmt::format("{}: cannot create the file: {}; check its folder", path_.string(),
                            std::generic_category().message(errno)));
  }
}

OutputFile::~OutputFile() {
  ::close(descriptor_);
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  constexpr std::size_t capacity = 1 << 18;
  if (buffer_.size() + bytes.size() > capacity) flush();
  if (bytes.size() > capacity) {
    write_through(bytes);
  } else {
    buffer_.append(bytes);
  }
}

void OutputFile::flush() {
  write_through(buffer_);
  buffer_.clear();
}

void OutputFile::commit() {
  flush();
  if (temporary_.empty()) return;
  if (::fdatasync(descriptor_) != 0 || ::rename(temporary_.c_str(), path_.c_str()) != 0) fail();
  temporary_.clear();
}

void OutputFile::write_through(std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(written);
  }
}

void OutputFile::fail() const {
  const int cause = errno;
  throw Error(cause == EPIPE ? "closed_pipe" : "cannot_write",
              fmt::format("{}: cannot write: {}", path_ == "-" ? "standard output" : path_.string(),
                          std::generic_category().message(cause)),
              Error::Kind::failure);
}

}  // namespace graphad
