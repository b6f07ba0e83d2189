#include "cli/parse.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "cli/terminal.hpp"
#include "host/json.hpp"
#include "jobs/version.hpp"

namespace graphad::cli {
namespace {

Json value_of(const Flag& flag, const std::vector<std::string>& given) {
  if (flag.kind == Flag::on || flag.kind == Flag::off) return flag.kind == Flag::on;
  if (flag.kind == Flag::texts) return given;
  const auto& text = given.back();
  if (flag.kind == Flag::text) return text;
  return count_in(flag, text);
}

const CLI::Option* add_flag(CLI::App& app, const Flag& flag, const std::string& group) {
  if (flag.kind == Flag::on || flag.kind == Flag::off) {
    return app.add_flag(flag.names)->description(flag.help)->group(group)->disable_flag_override();
  }
  auto* option = app.add_option(flag.names)->description(flag.help)->type_name(flag.value);
  option->group(group)->required(flag.required);
  if (flag.kind == Flag::texts) {
    option->take_all();
    if (option->get_positional()) option->expected(-1)->allow_extra_args();
  }
  return option;
}

[[noreturn]] void refuse_extra(const std::string& extra, const Command* command) {
  std::vector<std::string> known;
  if (command == nullptr) {
    for (const auto& each : commands()) known.push_back(each.name);
    refuse_config(extra, "unknown command; " + suggest(extra, known), "bad_arguments");
  }
  for (const auto& group : command->groups) {
    for (const auto& flag : group.flags)
      known.push_back(flag.names.substr(flag.names.find(',') + 1));
  }
  const auto hint = suggest(extra, known);
  refuse_config(extra,
                fmt::format("`graphad {}` does not take this; {}", command->name,
                            hint.starts_with("did") ? hint : "see --help"),
                "bad_arguments");
}

}  // namespace

const Command* parse_arguments(int argc, const char* const* argv, Json& arguments) {
  CLI::App app("Finds the accounts, schemes and labels worth a look, with reasons.", "graphad");
  app.set_version_flag("--version", fmt::format("graphad {}", version_text));
  app.require_subcommand(0, 1)->allow_extras();
  app.get_formatter()->column_width(30);
  app.footer("Start with `graphad detect payments.csv`. Each command has its own --help.");
  std::vector<std::pair<const Flag*, const CLI::Option*>> options;
  for (const auto& command : commands()) {
    auto* sub = app.add_subcommand(command.name, command.summary)->group("Commands");
    std::string examples = "Examples:";
    for (const auto& example : command.examples) examples += "\n  " + example;
    sub->footer(examples);
    for (const auto& group : command.groups) {
      for (const auto& flag : group.flags)
        options.emplace_back(&flag, add_flag(*sub, flag, group.title));
    }
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
    return nullptr;
  } catch (const CLI::ParseError& error) {
    refuse_config("arguments", std::string(error.what()) + "; see --help", "bad_arguments");
  }
  const auto chosen = app.get_subcommands();
  const auto* command =
      chosen.empty() ? nullptr
                     : &*std::ranges::find(commands(), chosen[0]->get_name(), &Command::name);
  for (const auto& extra : app.remaining(true)) {
    if (extra != "--") refuse_extra(extra, command);
  }
  if (command == nullptr) print(app.help());

  for (const auto& [flag, option] : options) {
    if (option->count() == 0) continue;
    const Json::json_pointer pointer(flag->pointer);
    if (arguments.contains(pointer))
      refuse_config(flag->names, "contradicts another flag", "bad_arguments");
    arguments[pointer] = value_of(*flag, option->results());
  }
  return command;
}

}  // namespace graphad::cli
