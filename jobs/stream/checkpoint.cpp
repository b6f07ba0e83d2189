#include "jobs/stream/checkpoint.hpp"

#include <fmt/core.h>
#include <zlib.h>

namespace graphad {
namespace {

/// Only what the user gave, so that a later version's new defaults do not make it differ.
Json settings_of(const StreamOptions& options, std::uint32_t model_checksum) {
  auto input = options.input;
  input.erase("skip_invalid");
  // Sorted, so that the order of the flags does not count.
  return nlohmann::json{{"--model", model_checksum},
                        {"--method", options.choice.method},
                        {"--set", options.choice.set},
                        {"--seed", options.seed},
                        {"--window", options.choice.window},
                        {"--threshold", options.threshold ? Json(*options.threshold) : Json()},
                        {"--every", options.every},
                        {"flag for reading the input", input}};
}

}  // namespace

void StreamProgress::add(const Names& cells) {
  ++rows;
  std::string joined;
  for (const auto& cell : cells) (joined += cell) += '\0';
  checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(joined.data()), joined.size());
}

Checkpoint::Checkpoint(const StreamOptions& options, std::uint32_t model_checksum)
    : path_(options.checkpoint),
      settings_(parse_json(pretty(settings_of(options, model_checksum)), path_)) {
  if (options.resume && path_.empty())
    refuse_config("--resume", "needs --checkpoint FILE", "bad_arguments");
  if (path_ == "-") refuse_config("--checkpoint", "needs the name of a file", "bad_arguments");
  if (path_.empty()) return;
  if (lock_.emplace(path_).is_contested()) {
    throw Error(
        "checkpoint_in_use",
        path_ + ": another stream is using it; stop that one, or give another --checkpoint");
  }
  if (!std::filesystem::exists(path_)) return;
  if (!options.resume) {
    throw Error("checkpoint_exists", path_ +
                                         ": already exists; add --resume to go on from it, or "
                                         "remove it to start afresh");
  }
  const auto& header = *found_.emplace(read_model_file(path_)).header;
  try {
    const auto& stream = header.at("stream");
    covered_ = {stream.at("rows"), stream.at("checksum")};
    for (const auto& [name, saved] : stream.at("settings").items()) {
      if (settings_.value(name, Json()) == saved) continue;
      throw Error("checkpoint_differs",
                  fmt::format("{}: was made with another {}; give the same again, or start afresh",
                              path_, name));
    }
  } catch (const Json::exception&) {
    throw Error("not_a_checkpoint", path_ + ": is not a checkpoint; a model goes with --model");
  }
}

void Checkpoint::save(const Model& model, const Json& input, StreamScorer& scorer,
                      const StreamProgress& progress) const {
  if (path_.empty()) return;
  auto header = *model.file().header;
  header["configuration"]["input"].update(input);
  header["stream"] = {
      {"rows", progress.rows}, {"checksum", progress.checksum}, {"settings", settings_}};
  ModelFile state{std::make_shared<const Json>(std::move(header)), model.parts()};
  scorer.save(state.parts);
  OutputFile file(path_);
  write_model_file(file, state);
  file.commit();
}

}  // namespace graphad
