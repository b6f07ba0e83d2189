// Named lists of steps: those of jobs/presets, which are built in, and those that users add.
#pragma once

#include "jobs/config.hpp"

namespace graphad {

/// What presets are chosen by, and what their steps may ask with "if" and "unless".
struct Situation {
  bool audit = false;
  bool fitting = false;  ///< The run saves a model.
  std::string rank{};
  std::string input{};   ///< Such as "transactions+table".
  std::string labels{};  ///< "none", "known" or "classes".
  Index classes = 0;
  /// The types of the input's values, the task, "times", "amounts", "fit", and "rank=KIND".
  std::set<std::string> facts{};

  [[nodiscard]] static Situation of(const Config& config, const Dataset& dataset, bool fitting);
};

class Presets {
 public:
  explicit Presets(const Registry& registry, Situation situation = {});

  [[nodiscard]] const Situation& situation() const { return situation_; }
  /// Names and descriptions, without the fragments that presets include.
  [[nodiscard]] Json descriptions() const;
  /// Throws Error unless it is a preset's name or a file that holds one.
  void require(const std::string& name) const { std::ignore = find(name, {}, "--preset"); }

  /// Splices in what the steps include, and leaves out those whose conditions do not hold. The
  /// preset "default" is the one that is meant for the situation. Files are taken from `base`.
  [[nodiscard]] Json expand(const Json& steps, const std::filesystem::path& base,
                            const std::string& source) const;
  [[nodiscard]] static bool includes_default(const Json& steps);

  /// Appends the steps of the fragment "ending", which present the scores, unless the plan has
  /// their like. `parameters` may hold those of each, by its name.
  void append_ending(Plan& plan, const Json& parameters) const;
  /// The names of steps that presets had in an earlier release, which scripts may still set.
  [[nodiscard]] std::set<std::string> retired_steps() const;
  /// Whether the ending may use a step of this type.
  [[nodiscard]] bool ending_uses(const std::string& type) const;

 private:
  struct Expansion;
  [[nodiscard]] Json find(const std::string& name, const std::filesystem::path& base,
                          const std::string& place) const;
  /// Not among the `open` ones, so that a preset can extend the one whose place it takes.
  [[nodiscard]] std::string default_name(const std::vector<std::string>& open) const;
  void splice(const Json& steps, const std::filesystem::path& base, const std::string& place,
              Expansion& into) const;

  const Registry& registry_;
  Situation situation_;
  Json all_;
};

}  // namespace graphad
