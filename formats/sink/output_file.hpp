#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace graphad {

/// A file that appears whole or not at all: it is written beside its place and renamed into it by
/// `commit`. The path "-" is standard output; that, devices and pipes are written directly.
/// A terminal gets control characters as \xNN, so that text from the data cannot command it.
/// Throws Error: of kind `input` if the file cannot be created, `failure` if it cannot be written.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// As it was given.
  [[nodiscard]] const std::filesystem::path& name() const { return name_; }

  /// Buffered.
  void write(std::string_view bytes);
  /// Hands all that was written to the system, so that a full disk shows before anything is
  /// replaced.
  void flush();
  /// Returns once all that was written is on the disk.
  void sync();
  void commit();

 private:
  void open_replacement();
  void write_through(std::string_view bytes);
  [[noreturn]] void fail() const;

  std::filesystem::path name_;
  std::filesystem::path path_;
  std::filesystem::path temporary_;  // Empty unless the unfinished file has a name.
  bool replaces_ = false;
  bool is_terminal_ = false;
  int descriptor_ = -1;
  std::string buffer_;
};

}  // namespace graphad
