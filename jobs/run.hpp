// The one way from a request to findings: detect, audit, run, fit and score all take it.
#pragma once

#include "formats/findings/findings.hpp"
#include "jobs/choose.hpp"
#include "jobs/request.hpp"

namespace graphad {

/// A request, checked as far as it can be with no data. It reads and analyses, and writes nothing.
class Job {
 public:
  /// The steps from `ending` on only present the scores, and are no part of a model.
  struct Steps {
    Plan plan;
    std::size_t ending;
  };

  explicit Job(Request request);

  [[nodiscard]] const Request& request() const { return request_; }
  /// With the input and output complete. The steps may still depend on the data.
  [[nodiscard]] const Config& config() const { return config_; }

  [[nodiscard]] Dataset load(Monitor& monitor) const;
  /// Those of the model or the configuration, or else those that fit the dataset.
  [[nodiscard]] Steps checked_steps(const Dataset& dataset, Monitor& monitor) const;
  [[nodiscard]] Findings analyse(const Dataset& dataset, Monitor& monitor) const;
  /// The run as `graphad run` would take it. Reads the input only if the steps depend on it.
  [[nodiscard]] Json describe(Monitor& monitor) const;

 private:
  [[nodiscard]] Steps steps_for(const Dataset& dataset) const;
  [[nodiscard]] Plan with_settings(const Plan& plan, const Dataset* dataset) const;

  Request request_;
  Choice choice_;
  Config config_;
  bool configured_ = false;
  std::optional<Plan> fixed_plan_;
};

/// Loads, analyses, and writes the outputs.
[[nodiscard]] Findings run(const Request& request);

}  // namespace graphad
