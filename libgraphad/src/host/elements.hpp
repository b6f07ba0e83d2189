// Arrays whose element type is known only at run time.
#pragma once

#include <graphad/arrays.hpp>

namespace graphad {

/// 0 for text and for what is not a type.
[[nodiscard]] constexpr std::size_t element_size(std::int32_t type) {
  switch (type) {
    case GRAPHAD_F64:
    case GRAPHAD_I64:
      return 8;
    case GRAPHAD_I32:
      return 4;
    case GRAPHAD_U8:
      return 1;
    default:
      return 0;
  }
}

/// Of an array of numbers.
[[nodiscard]] inline std::size_t byte_count(const graphad_array& array) {
  return std::size_t(array.rows * array.columns) * element_size(array.type);
}

/// The cell at a row-major position in an array of numbers.
[[nodiscard]] inline double number_at(const graphad_array& array, Index cell) {
  switch (array.type) {
    case GRAPHAD_F64:
      return static_cast<const double*>(array.data)[cell];
    case GRAPHAD_I64:
      return double(static_cast<const std::int64_t*>(array.data)[cell]);
    case GRAPHAD_I32:
      return static_cast<const std::int32_t*>(array.data)[cell];
    default:
      return static_cast<const std::uint8_t*>(array.data)[cell];
  }
}

[[nodiscard]] inline graphad_array array_of(TextView texts) {
  return {sizeof(graphad_array), GRAPHAD_TEXT, texts.count, 1, texts.bytes, texts.offsets};
}

[[nodiscard]] inline TextView texts_of(const graphad_array& array) {
  return {static_cast<const char*>(array.data), array.offsets, array.rows};
}

}  // namespace graphad
