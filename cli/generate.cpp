#include "jobs/generate/generate.hpp"

#include "cli/command.hpp"
#include "host/json.hpp"

namespace graphad::cli {

void run_generate(const Invocation& invocation) {
  const auto& arguments = invocation.arguments;
  const auto rows = std::min<std::uint64_t>(arguments.value("rows", std::uint64_t{0}), INT64_MAX);
  generate(invocation.text("kind"),
           {invocation.text("folder"), Index(rows), arguments.value("seed", std::uint64_t{0})});
}

}  // namespace graphad::cli
