// Times the solver, the neighbour search and the online solution on one thread. Arrays come and go
// as raw files in a folder.
#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "graph/knn.hpp"
#include "linalg/solver.hpp"
#include "support/huge_pages.hpp"
#include "support/stopwatch.hpp"
#include "tests/support/classes.hpp"

namespace graphad {
namespace {

using Path = std::filesystem::path;

template <class T>
std::vector<T> read_array(const Path& path) {
  auto values = huge_vector<T>(std::filesystem::file_size(path) / sizeof(T));  // As NumPy's are.
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(values.data()), Index(values.size() * sizeof(T)));
  return values;
}

template <class T>
void write_array(const Path& path, const std::vector<T>& values) {
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<const char*>(values.data()), Index(values.size() * sizeof(T)));
}

void time_solve(const Path& folder) {
  const Csr graph{read_array<Index>(folder / "start"),
                  read_array<std::int32_t>(folder / "neighbour"),
                  read_array<double>(folder / "weight")};
  const auto shift = read_array<double>(folder / "shift");
  const auto right = read_array<double>(folder / "right");
  const Stopwatch watch;
  const Solution solution =
      solve(graph, shift, {right.data(), graph.nodes(), 1}, SolverChoice::automatic);
  fmt::print("seconds {}\niterations {}\n", watch.seconds(), solution.report.iterations);
  write_array(folder / "solution", solution.values.values);
}

void time_knn_graph(const Path& folder, Index columns) {
  const auto values = read_array<double>(folder / "rows");
  const Stopwatch watch;
  const Neighbours found =
      nearest_neighbours({values.data(), std::ssize(values) / columns, columns}, 10);
  const Csr graph = gaussian_graph(found, {.width = 0.5}).graph;
  fmt::print("seconds {}\nexact {:d}\nrecall {}\nedges {}\n", watch.seconds(), found.exact,
             found.recall, graph.entries() / 2);
  write_array(folder / "neighbours", found.index);
}

void time_stream(const std::string& with) {
  const testing::Clouds clouds(50'000, 32, 5, 4, 1);
  const testing::Inputs batch = clouds.inputs();
  testing::Stream stream("online_harmonic", {.with = with, .threads = 1});
  const Stopwatch watch;
  stream.push(batch);
  fmt::print("rows_per_second {}\n", double(clouds.points.rows) / watch.seconds());
}

}  // namespace
}  // namespace graphad

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape)
  const std::vector<std::string> words(arguments + 1, arguments + count);
  if (count == 3 && words[0] == "solve") {
    graphad::time_solve(words[1]);
  } else if (count == 4 && words[0] == "knn") {
    graphad::time_knn_graph(words[1], std::stoi(words[2]));
  } else if (count == 3 && words[0] == "stream") {
    graphad::time_stream(words[1]);
  } else {
    fmt::print(stderr, "usage: solve FOLDER | knn FOLDER COLUMNS | stream PARAMETERS\n");
    return 2;
  }
}
