#include "formats/sink/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <charconv>
#include <graphad/error.hpp>
#include <tuple>

#include "support/platform.hpp"

namespace graphad {
namespace {

/// The descriptor that a name such as /dev/stdout stands for, or -1. Opening that name again would
/// lose the descriptor's position, and with it what `>>` was to keep.
int descriptor_named(const std::filesystem::path& path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  int number = -1;
  if (path.parent_path() == "/dev/fd" || path.parent_path() == descriptors_folder()) {
    const auto digits = path.filename().string();
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
  }
  return number;
}

/// Where a chain of links leads, whether or not a file is there yet.
std::filesystem::path link_target(std::filesystem::path path) {
  constexpr int most_links = 40;
  std::error_code fault;
  for (int links = 0; links < most_links && std::filesystem::is_symlink(path, fault); ++links) {
    if (descriptor_named(path) >= 0) break;
    path = path.parent_path() / std::filesystem::read_symlink(path, fault);
  }
  return path;
}

/// A file must not take the place of a standard descriptor that is closed.
int copy_above_standard(int descriptor) {
  return ::fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

int open_above_standard(const std::filesystem::path& path, int flags) {
  const int opened = ::open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (opened < 0 || opened > STDERR_FILENO) return opened;
  const int moved = copy_above_standard(opened);
  ::close(opened);
  return moved;
}

std::filesystem::path folder_of(const std::filesystem::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

/// Calls `create` with hidden names beside `path` until one is free, and returns that; or nothing.
template <class Create>
std::filesystem::path claim_temporary(const std::filesystem::path& path, const Create& create) {
  for (int attempt = 0;; ++attempt) {
    auto name = folder_of(path) / fmt::format(".graphad-{}-{}.tmp", ::getpid(), attempt);
    if (create(name)) return name;
    if (errno != EEXIST) return {};
  }
}

/// Tabs and line ends stay. In UTF-8, 0xc2 and a byte below 0xa0 are a control character too.
std::string with_controls_spelt(std::string_view text) {
  std::string shown;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = std::uint8_t(text[at]);
    if (byte == 0xc2 && at + 1 < text.size() && std::uint8_t(text[at + 1]) < 0xa0) {
      shown += fmt::format("\\xc2\\x{:02x}", std::uint8_t(text[++at]));
    } else if ((byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7f) {
      shown += fmt::format("\\x{:02x}", byte);
    } else {
      shown += text[at];
    }
  }
  return shown;
}

}  // namespace

OutputFile::OutputFile(std::filesystem::path path)
    : name_(std::move(path)), path_(link_target(name_)) {
  struct stat existing{};
  const bool exists = ::stat(path_.c_str(), &existing) == 0;
  if (const int inherited = descriptor_named(path_); inherited >= 0) {
    descriptor_ = copy_above_standard(inherited);
  } else if (exists && !S_ISREG(existing.st_mode)) {
    descriptor_ = open_above_standard(path_, O_WRONLY);
  } else if (exists && ((existing.st_mode & 0222) == 0 || ::access(path_.c_str(), W_OK) != 0)) {
    throw Error(
        "cannot_create",
        fmt::format("{}: is read-only; write to another file, or allow writing", name_.string()));
  } else {
    open_replacement();
    if (descriptor_ >= 0 && exists) {
      // A list of suspects that was private stays so. Only root may give a file away.
      std::ignore = ::fchown(descriptor_, existing.st_uid, existing.st_gid) == 0 ||
                    ::fchown(descriptor_, uid_t(-1), existing.st_gid) == 0;
      ::fchmod(descriptor_, existing.st_mode & 0777);
    }
  }
  if (descriptor_ < 0) {
    throw Error("cannot_create",
                fmt::format("{}: cannot create the file: {}; check its folder", name_.string(),
                            std::generic_category().message(errno)));
  }
  is_terminal_ = ::isatty(descriptor_) != 0;
}

void OutputFile::open_replacement() {
  replaces_ = true;
  // A file with no name leaves nothing behind, however the run ends. Not every file system has
  // them.
  if (const int unnamed = unnamed_file_flags(); unnamed != 0) {
    descriptor_ = open_above_standard(folder_of(path_), unnamed);
  }
  if (descriptor_ >= 0) return;
  temporary_ = claim_temporary(path_, [&](const auto& name) {
    descriptor_ = open_above_standard(name, O_WRONLY | O_CREAT | O_EXCL);
    return descriptor_ >= 0;
  });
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

void OutputFile::sync() {
  flush();
  // Pipes and terminals have nothing to sync.
  if (::fdatasync(descriptor_) != 0 && errno != EINVAL && errno != EROFS) fail();
}

void OutputFile::commit() {
  if (!replaces_) return flush();
  sync();
  if (temporary_.empty()) {
    temporary_ = claim_temporary(path_, [&](const auto& name) {
      return ::linkat(AT_FDCWD, path_of_descriptor(descriptor_).c_str(), AT_FDCWD, name.c_str(),
                      AT_SYMLINK_FOLLOW) == 0;
    });
  }
  if (temporary_.empty() || ::rename(temporary_.c_str(), path_.c_str()) != 0) fail();
  temporary_.clear();
  replaces_ = false;

  // The new name survives a power cut only once its folder is on the disk.
  const int folder = open_above_standard(folder_of(path_), O_RDONLY | O_DIRECTORY);
  if (folder < 0) return;
  ::fsync(folder);
  ::close(folder);
}

void OutputFile::write_through(std::string_view bytes) {
  std::string shown;
  if (is_terminal_) bytes = shown = with_controls_spelt(bytes);
  while (!bytes.empty()) {
    const auto written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd waiting{descriptor_, POLLOUT, 0};
      ::poll(&waiting, 1, -1);
    } else if (errno != EINTR) {
      fail();
    }
  }
}

void OutputFile::fail() const {
  const int cause = errno;
  throw Error(cause == EPIPE ? "closed_pipe" : "cannot_write",
              fmt::format("{}: cannot write: {}", name_ == "-" ? "standard output" : name_.string(),
                          std::generic_category().message(cause)),
              Error::Kind::failure);
}

}  // namespace graphad
