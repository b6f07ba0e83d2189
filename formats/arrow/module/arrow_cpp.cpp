// The module arrow.so over Arrow C++. The wheel has another, over pyarrow, in python/core.
#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/util/thread_pool.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/arrow/writer.h>

#include <numeric>

#include "formats/arrow/module.hpp"

namespace graphad {
namespace {

using BatchReader = std::shared_ptr<arrow::RecordBatchReader>;
using NextBatch = arrow::Result<std::shared_ptr<arrow::RecordBatch>>;

/// Parquet throws where the rest of Arrow returns a status.
template <class Body>
auto without_exceptions(const Body& body) -> decltype(body()) {
  try {
    return body();
  } catch (const std::exception& error) {
    return arrow::Status::Invalid(error.what());
  }
}

class FunctionReader final : public arrow::RecordBatchReader {
 public:
  FunctionReader(std::shared_ptr<arrow::Schema> schema, std::function<NextBatch()> next)
      : schema_(std::move(schema)), next_(std::move(next)) {}

  [[nodiscard]] std::shared_ptr<arrow::Schema> schema() const override { return schema_; }
  arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override {
    return without_exceptions(next_).Value(batch);
  }

 private:
  std::shared_ptr<arrow::Schema> schema_;
  std::function<NextBatch()> next_;
};

void add_leaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const auto& child : field.children) add_leaves(child, leaves);
}

arrow::Result<BatchReader> open_parquet(const char* path, int column, int threads,
                                        std::int64_t& rows) {
  parquet::ReaderProperties pages;
  pages.set_page_checksum_verification(true);
  pages.enable_buffered_stream();  // Memory then does not grow with a row group.
  pages.set_buffer_size(1 << 18);
  parquet::ArrowReaderProperties columns;
  columns.set_pre_buffer(false);
  columns.set_use_threads(threads > 1 && threads >= arrow::GetCpuThreadPoolCapacity());
  columns.set_batch_size(1 << 15);
  columns.set_arrow_extensions_enabled(true);  // For UUIDs.
  // Spark writes such dates as the year 9999, which nanoseconds cannot hold.
  columns.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);

  parquet::arrow::FileReaderBuilder builder;
  ARROW_RETURN_NOT_OK(builder.OpenFile(path, /*memory_map=*/false, pages));
  ARROW_ASSIGN_OR_RAISE(const std::shared_ptr file, builder.properties(columns)->Build());
  rows = file->parquet_reader()->metadata()->num_rows();

  std::vector<int> groups(file->num_row_groups());
  std::iota(groups.begin(), groups.end(), 0);
  std::vector<int> leaves;
  const auto& fields = file->manifest().schema_fields;
  for (int i = 0; i < std::ssize(fields); ++i) {
    if (column < 0 || column == i) add_leaves(fields[i], leaves);
  }
  ARROW_ASSIGN_OR_RAISE(const std::shared_ptr batches, file->GetRecordBatchReader(groups, leaves));
  // The pair lets go of the batches before the file that they are read from.
  return std::make_shared<FunctionReader>(batches->schema(),
                                          [both = std::pair(file, batches)]() -> NextBatch {
                                            ARROW_ASSIGN_OR_RAISE(auto batch, both.second->Next());
                                            if (batch) ARROW_RETURN_NOT_OK(batch->Validate());
                                            return batch;
                                          });
}

/// An IPC file's buffers are used as they are stored, so each offset in them must be checked.
NextBatch fully_validated(NextBatch batch) {
  if (batch.ok() && *batch) ARROW_RETURN_NOT_OK((*batch)->ValidateFull());
  return batch;
}

arrow::Result<BatchReader> open_ipc(const char* path, ArrowFormat format, int column) {
  ARROW_ASSIGN_OR_RAISE(const auto bytes, arrow::io::ReadableFile::Open(path));
  auto options = arrow::ipc::IpcReadOptions::Defaults();
  options.use_threads = false;
  if (column >= 0) options.included_fields = {column};
  if (format == ArrowFormat::ipc_stream) {
    ARROW_ASSIGN_OR_RAISE(const auto stream,
                          arrow::ipc::RecordBatchStreamReader::Open(bytes, options));
    return std::make_shared<FunctionReader>(stream->schema(),
                                            [stream] { return fully_validated(stream->Next()); });
  }
  ARROW_ASSIGN_OR_RAISE(const auto file, arrow::ipc::RecordBatchFileReader::Open(bytes, options));
  return std::make_shared<FunctionReader>(file->schema(), [file, next = 0]() mutable -> NextBatch {
    if (next == file->num_record_batches()) return nullptr;
    return fully_validated(file->ReadRecordBatch(next++));
  });
}

class CallbackOutput final : public arrow::io::OutputStream {
 public:
  explicit CallbackOutput(ArrowModule::Output output) : output_(output) {}

  arrow::Status Write(const void* bytes, std::int64_t size) override {
    position_ += size;
    const bool written = output_.write(output_.context, static_cast<const char*>(bytes), size);
    return written ? arrow::Status::OK() : arrow::Status::IOError("cannot write");
  }
  arrow::Status Close() override {
    closed_ = true;
    return arrow::Status::OK();
  }
  [[nodiscard]] bool closed() const override { return closed_; }
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return position_; }

 private:
  ArrowModule::Output output_;
  std::int64_t position_ = 0;
  bool closed_ = false;
};

template <class Writer>
arrow::Status copy_batches(arrow::RecordBatchReader& batches, Writer& writer) {
  for (const auto& batch : batches) {
    ARROW_RETURN_NOT_OK(batch);
    ARROW_RETURN_NOT_OK(writer.WriteRecordBatch(**batch));
  }
  return writer.Close();
}

arrow::Status write_batches(ArrowArrayStream* stream, ArrowFormat format,
                            ArrowModule::Output output) {
  ARROW_ASSIGN_OR_RAISE(const auto batches, arrow::ImportRecordBatchReader(stream));
  const auto bytes = std::make_shared<CallbackOutput>(output);
  if (format == ArrowFormat::parquet) {
    parquet::WriterProperties::Builder properties;
    properties.compression(parquet::Compression::SNAPPY)->enable_page_checksum();
    ARROW_ASSIGN_OR_RAISE(const auto writer, parquet::arrow::FileWriter::Open(
                                                 *batches->schema(), arrow::default_memory_pool(),
                                                 bytes, properties.build()));
    return copy_batches(*batches, *writer);
  }
  ARROW_ASSIGN_OR_RAISE(const auto writer,
                        format == ArrowFormat::ipc_file
                            ? arrow::ipc::MakeFileWriter(bytes, batches->schema())
                            : arrow::ipc::MakeStreamWriter(bytes, batches->schema()));
  return copy_batches(*batches, *writer);
}

int status_code(const arrow::Status& status, int failure, ArrowModule::Message message) {
  if (status.ok()) return GRAPHAD_OK;
  message.set(message.context, status.message().c_str());
  return failure;
}

int read_file(const char* path, ArrowFormat format, int column, int threads,
              ArrowArrayStream* batches, std::int64_t* rows, ArrowModule::Message message) {
  const auto status = without_exceptions([&] {
    ARROW_ASSIGN_OR_RAISE(auto reader, format == ArrowFormat::parquet
                                           ? open_parquet(path, column, threads, *rows)
                                           : open_ipc(path, format, column));
    return arrow::ExportRecordBatchReader(std::move(reader), batches);
  });
  return status_code(status, GRAPHAD_BAD_INPUT, message);
}

int write_file(ArrowArrayStream* batches, ArrowFormat format, ArrowModule::Output output,
               ArrowModule::Message message) {
  const auto status = without_exceptions([&] { return write_batches(batches, format, output); });
  return status_code(status, GRAPHAD_FAILED, message);
}

}  // namespace
}  // namespace graphad

const graphad::ArrowModule* graphad_arrow_module() {
  static constexpr graphad::ArrowModule module{graphad::read_file, graphad::write_file};
  return &module;
}
