// graphad as a library: docs/cpp.md. Nothing here prints or exits; whatever fails throws Error.
// Calls are safe side by side, also on one Registry, FittedModel or Result.
#pragma once

#include <graphad/context.hpp>
#include <graphad/frame.hpp>
#include <graphad/registry.hpp>
#include <graphad/value.hpp>
#include <map>

namespace graphad {

/// What the command takes as GRAPH, --table, --labels and --graphs.
struct Input {
  Data graph{};
  Data table{};
  Data labels{};
  std::filesystem::path graphs{};
  /// For any other option that reads a file: {{"ignore", "<hubs>"}} reads the data named "hubs".
  std::map<std::string, Data> named{};
};

/// The command's flags without their dashes: {{"amount", "eur"}, {"skip-invalid", "true"}}.
/// One more, "keep-value", names a value such as "account_features.features" for Result::value.
using Options = std::multimap<std::string, std::string>;

/// Such as "0.1.0".
[[nodiscard]] GRAPHAD_EXPORT std::string_view version();

/// graphad's own steps: the modules beside the shared library, or those inside the static one.
/// Copy it to add plugins.
[[nodiscard]] GRAPHAD_EXPORT const Registry& default_registry();

/// A finished run. Rows are numbered in the order in which the input first names them.
/// What asks for scores throws Error if no step gave any.
class GRAPHAD_EXPORT Result {
 public:
  /// The rows as the command lists them: most suspicious first, then those with a verdict.
  [[nodiscard]] std::span<const std::int32_t> ranked() const;
  [[nodiscard]] std::string_view id(Index row) const;
  /// Higher is more suspicious; NaN if the row has no score.
  [[nodiscard]] double score(Index row) const;
  /// From 1.
  [[nodiscard]] Index rank(Index row) const;
  [[nodiscard]] std::string reason(Index row) const;
  /// "bad" or "good" if `detect` was given the row's label, else "".
  [[nodiscard]] std::string_view verdict(Index row) const;

  /// Every row's score, further columns and contributions: docs/values.md.
  [[nodiscard]] const Value& scores() const;
  /// A value that the option "keep-value" or the configuration's "output" named.
  [[nodiscard]] const Value& value(const std::string& name) const;
  /// As --summary writes it.
  [[nodiscard]] std::string summary() const;
  /// As --print-config prints it.
  [[nodiscard]] std::string configuration() const;

  /// Those that it has of "rows", "ranks", "patterns", "cases" and "features". -o writes the first.
  [[nodiscard]] std::vector<std::string> table_names() const;
  /// Fills `stream` with one of those, or with a kept value, batch by batch: docs/parquet.md.
  /// The caller releases the stream, which may outlive the result.
  void table(const std::string& name, ArrowArrayStream* stream, const Context& context = {}) const;

  /// Writes files: {{"output", "scores.csv"}, {"report", "report.html"}}.
  void write(const Options& outputs, const Context& context = {}) const;

  struct State;
  explicit Result(std::shared_ptr<const State> state) : state_(std::move(state)) {}

 private:
  friend const std::shared_ptr<const State>& state_of(const Result& result) {
    return result.state_;
  }

  std::shared_ptr<const State> state_;
};

/// Gets a stream's results when they are due. It must have read or released them when it returns.
using OnResults = std::function<void(ArrowArrayStream* results)>;

/// What a run has learnt. Its file is the one that `graphad fit` writes.
class GRAPHAD_EXPORT FittedModel {
 public:
  [[nodiscard]] static FittedModel load(const std::filesystem::path& file,
                                        const Registry& registry = default_registry());
  void save(const std::filesystem::path& file) const;

  [[nodiscard]] Result score(const Input& input, const Options& options = {},
                             const Context& context = {}) const;
  /// As `graphad::score_stream`, with this model.
  void score_stream(const Data& rows, const OnResults& on_results, const Options& options = {},
                    const Context& context = {}) const;

  struct State;
  explicit FittedModel(std::shared_ptr<const State> state) : state_(std::move(state)) {}

 private:
  std::shared_ptr<const State> state_;
};

/// Any command of the program, such as "inspect" or "trace". An argument is the option of its name
/// in small letters. What the command would print as JSON is the result's `summary`.
GRAPHAD_EXPORT Result run_command(const std::string& command, const Input& input = {},
                                  const Options& options = {}, const Context& context = {},
                                  const Registry& registry = default_registry());

/// Who looks suspicious?
GRAPHAD_EXPORT Result detect(const Input& input, const Options& options = {},
                             const Context& context = {},
                             const Registry& registry = default_registry());

/// Which of the given labels look wrong?
GRAPHAD_EXPORT Result audit(const Input& input, const Options& options = {},
                            const Context& context = {},
                            const Registry& registry = default_registry());

/// Learns as `detect` does.
[[nodiscard]] GRAPHAD_EXPORT FittedModel fit(const Input& input, const Options& options = {},
                                             const Context& context = {},
                                             const Registry& registry = default_registry());

/// Runs a configuration, given as JSON text, whose paths are relative to the working directory.
/// What `input` holds takes the place of the configuration's files.
GRAPHAD_EXPORT Result run(const std::string& configuration, const Input& input = {},
                          const Options& options = {}, const Context& context = {},
                          const Registry& registry = default_registry());

/// The command `stream` on an Arrow stream, a frame or a file. The results of each batch are handed
/// over before the next is asked for. Returns when the rows end.
GRAPHAD_EXPORT void score_stream(const Data& rows, const OnResults& on_results,
                                 const Options& options = {}, const Context& context = {},
                                 const Registry& registry = default_registry());

/// Reads the input into values with the same rows: "graph", "features", "labels", "subgraphs".
[[nodiscard]] GRAPHAD_EXPORT std::map<std::string, Value> load(const Input& input,
                                                               const Options& options = {},
                                                               const Context& context = {});

/// Rows with the ids 0, 1, 2 and so on, for values that are made by hand.
[[nodiscard]] GRAPHAD_EXPORT std::shared_ptr<const Rows> numbered(Index count);

struct StepOptions {
  std::string with = "{}";  ///< The parameters, as JSON.
  std::uint64_t seed = 0;
};

/// Runs one step of docs/steps.md. Values go in and come out by port; a port that takes several is
/// repeated.
[[nodiscard]] GRAPHAD_EXPORT std::map<std::string, Value> call_step(
    const std::string& step, const std::multimap<std::string, Value>& inputs,
    const StepOptions& options = {}, const Context& context = {},
    const Registry& registry = default_registry());

/// The step knn_graph on the rows of a matrix. `.graph()` views the result's edges.
[[nodiscard]] GRAPHAD_EXPORT Value knn_graph(MatrixView<const double> points,
                                             const StepOptions& options = {},
                                             const Context& context = {},
                                             const Registry& registry = default_registry());

/// The step laplacian. The result lists its entries in the arrays "row", "column" and "value".
[[nodiscard]] GRAPHAD_EXPORT Value laplacian(const Value& graph, const StepOptions& options = {},
                                             const Context& context = {},
                                             const Registry& registry = default_registry());

}  // namespace graphad
