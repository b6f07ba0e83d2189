#include "host/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "host/json.hpp"

namespace graphad {
namespace {

template <class Items>
std::vector<std::string> names_of(const Items& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

}  // namespace

bool PlannedStep::reads(const std::string& value) const {
  return std::ranges::any_of(from,
                             [&](const auto& port) { return std::ranges::count(port, value) > 0; });
}

bool PlannedStep::reads_whole(const std::string& value) const {
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (!type->inputs[i].raw && std::ranges::count(from[i], value) > 0) return true;
  }
  return false;
}

const PlannedValue* Plan::last(const std::string& type) const {
  const auto found = std::ranges::find(values_.rbegin(), values_.rend(), type, &PlannedValue::type);
  return found == values_.rend() ? nullptr : &*found;
}

const PlannedValue& Plan::value(const std::string& name, const std::string& place) const {
  const auto found = std::ranges::find(values_, name, &PlannedValue::name);
  if (found == values_.end()) {
    refuse_config(
        place,
        fmt::format("no value \"{}\" exists here; {}", name, suggest(name, names_of(values_))),
        "unknown_value");
  }
  return *found;
}

/// The one value of the port's type, from `step` or, if that is empty, from anywhere.
const PlannedValue* Plan::only(const PortType& port, const std::string& step,
                               const std::string& place) const {
  std::vector<PlannedValue> candidates;
  std::ranges::copy_if(values_, std::back_inserter(candidates), [&](const auto& value) {
    return value.type == port.type && (step.empty() || value.name.starts_with(step + "."));
  });
  if (candidates.size() > 1) std::erase_if(candidates, std::mem_fn(&PlannedValue::uncertain));
  if (candidates.size() > 1) {
    refuse_config(place,
                  fmt::format("the port \"{}\" could read {}; choose one with \"from\"", port.name,
                              fmt::join(names_of(candidates), " or ")),
                  "ambiguous_port");
  }
  return candidates.empty() ? nullptr : &value(candidates[0].name, place);
}

std::vector<const PlannedValue*> Plan::connect(const PortType& port, const Json& from,
                                               const std::string& place) const {
  const auto at = fmt::format("{}/from/{}", place, port.name);
  std::vector<const PlannedValue*> chosen;
  if (!from.contains(port.name)) {
    if (const auto* found = only(port, "", place)) chosen.push_back(found);
  } else if (!from[port.name].is_null()) {
    for (const auto& name : require_texts(from[port.name], at)) {
      if (name == "$last") {
        if (const auto* latest = last(port.type)) chosen.push_back(latest);
        continue;
      }
      // The input may have any number of a type, such as a set of links for each kind of key.
      if (name == "input" && (port.many || port.optional)) {
        for (const auto& value : values_) {
          if (value.type == port.type && value.name.starts_with("input.")) chosen.push_back(&value);
        }
        if (port.optional || !chosen.empty()) continue;
      }
      const auto* found =
          name.find('.') == std::string::npos ? only(port, name, at) : &value(name, at);
      if (found == nullptr || found->type != port.type) {
        std::vector<std::string> fitting;
        for (const auto& value : values_) {
          if (value.type == port.type) fitting.push_back(value.name);
        }
        refuse_config(at,
                      fmt::format("\"{}\" gives no {} before this step; {}", name, port.type,
                                  suggest(name + "." + port.type, fitting)),
                      "wrong_type");
      }
      chosen.push_back(found);
    }
  }
  if (chosen.size() > 1 && !port.many) refuse_config(at, "takes one value, not a list");
  if (chosen.empty() && !port.optional) {
    refuse_config(place,
                  fmt::format("the port \"{}\" has nothing to read; give {} as input, or add a "
                              "step before this one that makes them",
                              port.name, port.type == "graph" ? "edges" : port.type),
                  "unconnected_port");
  }
  return chosen;
}

void Plan::add(const Json& step, const Registry& registry, const std::string& place) try {
  append(step, registry, place);
} catch (const Error& error) {
  static const std::set<std::string> cannot_run{"different_rows", "disabled_step",
                                                "unconnected_port", "unknown_step"};
  const bool optional = step.contains("optional") && step["optional"] == true;
  if (!optional || !cannot_run.contains(error.code())) throw;
}

void Plan::add_all(const Json& steps, const Registry& registry, const std::string& place) {
  for (std::size_t i = 0; i < steps.size(); ++i) {
    add(steps[i], registry, fmt::format("{}/{}", place, i));
  }
}

void Plan::add_input(const PlannedValue& value) {
  if (std::ranges::count(values_, value.name, &PlannedValue::name) == 0) {
    values_.insert(values_.begin(), value);
  }
}

void Plan::set_saved_versions(const std::map<std::string, std::string>& versions) {
  for (auto& step : steps_) {
    if (versions.contains(step.name)) step.saved_version = versions.at(step.name);
  }
}

std::vector<PlannedValue> Plan::inputs() const {
  auto inputs = values_;
  std::erase_if(inputs, [](const auto& value) { return !value.name.starts_with("input."); });
  return inputs;
}

std::vector<PlannedStep> Plan::steps_needed_for(std::set<std::string> values) const {
  std::vector<PlannedStep> needed;
  for (const auto& step : std::views::reverse(steps_)) {
    const auto is_wanted = [&](const PortType& port) {
      return values.contains(step.name + "." + port.name);
    };
    if (step.optional && std::ranges::none_of(step.type->outputs, is_wanted)) continue;
    for (const auto& names : step.from) values.insert(names.begin(), names.end());
    needed.insert(needed.begin(), step);
  }
  return needed;
}

void Plan::append(const Json& step, const Registry& registry, const std::string& place) {
  for (const char* key : {"module", "library", "plugin"}) {
    if (step.contains(key)) refuse_library(place + "/" + key);
  }
  require_keys(step, {"use", "as", "from", "with", "optional"}, place);
  if (!step.contains("use")) refuse_config(place, "needs \"use\", the name of a step");
  const auto use = require_text(step["use"], place + "/use");

  PlannedStep planned;
  planned.type = find_step(registry, use, place + "/use");
  planned.name = require_text(step.value("as", Json(use)), place + "/as");
  planned.seed = seed_;
  planned.optional = step.value("optional", Json(false)) == true;
  require_name(planned.name, place + "/as");
  if (planned.name == "input" || std::ranges::count(steps_, planned.name, &Step::name) > 0) {
    refuse_config(place,
                  fmt::format("the name \"{}\" is taken; give another with \"as\"", planned.name));
  }
  planned.parameters = std::make_shared<const Json>(complete_parameters(
      planned.type->parameters(), step.value("with", Json::object()), place + "/with"));

  const auto from = step.value("from", Json::object());
  require_keys(from, names_of(planned.type->inputs), place + "/from");
  std::map<std::string, PlannedValue> first_in_group;
  for (const auto& port : planned.type->inputs) {
    auto& names = planned.from.emplace_back();
    for (const auto* value : connect(port, from, place)) {
      names.push_back(value->name);
      const auto& first = first_in_group.try_emplace(port.rows, *value).first->second;
      if (port.rows != "none" && first.rows != value->rows) {
        refuse_config(
            place,
            fmt::format("{} and {} are about different rows; choose matching values with \"from\"",
                        first.name, value->name),
            "different_rows");
      }
    }
  }

  for (const auto& port : planned.type->outputs) {
    const auto group = first_in_group.find(port.rows);
    values_.push_back(
        {planned.name + "." + port.name, port.type,
         group == first_in_group.end() ? planned.name + "." + port.rows : group->second.rows});
  }
  steps_.push_back(std::move(planned));
}

Json Plan::to_json() const {
  auto all = Json::array();
  for (const auto& step : steps_) {
    auto from = Json::object();
    for (std::size_t i = 0; i < step.from.size(); ++i) {
      const auto& port = step.type->inputs[i];
      const auto& names = step.from[i];
      from[port.name] = port.many ? Json(names) : names.empty() ? Json() : Json(names[0]);
    }
    all.push_back(
        {{"use", step.type->name}, {"as", step.name}, {"from", from}, {"with", *step.parameters}});
    if (step.optional) all.back()["optional"] = true;
  }
  return all;
}

}  // namespace graphad
