#include "jobs/outputs.hpp"

#include <fmt/core.h>

#include "formats/write/scores.hpp"
#include "formats/write/values.hpp"
#include "jobs/model.hpp"

namespace graphad {
namespace {

/// Labels are left out: a scores file that was passed back as labels is replaced on purpose.
std::vector<std::filesystem::path> data_files(const Config& config) {
  auto files = config.paths("truth");
  for (const char* key : {"graph", "table"}) {
    if (config.input.value(key, Json()).is_null()) continue;
    for (const auto& path : require_texts(config.input[key]["path"], key)) files.emplace_back(path);
  }
  std::erase(files, "-");
  return files;
}

bool same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code missing;
  return a == b || (std::filesystem::is_regular_file(a, missing) &&
                    std::filesystem::equivalent(a, b, missing));
}

}  // namespace

Outputs::Outputs(const Config& config) : config_(config) {
  auto taken = data_files(config);
  for (const auto& key : config.written_keys()) {
    for (const auto& path : config.paths(key)) {
      if (std::ranges::any_of(taken, [&](const auto& other) { return same_file(path, other); })) {
        throw Error("output_in_use", fmt::format("{}: is already an input or output of this run; "
                                                 "write the {} to another file",
                                                 path.string(), key));
      }
      const auto extension = path.extension();
      if (key == "scores" &&
          (extension == ".json" || extension == ".gz" || extension == ".xlsx" ||
           extension == ".parquet" || extension == ".tsv" || extension == ".html")) {
        throw Error(
            "bad_output_name",
            fmt::format("{}: scores are written as .csv, .jsonl or .graphml", path.string()));
      }
      taken.push_back(path);
      destinations_.emplace_back(key, path);
    }
  }
}

void Outputs::write_one(Destination& to, const Finished& finished, Monitor& monitor) const {
  const auto& findings = finished.findings;
  if (to.key == "scores") {
    write_scores(to.file, record_format_of(to.path), *findings.ranking, !findings.audit,
                 monitor.workers());
  } else if (to.key == "summary") {
    to.file.write(pretty(*findings.summary));
  } else if (to.key == "model") {
    write_model_file(to.file, model_of(finished));
  } else if (const auto found = finished.values.find(to.key); found != finished.values.end()) {
    write_value(to.file, to.path, found->second, monitor.workers());
  } else {
    refuse_config(config_.source + "/output/" + to.key, "this run did not make that value",
                  "nothing_to_write");
  }
}

void Outputs::write(const Finished& finished, Monitor& monitor) {
  monitor.begin("writing");
  // Standard output comes last: its reader may leave early, and the files should not suffer.
  for (const bool standard_output : {false, true}) {
    for (auto& to : destinations_) {
      if ((to.path == "-") != standard_output) continue;
      write_one(to, finished, monitor);
      to.file.flush();
    }
    monitor.progress();
    for (auto& to : destinations_) to.file.commit();
  }
}

}  // namespace graphad
