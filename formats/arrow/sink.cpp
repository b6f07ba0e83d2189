#include "formats/arrow/sink.hpp"

#include <fmt/core.h>

#include "formats/arrow/export.hpp"
#include "formats/arrow/load_module.hpp"

namespace graphad {

void write_arrow_file(OutputFile& file, ArrowFormat format, const OutputTable& table,
                      const Workers& workers) {
  const std::string name = file.name();
  struct Writing {
    OutputFile& file;
    std::exception_ptr failure{};
  } writing{file};
  const auto write = [](void* context, const char* bytes, std::int64_t size) {
    auto& own = *static_cast<Writing*>(context);
    try {
      own.file.write({bytes, std::size_t(size)});
    } catch (...) {
      own.failure = std::current_exception();
    }
    return !own.failure;
  };
  ArrowOwner<ArrowArrayStream> batches;
  export_table({std::shared_ptr<void>(), &table}, workers, &batches);
  std::string fault;
  const int status =
      arrow_module(name).write(&batches, format, {&writing, write}, message_into(fault));
  if (writing.failure) std::rethrow_exception(writing.failure);
  if (status == GRAPHAD_OK) return;
  workers.poll();
  throw Error("cannot_write", fmt::format("{}: cannot write: {}", name, fault),
              Error::Kind::failure);
}

}  // namespace graphad
