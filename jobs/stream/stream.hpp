// Scoring rows as they arrive: docs/models.md.
#pragma once

#include <optional>

#include "formats/findings/findings.hpp"
#include "formats/sink/text_lines.hpp"
#include "jobs/choose.hpp"
#include "jobs/request.hpp"

namespace graphad {

struct StreamOptions {
  /// As in a configuration, with the sections "graph", "table" and "labels" but no paths of data.
  Json input = Json::object();
  std::uint64_t seed = 0;
  std::string model;  ///< Empty: a table is learnt from as it arrives, by `choice.method`.
  Choice choice;
  std::optional<double> threshold;
  Index every = 0;  ///< Payments between two scorings of the window; 0 follows its size.

  std::optional<LineFormat> format;  ///< Of the results; by default, that of the input.
  std::string checkpoint;
  Index checkpoint_every = 0;  ///< In rows; 0 goes by the clock.
  bool resume = false;
};

/// From standard input to standard output, until the input ends or `context` cancels. Whatever
/// stops it, the rows before are scored and written first.
Findings run_stream(const Request& request);

}  // namespace graphad
