#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "host/json.hpp"
#include "jobs/input/load.hpp"

namespace graphad::cli {

void run_inspect(const Invocation& invocation) {
  Monitor monitor(invocation.context);
  const auto input = complete_input(invocation.arguments.value("input", Json::object()), {}, "");
  print(pretty(*load_input(input, monitor).description));
}

}  // namespace graphad::cli
