// From what a caller gives to what the command makes of its flags.
#pragma once

#include <graphad/graphad.hpp>

#include "jobs/choose.hpp"

namespace graphad {

/// The kinds of option that a call takes; they add up.
enum Takes : unsigned {
  reading_options = 1U,
  output_options = 2U,
  step_options = 4U,      ///< set, seed
  choosing_options = 8U,  ///< preset, method, window
};

struct Request {
  Config config;
  Choice choice;
  std::set<std::string> keep;
  InMemory memory;  ///< Points into the caller's Input.

  /// Puts "<graph>" and the like for the frames' paths. Call it once the real paths are absolute.
  void name_frames();
};

/// Lays the input and options over a configuration. Refuses an option that the call does not take.
[[nodiscard]] Request request_of(Json configuration, const Input& input, const Options& options,
                                 unsigned takes);

}  // namespace graphad
