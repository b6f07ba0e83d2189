#include <dlfcn.h>
#include <fmt/core.h>

#include <graphad/error.hpp>
#include <graphad/registry.hpp>

#include "host/json.hpp"
#include "host/modules_folder.hpp"
#include "host/step_type.hpp"
#include "support/platform.hpp"

namespace graphad {
namespace {

std::filesystem::path own_folder() { return own_file().parent_path(); }

/// Why the module cannot be loaded, if that is for lack of a library. Otherwise empty.
std::string missing_library_of(const std::filesystem::path& module) {
  if (dlopen(std::filesystem::absolute(module).c_str(), RTLD_NOW | RTLD_LOCAL) != nullptr)
    return {};
  // The loader starts its message with the file at fault, which has no folder if it was not found.
  const std::string fault = dlerror();
  const auto library = fault.substr(0, fault.find(':'));
  if (library.find('/') != std::string::npos) return {};
  if (fault.find("failed to map") != std::string::npos) throw std::bad_alloc();
  return fmt::format("its module {} cannot be loaded ({}); install the package that provides {}",
                     module.filename().string(), fault, library);
}

}  // namespace

std::filesystem::path modules_folder() {
  const auto folder = own_folder();
  // Seen from the installed library, from the installed program, and from a build tree.
  for (const char* modules : {"graphad", GRAPHAD_MODULES_FROM_BINDIR, "../plugins"}) {
    if (std::filesystem::exists(folder / modules / "graphad-registry.json"))
      return folder / modules;
  }
  return {};
}

Registry Registry::installed() {
  const auto folder = modules_folder();
  if (folder.empty()) {
    throw Error("no_registry",
                fmt::format("graphad's modules are not installed beside {}", own_folder().string()),
                Error::Kind::failure);
  }
  Registry registry;
  registry.load_file(folder / "graphad-registry.json");
  return registry;
}

void Registry::load_file(const std::filesystem::path& file) {
  const auto json = read_json(file);
  const auto place = file.string() + ": ";
  require_keys(json, {"version", "modules", "provides", "presets", "disable", "aliases"}, place);
  if (json.value("version", Json(1)) != 1) {
    refuse_config(place + "/version", "this graphad reads version 1; upgrade it");
  }

  auto next = *this;
  const auto listed = [&](const char* key) {
    return require_texts(json.value(key, Json::array()), place + "/" + key);
  };
  const auto provides = json.value("provides", Json::object());
  require_keys(provides, listed("modules"), place + "/provides");
  for (const auto& module : listed("modules")) {
    const auto path = file.parent_path() / module;
    const auto lack = provides.contains(module) ? missing_library_of(path) : "";
    if (lack.empty()) {
      next.load_module(path);
      continue;
    }
    // Such an entry has no step, and holds the reason in place of a registry file's name.
    for (const auto& name : require_texts(provides[module], place + "/provides")) {
      next.steps_.try_emplace(name, Entry{nullptr, lack});
    }
  }

  for (const auto& preset : listed("presets")) {
    next.presets_.push_back(std::filesystem::absolute(file.parent_path() / preset));
  }
  const auto before_disabling = next;
  for (const auto& name : listed("disable")) {
    if (!next.steps_.contains(name)) std::ignore = find_step(next, name, place + "/disable");
    if (auto& entry = next.steps_[name]; entry.step) entry.disabled_by = file.string();
  }

  const auto aliases = json.value("aliases", Json::object());
  require_keys(aliases, keys_of(aliases), place + "/aliases");
  for (const auto& name : keys_of(aliases)) {
    const auto at = fmt::format("{}/aliases/{}", place, name);
    const auto& alias = aliases[name];
    require_keys(alias, {"use", "with"}, at);
    const auto use = require_text(alias.value("use", Json()), at + "/use");
    auto& entry = next.steps_[name];
    if (entry.step && entry.disabled_by.empty() && name != use) {
      refuse_config(at, "a step already has this name; disable it, or choose another name");
    }
    const auto step = find_step(before_disabling, use, at + "/use");
    entry = {std::make_shared<const StepType>(
                 alias_of(*step, name, alias.value("with", Json::object()), at)),
             {}};
  }
  *this = std::move(next);
}

void Registry::load_module(const std::filesystem::path& file) {
  // An absolute path keeps the loader from searching for it.
  const auto path = std::filesystem::absolute(file).lexically_normal().string();
  void* library = dlopen(std::filesystem::absolute(file).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    refuse_config(path,
                  fmt::format("cannot be loaded as a plugin ({}); give the path of a module built "
                              "against graphad/plugin.h",
                              dlerror()),
                  "bad_plugin");
  }
  const auto entry = reinterpret_cast<decltype(&graphad_plugin)>(dlsym(library, "graphad_plugin"));
  if (entry == nullptr) {
    refuse_config(path, "is not a graphad plugin: it does not export graphad_plugin", "bad_plugin");
  }
  add_module(entry(), path);
}

void Registry::add_module(const graphad_module* module, const std::string& name) {
  if (std::ranges::count(modules_, module) > 0) return;
  if (module == nullptr || module->size < offsetof(graphad_module, steps) + sizeof(void*)) {
    refuse_config(name, "graphad_plugin did not return a module", "bad_plugin");
  }
  if (module->abi > GRAPHAD_ABI) {
    refuse_config(
        name,
        fmt::format("needs a newer graphad (plugin interface {}, and this is {}); upgrade graphad",
                    module->abi, GRAPHAD_ABI),
        "plugin_too_new");
  }
  auto steps = steps_;
  for (int i = 0; i < module->step_count; ++i) {
    auto step = std::make_shared<const StepType>(read_step(*module->steps[i], name));
    auto& entry = steps[step->name];
    if (entry.step && entry.disabled_by.empty()) {
      refuse_config(name,
                    fmt::format("the step \"{}\" is already defined by {}; rename one of them",
                                step->name, entry.step->module),
                    "repeated_step");
    }
    entry = {std::move(step), {}};
  }
  steps_ = std::move(steps);
  modules_.push_back(module);
}

std::vector<std::string> Registry::names() const {
  std::vector<std::string> enabled;
  for (const auto& [name, entry] : steps_) {
    if (entry.disabled_by.empty()) enabled.push_back(name);
  }
  return enabled;
}

std::string Registry::manifest(const std::string& step) const {
  return pretty(*find_step(*this, step, step)->manifest);
}

std::shared_ptr<const StepType> find_step(const Registry& registry, const std::string& name,
                                          const std::string& place) {
  const auto found = registry.steps_.find(name);
  if (found == registry.steps_.end()) {
    if (name.find('/') != std::string::npos || name.ends_with(".so")) refuse_library(place);
    refuse_config(place,
                  fmt::format("unknown step \"{}\"; {}", name, suggest(name, registry.names())),
                  "unknown_step");
  }
  if (!found->second.step) {
    throw Error(
        "missing_library",
        fmt::format("the step \"{}\" is not available: {}", name, found->second.disabled_by),
        Error::Kind::failure);
  }
  if (const auto& file = found->second.disabled_by; !file.empty()) {
    refuse_config(place, fmt::format("the step \"{}\" is disabled by {}", name, file),
                  "disabled_step");
  }
  return found->second.step;
}

void refuse_library(const std::string& place) {
  refuse_config(place,
                "a configuration names steps and cannot load a library; load the module with "
                "--plugin or --registry",
                "library_in_configuration");
}

}  // namespace graphad
