#include <atomic>
#include <csignal>
#include <graphad/error.hpp>

#include "cli/parse.hpp"
#include "cli/terminal.hpp"
#include "host/json.hpp"

namespace graphad::cli {
namespace {

std::atomic<int> caught_signal = 0;

/// The first signal asks the run to stop, which removes its unfinished files. A second one kills.
void catch_signals() {
  struct sigaction action{};
  action.sa_handler = [](int signal) { caught_signal = signal; };
  action.sa_flags = SA_RESETHAND;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // These then show as failed writes.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

Context context_of(const Json& arguments) {
  constexpr std::uint64_t most_threads = 1024;
  const auto threads = arguments.value("threads", std::uint64_t{0});
  if (threads > most_threads) refuse_config("--threads", "must be at most 1024", "bad_arguments");
  Context context{.threads = int(threads), .cancelled = [] { return caught_signal != 0; }};
  if (!arguments.contains("quiet")) {
    context.on_warning = [](const Warning& warning) { tell("warning: " + warning.message); };
    context.on_progress = show_progress;
  }
  return context;
}

int report_error(const Error& error) {
  // A reader that has seen enough, such as `head`, is no fault to speak of.
  if (error.code() != "closed_pipe") tell(std::string("graphad: ") + error.what());
  return error.kind() == Error::Kind::input ? 2 : 1;
}

}  // namespace

Registry Invocation::registry() const {
  auto registry = Registry::installed();
  for (const auto& module : texts("plugin")) registry.load_module(module);
  for (const auto& file : texts("registry")) registry.load_file(file);
  return registry;
}

std::string Invocation::text(const char* key) const { return arguments.value(key, ""); }

std::vector<std::string> Invocation::texts(const char* key) const {
  return require_texts(arguments.value(key, Json::array()), key);
}

bool Invocation::has(const char* key) const { return arguments.contains(key); }

int run_program(int argc, const char* const* argv) {
  catch_signals();
  int status = 0;
  try {
    auto arguments = Json::object();
    if (const auto* command = parse_arguments(argc, argv, arguments)) {
      command->run({arguments, context_of(arguments)});
    }
  } catch (const Error& error) {
    status = report_error(error);
  } catch (const std::bad_alloc&) {
    status = report_error({"out_of_memory", "out of memory", Error::Kind::failure});
  } catch (const std::exception& error) {
    status = report_error({"internal", error.what(), Error::Kind::failure});
  }
  clear_progress();
  // Dying of the signal, not just exiting, lets a shell script that runs us stop too.
  if (caught_signal != 0) std::raise(caught_signal);
  return status;
}

}  // namespace graphad::cli
