#include "formats/read/id_table.hpp"

#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <utility>

#include "support/platform.hpp"

namespace graphad {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::uint32_t long_text = 0xFFFFFFFF;
/// A search starts at the first slot of a cache line, in which it nearly always ends.
constexpr std::size_t line_slots = 4;

template <class T>
std::uint64_t load_bytes(const char* bytes) {
  T word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

std::uint64_t mix_words(std::uint64_t a, std::uint64_t b) {
  const auto product = __uint128_t(a ^ 0x9E3779B97F4A7C15) * (b ^ 0xD6E8FEB86659FD93);
  return std::uint64_t(product) ^ std::uint64_t(product >> 64);
}

bool may_be_address(std::string_view text) {
  return text.size() > 2 && text[0] == '0' && text[1] == 'x';
}

bool is_address(std::string_view text) {
  const auto is_hexadecimal = [](char c) {
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f');
  };
  return may_be_address(text) && std::ranges::all_of(text.substr(2), is_hexadecimal);
}

bool is_same_id(std::string_view a, std::string_view b) {
  const auto small = [](char c) { return c | 0x20; };
  return a == b || (is_address(a) && is_address(b) && std::ranges::equal(a, b, {}, small, small));
}

}  // namespace

/// The bit that tells a small letter from a capital is set in every digit already.
std::uint64_t hash_in_any_case(std::string_view text) {
  constexpr std::uint64_t small = 0x2020202020202020;
  std::uint64_t hash = text.size();
  for (; text.size() >= 8; text.remove_prefix(8)) {
    hash = mix_words(hash, load_bytes<std::uint64_t>(&text.front()) | small);
  }
  std::uint64_t rest = 0;
  std::memcpy(&rest, text.data(), text.size());
  return mix_words(hash, rest | small);
}

IdTable::IdTable() { rehash(16); }

void IdTable::Free::operator()(Slot* slots) const { std::free(slots); }

[[gnu::always_inline]] inline IdTable::Slot IdTable::key_of(std::string_view text) {
  const char* bytes = text.data();
  const auto size = text.size();
  if (size == 0) return {};
  if (may_be_address(text)) return {hash_in_any_case(text), long_text};
  // A last byte of 0 would look like padding, and one of 255 like the mark of a long text.
  if (size > 12 || text.back() == '\0' || text.back() == '\xFF') {
    return {std::hash<std::string_view>{}(text), long_text};
  }
  if (size >= 8) {
    return {load_bytes<std::uint64_t>(bytes),
            std::uint32_t(load_bytes<std::uint32_t>(bytes + size - 4) >> (8 * (12 - size)))};
  }
  if (size >= 4) {
    return {load_bytes<std::uint32_t>(bytes) | load_bytes<std::uint32_t>(bytes + size - 4)
                                                   << (8 * (size - 4))};
  }
  const auto byte = [&](std::size_t i) { return load_bytes<std::uint8_t>(bytes + i) << (8 * i); };
  return {byte(0) | byte(size / 2) | byte(size - 1)};
}

inline std::size_t IdTable::home_of(const Slot& key) const {
  return mix_words(mix_words(key.head, key.tail), 0) & (capacity_ - line_slots);
}

inline IdTable::Slot& IdTable::slot_of(const Slot& key, std::string_view text) const {
  for (auto place = home_of(key);; place = (place + 1) & (capacity_ - 1)) {
    Slot& slot = slots_.get()[place];
    if (slot.number < 0 || (slot.head == key.head && slot.tail == key.tail &&
                            (key.tail != long_text || is_same_id(texts_[slot.number], text)))) {
      return slot;
    }
  }
}

inline std::int32_t IdTable::add(const Slot& key, std::string_view text) {
  Slot& slot = slot_of(key, text);
  if (slot.number >= 0) return slot.number;
  if (size() == std::numeric_limits<std::int32_t>::max()) {
    throw Error("too_large", "the input has more than 2^31 - 1 ids, which is the limit; split it");
  }
  slot = {key.head, key.tail, size()};
  texts_.push_back(text);
  if (std::size_t(size()) > capacity_ / 2) rehash(2 * capacity_);
  return size() - 1;
}

std::int32_t IdTable::find(std::string_view text) const {
  return slot_of(key_of(text), text).number;
}

std::int32_t IdTable::add(std::string_view text) { return add(key_of(text), text); }

void IdTable::add_all(std::span<const std::string_view> texts, std::span<std::int32_t> numbers) {
  constexpr std::size_t lead = 32;
  std::array<Slot, lead> keys;
  std::array<std::size_t, lead> homes{};
  for (std::size_t i = 0; i < texts.size() + lead; ++i) {
    Slot& key = keys[i % lead];
    std::size_t& home = homes[i % lead];
    if (i >= lead) {
      // With no branch, since which slot it is cannot be predicted. If the table has grown since,
      // this is the wrong line, and `add` looks again.
      std::int32_t found = -1;
      for (const Slot& slot : std::span<const Slot, line_slots>(slots_.get() + home, line_slots)) {
        found &=
            slot.number | -std::int32_t(((slot.head ^ key.head) | (slot.tail ^ key.tail)) != 0);
      }
      numbers[i - lead] = found >= 0 && key.tail != long_text ? found : add(key, texts[i - lead]);
    }
    if (i >= texts.size()) continue;
    key = key_of(texts[i]);
    home = home_of(key);
    __builtin_prefetch(slots_.get() + home);
  }
}

void IdTable::rehash(std::size_t capacity) {
  // Slots are read at random, so with small pages most reads would also miss the TLB.
  const auto bytes = capacity * sizeof(Slot);
  void* memory =
      std::aligned_alloc(bytes >= huge_page ? huge_page : line_slots * sizeof(Slot), bytes);
  if (memory == nullptr) throw std::bad_alloc();
  if (bytes >= huge_page) advise_huge_pages(memory, bytes);
  auto* slots = static_cast<Slot*>(memory);
  std::uninitialized_fill_n(slots, capacity, Slot{});

  const auto old = std::exchange(slots_, std::unique_ptr<Slot, Free>(slots));
  for (const Slot& slot : std::span(old.get(), std::exchange(capacity_, capacity))) {
    if (slot.number < 0) continue;
    auto place = home_of(slot);
    while (slots[place].number >= 0) place = (place + 1) & (capacity - 1);
    slots[place] = slot;
  }
}

}  // namespace graphad
