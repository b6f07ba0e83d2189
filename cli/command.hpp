// Commands and their flags are data: parsing, help and the manual all derive from it.
#pragma once

#include <graphad/context.hpp>
#include <graphad/registry.hpp>
#include <string>
#include <vector>

#include "host/json_fwd.hpp"

namespace graphad::cli {

struct Flag {
  enum Kind {
    text,
    texts,  ///< May repeat; gives a list.
    count,  ///< A whole number, 0 or more.
    on,     ///< Takes no value; gives true.
    off,    ///< Takes no value; gives false.
  };

  std::string names;    ///< "-o,--output"; or "GRAPH" for an argument without a flag.
  std::string pointer;  ///< Where its value goes in the arguments, as a JSON pointer.
  Kind kind = text;
  std::string value{};  ///< How help writes the value, such as "FILE".
  std::string help{};
  bool required = false;
};

/// The value of a flag of the kind `count`. Throws Error if it is not one.
[[nodiscard]] std::uint64_t count_in(const Flag& flag, const std::string& text);

struct FlagGroup {
  std::string title;
  std::vector<Flag> flags;
};

/// What a command is given. "input", "output" and "seed" in `arguments` are as in a configuration.
struct Invocation {
  const Json& arguments;
  Context context;

  /// Ours, and what --registry and --plugin add.
  [[nodiscard]] Registry registry() const;
  [[nodiscard]] std::string text(const char* key) const;
  [[nodiscard]] std::vector<std::string> texts(const char* key) const;
  [[nodiscard]] bool has(const char* key) const;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<FlagGroup> groups;
  void (*run)(const Invocation&);
};

[[nodiscard]] const std::vector<Command>& commands();

[[nodiscard]] std::vector<FlagGroup> input_flags();

void run_detect(const Invocation& invocation);
void run_audit(const Invocation& invocation);
void run_config(const Invocation& invocation);
void run_score(const Invocation& invocation);
void run_stream(const Invocation& invocation);
void run_inspect(const Invocation& invocation);
void run_evaluate(const Invocation& invocation);
void run_plugins(const Invocation& invocation);
void run_generate(const Invocation& invocation);

/// Parses the arguments, runs the command, prints any error and returns the exit status.
int run_program(int argc, const char* const* argv);

}  // namespace graphad::cli
