#include "jobs/input/options.hpp"

#include <fmt/core.h>

#include "formats/sniff/schema_json.hpp"
#include "host/json.hpp"
#include "jobs/input/load.hpp"
#include "jobs/option_table.hpp"

namespace graphad {
namespace {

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
  static const auto sections = [] {
    auto all = Json::object();
    for (const auto& option : configuration_options()) {
      const Json::json_pointer key(option["key"]);
      if (!key.to_string().starts_with("/input/")) continue;
      const auto section = key.parent_pointer().back();
      auto& declared = all[section == "input" ? "all" : section][key.back()];
      declared = {{"type", option["type"] == "count" ? Json("integer") : option["type"]},
                  {"default", default_of(option)},
                  {"description", option["help"]}};
      for (const char* limit : {"enum", "or"}) {
        if (option.contains(limit)) declared[limit] = option[limit];
      }
    }
    return all;
  }();
  return sections;
}

std::vector<std::string> input_sections() {
  auto names = keys_of(input_options());
  std::erase(names, "all");
  return names;
}

Json complete_input(const Json& input, const std::filesystem::path& base,
                    const std::string& place) {
  const auto& declared = input_options();
  auto allowed = keys_of(declared["all"]);
  const auto sections = input_sections();
  allowed.insert(allowed.begin(), sections.begin(), sections.end());
  require_keys(input, allowed, place);

  auto complete = Json::object();
  auto rest = input;
  for (const auto& name : sections) {
    rest.erase(name);
    if (input.value(name, Json()).is_null()) continue;
    const auto at = fmt::format("{}/{}", place, name);
    auto section = complete_section(declared[name], input[name], at);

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
  Json configuration{{"input", complete}};
  make_paths_absolute(configuration, base);
  complete = configuration["input"];
  const auto is_piped = [](const auto& file) { return file.second == "-"; };
  if (std::ranges::count_if(files_read(configuration), is_piped) > 1) {
    refuse_config(place, "standard input (-) can be read only once");
  }
  if (complete.contains("graphs") && complete.contains("graph") &&
      names_a_path(complete["graph"])) {
    refuse_config(place, "has both a graph and a collection of graphs; give one of them");
  }
  return complete;
}

InputOptions InputOptions::of(const Json& completed, const Json* fitted) {
  const auto section = [&](const char* name) {
    return completed.contains(name)
               ? completed[name]
               : complete_parameters(input_options()[name], Json::object(), "");
  };
  auto all = section("all");
  all.update(completed.is_object() ? completed : Json::object());
  const auto choice = [&](const char* key) {  // An option lists its words as its enum does.
    const auto& words = input_options()["all"][key]["enum"];
    return std::find(words.begin(), words.end(), all[key]) - words.begin();
  };
  const auto graph = section("graph");
  const auto table = section("table");
  const auto labels = section("labels");

  InputOptions options{
      .reading = {all["encoding"], all["skip_invalid"], separator_of(all["separator"], ""),
                  Header(choice("header")), DecimalMark(choice("decimal")),
                  DateOrder(choice("date_order")), all["time_format"]},
      .graph_paths = graph["path"],
      .filters = {graph["since"], graph["until"], graph["ignore"], graph["rates"]},
      .table_path = table["path"],
      .table = {.id = table["id"],
                .label_columns = labels["column"],
                .drop = all["drop"],
                .keep = all["keep"],
                .categories = all["categories"]},
      .collection_path = section("graphs")["path"],
      .links = all["link"],
      .owner = all["owner"],
      .rank_owners = all["rank"] == "owners",
      .rules_path = all["rules"],
      .watch_path = all["watch"],
      .only_path = all["only"],
      .label_paths = labels["path"],
      .label_columns = labels["column"],
      .positive = labels["positive"],
      .trusted_path = labels["trusted"]};
  for (const auto role : all_roles) {
    options.graph.columns[role] = graph.value(role_names[std::size_t(role)], Names{});
  }
  options.label_delay = all["label_delay"];
  options.rank_payments = all["rank"] == "payments";
  options.graph.label_columns = options.label_columns;
  options.graph.outside = graph["outside"];
  options.features_by_name = all["column_order"] == "name";
  options.graph.where = all["where"];
  options.graph.drop = options.table.drop;
  options.graph.keep = options.table.keep;
  options.graph.categories = options.table.categories;
  if (graph["directed"].is_boolean()) options.graph.directed = graph["directed"].get<bool>();
  if (const std::string path = graph["schema"]; !path.empty()) {
    options.graph.saved = std::make_shared<const Schema>(schema_of(read_json(path), path + ": "));
  } else if (fitted != nullptr) {
    if (!fitted->is_null()) {
      options.graph.saved =
          std::make_shared<const Schema>(schema_of(*fitted, "the model: /schema"));
    }
    options.graph.saved_by_model = true;
  }
  return options;
}

}  // namespace graphad
