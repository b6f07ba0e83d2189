#pragma once

#include <functional>

#include "host/step_call.hpp"

/// What a plugin's opaque pointer stands for.
struct graphad_value {
  graphad::Value value;
  std::string port{};
  std::string name{};
  bool writable = false;
  graphad_array ids{};
  /// Of a model. It is found as "step.version" but not listed, so a step never saves it again.
  graphad_array version{};
};

namespace graphad {

/// The C functions that a step is given, and all that they read and collect.
class CallFrame : graphad_call {
 public:
  CallFrame(const Step& step, const std::vector<StepInput>& given, const Value* learnt,
            Monitor& monitor, std::set<std::string> unwanted = {});
  CallFrame(const CallFrame&) = delete;
  CallFrame& operator=(const CallFrame&) = delete;

  /// Calls one of the step's functions; throws Error if that fails. The outputs have no rows yet.
  [[nodiscard]] StepResult invoke(const std::function<std::int32_t(graphad_call*)>& function);

 private:
  static CallFrame& of(graphad_call* call) { return *static_cast<CallFrame*>(call); }
  void connect_values();
  void connect_reporting();

  const Step& step_;
  Monitor& monitor_;
  std::set<std::string> unwanted_;
  Texts version_;
  graphad_value parameters_;
  graphad_value model_;
  std::vector<graphad_value> inputs_;
  std::vector<graphad_value> outputs_;
  std::vector<std::pair<std::string, std::string>> notes_;
  Warning failure_{"step_failed", "failed, and gave no reason"};
};

}  // namespace graphad
