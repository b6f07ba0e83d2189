#include <cstdlib>
#include <cstring>
#include <graphad/value.hpp>
#include <new>

#include "host/elements.hpp"
#include "support/huge_pages.hpp"

namespace graphad {

void Value::adopt(const std::string& name, const graphad_array& array,
                  std::shared_ptr<const void> owner) {
  auto entry = std::make_shared<const Entry>(Entry{name, array, std::move(owner)});
  remove(entry->name);
  arrays_.push_back(std::move(entry));
}

bool Value::share(const std::string& name, const graphad_array& array, const Value& source) {
  const auto found = std::ranges::find_if(source.arrays_, [&](const auto& entry) {
    const auto& own = entry->array;
    return own.data == array.data && own.offsets == array.offsets && own.type == array.type &&
           own.rows == array.rows && own.columns == array.columns;
  });
  if (found == source.arrays_.end()) return false;
  adopt(name, (*found)->array, (*found)->owner);
  return true;
}

void Value::remove(const std::string& name) {
  std::erase_if(arrays_, [&](const auto& entry) { return entry->name == name; });
}

const graphad_array* Value::find(const std::string& name) const {
  for (const auto& entry : arrays_) {
    if (entry->name == name) return &entry->array;
  }
  return nullptr;
}

std::vector<std::string> Value::names() const {
  std::vector<std::string> all;
  all.reserve(arrays_.size());
  for (const auto& entry : arrays_) all.push_back(entry->name);
  return all;
}

const char* Value::name_at(Index index) const {
  return index >= 0 && index < std::ssize(arrays_) ? arrays_[index]->name.c_str() : nullptr;
}

void Value::put_array(const std::string& name, const graphad_array& array) {
  if (array.type == GRAPHAD_TEXT) {
    const TextView given{static_cast<const char*>(array.data), array.offsets, array.rows};
    const auto copy = std::make_shared<Texts>();
    for (Index i = 0; i < given.size(); ++i) copy->push_back(given[i]);
    adopt(name, array_of(*copy), copy);
    return;
  }
  // The source may be the array that is being replaced.
  Value copy;
  void* memory = copy.allocate(name, array.type, array.rows, array.columns);
  if (const auto bytes = byte_count(array); bytes > 0) std::memcpy(memory, array.data, bytes);
  share(name, *copy.find(name), copy);
}

void* Value::allocate(const std::string& name, std::int32_t element, Index height, Index width) {
  Index cells = 0;
  if (height < 0 || width < 0 || element_size(element) == 0 ||
      __builtin_mul_overflow(height, width, &cells)) {
    throw Error("bad_array", "array \"" + name + "\" has an impossible type or size");
  }
  // calloc leaves large arrays untouched until they are written, by whichever thread does that.
  void* memory = std::calloc(std::max<Index>(cells, 1), element_size(element));
  if (memory == nullptr) throw std::bad_alloc();
  prefer_huge_pages(std::span(static_cast<char*>(memory), cells * element_size(element)));
  const std::shared_ptr<void> owner(memory, &std::free);
  adopt(name, {sizeof(graphad_array), element, height, width, memory, nullptr}, owner);
  return memory;
}

}  // namespace graphad
