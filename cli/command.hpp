// The program: a client of api/ that parses flags and shows results.
#pragma once

#include "api/client.hpp"

namespace graphad::cli {

/// What the command line says.
struct Invocation {
  std::string command;
  Options options;  ///< For the library.
  Json own;         ///< The options of the client, each at its key.
};

/// Nothing if it has printed the help or the version. Throws Error for a mistake.
[[nodiscard]] std::optional<Invocation> parse_arguments(int argc, const char* const* argv);

/// A terminal gets the top of the rows that no file has taken, and a pipe all of them as CSV.
void show_rows(const Invocation& invocation, const Result& result, const Context& context);
void show_backtest(const Invocation& invocation, const Result& result);
void show_explanation(const Invocation& invocation, const Result& result);
void show_facts(const Invocation& invocation, const Result& result);
void show_measures(const Invocation& invocation, const Result& result);
void show_steps(const Invocation& invocation, const Result& result);

/// Parses the arguments, runs the command, prints any error and returns the exit status.
int run_program(int argc, const char* const* argv);

}  // namespace graphad::cli
