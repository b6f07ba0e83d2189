#pragma once

#include <graphad/arrays.hpp>
#include <memory>

namespace graphad {

/// The same for texts that differ only in the case of their letters, and on every machine.
[[nodiscard]] std::uint64_t hash_in_any_case(std::string_view text);

/// Numbers distinct texts from 0, in order of first appearance. Throws Error past 2^31 - 1.
/// An address of 0x and hexadecimal digits is one text in any letter case, spelt as it first was.
/// A text of up to 12 bytes lies in its slot, so finding it costs one cache miss.
class IdTable {
 public:
  IdTable();

  [[nodiscard]] std::int32_t size() const { return std::int32_t(texts_.size()); }
  [[nodiscard]] std::string_view operator[](Index number) const { return texts_[number]; }
  [[nodiscard]] TextView texts() const { return texts_; }
  [[nodiscard]] Texts release() && { return std::move(texts_); }

  /// -1 if it is not there.
  [[nodiscard]] std::int32_t find(std::string_view text) const;
  std::int32_t add(std::string_view text);
  /// The same as `add` on each in turn, and several times faster, since the misses overlap.
  void add_all(std::span<const std::string_view> texts, std::span<std::int32_t> numbers);

 private:
  /// A short text padded with zeros; or a long text's hash, and `long_text`.
  struct Slot {
    std::uint64_t head = 0;
    std::uint32_t tail = 0;
    std::int32_t number = -1;
  };
  struct Free {
    void operator()(Slot* slots) const;
  };

  [[nodiscard]] static Slot key_of(std::string_view text);
  [[nodiscard]] std::size_t home_of(const Slot& key) const;
  [[nodiscard]] Slot& slot_of(const Slot& key, std::string_view text) const;
  std::int32_t add(const Slot& key, std::string_view text);
  void rehash(std::size_t capacity);

  std::unique_ptr<Slot, Free> slots_;
  std::size_t capacity_ = 0;
  Texts texts_;
};

}  // namespace graphad
