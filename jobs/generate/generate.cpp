#include "jobs/generate/generate.hpp"

#include <fmt/format.h>

#include "host/json.hpp"

namespace graphad {

const std::vector<Generator>& generators() {
  static const std::vector<Generator> all{
      {"bank", "two months at a retail bank, with customers, devices, cash and laundering", 100'000,
       5000, 200'000'000, generate_bank},
      {"transactions", "a month of payments with rings, fans and cliques", 50'000, 1000,
       1'000'000'000, generate_transactions},
      {"graphs", "a collection of small graphs, some with a ring or a clique", 2000, 100,
       10'000'000, generate_graphs},
      {"core", "points in two classes, with wrong labels, a fringe and outliers", 1222, 100,
       100'000'000, generate_core},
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
  const Index rows = options.rows == 0 ? found->usual_rows : options.rows;
  if (rows < found->fewest_rows || rows > found->most_rows) {
    throw Error("bad_parameter", fmt::format("--rows must be from {} to {} for {}",
                                             fmt::group_digits(found->fewest_rows),
                                             fmt::group_digits(found->most_rows), kind));
  }
  std::error_code fault;
  std::filesystem::create_directories(options.folder, fault);
  if (fault) {
    throw Error("cannot_create", fmt::format("{}: cannot create the folder: {}",
                                             options.folder.string(), fault.message()));
  }
  found->write({options.folder, rows, options.seed});
}

}  // namespace graphad
