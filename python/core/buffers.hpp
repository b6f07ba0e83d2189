// Arrays cross by the buffer protocol, so that the extension is tied to no version of NumPy.
#pragma once

#include <graphad/frame.hpp>
#include <graphad/value.hpp>

#include "python/core/waiting.hpp"

namespace graphad::python {

/// Python's memory, held for as long as a column points into it. Release it with the GIL.
using Held = std::vector<py::buffer_info>;

/// The package passes contiguous arrays of the right element type.
template <class T>
std::span<const T> hold(const py::buffer& buffer, Held& held) {
  const auto& info = held.emplace_back(buffer.request());
  if (info.itemsize != sizeof(T) || PyBuffer_IsContiguous(info.view(), 'C') == 0) {
    throw py::type_error("needs a contiguous array of another type");
  }
  return {static_cast<const T*>(info.ptr), std::size_t(info.size)};
}

inline TextView hold_texts(const py::buffer& offsets, const py::buffer& bytes, Held& held) {
  const auto starts = hold<Index>(offsets, held);
  const auto letters = hold<char>(bytes, held);
  if (starts.empty() || starts.back() > std::ssize(letters)) {
    throw py::value_error("the offsets leave the text");
  }
  return {letters.data(), starts.data(), std::ssize(starts) - 1};
}

/// From an array of objects. Null if one is neither a string nor a blank, which is None or NaN.
inline std::shared_ptr<Texts> texts_in(const py::buffer& objects) {
  Held held;
  const auto items = hold<PyObject*>(objects, held);
  if (held.front().format != "O") throw py::type_error("needs an array of objects");
  auto texts = std::make_shared<Texts>();
  for (std::size_t i = 0; i < items.size(); ++i) {
    constexpr std::size_t ahead = 16;
    if (i + ahead < items.size()) __builtin_prefetch(items[i + ahead]);
    const py::handle item(items[i]);
    Py_ssize_t size = 0;
    const char* text = "";
    if (PyUnicode_Check(item.ptr())) {
      text = PyUnicode_AsUTF8AndSize(item.ptr(), &size);
      if (text == nullptr) throw py::error_already_set();
    } else if (!item.is_none() && !(PyFloat_Check(item.ptr()) && std::isnan(item.cast<double>()))) {
      return nullptr;
    }
    texts->push_back({text, std::size_t(size)});
  }
  return texts;
}

inline py::list list_of(TextView texts) {
  py::list strings(texts.size());
  for (Index i = 0; i < texts.size(); ++i) strings[i] = to_str(texts[i]);
  return strings;
}

/// One array of numbers, which keeps its value alive.
struct Numbers {
  Value owner;
  graphad_array array;

  [[nodiscard]] py::buffer_info info() const {
    if (array.type == GRAPHAD_F64) return info_as<double>();
    if (array.type == GRAPHAD_I32) return info_as<std::int32_t>();
    return array.type == GRAPHAD_I64 ? info_as<std::int64_t>() : info_as<std::uint8_t>();
  }

  template <class T>
  [[nodiscard]] static Numbers of(std::vector<T> numbers, Index columns = 1) {
    Value owner;
    owner.adopt("numbers", std::move(numbers), std::max<Index>(columns, 1));
    return {owner, *owner.find("numbers")};
  }

 private:
  template <class T>
  [[nodiscard]] py::buffer_info info_as() const {
    constexpr auto size = Index(sizeof(T));
    return {static_cast<T*>(const_cast<void*>(array.data)), std::vector{array.rows, array.columns},
            std::vector{array.columns * size, size}, /*readonly=*/true};
  }
};

}  // namespace graphad::python
