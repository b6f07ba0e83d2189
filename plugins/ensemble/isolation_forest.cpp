// Isolation forest (Liu, Ting and Zhou 2008).
#include <bit>
#include <cmath>
#include <numeric>

#include "plugins/ensemble/reasons.hpp"
#include "plugins/ensemble/steps.hpp"
#include "plugins/ensemble/trees.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace graphad::ensemble {
namespace {

/// The mean number of random cuts that isolate one of this many rows: 2 (H_n - 1).
double usual_path(Index rows) {
  double length = 0;
  for (Index k = 2; k <= rows; ++k) length += 2 / double(k);
  return length;
}

/// Grows one tree. A node's value is minus the path length expected there, times `unit`.
class Isolator {
 public:
  Isolator(ConstMatrix rows, Trees& trees, Index tree, double unit, Random random)
      : rows_(rows),
        trees_(trees),
        tree_(tree),
        unit_(unit),
        random_(random),
        columns_(rows.columns) {
    std::iota(columns_.begin(), columns_.end(), 0);
  }

  void grow(std::span<std::int32_t> members, Index node = 0, Index depth = 0) {
    const double value = -unit_ * (double(depth) + usual_path(std::ssize(members)));
    const bool divisible = depth < trees_.depth && members.size() > 1;
    // Columns are drawn without replacement until one varies among the members.
    for (Index left = rows_.columns; divisible && left > 0; --left) {
      std::swap(columns_[random_.below(left)], columns_[left - 1]);
      const auto column = columns_[left - 1];
      const auto cell = [&](std::int32_t row) { return rows_(row, column); };
      const auto [low, high] = std::ranges::minmax(members, {}, cell);
      if (cell(low) == cell(high)) continue;
      const double cut = std::max(std::lerp(cell(low), cell(high), random_.uniform()),
                                  std::nextafter(cell(low), cell(high)));
      const auto above = std::ranges::partition(members, [&](auto row) { return cell(row) < cut; });
      trees_.set_split(tree_, node, column, cut, value);
      grow(members.first(members.size() - above.size()), 2 * node + 1, depth + 1);
      grow(members.last(above.size()), 2 * node + 2, depth + 1);
      return;
    }
    trees_.set_leaf(tree_, node, value);
  }

 private:
  ConstMatrix rows_;
  Trees& trees_;
  Index tree_;
  double unit_;
  Random random_;
  std::vector<std::int32_t> columns_;
};

Trees grow_isolation_forest(const Call& call, ConstMatrix rows) {
  const Index size = std::min(call.integer("sample"), rows.rows);
  Trees trees(call.integer("trees"), Index(std::bit_width(std::max<std::uint64_t>(size, 2) - 1)));
  const double unit = 1 / (double(trees.count) * std::max(usual_path(size), 1.0));
  workers_of(call).for_each(trees.count, [&](Index tree) {
    Random random(call.seed(), tree);
    auto members = random.sample(rows.rows, size);
    Isolator(rows, trees, tree, unit, random).grow(members);
  });
  return trees;
}

}  // namespace

void run_isolation_forest(const Call& call) {
  const auto features = call.input("features").features();
  const auto rows = features.values;
  if (rows.columns == 0) throw Error("no_columns", "there is no feature to isolate rows by");
  auto model = call.model();
  if (call.learning()) grow_isolation_forest(call, rows).save(model, "trees");
  const auto trees = Trees::load(model, "trees", rows.columns);

  auto output = call.output("scores");
  const auto score = output.add_vector("score", rows.rows);
  const ColumnReasons reasons(call, features, output);
  workers_of(call).for_blocks(rows.rows, 512, [&](Block block) {
    std::vector<double> shortening;
    for (Index i = block.begin; i < block.end; ++i) {
      shortening.assign(rows.columns, 0);
      score[i] = std::exp2(std::min(0.0, trees.sum(rows.row(i), shortening)));
      reasons.explain(i, shortening);
    }
  });
}

}  // namespace graphad::ensemble
