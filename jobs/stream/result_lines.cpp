#include "jobs/stream/result_lines.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <climits>

namespace graphad {
namespace {

bool adding_to_a_file() {
  struct stat output{};
  return ::fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode) && output.st_size > 0;
}

}  // namespace

RecordWriter& ResultLines::with_columns(const std::vector<std::string>& columns) {
  if (!writer_) {
    columns_ = columns;
    writer_.emplace(format_, columns_);
    if (!adding_to_a_file()) writer_->header();
  }
  if (columns != columns_) {
    throw Error("bad_output", "the last step changed its columns in the middle of the stream",
                Error::Kind::failure);
  }
  return *writer_;
}

void ResultLines::send() {
  if (!writer_) return;
  // A pipe takes up to PIPE_BUF bytes whole or not at all, so a kill leaves no half line in it.
  for (std::string_view rest = writer_->lines; !rest.empty();) {
    const auto last_fitting = rest.rfind('\n', PIPE_BUF - 1);
    const auto end = last_fitting != std::string_view::npos ? last_fitting : rest.find('\n');
    file_.write(rest.substr(0, end + 1));
    file_.flush();
    rest.remove_prefix(end + 1);
  }
  writer_->lines.clear();
}

}  // namespace graphad
