#include "jobs/input/options.hpp"

#include <fmt/core.h>

#include "host/json.hpp"
#include "jobs/input/load.hpp"
#include "jobs/input/options_embedded.hpp"

namespace graphad {
namespace {

constexpr std::array input_sections{"graph", "table", "graphs", "labels"};

/// A list of one may be written without its brackets, and a position or a step without quotes.
Json complete_section(const Json& declared, Json given, const std::string& place) {
  const auto as_text = [](Json& value) {
    if (value.is_number()) value = value.dump();
  };
  if (given.is_string()) given = Json{{"path", given}};
  require_keys(given, keys_of(declared), place);
  for (const auto& key : keys_of(given)) {
    auto& value = given[key];
    if (declared[key]["type"] == "string") as_text(value);
    if (declared[key]["type"] != "strings") continue;
    if (!value.is_array()) value = Json::array({value});
    for (auto& item : value) as_text(item);
  }
  return complete_parameters(declared, given, place);
}

/// Returns how many of the paths are standard input.
int make_paths_absolute(Json& section, const std::filesystem::path& base) {
  int piped = 0;
  const auto resolve = [&](Json& value) {
    const auto path = value.get<std::string>();
    piped += path == "-" ? 1 : 0;
    if (path.empty() || path == "-") return;
    value = std::filesystem::absolute(base / path).lexically_normal().string();
  };
  for (const char* key : {"path", "ignore", "rates", "trusted"}) {
    if (!section.contains(key)) continue;
    for (auto& path : section[key]) resolve(path);  // A string is a range of itself.
  }
  return piped;
}

char separator_of(const std::string& name, const std::string& place) {
  if (name == "auto") return 0;
  if (name == "tab" || name == "\\t") return '\t';
  if (name == "space") return ' ';
  if (name.size() != 1 || name.find_first_of("\"\r\n") == 0 || (name[0] & 0x80) != 0) {
    refuse_config(place, "must be one ASCII character other than a quote, or tab, or space");
  }
  return name[0];
}

bool names_a_path(const Json& section) {
  const auto paths = require_texts(section["path"], "path");
  return !paths.empty() && !paths[0].empty();
}

}  // namespace

const Json& input_options() {
  static const auto options = parse_json(input_text::options, "options.json");
  return options;
}

Json complete_input(const Json& input, const std::filesystem::path& base,
                    const std::string& place) {
  const auto& declared = input_options();
  auto allowed = keys_of(declared["all"]);
  allowed.insert(allowed.begin(), input_sections.begin(), input_sections.end());
  require_keys(input, allowed, place);

  auto complete = Json::object();
  auto rest = input;
  int piped = 0;
  for (const std::string name : input_sections) {
    rest.erase(name);
    if (input.value(name, Json()).is_null()) continue;
    const auto at = fmt::format("{}/{}", place, name);
    auto section = complete_section(declared[name], input[name], at);
    piped += make_paths_absolute(section, base);
    // The graph's options also apply to the files of a collection.
    const bool usable = names_a_path(section) || (name == "graph" && input.contains("graphs")) ||
                        (name == "labels" && !section["column"].empty());
    if (!usable) {
      refuse_config(at, name == "labels" ? "names no labels; give --labels or --label-column"
                                         : "has options but no file; give its path");
    }
    complete[name] = std::move(section);
  }
  complete.update(complete_section(declared["all"], rest, place));
  separator_of(complete["separator"], place + "/separator");
  if (piped > 1) refuse_config(place, "standard input (-) can be read only once");
  if (complete.contains("graphs") && complete.contains("graph") &&
      names_a_path(complete["graph"])) {
    refuse_config(place, "has both a graph and a collection of graphs; give one of them");
  }
  return complete;
}

InputOptions InputOptions::of(const Json& completed) {
  const auto section = [&](const char* name) {
    return completed.contains(name)
               ? completed[name]
               : complete_parameters(input_options()[name], Json::object(), "");
  };
  auto all = section("all");
  all.update(completed.is_object() ? completed : Json::object());
  const auto choice = [&](const char* key, const char* first) {
    return all[key] == "auto" ? 0 : all[key] == first ? 1 : 2;
  };
  const auto graph = section("graph");
  const auto table = section("table");
  const auto labels = section("labels");

  InputOptions options{
      .reading = {all["encoding"], all["skip_invalid"], separator_of(all["separator"], ""),
                  Header(choice("header", "yes")), DecimalMark(choice("decimal", "point")),
                  DateOrder(choice("date_order", "day-first"))},
      .graph_paths = graph["path"],
      .filters = {graph["since"], graph["until"], graph["ignore"], graph["rates"]},
      .table_path = table["path"],
      .table = {.id = table["id"],
                .label_columns = labels["column"],
                .drop = all["drop"],
                .keep = all["keep"],
                .categories = all["categories"]},
      .collection_path = section("graphs")["path"],
      .label_paths = labels["path"],
      .label_columns = labels["column"],
      .positive = labels["positive"],
      .trusted_path = labels["trusted"]};
  for (const auto role : all_roles) {
    options.graph.columns[role] = graph.value(role_names[std::size_t(role)], Names{});
  }
  options.graph.label_columns = options.label_columns;
  if (graph["directed"].is_boolean()) options.directed = graph["directed"].get<bool>();
  return options;
}

}  // namespace graphad
