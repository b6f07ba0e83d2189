#pragma once

#include <cstdlib>
#include <graphad/value.hpp>
#include <new>
#include <utility>

namespace graphad {

/// An array of numbers of unknown final size. It grows by realloc, which moves a large block by
/// remapping its pages, so that unlike std::vector it never holds two copies.
template <class T>
class Growing {
 public:
  Growing() = default;
  Growing(Growing&& other) noexcept { *this = std::move(other); }
  Growing& operator=(Growing&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    return *this;
  }
  ~Growing() { std::free(data_); }

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T& operator[](Index i) { return data_[i]; }
  [[nodiscard]] T operator[](Index i) const { return data_[i]; }
  [[nodiscard]] std::span<T> span() { return {data_, std::size_t(size_)}; }
  [[nodiscard]] std::span<const T> span() const { return {data_, std::size_t(size_)}; }

  void push_back(T item) {
    if (size_ == capacity_) reallocate(size_ + size_ / 4 + 64);
    data_[size_++] = item;
  }
  /// Adds items that the caller must set.
  [[nodiscard]] std::span<T> extend(Index count) {
    if (size_ + count > capacity_) reallocate(std::max(size_ + count, capacity_ + capacity_ / 4));
    size_ += count;
    return span().last(count);
  }
  void resize(Index size, T fill = {}) {
    if (size > size_) std::ranges::fill(extend(size - size_), fill);
    size_ = size;
  }
  void append(std::span<const T> items) {
    for (const T item : items) push_back(item);
  }

  void keep(const std::vector<bool>& marks) {
    Index kept = 0;
    for (Index i = 0; i < size_; ++i) {
      if (marks[i]) data_[kept++] = data_[i];
    }
    size_ = kept;
  }

  /// Moves item i to `places[i]`, unless that is negative, in an array of `size` items.
  void scatter(std::span<const std::int32_t> places, Index size, T fill) {
    if (empty()) return;
    Growing moved;
    moved.resize(size, fill);
    for (Index i = 0; i < size_; ++i) {
      if (places[i] >= 0) moved[places[i]] = data_[i];
    }
    *this = std::move(moved);
  }

  /// Hands the memory over to `value`, as a matrix with this many columns.
  void move_to(Value& value, const std::string& name, Index columns = 1) {
    reallocate(std::max<Index>(size_, 1));
    const auto owner = std::make_shared<const Growing>(std::move(*this));
    value.adopt(name,
                {sizeof(graphad_array), element_type<T>(), owner->size_ / columns, columns,
                 owner->data_, nullptr},
                owner);
  }

 private:
  void reallocate(Index capacity) {
    void* moved = std::realloc(data_, capacity * sizeof(T));
    if (moved == nullptr) throw std::bad_alloc();
    data_ = static_cast<T*>(moved);
    capacity_ = capacity;
  }

  T* data_ = nullptr;
  Index size_ = 0;
  Index capacity_ = 0;
};

}  // namespace graphad
