#include "formats/arrow/export.hpp"

#include <array>
#include <cerrno>
#include <cmath>
#include <deque>

namespace graphad {
namespace {

constexpr Index exported_batch_rows = 1 << 16;

/// What an exported schema or array owns. Each child has its own, as a consumer may move it out.
template <class Struct>
struct Exported {
  std::deque<ArrowOwner<Struct>> children;
  std::vector<Struct*> pointers;

  Struct* add_child() { return pointers.emplace_back(&children.emplace_back()); }
};

template <class Memory, class Struct>
void hand_over(std::unique_ptr<Memory> memory, Struct* out) {
  out->n_children = std::ssize(memory->pointers);
  out->children = memory->pointers.data();
  out->private_data = memory.release();
  out->release = [](Struct* self) {
    delete static_cast<Memory*>(self->private_data);
    self->release = nullptr;
  };
}

struct SchemaMemory : Exported<ArrowSchema> {
  std::string name;
};

struct ArrayMemory : Exported<ArrowArray> {
  std::vector<std::uint8_t> validity;
  std::vector<double> numbers;
  std::vector<std::int64_t> integers;  ///< Or the offsets of `bytes`.
  std::string bytes;
  std::array<const void*, 3> buffers{};
};

const char* arrow_format_of(OutputTable::Type type) {
  switch (type) {
    case OutputTable::Type::text:
      return "U";
    case OutputTable::Type::integer:
      return "l";
    case OutputTable::Type::time:
      return "tsu:UTC";
    default:
      return "g";
  }
}

void export_schema(const OutputTable& table, ArrowSchema* out) {
  auto record = std::make_unique<SchemaMemory>();
  for (const auto& column : table.columns) {
    auto field = std::make_unique<SchemaMemory>();
    field->name = column.name;
    auto* child = record->add_child();
    child->format = arrow_format_of(column.type);
    child->name = field->name.c_str();
    child->flags = ARROW_FLAG_NULLABLE;
    hand_over(std::move(field), child);
  }
  *out = {.format = "+s", .name = ""};
  hand_over(std::move(record), out);
}

/// Reasons are slow to word, so blocks of rows are worded side by side and then joined.
void fill_texts(const OutputTable::Column& column, Index first, Index count, const Workers& workers,
                ArrayMemory& memory) {
  constexpr Index block_rows = 1 << 11;
  auto& offsets = memory.integers;
  offsets.resize(count + 1);
  std::vector<std::string> blocks(block_count(count, block_rows));
  workers.for_blocks(count, block_rows, [&](Block block) {
    std::string bytes;
    for (Index i = block.begin; i < block.end; ++i) {
      const Index before = std::ssize(bytes);
      column.text(first + i, bytes);
      offsets[i + 1] = std::ssize(bytes) - before;
    }
    blocks[block.index] = std::move(bytes);
  });
  for (Index i = 0; i < count; ++i) offsets[i + 1] += offsets[i];
  memory.bytes.reserve(offsets.back());
  for (const auto& bytes : blocks) memory.bytes += bytes;
}

void export_column(const OutputTable::Column& column, Index first, Index count,
                   const Workers& workers, ArrowArray* out) {
  auto memory = std::make_unique<ArrayMemory>();
  *out = {.length = count, .n_buffers = 2, .buffers = memory->buffers.data()};
  memory->validity.resize(block_count(count, 8));
  const auto mark = [&](Index row, bool filled) {
    memory->validity[row / 8] |= std::uint8_t(int(filled) << row % 8);
    out->null_count += filled ? 0 : 1;
    return filled;
  };
  if (column.type == OutputTable::Type::text) {
    fill_texts(column, first, count, workers, *memory);
    for (Index i = 0; i < count; ++i) mark(i, memory->integers[i + 1] > memory->integers[i]);
    memory->buffers = {nullptr, memory->integers.data(), memory->bytes.data()};
    out->n_buffers = 3;
  } else if (column.type == OutputTable::Type::number) {
    memory->numbers.resize(count);
    for (Index i = 0; i < count; ++i) {
      memory->numbers[i] = column.number(first + i);
      mark(i, !std::isnan(memory->numbers[i]));
    }
    memory->buffers[1] = memory->numbers.data();
  } else {
    const double scale = column.type == OutputTable::Type::time ? 1e6 : 1;
    memory->integers.resize(count);
    for (Index i = 0; i < count; ++i) {
      const double number = scale * column.number(first + i);
      if (mark(i, std::abs(number) < 0x1p63)) memory->integers[i] = std::llround(number);
    }
    memory->buffers[1] = memory->integers.data();
  }
  memory->buffers[0] = memory->validity.data();
  hand_over(std::move(memory), out);
}

struct TableStream {
  std::shared_ptr<const OutputTable> table;
  Workers workers;
  Index next_row = 0;
  std::string error{};

  void export_batch(ArrowArray* out) {
    *out = {};
    const Index count = std::min(exported_batch_rows, table->rows - next_row);
    if (count == 0) return;
    auto record = std::make_unique<ArrayMemory>();
    for (const auto& column : table->columns) {
      export_column(column, next_row, count, workers, record->add_child());
    }
    *out = {.length = count, .n_buffers = 1, .buffers = record->buffers.data()};
    hand_over(std::move(record), out);
    next_row += count;
  }

  static TableStream& of(ArrowArrayStream* stream) {
    return *static_cast<TableStream*>(stream->private_data);
  }

  /// No exception may cross the C boundary.
  template <class Body>
  static int guarded(ArrowArrayStream* stream, const Body& body) {
    try {
      body(of(stream));
      return 0;
    } catch (const std::exception& thrown) {
      of(stream).error = thrown.what();
      return EIO;
    }
  }
};

}  // namespace

void export_table(std::shared_ptr<const OutputTable> table, Workers workers,
                  ArrowArrayStream* stream) {
  stream->private_data = new TableStream{std::move(table), std::move(workers)};
  stream->get_schema = [](ArrowArrayStream* self, ArrowSchema* out) {
    return TableStream::guarded(self, [&](TableStream& own) { export_schema(*own.table, out); });
  };
  stream->get_next = [](ArrowArrayStream* self, ArrowArray* out) {
    return TableStream::guarded(self, [&](TableStream& own) { own.export_batch(out); });
  };
  stream->get_last_error = [](ArrowArrayStream* self) {
    return TableStream::of(self).error.c_str();
  };
  stream->release = [](ArrowArrayStream* self) {
    delete &TableStream::of(self);
    self->release = nullptr;
  };
}

}  // namespace graphad
