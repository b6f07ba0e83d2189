#include "formats/arrow/files.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <charconv>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <optional>

#include "formats/arrow/load_module.hpp"
#include "formats/arrow/source.hpp"
#include "formats/read/text.hpp"
#include "support/platform.hpp"

namespace graphad {
namespace {

using FilePath = std::filesystem::path;

constexpr std::size_t arrow_magic_size = 8;

std::optional<ArrowFormat> format_by_extension(const FilePath& path) {
  const auto extension = lower_case(path.extension().string());
  if (is_in(".parquet .parq .pq", extension)) return ArrowFormat::parquet;
  if (is_in(".arrow .feather .ipc", extension)) return ArrowFormat::ipc_file;
  return {};
}

/// A file whose first bytes are lost or damaged is known by its name.
std::optional<ArrowFormat> arrow_format_in(std::string_view start, const FilePath& path) {
  // In Parquet, Thrift's mark of an integer follows. In text, PAR1 may be an id.
  if (start.starts_with("PAR1\x15") || start.starts_with("PARE\x15")) return ArrowFormat::parquet;
  if (start.starts_with(std::string_view("ARROW1\0\0", 8))) return ArrowFormat::ipc_file;
  if (start.starts_with("\xff\xff\xff\xff")) return ArrowFormat::ipc_stream;
  const auto is_control = [](unsigned char c) { return c < ' ' && std::isspace(c) == 0; };
  if (start.size() >= arrow_magic_size &&
      std::ranges::none_of(start.substr(0, arrow_magic_size), is_control)) {
    return {};
  }
  return format_by_extension(path);
}

/// The first bytes as they are stored, whatever the encoding of other inputs.
std::optional<ArrowFormat> stored_arrow_format(const FilePath& path) {
  std::array<char, arrow_magic_size> start{};
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw Error("cannot_open", path.string() + ": cannot read the file; check its permissions");
  }
  const auto size = file.read(start.data(), start.size()).gcount();
  return arrow_format_in({start.data(), std::size_t(size)}, path);
}

/// A live pipe is waited on for more than a byte only if that could start one of the formats.
std::optional<ArrowFormat> piped_arrow_format(InputFile& file) {
  for (std::size_t size = 1; size < 4; ++size) {
    const auto start = file.bytes.peek(size).substr(0, size);
    const auto goes_on = [&](std::string_view magic) { return magic.starts_with(start); };
    if (!goes_on("PAR1") && !goes_on("ARROW1") && !goes_on("\xff\xff\xff\xff")) return {};
  }
  return arrow_format_in(file.bytes.peek(arrow_magic_size), {});
}

bool is_stored_file(const InputFile& file) {
  std::error_code ignored;
  return file.report.path != "-" && std::filesystem::is_regular_file(file.report.path, ignored);
}

/// Both formats end with their index, so the bytes of a pipe or of gzip are put in a file in
/// memory.
class SpooledFile {
 public:
  explicit SpooledFile(InputFile& file) : descriptor_(open_memory_file()) {
    std::ofstream copy(path(), std::ios::binary);
    std::vector<char> buffer(1 << 16);
    while (const auto size = file.bytes.read(buffer)) copy.write(buffer.data(), Index(size));
    if (copy.flush()) return;
    ::close(descriptor_);
    throw std::bad_alloc();
  }
  SpooledFile(const SpooledFile&) = delete;
  SpooledFile& operator=(const SpooledFile&) = delete;
  ~SpooledFile() { ::close(descriptor_); }

  [[nodiscard]] std::string path() const { return path_of_descriptor(descriptor_); }

 private:
  int descriptor_;
};

ArrowPart arrow_part(const std::string& name, ArrowFormat format, int threads,
                     const std::shared_ptr<const SpooledFile>& spooled = {}) {
  return {name, [&module = arrow_module(name), name, format, threads, spooled](int column) {
            ArrowPart::Opened opened{std::make_shared<ArrowOwner<ArrowArrayStream>>()};
            std::string fault;
            if (module.read((spooled ? spooled->path() : name).c_str(), format, column, threads,
                            opened.stream.get(), &opened.rows, message_into(fault)) != GRAPHAD_OK) {
              refuse_damaged_file(name, fault);
            }
            return opened;
          }};
}

std::string without_percent_escapes(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = 0;
    const char* digits = text.data() + i + 1;
    const bool escaped = text[i] == '%' && i + 2 < text.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    plain += escaped ? char(byte) : text[i];
    i += escaped ? 2 : 0;
  }
  return valid_text_length(plain) == plain.size() ? plain : std::string(text);
}

/// Spark, Hive and DuckDB take the columns by which they partition out of the files, and into the
/// names of folders.
void add_partition_columns(const FilePath& folders, ArrowPart& part) {
  for (const auto& folder : folders) {
    const std::string_view name = folder.native();
    const auto equals = name.find('=');
    if (equals == 0 || equals == std::string_view::npos) continue;
    const auto value = name.substr(equals + 1);
    part.constants.emplace_back(
        without_percent_escapes(name.substr(0, equals)),
        is_in("__HIVE_DEFAULT_PARTITION__ NULL", value) ? "" : without_percent_escapes(value));
  }
}

/// Names that start with _ or . are the writers' own notes, such as _SUCCESS.
std::vector<FilePath> files_under(const InputFile& file) {
  using namespace std::filesystem;
  std::vector<FilePath> files;
  try {
    for (recursive_directory_iterator at(file.report.path,
                                         directory_options::follow_directory_symlink);
         at != recursive_directory_iterator(); ++at) {
      const auto name = at->path().filename().string();
      if (name == "_delta_log" || name == ".hoodie" || name.ends_with(".metadata.json")) {
        file.refuse("bad_folder", 0,
                    "is a Delta, Hudi or Iceberg table, whose parts also hold deleted rows; export "
                    "it as plain Parquet");
      }
      if (name.starts_with('.') || (name.starts_with('_') && name.find('=') == std::string::npos)) {
        at.disable_recursion_pending();
      } else if (!at->is_directory()) {
        files.push_back(at->path());
      }
    }
  } catch (const filesystem_error& error) {
    file.refuse("cannot_open", 0, "cannot read the folder: " + error.code().message());
  }
  std::ranges::sort(files, [](const FilePath& a, const FilePath& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  return files;
}

/// Of all the files' bytes in turn.
void report_checksum(const std::vector<ArrowPart>& parts, InputFile& file) {
  uLong crc = 0;
  std::vector<char> buffer(1 << 16);
  for (const auto& part : parts) {
    std::ifstream bytes(part.name, std::ios::binary);
    while (const auto size = bytes.read(buffer.data(), std::ssize(buffer)).gcount()) {
      file.monitor.progress();
      crc = crc32_z(crc, reinterpret_cast<const Bytef*>(buffer.data()), size);
      file.report.bytes += size;
    }
  }
  file.report.checksum = fmt::format("crc32:{:08x}", crc);
}

}  // namespace

bool holds_arrow(InputFile& file) {
  return file.is_folder || (is_stored_file(file) && stored_arrow_format(file.report.path)) ||
         piped_arrow_format(file);
}

std::unique_ptr<Source> arrow_file_source(InputFile& file) {
  const FilePath path = file.report.path;
  std::vector<FilePath> files;
  if (file.is_folder) files = files_under(file);
  if (is_stored_file(file)) files = {path};

  std::vector<ArrowPart> parts;
  auto format = ArrowFormat::parquet;
  const int threads = file.monitor.workers().threads;
  Names others;
  for (const auto& each : files) {
    std::error_code ignored;
    const bool is_special = std::filesystem::is_other(each, ignored);
    if (const auto found = is_special ? std::nullopt : stored_arrow_format(each)) {
      format = *found;
      parts.push_back(arrow_part(each, format, threads));
      add_partition_columns(each.lexically_relative(path).parent_path(), parts.back());
    } else if (file.is_folder && format_by_extension(each)) {
      refuse_damaged_file(each.string(), "it starts as neither Parquet nor Arrow");
    } else {
      others.push_back(each.lexically_relative(path));
    }
  }
  if (!parts.empty()) {
    report_checksum(parts, file);
    if (!others.empty()) {
      file.warn("files_left_out",
                fmt::format("left out {} in neither Parquet nor Arrow: {}",
                            counted(std::ssize(others), "file"), in_quotes(others)));
    }
  } else if (const auto piped = file.is_folder ? std::nullopt : piped_arrow_format(file)) {
    format = *piped;
    parts.push_back(
        arrow_part(file.bytes.name(), format, threads, std::make_shared<SpooledFile>(file)));
  } else {
    file.refuse("cannot_open", 0,
                "is a folder with no Parquet or Arrow files; name its files, or give a folder of "
                "graphs as --graphs");
  }
  return arrow_parts_source(file, format == ArrowFormat::parquet ? "parquet" : "arrow",
                            std::move(parts));
}

}  // namespace graphad
