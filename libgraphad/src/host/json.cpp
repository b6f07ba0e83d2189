#include "host/json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <graphad/error.hpp>
#include <numeric>
#include <set>

namespace graphad {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

std::string shown(const Json& value) {
  const auto text = value.dump(-1, ' ', true, Json::error_handler_t::replace);
  return text.size() > 60 ? text.substr(0, 57) + "..." : text;
}

bool lists(const Json& declared, const char* key, const Json& value) {
  return declared.contains(key) && std::ranges::count(declared[key], value) > 0;
}

void check_range(const Json& declared, double number, const std::string& place) {
  const auto require = [&](const char* key, const char* words, auto holds) {
    if (declared.contains(key) && !holds(number, declared[key].get<double>())) {
      refuse_config(place,
                    fmt::format("must be {} {}, not {}", words, shown(declared[key]), number),
                    "bad_parameter");
    }
  };
  require("minimum", "at least", std::greater_equal{});
  require("exclusiveMinimum", "above", std::greater{});
  require("maximum", "at most", std::less_equal{});
  require("exclusiveMaximum", "below", std::less{});
}

void check_item(const Json& declared, std::string_view type, const Json& value,
                const std::string& place) {
  const auto require = [&](bool holds, std::string wanted) {
    if (holds) return;
    for (const auto& word : declared.value("or", Json::array())) wanted += " or " + shown(word);
    refuse_config(place, fmt::format("must be {}, not {}", wanted, shown(value)), "bad_parameter");
  };
  if (type == "boolean") {
    require(value.is_boolean(), "true or false");
  } else if (type == "string") {
    require(value.is_string(), "a string");
    if (declared.contains("enum") && !lists(declared, "enum", value)) {
      const auto hint = suggest(value.get<std::string>(), require_texts(declared["enum"], place));
      refuse_config(place, fmt::format("cannot be {}; {}", shown(value), hint), "bad_parameter");
    }
  } else if (type == "number" || type == "integer") {
    require(value.is_number(), "a number");
    const auto number = value.get<double>();
    require(type == "number" || (number == std::floor(number) && std::abs(number) < 0x1p31),
            "a whole number below 2^31");
    check_range(declared, number, place);
  } else {
    refuse_config(place, fmt::format("is declared with the unknown type \"{}\"", type));
  }
}

void check_parameter(const Json& declared, const Json& value, const std::string& place) {
  if (lists(declared, "or", value)) return;
  const auto type = declared.at("type").get<std::string>();
  if (!type.ends_with('s')) return check_item(declared, type, value, place);
  if (!value.is_array()) {
    refuse_config(place, fmt::format("must be a list of {}, not {}", type, shown(value)),
                  "bad_parameter");
  }
  for (const auto& item : value) check_item(declared, type.substr(0, type.size() - 1), item, place);
}

}  // namespace

Json parse_json(std::string_view text, const std::string& source) {
  constexpr int deepest = 256;
  constexpr std::size_t most_keys = 10000;  // An ordered object finds its keys in linear time.
  std::vector<std::set<std::string>> open_objects;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > deepest) refuse_config(source, "nested more than 256 levels deep", "too_deep");
    if (event == Json::parse_event_t::object_start) open_objects.emplace_back();
    if (event == Json::parse_event_t::object_end) open_objects.pop_back();
    if (event != Json::parse_event_t::key) return true;
    if (!open_objects.back().insert(parsed.get<std::string>()).second) {
      refuse_config(source, fmt::format("the key {} is repeated; keep one", shown(parsed)),
                    "bad_json");
    }
    if (open_objects.back().size() > most_keys) {
      refuse_config(source, "an object has more than 10,000 keys", "too_large");
    }
    return true;
  };
  try {
    return Json::parse(text, watch, true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();  // "[json.exception...] parse error at line ..."
    refuse_config(source, fmt::format("not valid JSON: {:.300}", what.substr(what.find("] ") + 2)),
                  "bad_json");
  }
}

void refuse_unreadable(const std::filesystem::path& path) {
  throw Error("cannot_open", fmt::format("{}: cannot read the file: {}; check the path",
                                         path.string(), std::generic_category().message(errno)));
}

Json read_json(const std::filesystem::path& path) {
  constexpr std::size_t largest = 1 << 22;
  std::ifstream file(path, std::ios::binary);
  std::string text(largest + 1, '\0');
  if (!file || file.read(text.data(), std::streamsize(text.size())).bad()) {
    refuse_unreadable(path);
  }
  text.resize(file.gcount());
  if (text.size() > largest) {
    refuse_config(path.string(), "larger than 4 MiB, the limit for a JSON file", "too_large");
  }
  return parse_json(text, path.string());
}

std::string pretty(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

void refuse_config(const std::string& place, const std::string& fault, const char* code) {
  throw Error(code, place + ": " + fault);
}

std::string suggest(std::string_view wrong, const std::vector<std::string>& names) {
  if (names.empty()) return "there is nothing to choose from";
  wrong = wrong.substr(0, 100);
  const auto nearest =
      std::ranges::min(names, {}, [&](const auto& name) { return edit_distance(wrong, name); });
  if (edit_distance(wrong, nearest) <= std::max<std::size_t>(2, wrong.size() / 3)) {
    return fmt::format("did you mean \"{}\"?", nearest);
  }
  return fmt::format("choose from {}", fmt::join(names, ", "));
}

std::vector<std::string> keys_of(const Json& object) {
  std::vector<std::string> keys;
  for (const auto& item : object.items()) keys.push_back(item.key());
  return keys;
}

void require_keys(const Json& object, const std::vector<std::string>& allowed,
                  const std::string& place) {
  if (!object.is_object()) refuse_config(place, "must be an object {...}, not " + shown(object));
  for (const auto& key : keys_of(object)) {
    if (std::ranges::count(allowed, key) == 0) {
      refuse_config(fmt::format("{}/{}", place, key), "unknown key; " + suggest(key, allowed),
                    "unknown_key");
    }
  }
}

std::string require_text(const Json& value, const std::string& place) {
  if (!value.is_string()) refuse_config(place, "must be a string, not " + shown(value));
  return value.get<std::string>();
}

std::vector<std::string> require_texts(const Json& value, const std::string& place) {
  if (!value.is_array()) return {require_text(value, place)};
  std::vector<std::string> texts;
  for (const auto& item : value) texts.push_back(require_text(item, place));
  return texts;
}

Json complete_parameters(const Json& declared, const Json& given, const std::string& place) {
  if (!given.is_object()) refuse_config(place, "must be an object {...}, not " + shown(given));
  for (const auto& key : keys_of(given)) {
    if (!declared.contains(key)) {
      refuse_config(fmt::format("{}/{}", place, key),
                    "unknown parameter; " + suggest(key, keys_of(declared)), "unknown_parameter");
    }
  }
  auto complete = Json::object();
  for (const auto& name : keys_of(declared)) {
    complete[name] = given.contains(name) ? given[name] : declared[name].at("default");
    check_parameter(declared[name], complete[name], fmt::format("{}/{}", place, name));
  }
  return complete;
}

}  // namespace graphad
