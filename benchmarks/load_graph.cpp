// load_graph FILE THREADS: reads a graph into a CSR, and prints figures to check it by.
#include <fmt/core.h>

#include <numeric>

#include "graph/csr.hpp"
#include "host/json.hpp"
#include "jobs/input/load.hpp"

int main(int argc, char** argv) try {
  using namespace graphad;
  if (argc != 3) throw std::invalid_argument("usage: load_graph FILE THREADS");
  Monitor monitor({.threads = std::stoi(argv[2])});
  const auto loaded = load_input(complete_input({{"graph", argv[1]}}, {}, "input"), monitor);
  if (loaded.find("graph") == nullptr) throw std::logic_error("no graph");
  const auto csr = csr_of(loaded.find("graph")->graph(), Direction::out, monitor.workers());
  fmt::print("{} {} {}\n", csr.nodes(), csr.entries(),
             std::reduce(csr.weight.begin(), csr.weight.end()));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
