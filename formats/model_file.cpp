#include "formats/model_file.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <bit>
#include <fstream>

#include "host/elements.hpp"
#include "host/json.hpp"

namespace graphad {
namespace {

static_assert(std::endian::native == std::endian::little, "model files are little-endian");

constexpr std::string_view model_magic = "\x89graphad";
constexpr std::uint32_t model_version = 1;

std::uint32_t crc_of(std::string_view bytes, std::uint32_t so_far = 0) {
  // Given a null pointer, zlib starts afresh.
  if (bytes.empty()) return so_far;
  return crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

[[noreturn]] void refuse_damaged(const std::string& name, std::string_view fault) {
  throw Error("damaged_model",
              fmt::format("{}: the file is damaged: {}; restore it from a copy, or "
                          "fit again",
                          name, fault));
}

class ModelWriter {
 public:
  explicit ModelWriter(OutputFile& file) : file_(file) {}

  void bytes(std::string_view bytes) {
    checksum_ = crc_of(bytes, checksum_);
    file_.write(bytes);
  }
  template <class T>
  void number(T value) {
    bytes({reinterpret_cast<const char*>(&value), sizeof(value)});
  }
  void text(std::string_view text) {
    number(Index(text.size()));
    bytes(text);
  }
  void array(const graphad_array& array) {
    number(array.type);
    number(array.rows);
    number(array.columns);
    if (array.type == GRAPHAD_TEXT) {
      for (Index i = 0; i < array.rows; ++i) text(texts_of(array)[i]);
    } else {
      bytes({static_cast<const char*>(array.data), byte_count(array)});
    }
  }
  std::uint32_t finish() {
    const auto checksum = checksum_;
    number(checksum);
    return checksum;
  }

 private:
  OutputFile& file_;
  std::uint32_t checksum_ = 0;
};

/// No size is believed until the bytes for it have been seen.
class ModelReader {
 public:
  ModelReader(std::string_view bytes, std::string name) : rest_(bytes), name_(std::move(name)) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  std::string_view bytes(Index count) {
    if (count < 0 || count > std::ssize(rest_)) refuse_damaged(name_, "it is shorter than it says");
    const auto taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  template <class T>
  T number() {
    T value{};
    bytes(sizeof(T)).copy(reinterpret_cast<char*>(&value), sizeof(T));
    return value;
  }
  std::string_view text() { return bytes(number<Index>()); }

  void array(Value& into, const std::string& name) {
    graphad_array array{sizeof(graphad_array), number<std::int32_t>(), number<Index>(),
                        number<Index>()};
    constexpr Index longest_side = Index{1} << 31;
    if (array.rows < 0 || array.columns < 0 ||
        std::max(array.rows, array.columns) >= longest_side) {
      refuse_damaged(name_, "an array has an impossible size");
    }
    if (array.type == GRAPHAD_TEXT) {
      Texts texts;
      for (Index i = 0; i < array.rows; ++i) texts.push_back(text());
      return into.put_texts(name, texts);
    }
    if (element_size(array.type) == 0) refuse_damaged(name_, "an array has an unknown type");
    array.data = bytes(array.rows * array.columns).data();
    std::ignore = bytes(array.rows * array.columns * Index(element_size(array.type) - 1));
    into.put_array(name, array);
  }

 private:
  std::string_view rest_;
  std::string name_;
};

void require_magic(std::string_view bytes, const std::string& name) {
  if (!bytes.starts_with(model_magic)) {
    throw Error("not_a_model", name + ": is not a graphad model; make one with `graphad fit`");
  }
}

}  // namespace

std::uint32_t write_model_file(OutputFile& file, const ModelFile& model) {
  ModelWriter writer(file);
  writer.bytes(model_magic);
  writer.number(model_version);
  writer.text(pretty(*model.header));
  for (const auto& [owner, part] : model.parts) {
    for (const auto& name : part.names()) {
      writer.text(owner);
      writer.text(name);
      writer.array(*part.find(name));
    }
  }
  return writer.finish();
}

ModelFile parse_model_file(std::string_view bytes, const std::string& name) {
  require_magic(bytes, name);
  const auto covered = bytes.substr(0, bytes.size() - sizeof(std::uint32_t));
  ModelReader reader(covered, name);
  std::ignore = reader.bytes(model_magic.size());
  if (const auto version = reader.number<std::uint32_t>(); version > model_version) {
    throw Error("model_too_new",
                fmt::format("{}: is in format {}, and this graphad reads up to {}; upgrade graphad",
                            name, version, model_version));
  }
  const auto checksum = crc_of(covered);
  if (ModelReader(bytes.substr(covered.size()), name).number<std::uint32_t>() != checksum) {
    refuse_damaged(name, "its checksum does not match, so it was cut short or changed");
  }

  ModelFile model{std::make_shared<const Json>(parse_json(reader.text(), name)), {}, checksum};
  constexpr Index most_arrays = 20000;  // A value finds its arrays in linear time.
  for (Index count = 0; !reader.done(); ++count) {
    if (count == most_arrays) refuse_damaged(name, "it holds more than 20,000 arrays");
    auto& part = model.parts[std::string(reader.text())];
    reader.array(part, std::string(reader.text()));
  }
  return model;
}

bool is_model_file(const std::filesystem::path& path) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return false;
  std::string start(model_magic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == model_magic;
}

ModelFile read_model_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::string block(1 << 16, '\0');
  do {
    if (!file.is_open() || file.read(block.data(), std::ssize(block)).bad())
      refuse_unreadable(path);
    bytes.append(block, 0, file.gcount());
    require_magic(bytes, path.string());
  } while (file);
  return parse_model_file(bytes, path.string());
}

}  // namespace graphad
