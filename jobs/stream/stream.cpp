#include "jobs/stream/stream.hpp"

#include <fmt/core.h>

#include <graphad/frame.hpp>
#include <set>

#include "formats/read/numbers.hpp"
#include "formats/read/text.hpp"
#include "formats/source/json_lines.hpp"
#include "jobs/option_table.hpp"
#include "jobs/stream/checkpoint.hpp"
#include "jobs/version.hpp"
#include "support/stopwatch.hpp"

namespace graphad {
namespace {

std::string default_method() {
  const auto& options = command_table()["stream"]["options"];
  const auto is_method = [](const Json& option) { return option["name"] == "method"; };
  return default_of(*std::find_if(options.begin(), options.end(), is_method));
}

/// A model that has learnt nothing yet.
ModelFile blank_model(const StreamOptions& options, const Registry& registry) {
  const auto method = options.choice.method.empty() ? default_method() : options.choice.method;
  if (!find_step(registry, method, "--method")->streams()) {
    refuse_config(
        "--method " + method,
        "does not learn from a stream; save a model with `graphad fit`, and give it with --model",
        "cannot_stream");
  }
  const Json configuration{{"version", 1}, {"seed", options.seed}, {"steps", {{{"use", method}}}}};
  return {std::make_shared<const Json>(
              Json{{"graphad", version_text}, {"configuration", configuration}}),
          {}};
}

/// A checkpoint knows its model by the checksum, which one that was just fitted does not yet have.
ModelFile with_checksum(ModelFile model) {
  OutputFile nowhere("/dev/null");
  if (model.checksum == 0) model.checksum = write_model_file(nowhere, model);
  return model;
}

ModelFile first_state(const StreamOptions& options, const Model* given, const Registry& registry) {
  if (!options.model.empty() && !options.choice.method.empty()) {
    refuse_config("--model and --method", "each chooses the steps; give one of them");
  }
  auto file = given != nullptr        ? with_checksum(given->file())
              : options.model.empty() ? blank_model(options, registry)
                                      : read_model_file(options.model);
  auto header = *file.header;
  const auto& plan = Model(file, options.model, registry).plan().to_json();
  auto& steps = header["configuration"]["steps"] = plan;
  for (const auto& assignment : options.choice.set) set_parameter(steps, assignment, registry);
  file.header = std::make_shared<const Json>(std::move(header));
  return file;
}

/// Keeps the section of the input that the model reads, and refuses the flags of the other.
Config stream_config(const StreamOptions& options, const Model& model) {
  const bool payments = model.reads("input.graph");
  auto input = options.input;
  if (model.reads("input.subgraphs") || model.plan().last("scores") == nullptr) {
    throw Error("cannot_stream", "a stream needs a model that scores a table or payments");
  }
  const bool takes_labels = model.reads("input.payments");
  if (input.contains("rank") && (input["rank"] == "payments") != takes_labels) {
    refuse_config(
        "--rank",
        "a stream ranks what its --model does; make one with `graphad fit` and this --rank",
        "bad_arguments");
  }
  if (payments && (input.contains("table") || (input.contains("labels") && !takes_labels))) {
    refuse_config("--id, --label-column and --positive",
                  "are for a table, and this model scores payments", "bad_arguments");
  }
  if (!payments && (input.contains("graph") || options.threshold || options.every > 0 ||
                    !options.choice.window.empty())) {
    refuse_config("the flags for payments", "need a --model that was fitted on payments",
                  "bad_arguments");
  }
  if (input.contains("labels") && !input["labels"].contains("column")) {
    input["labels"]["column"] = label_column_of({}, model);
  }
  input[payments ? "graph" : "table"]["path"] = "-";
  auto config = Config::of({{"input", input}}, {}, "");
  model.configure(config);
  return config;
}

/// A step may warn at every batch, each time with other figures.
Context warning_once(const Context& context, std::function<bool()> cancelled) {
  const auto heard = std::make_shared<std::set<std::string>>();
  return {.threads = context.threads,
          .on_warning =
              [heard, tell = context.on_warning](const Warning& warning) {
                if (tell && heard->insert(warning.code).second) tell(warning);
              },
          .cancelled = std::move(cancelled)};
}

StreamOptions stream_options(const Request& request) {
  StreamOptions options{.input = request.arguments.value("input", Json::object()),
                        .seed = request.arguments.value("seed", std::uint64_t{0}),
                        .model = request.model ? "the model" : request.text("model"),
                        .choice = {.method = request.text("method"),
                                   .window = request.text("window"),
                                   .set = request.texts("set")},
                        .every = request.count("every"),
                        .checkpoint = request.text("checkpoint"),
                        .checkpoint_every = request.count("checkpoint_every"),
                        .resume = request.flag("resume")};
  if (request.arguments.contains("threshold")) {
    options.threshold = parse_plain_number(request.text("threshold"));
    if (std::isnan(*options.threshold))
      refuse_config("--threshold", "takes a number", "bad_arguments");
  }
  if (request.arguments.contains("format")) {
    const auto format = request.text("format");
    if (format != "csv" && format != "jsonl")
      refuse_config("--format", "must be csv or jsonl", "bad_arguments");
    options.format = format == "csv" ? LineFormat::csv : LineFormat::json_lines;
  }
  return options;
}

ReadOptions rejecting(ReadOptions reading) {
  reading.skip_invalid = false;  // The stream skips a row itself, so that it can name each one.
  return reading;
}

std::unique_ptr<InputFile> stream_input(const Data* rows, const ReadOptions& reading,
                                        Monitor& monitor) {
  if (rows == nullptr) return std::make_unique<InputFile>("-", reading, monitor);
  if (rows->files.size() == 1) return std::make_unique<InputFile>(rows->files[0], reading, monitor);
  if (!rows->in_memory() || rows->nodes) {
    refuse_config("a stream", "reads one file, a frame or an Arrow stream", "bad_arguments");
  }
  auto file = std::make_unique<InputFile>("<rows>", ByteSource::Memory{}, reading, monitor);
  file->data = rows;
  return file;
}

bool has_blank(const BatchRow& row) {
  return std::ranges::any_of(row.texts(), &std::string::empty);
}

class Stream {
 public:
  Stream(const StreamOptions& options, const Model& model, const Checkpoint& checkpoint,
         const Config& config, const Context& context, const Request& request)
      : options_(options),
        model_(model),
        checkpoint_(checkpoint),
        config_(config),
        context_(context),
        input_(InputOptions::of(config.input, model.replay().schema)),
        reading_(warning_once(context, [this] { return while_reading(); })),
        scoring_(warning_once(context, nullptr)),
        own_file_(stream_input(
            request.rows, rejecting(with_saved_dialect(input_.reading, input_.graph)), reading_)),
        source_(open_source(
            file_,
            {.content = payments() ? Expected::Content::edges : Expected::Content::table,
             .live = true},
            payments() && !each_payment() ? Names{} : Names{label_column_of(input_, model)})),
        results_(options.format.value_or(file_.report.format == json_lines_format
                                             ? LineFormat::json_lines
                                             : LineFormat::csv),
                 request.on_results),
        scorer_((each_payment() ? payment_scorer
                 : payments()   ? window_scorer
                                : table_scorer)(
            {options, input_, model, file_, *source_, scoring_, results_,
             [this](const char* code, Index line, std::string_view message) {
               warn(code, fmt::format("{}:{}: {}", file_.bytes.name(), line, message));
             }})) {
    model.warn_of_filters(config, scoring_);
  }

  void run() {
    checkpoint_.found() ? results_.drop_torn_line() : save();
    try {
      for (Batch batch; next(batch);) {
        visit_rows(
            batch,
            [&](const BatchRow& row) {
              // Only a checkpoint needs the cells as text, for its checksum.
              take(options_.checkpoint.empty() ? Names{} : row.texts(), [&] { add(row); });
            },
            [&](const BadRow& row) {
              take(row.cells, [&] { file_.reject(row.line, row.fault); });
            });
        deliver();
        save_if_due();
      }
    } catch (const Error&) {
      // After a failed step or write, the state is ahead of the output: the last checkpoint stands.
      if (in_step_) throw;
      save();
      file_.finish();
      throw;
    }
    if (catching_up()) refuse_other_input();
    if (bad_rows_ > 0 && bad_rows_ == progress_.rows) {
      file_.refuse("bad_row", 0,
                   "--skip-invalid left no row; fix the input or the choice of columns");
    }
    // Saved first, so that a longer input resumes as if this one had not ended.
    save();
    scorer_->finish(progress_.rows);
    file_.finish();
  }

 private:
  [[nodiscard]] bool payments() const { return model_.reads("input.graph"); }
  [[nodiscard]] bool each_payment() const { return model_.reads("input.payments"); }
  [[nodiscard]] bool catching_up() const { return progress_.rows < checkpoint_.covered().rows; }

  void warn(const char* code, const std::string& message) const {
    if (context_.on_warning) context_.on_warning({code, message});
  }

  /// A live input cannot show that a row is its last, so totals are known by being no good row.
  void add(const BatchRow& row) try {
    scorer_->add(row, {progress_.rows + 1, row.line()});
  } catch (const Error& error) {
    if (error.code() != "bad_row" || totals_column(row) < 0 || !has_blank(row)) throw;
    count_totals(file_, row.line());
  }

  bool next(Batch& batch) {
    between_batches_ = true;
    const bool more = source_->next(batch);
    between_batches_ = false;
    return more;
  }

  /// The input calls this while it is silent, to ask whether the stream is cancelled.
  bool while_reading() {
    if (between_batches_) save_if_due();
    return context_.cancelled && context_.cancelled();
  }

  template <class Read>
  void take(const Names& cells, const Read& read) {
    const bool covered = catching_up();
    try {
      read();
    } catch (const Error& error) {
      if (error.code() != "bad_row" || !(covered || input_.reading.skip_invalid)) throw;
      ++bad_rows_;
      const std::string_view message = error.what();
      if (!covered)
        warn("row_skipped",
             fmt::format("{}; skipped", message.substr(0, message.rfind("; fix it"))));
    }
    if (covered) scorer_->drop_held();
    auto next = progress_;
    next.add(cells);
    if (covered && next.rows == checkpoint_.covered().rows && next != checkpoint_.covered())
      refuse_other_input();
    progress_ = next;
    if (covered) return;
    if (options_.checkpoint_every > 0 && progress_.rows % options_.checkpoint_every == 0) save();
  }

  void deliver() {
    in_step_ = true;
    scorer_->flush();
    results_.send();
    in_step_ = false;
  }

  void save_if_due() {
    const bool by_clock = options_.checkpoint_every == 0 && progress_.rows > saved_rows_;
    if (by_clock && since_saving_.seconds() >= save_interval_) save();
  }

  /// The results go first, so a checkpoint never covers a row that was not written.
  void save() {
    deliver();
    if (catching_up()) return;
    const Stopwatch saving;
    in_step_ = true;
    if (!options_.checkpoint.empty()) results_.sync();
    checkpoint_.save(model_, config_.input, *scorer_, progress_);
    in_step_ = false;
    save_interval_ = std::max(2.0, 20 * saving.seconds());
    since_saving_ = {};
    saved_rows_ = progress_.rows;
  }

  [[noreturn]] void refuse_other_input() const {
    file_.refuse(
        "input_differs", 0,
        fmt::format("does not start with the {} that {} covers; to go on with new rows, give "
                    "that file as --model",
                    counted(checkpoint_.covered().rows, "row"), options_.checkpoint));
  }

  const StreamOptions& options_;
  const Model& model_;
  const Checkpoint& checkpoint_;
  const Config& config_;
  const Context& context_;
  bool between_batches_ = false;  ///< Before the input, which may call back as it opens.
  InputOptions input_;
  Monitor reading_;
  Monitor scoring_;
  std::unique_ptr<InputFile> own_file_;
  InputFile& file_ = *own_file_;
  std::unique_ptr<Source> source_;
  ResultLines results_;
  std::unique_ptr<StreamScorer> scorer_;
  StreamProgress progress_;
  Index bad_rows_ = 0;
  Index saved_rows_ = checkpoint_.covered().rows;
  bool in_step_ = false;
  Stopwatch since_saving_;
  double save_interval_ = 2;
};

}  // namespace

Findings run_stream(const Request& request) {
  const auto options = stream_options(request);
  const auto& registry = *request.registry;
  // Batches are small, and on a busy machine threads lose more in waiting than they gain.
  auto context = request.context;
  context.threads = std::max(context.threads, 1);

  const auto state = first_state(options, request.model.get(), registry);
  const Checkpoint checkpoint(options, state.checksum);
  const auto& resumed = checkpoint.found();
  const Model model(resumed ? *resumed : state, resumed ? options.checkpoint : options.model,
                    registry);
  Stream(options, model, checkpoint, stream_config(options, model), context, request).run();
  return {};
}

}  // namespace graphad
