// A frame in memory as the cells of a file, so that one set of rules reads both.
#pragma once

#include <graphad/frame.hpp>

#include "formats/read/row_reader.hpp"

namespace graphad {

/// The first rows and the names of `file.frame`. Refuses columns of different lengths.
[[nodiscard]] Layout frame_layout(InputFile& file);

/// Fills a block with rows of `file.frame` from `first` on, and returns their number, which is 0 at
/// the end. A row's line is its position from 1. Numbers read back to the same bits.
Index read_frame_rows(const InputFile& file, Index first, RowBlock& block);

/// From the frame's `ids`, or else the row's position.
[[nodiscard]] std::string frame_id(const Frame& frame, Index row);

/// Refuses the file if the frame's columns and ids differ in length.
[[nodiscard]] Index frame_height(const Frame& frame, const InputFile& file);

/// A cell as a program would write it.
[[nodiscard]] std::string frame_text(const Frame::Column& column, Index row);

}  // namespace graphad
