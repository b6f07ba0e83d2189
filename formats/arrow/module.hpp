// The boundary between graphad and arrow.so, the optional module that reads and writes Parquet and
// Arrow IPC files. Only Arrow's C streams cross it. It is private: both sides are built together.
#pragma once

#include <graphad/arrow.h>
#include <graphad/plugin.h>

#include <cstdint>

namespace graphad {

enum class ArrowFormat : std::uint8_t { parquet, ipc_file, ipc_stream };

/// `graphad_arrow_module` gives null if it lacks pyarrow.
/// Its functions return GRAPHAD_OK, or else a status and a message. None of them throws.
struct ArrowModule {
  struct Message {
    void* context;
    void (*set)(void* context, const char* text);
  };
  struct Output {
    void* context;
    /// False if the bytes could not be written.
    bool (*write)(void* context, const char* bytes, std::int64_t size);
  };

  /// Streams the file's batches: all columns, or only the one at `column` if that is not negative.
  /// Sets `rows` if the file says how many it has. GRAPHAD_BAD_INPUT blames the file. Parquet's
  /// columns are decoded side by side if Arrow's own pool has no more than `threads`.
  int (*read)(const char* path, ArrowFormat format, int column, int threads,
              ArrowArrayStream* batches, std::int64_t* rows, Message message);
  /// Takes the stream over.
  int (*write)(ArrowArrayStream* batches, ArrowFormat format, Output output, Message message);
};

}  // namespace graphad

extern "C" GRAPHAD_EXPORT const graphad::ArrowModule* graphad_arrow_module();
