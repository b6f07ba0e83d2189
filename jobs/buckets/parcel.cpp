#include "jobs/buckets/parcel.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host/elements.hpp"
#include "host/json.hpp"

namespace graphad::buckets {
namespace {

struct ArrayHead {
  Index type, rows, columns, name_bytes;
};

constexpr Index padded(Index bytes) { return (bytes + 7) / 8 * 8; }

class ParcelReader {
 public:
  explicit ParcelReader(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  const T* take(Index count) {
    const Index size = padded(count * Index(sizeof(T)));
    if (count < 0 || size > std::ssize(rest_)) {
      throw Error("damaged_work", "a file in the work folder is damaged; run it again");
    }
    const auto* taken = reinterpret_cast<const T*>(rest_.data());
    rest_.remove_prefix(size);
    return taken;
  }
  std::string text(Index size) { return {take<char>(size), std::size_t(size)}; }

 private:
  std::string_view rest_;
};

}  // namespace

void pack(const Value& value, const std::function<void(std::string_view)>& write) {
  const auto put = [&](const void* data, Index size) {
    constexpr std::array<char, 8> zeros{};
    if (size > 0) write({static_cast<const char*>(data), std::size_t(size)});
    if (size % 8 != 0) write({zeros.data(), std::size_t(padded(size) - size)});
  };
  const auto names = value.names();
  const std::array head{std::ssize(names), std::ssize(value.type)};
  put(head.data(), sizeof(head));
  put(value.type.data(), std::ssize(value.type));
  for (const auto& name : names) {
    const auto& array = *value.find(name);
    const ArrayHead about{array.type, array.rows, array.columns, std::ssize(name)};
    put(&about, sizeof(about));
    put(name.data(), std::ssize(name));
    const bool is_text = array.type == GRAPHAD_TEXT;
    if (is_text) put(array.offsets, (array.rows + 1) * Index(sizeof(Index)));
    put(array.data, is_text ? array.offsets[array.rows] : Index(byte_count(array)));
  }
}

Value unpack(std::string_view bytes, const std::shared_ptr<const void>& owner) {
  ParcelReader reader(bytes);
  const auto* head = reader.take<Index>(2);
  Value value(reader.text(head[1]), nullptr);
  for (Index k = 0; k < head[0]; ++k) {
    const auto& about = *reader.take<ArrayHead>(1);
    const auto name = reader.text(about.name_bytes);
    graphad_array array{sizeof(graphad_array), std::int32_t(about.type), about.rows, about.columns};
    const bool is_text = array.type == GRAPHAD_TEXT;
    if (is_text) array.offsets = reader.take<Index>(array.rows + 1);
    array.data = reader.take<char>(is_text ? array.offsets[array.rows] : Index(byte_count(array)));
    value.adopt(name, array, owner);
  }
  return value;
}

MappedFile::MappedFile(const std::filesystem::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) refuse_unreadable(path);
  size_ = ::lseek(descriptor, 0, SEEK_END);
  if (size_ > 0) data_ = ::mmap(nullptr, size_, PROT_READ, MAP_SHARED, descriptor, 0);
  ::close(descriptor);
  if (data_ == MAP_FAILED) throw std::bad_alloc();
}

MappedFile::~MappedFile() {
  if (size_ > 0) ::munmap(data_, size_);
}

void MappedFile::release() const { ::madvise(data_, size_, MADV_DONTNEED); }

void put_json(Value& value, const std::string& name, const Json& json) {
  value.put_texts(name, {pretty(json)});
}

Json json_in(const Value& value, const std::string& name) {
  return parse_json(value.texts(name, 1)[0], name);
}

}  // namespace graphad::buckets
