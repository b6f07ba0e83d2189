// The Core data set, after Valko (2011): it tells conditional anomalies from two kinds of row that
// only look like them.
#include <fmt/core.h>

#include <cmath>

#include "jobs/generate/answers.hpp"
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
  OutputFile table(options.folder / "table.csv");
  IdColumnFile labels(options.folder / "labels.csv", "label");
  IdColumnFile truth(options.folder / "truth.csv", "label");
  IdColumnFile kinds(options.folder / "kinds.csv", "kind");
  table.write("id,x,y\n");

  Random random(options.seed);
  Index number = 0;
  for (const auto& [x, y, label, kind] : core_points(options.rows - planted_points, random)) {
    const auto id = fmt::format("p{}", ++number);
    table.write(fmt::format("{},{:.4f},{:.4f}\n", id, x, y));
    labels.add(id, std::to_string(label));
    truth.add(id, kind == "anomaly" ? "1" : "0");
    kinds.add(id, kind);
  }
  table.commit();
  for (auto* file : {&labels, &truth, &kinds}) file->commit();
}

}  // namespace graphad
