#include "cli/reference.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace graphad::cli {

std::string range_in_words(const Json& parameter) {
  const auto words = [&](const char* key) { return require_texts(parameter[key], key); };
  auto text = parameter.contains("enum") ? fmt::format("{}", fmt::join(words("enum"), ", "))
                                         : parameter.at("type").get<std::string>();
  for (const auto& [key, bound] : {std::pair{"minimum", "at least"},
                                   {"exclusiveMinimum", "above"},
                                   {"maximum", "at most"},
                                   {"exclusiveMaximum", "below"}}) {
    if (parameter.contains(key)) text += fmt::format(", {} {}", bound, parameter[key].dump());
  }
  if (parameter.contains("or")) text += fmt::format("; or {}", fmt::join(words("or"), ", "));
  return text;
}

std::string port_in_words(const Json& port) {
  return port["type"].get<std::string>() + (port.value("many", false) ? ", several" : "") +
         (port.value("optional", false) ? ", optional" : "");
}

std::string abilities_in_words(const Json& manifest) {
  return fmt::format("It {} score new data{}.",
                     manifest["scores_new_data"] == true ? "can" : "cannot",
                     manifest["streams"] == true ? ", and it streams" : "");
}

}  // namespace graphad::cli
