#pragma once

#include <array>
#include <deque>

#include "formats/read/id_table.hpp"
#include "formats/source/batch.hpp"

namespace graphad {

/// Numbers the payers and payees of one source in an IdTable, in order of first appearance. An
/// integer or a category is the id that its text would be, but is spelt only when it is new.
class PartyNumbers {
 public:
  struct Cell {
    std::int32_t row;
    bool in_target;  ///< Which of the two columns.
  };

  explicit PartyNumbers(IdTable& ids) : ids_(ids) {}

  /// One number for each cell; -1 for a null.
  void number(const BatchColumn& source, const BatchColumn& target, std::span<const Cell> cells,
              std::span<std::int32_t> numbers);

 private:
  /// The numbers of the integers seen so far, by open addressing.
  class IntegerMap {
   public:
    [[nodiscard]] std::int32_t find(std::int64_t key) const { return slots_[place_of(key)].number; }
    void add(std::int64_t key, std::int32_t number);
    void prefetch(std::int64_t key) const { __builtin_prefetch(&slots_[home_of(key)]); }

   private:
    struct Slot {
      std::int64_t key = 0;
      std::int32_t number = -1;
    };
    [[nodiscard]] std::size_t home_of(std::int64_t key) const;
    [[nodiscard]] std::size_t place_of(std::int64_t key) const;

    std::vector<Slot> slots_ = std::vector<Slot>(16);
    std::size_t size_ = 0;
  };
  struct Dictionary {
    Index version = -1;
    std::vector<std::int32_t> numbers;  ///< Of each code; -1 until it has been seen.
  };

  /// -1 if the cell must be looked up by its text.
  [[nodiscard]] std::int32_t recall(const BatchColumn& column, Cell cell) const;
  void remember(const BatchColumn& column, Cell cell, std::int32_t number);

  IdTable& ids_;
  IntegerMap integers_;
  std::array<Dictionary, 2> dictionaries_;
  // The cells of one batch that are looked up by their text.
  std::vector<std::string_view> texts_;
  std::vector<std::int32_t> places_, found_;
  std::deque<std::string> spelt_;
};

}  // namespace graphad
