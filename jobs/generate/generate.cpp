#include "jobs/generate/generate.hpp"

#include <fmt/core.h>

#include "host/json.hpp"

namespace graphad {

const std::vector<Generator>& generators() {
  static const std::vector<Generator> all{
      {"transactions", "a month of payments with rings, fans and cliques", generate_transactions},
      {"graphs", "a collection of small graphs, some with a ring or a clique", generate_graphs},
      {"core", "points in two classes, with wrong labels, a fringe and outliers", generate_core},
  };
  return all;
}

void generate(const std::string& kind, const GenerateOptions& options) {
  const auto found = std::ranges::find(generators(), kind, &Generator::name);
  if (found == generators().end()) {
    std::vector<std::string> kinds;
    for (const auto& generator : generators()) kinds.push_back(generator.name);
    refuse_config("generate " + kind, "unknown kind; " + suggest(kind, kinds), "unknown_kind");
  }
  std::error_code fault;
  std::filesystem::create_directories(options.folder, fault);
  if (fault) {
    throw Error("cannot_create", fmt::format("{}: cannot create the folder: {}",
                                             options.folder.string(), fault.message()));
  }
  found->write(options);
}

}  // namespace graphad
