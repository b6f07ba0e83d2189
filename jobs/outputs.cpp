#include "jobs/outputs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "formats/findings/tables.hpp"
#include "formats/model_file.hpp"
#include "formats/read/id_rows.hpp"
#include "formats/read/labels.hpp"
#include "formats/read/text.hpp"
#include "formats/report/report.hpp"
#include "formats/sink/scored_graph.hpp"
#include "formats/sink/sinks.hpp"
#include "formats/sink/values.hpp"
#include "jobs/backtest/page.hpp"
#include "jobs/input/options.hpp"
#include "jobs/option_table.hpp"

namespace graphad {
namespace {

using Paths = std::vector<std::filesystem::path>;

/// The labels, or all the other files that the run reads.
Paths input_files(const Config& config, bool labels) {
  auto files = labels ? Paths{} : config.also_read;
  for (const auto& [option, path] :
       files_read({{"input", config.input}, {"output", config.output}})) {
    if ((option == "labels") == labels) files.push_back(path == "-" ? "/dev/stdin" : path);
  }
  return files;
}

bool same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code missing;
  return a == b || (std::filesystem::is_regular_file(a, missing) &&
                    std::filesystem::equivalent(a, b, missing));
}

/// Whether it is a file of data in a folder that is read as one input.
bool is_part_of(const std::filesystem::path& path, const std::filesystem::path& folder) {
  std::error_code missing;
  const auto inside = path.lexically_relative(folder);
  return std::filesystem::is_directory(folder, missing) && std::filesystem::exists(path, missing) &&
         !inside.empty() && *inside.begin() != ".." &&
         is_in(".parquet .parq .pq .arrow .feather .ipc .txt .graphml", extension_of(path));
}

bool is_among(const std::filesystem::path& path, const Paths& files) {
  return std::ranges::any_of(
      files, [&](const auto& other) { return same_file(path, other) || is_part_of(path, other); });
}

/// Any other file of labels has classes or notes that scores would not carry on.
bool holds_scores(const std::filesystem::path& path, const Config& config) {
  Monitor unheard;
  InputFile file(path, InputOptions::of(config.input).reading, unheard);
  return IdRows(file, nullptr).is_ranking();
}

void check_name(const std::string& key, const std::filesystem::path& path) {
  if (key == "report") return require_extension(path, {".html", ".htm"}, "the report is");
  if (key != "scores" && key != "patterns") return;
  auto allowed = table_extensions();
  if (key == "scores") allowed.emplace_back(".graphml");
  require_extension(path, allowed, key + " are");
}

Value read_truth(const Config& config, const std::shared_ptr<const Rows>& rows, Monitor& monitor) {
  InputFile file(config.paths("truth").front(), {}, monitor);
  IdTable ids;
  for (Index row = 0; row < rows->ids.size(); ++row) ids.add(rows->ids[row]);
  // The truth of an audit says which labels are wrong, whatever their classes.
  const auto positive =
      config.audit ? "" : config.input.value("/labels/positive"_json_pointer, std::string());
  LabelTexts texts{positive};
  read_labels(file, {}, ids, false, texts);
  file.finish();
  if (texts.columns.size() > 1 || rows->parent) {
    file.refuse("several_label_columns", 0, "curves need one column of truth, and one of labels");
  }
  auto truth = labels_of(texts.columns[0], positive, rows, monitor);
  if (truth.labels().positive < 0) {
    file.refuse("no_positive_class", 0,
                "no class plainly means bad; write 1 for bad and 0 for good");
  }
  return truth;
}

}  // namespace

Outputs::Outputs(const Config& config) : config_(config) {
  for (const auto& truth : config.paths("truth")) {
    if (!config.output.contains("report")) {
      refuse_config(truth, "a truth is only used by --report; `graphad evaluate` prints measures");
    }
    if (truth != "-" && ::access(truth.c_str(), R_OK) != 0) refuse_unreadable(truth);
  }
  auto taken = input_files(config, false);
  const auto labels = input_files(config, true);
  for (const auto& key : config.written_keys()) {
    for (const auto& path : config.paths(key)) {
      // Scores carry the verdicts on, so they may replace the file that those came from.
      const auto keeps_verdicts = [&] {
        return key == "scores" && !config.audit && holds_scores(path, config);
      };
      if (is_among(path, taken) || (is_among(path, labels) && !keeps_verdicts())) {
        throw Error("output_in_use", fmt::format("{}: is already an input or output of this run; "
                                                 "write the {} to another file",
                                                 path.string(), key));
      }
      check_name(key, path);
      taken.push_back(path);
      destinations_.emplace_back(key, path);
    }
  }
}

void Outputs::write_one(Destination& to, const Findings& findings, Monitor& monitor) const {
  if (to.key == "scores" && (findings.table || !findings.ranking)) {
    write_table(to.file, findings.table.value(), monitor.workers());
  } else if (to.key == "scores" && extension_of(to.path) == ".graphml") {
    write_scored_graph(to.file, findings, monitor.workers());
  } else if (to.key == "patterns" && findings.patterns) {
    write_table(to.file, patterns_table(findings), monitor.workers());
  } else if (to.key == "report" && !findings.page.empty()) {
    to.file.write(findings.page);
  } else if (to.key == "report" && findings.summary->value("task", "") == "backtest") {
    to.file.write(backtest_page(*findings.summary));
  } else if (to.key == "report") {
    std::optional<Value> truth;
    if (config_.output.contains("truth")) {
      truth = read_truth(config_, findings.ranking->scores.rows, monitor);
    }
    write_report(to.file, findings, {config_.top(), truth ? &*truth : nullptr});
  } else if (to.key == "scores") {
    write_table(to.file, ranks_table(findings), monitor.workers());
  } else if (to.key == "summary") {
    to.file.write(pretty(*findings.summary));
  } else if (to.key == "model") {
    write_model_file(to.file, *findings.model);
  } else if (const auto found = findings.values.find(to.key); found != findings.values.end()) {
    write_value(to.file, found->second, monitor.workers());
  } else {
    refuse_config(config_.source + "/output/" + to.key, "this run did not make that value",
                  "nothing_to_write");
  }
}

void Outputs::write(const Findings& findings, Monitor& monitor) {
  monitor.begin("writing");
  // Standard output comes last: its reader may leave early, and the files should not suffer.
  for (const bool standard_output : {false, true}) {
    for (auto& to : destinations_) {
      if ((to.path == "-") != standard_output) continue;
      write_one(to, findings, monitor);
      to.file.flush();
    }
    monitor.progress();
    for (auto& to : destinations_) to.file.commit();
  }
}

}  // namespace graphad
