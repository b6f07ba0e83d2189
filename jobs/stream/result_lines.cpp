#include "jobs/stream/result_lines.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <climits>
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
