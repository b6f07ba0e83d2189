// Typed access to named arrays, the same inside a plugin and in the host.
#pragma once

#include <graphad/plugin.h>

#include <algorithm>
#include <cstdint>
#include <graphad/error.hpp>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace graphad {

using Index = std::int64_t;

/// A row-major matrix that someone else owns.
template <class T>
struct MatrixView {
  T* data = nullptr;
  Index rows = 0;
  Index columns = 0;

  [[nodiscard]] T& operator()(Index i, Index j) const { return data[i * columns + j]; }
  [[nodiscard]] std::span<T> row(Index i) const {
    return {data + i * columns, std::size_t(columns)};
  }
  [[nodiscard]] std::span<T> flat() const { return {data, std::size_t(rows * columns)}; }
  operator MatrixView<const T>() const
    requires(!std::is_const_v<T>)
  {
    return {data, rows, columns};
  }
};

/// A list of strings that someone else owns.
struct TextView {
  const char* bytes = nullptr;
  const Index* offsets = nullptr;
  Index count = 0;

  [[nodiscard]] Index size() const { return count; }
  [[nodiscard]] bool empty() const { return count == 0; }
  [[nodiscard]] std::string_view operator[](Index i) const {
    return {bytes + offsets[i], std::size_t(offsets[i + 1] - offsets[i])};
  }
  /// The first position of `text`, or -1. Linear.
  [[nodiscard]] Index find(std::string_view text) const {
    for (Index i = 0; i < count; ++i) {
      if ((*this)[i] == text) return i;
    }
    return -1;
  }
};

/// A list of strings in two allocations.
class Texts {
 public:
  Texts() = default;
  Texts(std::initializer_list<std::string_view> texts) {
    for (const auto text : texts) push_back(text);
  }

  void push_back(std::string_view text) {
    bytes_.append(text);
    offsets_.push_back(Index(bytes_.size()));
  }
  [[nodiscard]] Index size() const { return Index(offsets_.size()) - 1; }
  [[nodiscard]] std::string_view operator[](Index i) const { return view()[i]; }
  [[nodiscard]] TextView view() const { return {bytes_.data(), offsets_.data(), size()}; }
  operator TextView() const { return view(); }

 private:
  std::string bytes_;
  std::vector<Index> offsets_{0};
};

template <class T>
constexpr std::int32_t element_type() {
  if constexpr (std::is_same_v<T, double>)
    return GRAPHAD_F64;
  else if constexpr (std::is_same_v<T, std::int32_t>)
    return GRAPHAD_I32;
  else if constexpr (std::is_same_v<T, std::int64_t>)
    return GRAPHAD_I64;
  else if constexpr (std::is_same_v<T, std::uint8_t>)
    return GRAPHAD_U8;
  else
    static_assert(sizeof(T) == 0, "arrays hold double, int32_t, int64_t or uint8_t");
}

/// Reads named arrays. A missing array, or one of another type or of another size than is asked
/// for, throws Error: ask for sizes wherever the arrays may have come from a file.
class Arrays {
 public:
  static constexpr Index any = -1;

  virtual ~Arrays() = default;

  /// Null if there is none.
  [[nodiscard]] virtual const graphad_array* find(const std::string& name) const = 0;
  [[nodiscard]] virtual std::vector<std::string> names() const = 0;
  [[nodiscard]] bool has(const std::string& name) const { return find(name) != nullptr; }

  template <class T = double>
  [[nodiscard]] MatrixView<const T> matrix(const std::string& name, Index rows = any,
                                           Index columns = any) const {
    const auto& array = checked(name, element_type<T>(), rows, columns);
    return {static_cast<const T*>(array.data), array.rows, array.columns};
  }
  template <class T = double>
  [[nodiscard]] std::span<const T> vector(const std::string& name, Index size = any) const {
    return matrix<T>(name, size, 1).flat();
  }
  /// Empty if there is no such array.
  template <class T = double>
  [[nodiscard]] std::span<const T> optional(const std::string& name, Index size = any) const {
    return has(name) ? vector<T>(name, size) : std::span<const T>{};
  }
  template <class T = double>
  [[nodiscard]] T scalar(const std::string& name) const {
    return vector<T>(name, 1)[0];
  }
  [[nodiscard]] TextView texts(const std::string& name, Index size = any) const {
    const auto& array = checked(name, GRAPHAD_TEXT, size, 1);
    return {static_cast<const char*>(array.data), array.offsets, array.rows};
  }

 private:
  [[nodiscard]] const graphad_array& checked(const std::string& name, std::int32_t type, Index rows,
                                             Index columns) const {
    const auto* array = find(name);
    if (array == nullptr || array->type != type || (rows != any && array->rows != rows) ||
        (columns != any && array->columns != columns)) {
      refuse(name, array, type, rows, columns);
    }
    return *array;
  }

  [[noreturn, gnu::cold]] static void refuse(const std::string& name, const graphad_array* array,
                                             std::int32_t type, Index rows, Index columns) {
    const auto shape = [](Index height, Index width) {
      const auto side = [](Index n) { return n == any ? std::string("any") : std::to_string(n); };
      return side(height) + " x " + side(width);
    };
    std::string fault = "is missing";
    if (array != nullptr) {
      fault = array->type != type
                  ? "has the wrong element type"
                  : "is " + shape(array->rows, array->columns) + ", not " + shape(rows, columns);
    }
    throw Error("bad_array", "array \"" + name + "\" " + fault);
  }
};

/// Named arrays that can be added to. Adding under a name that is in use replaces that array.
class WritableArrays : public Arrays {
 public:
  /// Adds a zeroed matrix to be filled in place.
  template <class T = double>
  MatrixView<T> add_matrix(const std::string& name, Index rows, Index columns) {
    return {static_cast<T*>(allocate(name, element_type<T>(), rows, columns)), rows, columns};
  }
  template <class T = double>
  std::span<T> add_vector(const std::string& name, Index size) {
    return add_matrix<T>(name, size, 1).flat();
  }

  /// The `put` functions add a copy.
  virtual void put_array(const std::string& name, const graphad_array& array) = 0;

  template <class T>
  void put_matrix(const std::string& name, MatrixView<T> matrix) {
    put_array(name, {sizeof(graphad_array), element_type<std::remove_const_t<T>>(), matrix.rows,
                     matrix.columns, matrix.data, nullptr});
  }
  template <class Range>
  void put_vector(const std::string& name, const Range& range) {
    using T = std::remove_pointer_t<decltype(range.data())>;
    put_matrix(name, MatrixView<T>{range.data(), Index(range.size()), 1});
  }
  template <class T>
  void put_scalar(const std::string& name, T value) {
    put_matrix(name, MatrixView<const T>{&value, 1, 1});
  }
  void put_texts(const std::string& name, TextView texts) {
    put_array(name,
              {sizeof(graphad_array), GRAPHAD_TEXT, texts.count, 1, texts.bytes, texts.offsets});
  }
  /// Without this, {"a"} would be a TextView of no texts.
  void put_texts(const std::string& name, std::initializer_list<std::string_view> texts) {
    put_texts(name, Texts(texts).view());
  }
  /// Takes over every array of `source` whose name starts with `prefix`.
  void put_all(const Arrays& source, std::string_view prefix = {}) {
    for (const auto& name : source.names()) {
      if (name.starts_with(prefix)) put_array(name, *source.find(name));
    }
  }

 protected:
  virtual void* allocate(const std::string& name, std::int32_t type, Index rows, Index columns) = 0;
};

}  // namespace graphad
