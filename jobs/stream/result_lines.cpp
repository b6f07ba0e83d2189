#include "jobs/stream/result_lines.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <fstream>
#include <graphad/error.hpp>

namespace graphad {
namespace {

bool adding_to_a_file() {
  struct stat output{};
  return ::fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode) && output.st_size > 0;
}

}  // namespace

void ResultLines::add(const OutputTable& rows) {
  if (receiver_) {
    if (rows.rows > 0) receiver_(rows);
    return;
  }
  std::string header;
  append_header(header, LineFormat::csv, rows);
  if (header_.empty()) {
    header_ = header;
    if (!adding_to_a_file()) append_header(lines_, format_, rows);
  }
  if (header != header_) {
    throw Error("bad_output", "the last step changed its columns in the middle of the stream",
                Error::Kind::failure);
  }
  append_rows(lines_, format_, rows, 0, rows.rows);
}

void ResultLines::sync() {
  if (file_) file_->sync();
}

void ResultLines::drop_torn_line() {
  if (!file_ || !adding_to_a_file()) return;
  std::ifstream written("/dev/stdout", std::ios::binary | std::ios::ate);
  const std::streamoff size = written.tellg();
  constexpr std::streamoff longest_line = 1 << 20;
  std::string tail(std::clamp<std::streamoff>(size, 0, longest_line), '\0');
  written.seekg(size - std::ssize(tail)).read(tail.data(), std::ssize(tail));
  const auto last_end = tail.rfind('\n');
  if (!written || last_end == std::string::npos || last_end + 1 == tail.size()) return;
  const auto whole = size - std::streamoff(tail.size() - last_end - 1);
  if (::ftruncate(STDOUT_FILENO, whole) == 0) ::lseek(STDOUT_FILENO, 0, SEEK_END);
}

void ResultLines::send() {
  if (!file_) return;
  // A pipe takes up to PIPE_BUF bytes whole or not at all, so a kill leaves no half line in it.
  for (std::string_view rest = lines_; !rest.empty();) {
    const auto last_fitting = rest.rfind('\n', PIPE_BUF - 1);
    const auto end = last_fitting != std::string_view::npos ? last_fitting : rest.find('\n');
    file_->write(rest.substr(0, end + 1));
    file_->flush();
    rest.remove_prefix(end + 1);
  }
  lines_.clear();
}

}  // namespace graphad
