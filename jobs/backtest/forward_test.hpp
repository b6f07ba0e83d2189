#pragma once

#include "jobs/execute.hpp"

namespace graphad {

/// For labelled accounts with times, a split by time beside the notes of cross-validation, which
/// flatters: accounts of one scheme give each other away. The steps that depend on labels run again
/// without the latest third of each class's, and are measured on those.
class ForwardTest {
 public:
  /// Nothing for other input, or with under nine bad labels. Refers to its arguments.
  [[nodiscard]] static std::optional<ForwardTest> of(const Config& config, const Plan& plan,
                                                     const Dataset& dataset);

  /// The values that the first run must keep.
  [[nodiscard]] const std::set<std::string>& reused() const { return steps_.handed_on; }
  /// Adds its notes to the summary of that run.
  void add_to(Findings& findings, const Context& context, Monitor& monitor) const;

 private:
  ForwardTest(const Config& config, const Plan& plan, const Dataset& dataset);

  const Config& config_;
  const Dataset& dataset_;
  std::string scores_;
  StepsByLabels steps_;
};

}  // namespace graphad
