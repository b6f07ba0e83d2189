#pragma once

#include <bit>
#include <limits>
#include <memory>

#include "plugins/payments/payment.hpp"

namespace graphad::payments {

enum class Ahead : std::uint8_t { far, near };

/// A hash table that forgets. An entry has a `key` and the time when it was `last` used; it has no
/// padding, and any bytes are safe in it, as they may come from a model file.
///
/// An entry counts as absent from the moment that it has been idle for too long, so no result
/// depends on when its memory is taken back. Entries move only in `free_before`.
template <class Entry>
class KeyedTable {
  static_assert(std::is_trivially_copyable_v<Entry> && std::endian::native == std::endian::little);

 public:
  [[nodiscard]] const Entry* find(Key key) const {
    const Slot slot = slots_[place_of(key)];
    return slot == 0 || is_forgotten(at(index_in(slot))) ? nullptr : &at(index_in(slot));
  }

  /// The entry, made anew and last used `now` if there was none.
  Entry& obtain(Key key, double now) {
    if (2 * size_ >= slots_.size()) grow();
    Slot& slot = slots_[place_of(key)];
    if (slot != 0 && !is_forgotten(at(index_in(slot)))) return at(index_in(slot));
    if (slot == 0) {
      if (size_ == chunks_.size() * chunk_size) chunks_.push_back(std::make_unique<Chunk>());
      slot = slot_of(key, size_++);
    }
    Entry& entry = at(index_in(slot)) = Entry{};
    entry.key = key;
    entry.last = now;
    return entry;
  }

  /// A lookup misses the cache twice. So its slot is fetched well ahead, and then its entry.
  void prefetch(Key key, Ahead ahead) const {
    asm volatile("");  // Or g++ takes this for a function with no effect, and drops its calls.
    const Slot& slot = slots_[home_of(key)];
    if (ahead == Ahead::far) return __builtin_prefetch(&slot);
    if (slot == 0 || (slot ^ key) > index_bits) return;
    const auto* bytes = reinterpret_cast<const char*>(&at(index_in(slot)));
    for (std::size_t line = 0; line < sizeof(Entry); line += 64) __builtin_prefetch(bytes + line);
    __builtin_prefetch(bytes + sizeof(Entry) - 1);
  }

  /// What was last used before `time` counts as absent.
  void forget_before(double time) { horizon_ = time; }
  /// Promises that `forget_before` gets no earlier time from now on. Amortised constant time.
  void free_before(double time) {
    final_horizon_ = time;
    if (size_ >= next_sweep_) sweep();
  }

  void save(WritableArrays& model, const std::string& name) const {
    Index kept = 0;
    for (std::size_t i = 0; i < size_; ++i) kept += Index(!is_gone(at(i)));
    auto* bytes = model.add_matrix<std::uint8_t>(name, kept, sizeof(Entry)).data;
    for (std::size_t i = 0; i < size_; ++i) {
      if (is_gone(at(i))) continue;
      std::memcpy(bytes, &at(i), sizeof(Entry));
      bytes += sizeof(Entry);
    }
  }

  void restore(const Arrays& model, const std::string& name) {
    const auto saved = model.matrix<std::uint8_t>(name, Arrays::any, sizeof(Entry));
    for (Index i = 0; i < saved.rows; ++i) {
      Entry entry;
      std::memcpy(&entry, saved.row(i).data(), sizeof(Entry));
      obtain(entry.key, entry.last) = entry;
    }
  }

 private:
  /// The high half of the key, and the entry's index from 1. An empty slot is 0.
  using Slot = std::uint64_t;
  static constexpr Slot index_bits = 0xffffffff;
  static constexpr std::size_t chunk_size = 512;
  using Chunk = std::array<Entry, chunk_size>;

  static Slot slot_of(Key key, std::size_t index) { return (key & ~index_bits) | (index + 1); }
  static std::size_t index_in(Slot slot) { return (slot & index_bits) - 1; }

  [[nodiscard]] Entry& at(std::size_t index) const {
    return (*chunks_[index / chunk_size])[index % chunk_size];
  }
  [[nodiscard]] bool is_forgotten(const Entry& entry) const { return entry.last < horizon_; }
  [[nodiscard]] bool is_gone(const Entry& entry) const { return entry.last < final_horizon_; }
  [[nodiscard]] std::size_t home_of(Key key) const { return (key >> 32) & (slots_.size() - 1); }

  [[nodiscard]] std::size_t place_of(Key key) const {
    for (auto place = home_of(key);; place = (place + 1) & (slots_.size() - 1)) {
      const Slot slot = slots_[place];
      if (slot == 0 || ((slot ^ key) <= index_bits && at(index_in(slot)).key == key)) return place;
    }
  }

  void insert(Slot slot) {
    auto place = home_of(slot);
    while (slots_[place] != 0) place = (place + 1) & (slots_.size() - 1);
    slots_[place] = slot;
  }

  void grow() {
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot != 0) insert(slot);
    }
  }

  void sweep() {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      if (is_gone(at(i))) continue;
      if (kept < i) at(kept) = at(i);
      ++kept;
    }
    next_sweep_ = kept + kept / 4 + chunk_size;
    if (std::exchange(size_, kept) == kept) return;
    std::ranges::fill(slots_, 0);
    for (std::size_t i = 0; i < size_; ++i) insert(slot_of(at(i).key, i));
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  std::vector<std::unique_ptr<Chunk>> chunks_;
  std::size_t size_ = 0;
  std::size_t next_sweep_ = chunk_size;
  double horizon_ = std::numeric_limits<double>::lowest();
  double final_horizon_ = std::numeric_limits<double>::lowest();
};

}  // namespace graphad::payments
