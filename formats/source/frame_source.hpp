#pragma once

#include "formats/source/source.hpp"

namespace graphad {

struct Frame;

/// Refuses columns of different lengths. A row's line is its position from 1.
[[nodiscard]] std::unique_ptr<Source> frame_source(InputFile& file, const Frame& frame);

/// From the frame's `ids`, or else each row's position from 0.
[[nodiscard]] Texts frame_ids(const InputFile& file, const Frame& frame);

}  // namespace graphad
