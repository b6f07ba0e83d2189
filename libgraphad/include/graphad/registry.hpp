#pragma once

#include <graphad/plugin.h>

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace graphad {

struct StepType;

/// The steps that a run may use. Loading a module runs its code, and modules are never unloaded.
/// Whatever throws leaves the registry as it was. A const registry may serve concurrent runs.
class GRAPHAD_EXPORT Registry {
 public:
  /// graphad's own steps, from the registry file installed beside the library.
  [[nodiscard]] static Registry installed();

  /// Applies a registry file: modules and presets to add, steps to disable, aliases to define.
  void load_file(const std::filesystem::path& file);
  void load_module(const std::filesystem::path& file);
  /// Adds a module that is linked into the program. `name` stands for it in messages.
  void add_module(const graphad_module* module, const std::string& name);

  /// In alphabetical order.
  [[nodiscard]] std::vector<std::string> names() const;
  /// As JSON.
  [[nodiscard]] std::string manifest(const std::string& step) const;

 private:
  friend std::shared_ptr<const StepType> find_step(const Registry& registry,
                                                   const std::string& name,
                                                   const std::string& place);
  friend const std::vector<std::filesystem::path>& added_presets(const Registry& registry) {
    return registry.presets_;
  }

  struct Entry {
    std::shared_ptr<const StepType> step;
    std::string disabled_by;
  };
  std::map<std::string, Entry> steps_;
  std::vector<const graphad_module*> modules_;
  std::vector<std::filesystem::path> presets_;
};

}  // namespace graphad
