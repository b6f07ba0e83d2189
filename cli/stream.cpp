#include "jobs/stream/stream.hpp"

#include <cmath>

#include "cli/command.hpp"
#include "formats/read/numbers.hpp"

namespace graphad::cli {

void run_stream(const Invocation& invocation) {
  const auto& arguments = invocation.arguments;
  const auto count = [&](const char* key) {
    return Index(std::min<std::uint64_t>(arguments.value(key, std::uint64_t{0}), INT64_MAX));
  };
  StreamOptions options{.input = arguments.value("input", Json::object()),
                        .seed = arguments.value("seed", std::uint64_t{0}),
                        .model = invocation.text("model"),
                        .choice = {.method = invocation.text("method"),
                                   .window = invocation.text("window"),
                                   .set = invocation.texts("set")},
                        .every = count("every"),
                        .checkpoint = invocation.text("checkpoint"),
                        .checkpoint_every = count("checkpoint_every"),
                        .resume = invocation.has("resume")};
  if (invocation.has("threshold")) {
    options.threshold = parse_plain_number(invocation.text("threshold"));
    if (std::isnan(*options.threshold))
      refuse_config("--threshold", "takes a number", "bad_arguments");
  }
  if (invocation.has("format")) {
    const auto format = invocation.text("format");
    if (format != "csv" && format != "jsonl")
      refuse_config("--format", "must be csv or jsonl", "bad_arguments");
    options.format = record_format_of("results." + format);
  }
  // Batches are small, and on a busy machine threads lose more in waiting than they gain.
  auto context = invocation.context;
  if (!invocation.has("threads")) context.threads = 1;
  graphad::run_stream(options, invocation.registry(), context);
}

}  // namespace graphad::cli
