#include "jobs/model_card.hpp"

#include <fmt/core.h>

#include "formats/read/id_table.hpp"
#include "formats/read/times.hpp"
#include "host/json.hpp"
#include "support/statistics.hpp"

namespace graphad {
namespace {

bool is_validation(const std::string& note) {
  return note.starts_with("forward_") || note.starts_with("cross_validated_") ||
         note.starts_with("chance_");
}

/// The causes with the largest mean share in the highest hundredth of the scores.
Json leading_causes(const Value& scores) {
  const auto why = scores.contributions();
  const auto order = descending_order(scores.vector("score"));
  const Index top = std::min(std::ssize(order), std::max<Index>(20, std::ssize(order) / 100));
  // Causes of one name may differ in their wording.
  IdTable names;
  std::vector<double> shares;
  for (const auto row : std::span(order).first(top)) {
    for (Index place = 0; place < why.width(); ++place) {
      const auto item = why.at(row, place);
      if (item.cause < 0) continue;
      const auto name = names.add(why.causes[item.cause]);
      shares.resize(names.size());
      shares[name] += item.share / double(top);
    }
  }
  constexpr std::size_t most = 8;
  auto leading = Json::array();
  for (const auto cause : descending_order(shares)) {
    if (leading.size() == most || shares[cause] < 0.01) break;
    leading.push_back(fmt::format("{} ({:.0f}%)", names[cause], 100 * shares[cause]));
  }
  return leading;
}

}  // namespace

Json model_card(const Findings& findings) {
  const auto& summary = *findings.summary;
  const auto& input = summary["input"];
  auto card = Json::object();
  if (findings.ranking) card["ranks"] = findings.ranking->scores.rows->name;
  if (input.contains("time")) card["period"] = input["time"];
  if (findings.ranking && card["ranks"] == "payments") {
    card["counts"] = {{"accounts", input["rows"]}, {"payments", findings.ranking->order.size()}};
  } else {
    for (const char* count : {"rows", "edges", "one_ended"}) {
      if (input.contains(count)) card["counts"][count] = input[count];
    }
  }
  for (const auto& column : input.value("labels", Json::array())) {
    for (const auto& one : column["classes"]) {
      card["counts"]["labelled " + one["name"].get<std::string>()] = one["rows"];
    }
  }
  for (const auto& file : input.value("files", Json::array())) {
    card["checksums"][file["path"].get<std::string>()] = file["checksum"];
  }

  card["versions"]["graphad"] = summary["graphad"];
  card["validation"] = Json::object();
  card["relies_on"] = findings.ranking ? leading_causes(findings.ranking->scores) : Json::array();
  const auto& planned = (*findings.configuration)["steps"];
  for (const auto& step : summary["steps"]) {
    const auto presents = [&](const Json& each) {
      return each["as"] == step["name"] && each.contains("optional");
    };
    if (std::any_of(planned.begin(), planned.end(), presents)) continue;
    card["versions"][step["use"].get<std::string>()] = step["version"];
    for (const auto& [note, figure] : step["notes"].items()) {
      if (is_validation(note)) card["validation"][note] = figure;
      if (note == "forward_from" && findings.graph && findings.graph->graph().dated) {
        card["validation"][note] = iso_time(figure.get<double>());
      }
      if (note == "relies_on") card["relies_on"] = Json::array({figure});
    }
  }
  return card;
}

}  // namespace graphad
