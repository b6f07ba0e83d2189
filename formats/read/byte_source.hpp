#pragma once

#include <functional>
#include <graphad/arrays.hpp>
#include <memory>
#include <span>
#include <string>

namespace graphad {

/// The bytes of a file, of standard input or of a string, with gzip undone and, if an encoding is
/// named, turned into UTF-8. A truncated or damaged gzip throws Error.
class ByteSource {
 public:
  /// "-" is standard input. `poll` is called while a pipe is silent, and may throw.
  ByteSource(const std::string& path, const std::string& encoding, std::function<void()> poll);
  struct Memory {
    std::string bytes;
  };
  ByteSource(const std::string& name, const std::string& encoding, Memory content);
  ~ByteSource();

  /// For messages.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// Returns as soon as there are any bytes; 0 at the end.
  std::size_t read(std::span<char> buffer);
  /// Returns less than the buffer holds only at the end.
  std::size_t fill(std::span<char> buffer);

  /// The next `count` bytes or more, which stay to be read; fewer only at the end.
  [[nodiscard]] std::string_view peek(std::size_t count);
  /// Drops bytes that `peek` has shown.
  void skip(std::size_t count) { taken_ += count; }

  /// These three are of the bytes as stored, as far as they have been read.
  [[nodiscard]] Index stored_bytes() const;
  [[nodiscard]] std::string checksum() const;
  /// Negative if the size is unknown.
  [[nodiscard]] double fraction() const;

  class Layer;

 private:
  class Stored;
  void add_layers(std::unique_ptr<Stored> stored, const std::string& encoding);

  std::string name_;
  std::unique_ptr<Layer> top_;
  const Stored* stored_ = nullptr;
  std::string ahead_;
  std::size_t taken_ = 0;
};

/// What each byte stands for in an encoding such as windows-1252, or -1. Returns false if the
/// encoding is not known, or has longer characters.
[[nodiscard]] bool fill_byte_map(const char* encoding, std::span<int, 256> code_points);

}  // namespace graphad
