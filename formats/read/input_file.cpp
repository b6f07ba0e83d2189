#include "formats/read/input_file.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "formats/read/text.hpp"

namespace graphad {
namespace {

bool names_folder(const std::string& path) {
  std::error_code ignored;
  return path != "-" && std::filesystem::is_directory(path, ignored);
}

}  // namespace

InputFile::InputFile(const std::string& path, ReadOptions read_options, Monitor& its_monitor)
    : options(std::move(read_options)),
      monitor(its_monitor),
      is_folder(names_folder(path)),
      bytes(is_folder ? ByteSource(path, "", ByteSource::Memory{})
                      : ByteSource(path, options.encoding, [this] { monitor.progress(); })),
      report{path} {}

InputFile::InputFile(const std::string& name, ByteSource::Memory content, ReadOptions read_options,
                     Monitor& its_monitor)
    : options(std::move(read_options)),
      monitor(its_monitor),
      bytes(name, options.encoding, std::move(content)),
      report{name} {}

void InputFile::refuse(const char* code, Index line, std::string_view fault) const {
  throw Error(code, line > 0 ? fmt::format("{}:{}: {}", bytes.name(), line, fault)
                             : fmt::format("{}: {}", bytes.name(), fault));
}

void InputFile::reject(Index line, std::string_view fault) {
  if (!options.skip_invalid) {
    refuse("bad_row", line, fmt::format("{}; fix it, or pass --skip-invalid", fault));
  }
  const std::scoped_lock lock(mutex_);
  if (report.skipped++ == 0 || line < first_skipped_line_) {
    first_skipped_line_ = line;
    first_skipped_fault_ = fault;
  }
}

void InputFile::warn(const char* code, std::string_view message) const {
  monitor.warn(code, fmt::format("{}: {}", bytes.name(), message));
}

void InputFile::tally(const char* code, const char* what, Index line) {
  const std::scoped_lock lock(mutex_);
  auto& entry = tallies_.try_emplace(what, Tally{code, 0, line}).first->second;
  ++entry.count;
  entry.first_line = std::min(entry.first_line, line);
}

FileReport InputFile::finish() {
  if (report.skipped > 0 && report.rows == 0) {
    refuse("bad_row", first_skipped_line_,
           fmt::format("{}; --skip-invalid leaves no row, so fix the file or the choice of columns",
                       first_skipped_fault_));
  }
  for (const auto& [what, entry] : tallies_) {
    warn(entry.code, entry.count == 1 ? fmt::format("{} (line {})", what, entry.first_line)
                                      : fmt::format("{} ({} times, first on line {})", what,
                                                    entry.count, entry.first_line));
  }
  if (report.skipped > 0) {
    warn("rows_skipped", fmt::format("skipped {}; the first is on line {}: {}",
                                     counted(report.skipped, "invalid row"), first_skipped_line_,
                                     first_skipped_fault_));
  }
  if (report.checksum.empty() && data == nullptr) {
    report.checksum = bytes.checksum();
    report.bytes = bytes.stored_bytes();
  }
  return report;
}

}  // namespace graphad
