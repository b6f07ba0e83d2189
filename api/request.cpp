#include "api/request.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"

namespace graphad {
namespace {

using cli::Flag;

/// By their long names without the dashes. Files are in `Input`, so their flags are left out.
std::map<std::string, Flag> options_taken(unsigned takes) {
  std::map<std::string, Flag> taken;
  const auto add = [&](const std::string& name, std::string pointer, Flag::Kind kind) {
    taken[name] = {name, std::move(pointer), kind};
  };
  if ((takes & reading_options) != 0) {
    for (const auto& group : cli::input_flags()) {
      for (const auto& flag : group.flags) {
        if (flag.pointer.ends_with("/path")) continue;
        add(flag.names.substr(flag.names.rfind("--") + 2), flag.pointer, flag.kind);
      }
    }
  }
  if ((takes & output_options) != 0) {
    add("output", "/output/scores", Flag::texts);
    add("top", "/output/top", Flag::count);
    add("keep-value", "/keep", Flag::texts);
    for (const std::string name : {"report", "truth", "patterns", "summary"}) {
      add(name, "/output/" + name, Flag::text);
    }
  }
  if ((takes & step_options) != 0) {
    add("set", "/set", Flag::texts);
    add("seed", "/seed", Flag::count);
  }
  if ((takes & choosing_options) != 0) {
    for (const std::string name : {"preset", "method", "window"}) add(name, "/" + name, Flag::text);
  }
  return taken;
}

Json option_value(const Flag& flag, const std::string& text) {
  if (flag.kind == Flag::on || flag.kind == Flag::off) {
    if (text != "true" && text != "false") {
      refuse_config(flag.names, fmt::format("is true or false, not \"{}\"", text), "bad_arguments");
    }
    return (text == "true") == (flag.kind == Flag::on);
  }
  if (flag.kind != Flag::count) return text;
  return cli::count_in(flag, text);
}

Json arguments_of(const Options& options, unsigned takes) {
  const auto taken = options_taken(takes);
  auto arguments = Json::object();
  for (const auto& [name, text] : options) {
    const auto found = taken.find(name);
    if (found == taken.end()) {
      std::vector<std::string> names;
      names.reserve(taken.size());
      for (const auto& each : taken) names.push_back(each.first);
      refuse_config(name, "this call has no such option; " + suggest(name, names), "bad_arguments");
    }
    const auto& flag = found->second;
    auto& place = arguments[Json::json_pointer(flag.pointer)];
    if (flag.kind == Flag::texts) {
      place.push_back(text);
    } else if (place.is_null()) {
      place = option_value(flag, text);
    } else {
      refuse_config(name, "takes one value, and has been given another", "bad_arguments");
    }
  }
  return arguments;
}

/// Like a merge patch, but a section that is only a path keeps it.
void lay_over(Json& configuration, const Json& arguments) {
  for (const char* section : {"/input/graph", "/input/table", "/input/graphs", "/input/labels"}) {
    const Json::json_pointer at(section);
    if (arguments.contains(at) && configuration.contains(at) && configuration[at].is_string()) {
      configuration[at] = Json{{"path", configuration[at]}};
    }
  }
  for (const char* key : {"seed", "input", "output"}) {
    if (arguments.contains(key)) configuration[key].merge_patch(arguments[key]);
  }
}

}  // namespace

void Request::name_frames() {
  for (const auto& [stand_in, data] : memory) {
    for (auto& path : config.input[stand_in.substr(1, stand_in.size() - 2)]["path"])
      path = stand_in;
  }
}

Request request_of(Json configuration, const Input& input, const Options& options, unsigned takes) {
  if (!configuration.is_object()) refuse_config("configuration", "must be an object {...}");
  auto arguments = arguments_of(options, takes);
  Request request{
      .choice = {arguments.value("preset", ""), arguments.value("method", ""),
                 arguments.value("window", ""), arguments.value("set", std::vector<std::string>{})},
      .keep = arguments.value("keep", std::set<std::string>{})};

  const std::map<std::string, const Data*> parts{
      {"graph", &input.graph}, {"table", &input.table}, {"labels", &input.labels}};
  for (const auto& [name, data] : parts) {
    if (!data->frame && data->files.empty()) continue;
    auto& path = arguments["input"][name]["path"];
    for (const auto& file : data->files) path.push_back(file.string());
    if (data->frame) {
      path = Json::array({name});
      request.memory[fmt::format("<{}>", name)] = data;
    }
    if (path.size() == 1) path = Json(path[0]);
  }
  if (!input.graphs.empty()) arguments["input"]["graphs"]["path"] = input.graphs.string();
  lay_over(configuration, arguments);
  request.config = Config::of(configuration, {}, "");

  request.name_frames();
  return request;
}

}  // namespace graphad
