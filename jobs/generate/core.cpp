// The Core data set, after Valko (2011): it tells conditional anomalies from two kinds of row that
// only look like them.
#include <fmt/core.h>

#include <cmath>

#include "formats/sink/output_file.hpp"
#include "jobs/generate/generate.hpp"
#include "support/random.hpp"

namespace graphad {
namespace {

constexpr Index planted_points = 22;

struct CorePoint {
  double x = 0;
  double y = 0;
  int label = 0;
  std::string_view kind;
};

void plant_points(std::vector<CorePoint>& points, Random& random) {
  for (const double x : {-1.5, -0.5, 0.5, 1.5}) {
    for (const double y : {-1.2, 0.0, 1.2}) points.push_back({x, y, 0, "anomaly"});
  }
  for (const double far : {25.0, -25.0}) {
    const auto near_corner = [&] { return far + random.uniform(-0.25, 0.25); };
    for (int i = 0; i < 3; ++i) {
      points.push_back({near_corner(), near_corner(), far > 0 ? 0 : 1, "outlier"});
    }
    points.push_back({far, 0, 1, "outlier"});
    points.push_back({0, far, 1, "outlier"});
  }
}

std::vector<CorePoint> core_points(Index ordinary, Random& random) {
  std::vector<CorePoint> points;
  while (std::ssize(points) < ordinary / 3) {
    points.push_back({random.uniform(-2.5, 2.5), random.uniform(-2.5, 2.5), 1, "ordinary"});
  }
  while (std::ssize(points) < ordinary) {
    const double x = random.uniform(-10, 10);
    const double y = random.uniform(-10, 10);
    const double out = std::max(std::abs(x), std::abs(y));
    if (out > 3) points.push_back({x, y, 0, out > 9.5 ? "fringe" : "ordinary"});
  }
  plant_points(points, random);
  random.shuffle(points);
  return points;
}

}  // namespace

void generate_core(const GenerateOptions& options) {
  const Index rows = options.rows == 0 ? 1200 + planted_points : options.rows;
  if (rows < 100 || rows > 100'000'000) {
    throw Error("bad_parameter", "--rows must be from 100 to 100,000,000 for core");
  }
  OutputFile table(options.folder / "table.csv");
  OutputFile labels(options.folder / "labels.csv");
  OutputFile truth(options.folder / "truth.csv");
  OutputFile kinds(options.folder / "kinds.csv");
  table.write("id,x,y\n");
  labels.write("id,label\n");
  truth.write("id,label\n");
  kinds.write("id,kind\n");

  Random random(options.seed);
  Index id = 0;
  for (const auto& [x, y, label, kind] : core_points(rows - planted_points, random)) {
    ++id;
    table.write(fmt::format("p{},{:.4f},{:.4f}\n", id, x, y));
    labels.write(fmt::format("p{},{}\n", id, label));
    truth.write(fmt::format("p{},{}\n", id, kind == "anomaly" ? 1 : 0));
    kinds.write(fmt::format("p{},{}\n", id, kind));
  }
  for (auto* file : {&table, &labels, &truth, &kinds}) file->commit();
}

}  // namespace graphad
