#include <unistd.h>

#include <atomic>
#include <csignal>
#include <graphad/error.hpp>

#include "cli/command.hpp"
#include "cli/terminal.hpp"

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
  // Under nohup a hang-up is ignored, and must stay so.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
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
    if (isatty(STDERR_FILENO) != 0) context.on_note = tell;
  }
  return context;
}

int report_error(const Error& error) {
  // A reader that has seen enough, such as `head`, is no fault to speak of.
  if (error.code() != "closed_pipe") tell(std::string("graphad: ") + error.what());
  return error.kind() == Error::Kind::input ? 2 : 1;
}

/// Ours, and what --registry and --plugin add. Loading modules takes time, so a command that takes
/// neither flag gets no steps.
Registry registry_of(const Invocation& invocation) {
  const auto& options = command_table()[invocation.command]["options"];
  const auto loads = [](const Json& option) { return option["name"] == "plugin"; };
  if (std::none_of(options.begin(), options.end(), loads)) return {};
  auto registry = Registry::installed();
  for (const std::string file : invocation.own.value("plugin", Json::array()))
    registry.load_module(file);
  for (const std::string file : invocation.own.value("registry", Json::array()))
    registry.load_file(file);
  return registry;
}

void run_and_show(const Invocation& invocation) {
  static const std::map<std::string, void (*)(const Invocation&, const Result&)> own_views{
      {"backtest", show_backtest}, {"evaluate", show_measures}, {"explain", show_explanation},
      {"inspect", show_facts},     {"plugins", show_steps},
  };
  const auto context = context_of(invocation.own);
  const auto result =
      run_command(invocation.command, {}, invocation.options, context, registry_of(invocation));
  if (invocation.options.contains("print-config")) return print(result.configuration());
  const auto view = own_views.find(invocation.command);
  view == own_views.end() ? show_rows(invocation, result, context)
                          : view->second(invocation, result);
}

}  // namespace

int run_program(int argc, const char* const* argv) {
  catch_signals();
  int status = 0;
  try {
    if (const auto invocation = parse_arguments(argc, argv)) run_and_show(*invocation);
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
