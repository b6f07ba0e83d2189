// A value as bytes that are used where they lie. Only the run that wrote them reads them.
#pragma once

#include <filesystem>
#include <functional>
#include <graphad/value.hpp>

#include "host/json_fwd.hpp"

namespace graphad::buckets {

/// Writes a multiple of 8 bytes. The value's rows are left out.
void pack(const Value& value, const std::function<void(std::string_view)>& write);
/// The bytes must start at a multiple of 8, and `owner` must keep them.
[[nodiscard]] Value unpack(std::string_view bytes, const std::shared_ptr<const void>& owner);

/// A file in memory. Its pages are read when they are first touched, and it may be deleted.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] std::string_view bytes() const { return {static_cast<const char*>(data_), size_}; }
  /// Gives back the pages that were touched. They can still be read.
  void release() const;

 private:
  void* data_ = nullptr;
  std::size_t size_ = 0;
};

void put_json(Value& value, const std::string& name, const Json& json);
[[nodiscard]] Json json_in(const Value& value, const std::string& name);

}  // namespace graphad::buckets
