#include "formats/read/edge_origins.hpp"

namespace graphad {

EdgeOrigins::Origin EdgeOrigins::of_payment(Index payment) const {
  const Run& run = *(std::ranges::upper_bound(runs_, payment, {}, &Run::first_payment) - 1);
  return {files_[run.file], run.first_line + (payment - run.first_payment) * run.stride,
          payment < ids_.size() ? ids_[payment] : std::string_view{}};
}

void EdgeOrigins::begin_file(std::string_view path) {
  files_.emplace_back(path);
  next_line_ = -1;
}

void EdgeOrigins::add(std::span<const Index> lines) {
  const Index count = std::ssize(lines);
  if (count > 0 && lines.front() == next_line_ && runs_.back().stride == 1 &&
      std::ranges::adjacent_find(lines, [](Index a, Index b) { return b != a + 1; }) ==
          lines.end()) {
    next_line_ += count;
    size_ += count;
    return;
  }
  for (const Index line : lines) add(line);
}

void EdgeOrigins::add(const Origin& origin) {
  if (files_.empty() || files_.back() != origin.file) begin_file(origin.file);
  add(origin.line);
  set_id(origin.id);
}

void EdgeOrigins::set_id(std::string_view id) {
  if (id.empty()) return;
  while (ids_.size() < size_ - 1) ids_.push_back({});
  ids_.push_back(id);
}

void EdgeOrigins::break_run(Index line) {
  const auto file = files_.size() - 1;
  if (!runs_.empty() && runs_.back().file == file && runs_.back().first_payment == size_ - 1) {
    runs_.back().stride = line - runs_.back().first_line;
  } else {
    runs_.push_back({size_, line, 1, file});
  }
}

}  // namespace graphad
