// Builds values and runs single steps through the real registry and plugin boundary.
#pragma once

#include <graphad/context.hpp>
#include <graphad/value.hpp>
#include <map>
#include <optional>

#include "support/matrix.hpp"

namespace graphad::testing {

/// Rows with the ids "0", "1", ...
std::shared_ptr<const Rows> numbered_rows(Index count);

struct Edge {
  std::int32_t source = 0;
  std::int32_t target = 0;
  double weight = 1;
};

/// An undirected graph. Add "time" or "directed" to the result for payments.
Value graph_of(const std::shared_ptr<const Rows>& rows, const std::vector<Edge>& edges);
/// Columns "f0", "f1", ... With no rows given, it gets new ones.
Value features_of(ConstMatrix values, std::shared_ptr<const Rows> rows = nullptr);
/// Classes "0", "1", ... and at least two; -1 is unknown. Of two classes, "1" is the bad one.
Value labels_of(const std::shared_ptr<const Rows>& rows, const std::vector<std::int32_t>& labels);

/// Ports and their values. A port that takes many is repeated.
using Inputs = std::vector<std::pair<std::string, Value>>;

struct Setup {
  std::string with = "{}";       ///< Parameters, as JSON.
  std::optional<Value> model{};  ///< Given: the step applies it. Otherwise it learns.
  std::uint64_t seed = 1;
  int threads = 2;
};

struct Outcome {
  std::map<std::string, Value> outputs;
  Value model;
  std::map<std::string, std::string> notes;  ///< Each as JSON.
  std::vector<Warning> warnings;

  const Value& operator[](const std::string& port) const { return outputs.at(port); }
  [[nodiscard]] double number(const std::string& note) const { return std::stod(notes.at(note)); }
  [[nodiscard]] bool warned(std::string_view code) const;
};

Outcome run(const std::string& step, const Inputs& inputs, const Setup& setup = {});

/// A streaming step, open for as long as this lives.
class Stream {
 public:
  explicit Stream(const std::string& step, const Setup& setup = {});
  ~Stream();
  Outcome push(const Inputs& batch);
  /// A model from which another Stream goes on.
  Value save();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// "code: message" of the Error that `body` throws, or "" if it throws none.
std::string error_of(const std::function<void()>& body);

}  // namespace graphad::testing
