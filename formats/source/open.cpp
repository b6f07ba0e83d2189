#include <graphad/frame.hpp>

#include "formats/arrow/files.hpp"
#include "formats/arrow/source.hpp"
#include "formats/source/frame_source.hpp"
#include "formats/source/json_lines.hpp"
#include "formats/source/text_source.hpp"

namespace graphad {

std::unique_ptr<Source> open_source(InputFile& file, const Expected& expected,
                                    const Names& wanted) {
  if (file.data != nullptr && file.data->frame) return frame_source(file, *file.data->frame);
  if (file.data != nullptr) return arrow_stream_source(file, *file.data->stream, expected.live);
  if (holds_arrow(file)) return arrow_file_source(file);
  if (starts_as_json_lines(file.bytes)) return json_lines_source(file, expected.live, wanted);
  auto text = text_source(file, expected);
  if (!text->layout().dictionary || expected.content != Expected::Content::edges) return text;
  return networkx_source(std::move(text), wanted);
}

}  // namespace graphad
