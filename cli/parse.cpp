#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "cli/command.hpp"
#include "cli/terminal.hpp"

namespace graphad::cli {
namespace {

bool has_flag(const Json& option) { return option.value("only", "") != "library"; }

void add_flag(CLI::App& app, const Json& declared) {
  const std::string flag = declared["flag"];
  const bool is_switch = declared["type"] == "boolean";
  auto* option = is_switch ? app.add_flag(flag)->disable_flag_override() : app.add_option(flag);
  option->description(declared["help"])->group(declared["group"]);
  if (is_switch) return;
  option->type_name(declared.value("value", ""))->required(declared.value("required", false));
  if (declared["type"] == "strings" && !declared.value("once", false)) {
    option->take_all();
    if (option->get_positional()) option->expected(-1)->allow_extra_args();
  }
}

[[noreturn]] void refuse_extra(const std::string& extra, const std::string& command) {
  if (command.empty()) {
    refuse_config(extra, "unknown command; " + suggest(extra, keys_of(command_table())),
                  "bad_arguments");
  }
  std::vector<std::string> known;
  for (const auto& option : command_table()[command]["options"]) {
    const std::string flag = option["flag"];
    if (has_flag(option)) known.push_back(flag.substr(flag.find(',') + 1));
  }
  const auto hint = suggest(extra, known);
  refuse_config(extra,
                fmt::format("`graphad {}` does not take this; {}", command,
                            hint.starts_with("did") ? hint : "see --help"),
                "bad_arguments");
}

Invocation invocation_of(const CLI::App& parsed) {
  Invocation invocation{parsed.get_name()};
  const auto& declared = command_table()[invocation.command]["options"];
  Options own;
  for (const auto& option : declared) {
    if (!has_flag(option)) continue;
    const std::string flag = option["flag"];
    auto texts = parsed.get_option(flag.substr(flag.find(',') + 1))->results();
    if (option["type"] == "boolean" && !texts.empty()) texts = {"true"};
    auto& into = option.value("only", "") == "client" ? own : invocation.options;
    for (const auto& text : texts) into.emplace(option["name"], text);
  }
  invocation.own = arguments_of(own, declared);
  return invocation;
}

}  // namespace

std::optional<Invocation> parse_arguments(int argc, const char* const* argv) {
  CLI::App app("Finds the accounts, schemes and labels worth a look, with reasons.", "graphad");
  app.set_version_flag("--version", fmt::format("graphad {}", version()));
  app.require_subcommand(0, 1)->allow_extras();
  app.get_formatter()->column_width(30);
  app.footer("Start with `graphad detect payments.csv`. Each command has its own --help.");

  for (const auto& [name, command] : command_table().items()) {
    auto* sub = app.add_subcommand(name, command["summary"])->group("Commands");
    // CLI11 compares each new flag with all before it, so only a command that is named gets any.
    if (std::find(argv, argv + argc, name) == argv + argc) continue;
    std::string examples = "Examples:";
    for (const auto& example : command["examples"]) (examples += "\n  ") += example;
    sub->footer(examples);
    for (const auto& option : command["options"]) {
      if (has_flag(option)) add_flag(*sub, option);
    }
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
    return {};
  } catch (const CLI::ParseError& error) {
    refuse_config("arguments", std::string(error.what()) + "; see --help", "bad_arguments");
  }

  const auto chosen = app.get_subcommands();
  for (const auto& extra : app.remaining(true)) {
    if (extra != "--") refuse_extra(extra, chosen.empty() ? "" : chosen[0]->get_name());
  }
  if (!chosen.empty()) return invocation_of(*chosen[0]);
  print(app.help());
  return {};
}

}  // namespace graphad::cli
