#include "jobs/option_table.hpp"

#include <fmt/core.h>

#include <charconv>

#include "formats/read/text.hpp"
#include "host/json.hpp"
#include "jobs/tables_embedded.hpp"

namespace graphad {
namespace {

Json::json_pointer key_of(const Json& option) { return Json::json_pointer(option["key"]); }

const Json& option_groups() {
  static const auto groups = [] {
    auto read = parse_json(tables::options, "options.json");
    for (auto& group : read) {
      for (auto& option : group["options"]) {
        const std::string flag = option["flag"];
        const auto dashes = flag.rfind("--");
        option["name"] = dashes == std::string::npos ? lower_case(flag) : flag.substr(dashes + 2);
        option["group"] = group["title"];
      }
    }
    return read;
  }();
  return groups;
}

void add_options(Json& command, const Json& groups, const Json& sets) {
  const auto without = require_texts(command.value("without", Json::array()), "commands.json");
  for (const auto& group : require_texts(groups, "commands.json")) {
    if (sets.contains(group)) {
      add_options(command, sets[group], sets);
      continue;
    }
    for (const auto& option : option_groups().at(group)["options"]) {
      if (std::ranges::count(without, option["name"].get<std::string>()) > 0) continue;
      command["options"].push_back(option);
    }
  }
}

Json option_value(const Json& option, const std::string& text) {
  const auto refuse = [&](std::string_view takes) {
    refuse_config(option["flag"], fmt::format("{}, not \"{}\"", takes, text), "bad_arguments");
  };
  if (option["type"] == "boolean") {
    if (text != "true" && text != "false") refuse("is true or false");
    return (text == "true") == option.value("sets", true);
  }
  if (option["type"] != "count") return text;
  std::uint64_t number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault != std::errc() || end != text.data() + text.size()) refuse("takes a whole number");
  return number;
}

/// Where the path starts in an option's text; npos if it names no file.
std::size_t path_start(const Json& option, const std::string& text,
                       const std::filesystem::path& base) {
  if (text.empty() || (text.starts_with('<') && text.ends_with('>'))) return std::string::npos;
  if (option["path"] != "read_or_column") return 0;
  std::error_code missing;
  if (std::filesystem::exists(base / text, missing)) return 0;
  const auto equals = text.find('=');
  const bool in_memory = text.ends_with('>') && text[equals + 1] == '<';
  return equals == std::string::npos || in_memory ? std::string::npos : equals + 1;
}

/// Calls visit(option, text, start) for each text in which a path starts at `start`.
template <class Configuration, class Visit>
void for_each_path(Configuration& configuration, const std::filesystem::path& base,
                   const Visit& visit) {
  for (const auto& option : configuration_options()) {
    if (!option.contains("path") || !configuration.contains(key_of(option))) continue;
    for (auto& text : configuration[key_of(option)]) {  // A string is a range of itself.
      const auto start = text.is_string() ? path_start(option, text, base) : std::string::npos;
      if (start != std::string::npos) visit(option, text, start);
    }
  }
}

}  // namespace

const Json& command_table() {
  static const auto commands = [] {
    const auto read = parse_json(tables::commands, "commands.json");
    auto all = read["commands"];
    for (auto& command : all) add_options(command, Json(command["groups"]), read["sets"]);
    return all;
  }();
  return commands;
}

const Json& configuration_options() {
  static const auto options = [] {
    auto by_key = Json::object();
    for (const auto& group : option_groups()) {
      for (const auto& option : group["options"]) {
        const std::string key = option["key"];
        if (key.starts_with("/input/") || key.starts_with("/output/"))
          by_key.emplace(key, Json(option));
      }
    }
    return by_key;
  }();
  return options;
}

Json arguments_of(const Options& options, const Json& declared) {
  auto arguments = Json::object();
  for (const auto& [name, text] : options) {
    const auto option = std::find_if(declared.begin(), declared.end(),
                                     [&](const Json& each) { return each["name"] == name; });
    if (option == declared.end()) {
      std::vector<std::string> names;
      names.reserve(declared.size());
      for (const auto& each : declared) names.push_back(each["name"]);
      refuse_config(name, "this call has no such option; " + suggest(name, names), "bad_arguments");
    }
    auto& place = arguments[key_of(*option)];
    if ((*option)["type"] == "strings" && !option->value("once", false)) {
      place.push_back(text);
    } else if (place.is_null()) {
      place = option_value(*option, text);
    } else {
      refuse_config((*option)["flag"],
                    options.count(name) > 1 ? "takes one value, and has been given another"
                                            : "contradicts another flag",
                    "bad_arguments");
    }
  }
  return arguments;
}

void make_paths_absolute(Json& configuration, const std::filesystem::path& base) {
  for_each_path(configuration, base, [&](const Json&, Json& text, std::size_t start) {
    const std::string given = text;
    if (given.substr(start) == "-") return;
    const auto path = std::filesystem::absolute(base / given.substr(start)).lexically_normal();
    text = given.substr(0, start) + path.string();
  });
}

std::vector<std::pair<std::string, std::filesystem::path>> files_read(const Json& configuration) {
  std::vector<std::pair<std::string, std::filesystem::path>> files;
  for_each_path(configuration, {}, [&](const Json& option, const Json& text, std::size_t start) {
    if (option["path"] == "write") return;
    files.emplace_back(option["name"], text.get<std::string>().substr(start));
  });
  return files;
}

Json default_of(const Json& option) {
  if (option.contains("default")) return option["default"];
  if (option["type"] == "boolean") return false;
  if (option["type"] == "count") return 0;
  return option["type"] == "strings" ? Json::array() : Json("");
}

Json value_given(const Json& option, const Json& configuration) {
  const auto key = key_of(option);
  const bool given = configuration.contains(key) && configuration[key] != default_of(option);
  return given ? configuration[key] : Json();
}

}  // namespace graphad
