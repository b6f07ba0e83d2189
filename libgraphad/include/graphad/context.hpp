#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace graphad {

struct Warning {
  std::string code;  ///< Stable, for programs.
  std::string message;
};

/// How a run meets the program that hosts it. Every callback may be left empty.
struct Context {
  int threads = 0;  ///< 0: as many as there are processors. Results do not depend on it.
  std::function<void(const Warning&)> on_warning{};
  /// The fraction is negative where it is unknown. Called from any thread, one call at a time.
  std::function<void(std::string_view stage, double fraction)> on_progress{};
  /// Asked often, from any thread. Once it is true the run throws Error of kind `cancelled`.
  std::function<bool()> cancelled{};
  /// A line for a person who is watching, such as how the input was understood.
  std::function<void(std::string_view line)> on_note{};
};

}  // namespace graphad
