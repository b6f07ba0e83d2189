#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command.hpp"
#include "cli/terminal.hpp"

namespace graphad::cli {
namespace {

using FactLines = std::vector<std::vector<std::string>>;

std::string fact_in_words(const Json& fact) {
  if (fact.is_string()) return fact.get<std::string>();
  if (fact.is_boolean()) return fact == true ? "yes" : "no";
  if (fact.is_number_float()) return fmt::format("{:.15g}", fact.get<double>());
  if (!fact.is_array()) return fact.dump();
  constexpr std::size_t most = 30;
  std::vector<std::string> items;
  for (std::size_t i = 0; i < std::min(most, fact.size()); ++i) {
    items.push_back(fact_in_words(fact[i]));
  }
  if (fact.size() > most) items.push_back(fmt::format("and {} more", fact.size() - most));
  return fmt::format("{}", fmt::join(items, ", "));
}

std::string classes_in_words(const Json& labels) {
  auto classes = Json::array();
  for (const auto& one : labels["classes"]) {
    classes.push_back(fmt::format("{} of \"{}\"{}", one["rows"].dump(), fact_in_words(one["name"]),
                                  one["name"] == labels["positive"] ? " (bad)" : ""));
  }
  return fact_in_words(labels["column"]) + ": " + fact_in_words(classes);
}

FactLines lines_of(const Json& facts, const std::string& indent) {
  FactLines lines;
  for (const auto& key : keys_of(facts)) {
    const auto& fact = facts[key];
    auto name = indent + key;
    std::ranges::replace(name, '_', ' ');
    if (key == "roles") {
      for (const auto& role : keys_of(fact)) {
        lines.push_back({indent + role + " column", fact_in_words(fact[role])});
      }
    } else if (key == "labels") {
      for (const auto& column : fact) lines.push_back({name, classes_in_words(column)});
    } else if (key == "time") {
      lines.push_back({name, fact_in_words(fact["first"]) + " to " + fact_in_words(fact["last"])});
    } else if (key != "files" && key != "path" && key != "checksum") {
      lines.push_back({name, fact_in_words(fact)});
    }
  }
  return lines;
}

void print_card(const Json& header) {
  FactLines lines;
  for (const auto& [key, fact] : header["card"].items()) {
    auto title = key;
    std::ranges::replace(title, '_', ' ');
    if (key == "period") {
      lines.push_back(
          {title, fact_in_words(fact.at("first")) + " to " + fact_in_words(fact.at("last"))});
    } else if (key == "validation" && fact.empty()) {
      lines.push_back({title, "none; fit with --labels, or run `graphad backtest`"});
    } else if (!fact.is_object()) {
      lines.push_back({title, fact_in_words(fact)});
    } else {
      for (const auto& [name, figure] : fact.items()) {
        const bool rounded = figure.is_number_float() && std::abs(figure.get<double>()) <= 1;
        lines.push_back({std::exchange(title, ""),
                         fmt::format("{}: {}", name,
                                     rounded ? fmt::format("{:.3f}", figure.get<double>())
                                             : fact_in_words(figure))});
      }
    }
  }
  if (header.contains("stream"))
    lines.push_back({"stream rows", fact_in_words(header["stream"].at("rows"))});
  print(table_of(lines, terminal_width()) + "\n--json shows all that the model records.\n");
}

void print_facts(Json facts) {
  constexpr std::size_t most_files = 10;
  const auto files = facts["files"];
  for (std::size_t i = 0; i < std::min(most_files, files.size()); ++i) {
    print(printable(fact_in_words(files[i]["path"])) + '\n');
    print(table_of(lines_of(files[i], "  "), terminal_width()) + '\n');
  }
  if (files.size() > most_files) print(fmt::format("and {} more\n\n", files.size() - most_files));
  if (facts.contains("nodes")) facts.erase("rows");
  print(table_of(lines_of(facts, ""), terminal_width()));
}

}  // namespace

void show_facts(const Invocation& invocation, const Result& result) {
  auto facts = Json::parse(result.summary());
  const bool json = invocation.own.contains("json");
  if (!json && facts.contains("card") && terminal_width() > 0) return print_card(facts);
  if (json || !facts.contains("files")) return print(result.summary());
  facts.erase("warnings");
  facts.erase("schema");
  print_facts(std::move(facts));
}

}  // namespace graphad::cli
