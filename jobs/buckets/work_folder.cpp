#include "jobs/buckets/work_folder.hpp"

#include <fmt/core.h>

#include <cstring>
#include <random>
#include <utility>

#include "jobs/buckets/take.hpp"

namespace graphad::buckets {

WorkFile::WorkFile(std::filesystem::path path)
    : path_(std::move(path)),
      temporary_(fmt::format("{}.{:x}", path_.string(), std::random_device{}())),
      file_(std::fopen(temporary_.c_str(), "wbxe")) {
  if (file_ == nullptr) fail();
}

WorkFile::~WorkFile() {
  if (file_ != nullptr) std::fclose(file_);
  std::remove(temporary_.c_str());
}

void WorkFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
  size_ += std::ssize(bytes);
}

void WorkFile::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0 ||
      std::rename(temporary_.c_str(), path_.c_str()) != 0) {
    fail();
  }
}

void WorkFile::fail() const {
  const bool is_full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
  throw Error(
      "cannot_write",
      fmt::format("{}: cannot write: {}{}", path_.parent_path().string(), std::strerror(errno),
                  is_full ? "; free some space and give the same command, which goes on "
                            "from here, or choose another disk with --work-dir"
                          : ""),
      Error::Kind::failure);
}

std::filesystem::path WorkFolder::file(const std::string& name, Index number) const {
  auto plain = name;
  std::ranges::replace(plain, '/', '%');
  return path_ / fmt::format("{}-{}", plain, number);
}

bool WorkFolder::has(const std::string& name, Index number) const {
  return std::filesystem::exists(file(name, number));
}

Value WorkFolder::read(const std::string& name, Index number) const {
  const auto mapped = std::make_shared<const MappedFile>(file(name, number));
  return unpack(mapped->bytes(), mapped);
}

void WorkFolder::write(const std::string& name, Index number, const Value& value) const {
  WorkFile out(file(name, number));
  pack(value, [&](std::string_view bytes) { out.write(bytes); });
  out.commit();
}

void WorkFolder::remove(const std::string& name, Index count) const {
  for (Index number = 0; number < count; ++number) std::remove(file(name, number).c_str());
}

std::shared_ptr<const Rows> WorkFolder::rows(Index bucket) const {
  const auto nodes = read("nodes", bucket);
  const auto ids = nodes.texts("ids");
  auto rows = std::make_shared<Rows>(Rows{"accounts", {}});
  for (Index row = 0, end = nodes.scalar<Index>("accounts"); row < end; ++row)
    rows->ids.push_back(ids[row]);
  return rows;
}

Value WorkFolder::value(const std::string& name, Index bucket) const {
  auto value = read(name, bucket);
  if (name == "input.graph") share_all(value, read("whole"));
  return value;
}

}  // namespace graphad::buckets
