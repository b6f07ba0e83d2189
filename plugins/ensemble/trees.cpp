#include "plugins/ensemble/trees.hpp"

#include <array>
#include <bit>
#include <cmath>

namespace graphad::ensemble {

Trees::Trees(Index trees, Index levels)
    : count(trees),
      depth(levels),
      column(count * splits()),
      threshold(count * splits()),
      value(count * nodes()) {}

void Trees::set_leaf(Index tree, Index node, double leaf_value) {
  for (Index width = 1; node < nodes(); node = 2 * node + 1, width *= 2) {
    std::fill_n(value.begin() + tree * nodes() + node, width, leaf_value);
  }
}

void Trees::set_split(Index tree, Index node, std::int32_t split_column, double split_threshold,
                      double mean_value) {
  column[tree * splits() + node] = split_column;
  threshold[tree * splits() + node] = split_threshold;
  value[tree * nodes() + node] = mean_value;
}

double Trees::sum(std::span<const double> row, std::span<double> credit) const {
  // Each step down waits for the one before, so several trees are walked side by side.
  constexpr Index abreast = 16;
  const Index inner = splits();
  const Index all = nodes();
  double total = 0;
  for (Index first = 0; first < count; first += abreast) {
    const Index width = std::min(abreast, count - first);
    std::array<Index, abreast> at{};
    for (Index level = 0; level < depth; ++level) {
      for (Index t = 0; t < width; ++t) {
        const Index split = (first + t) * inner + at[t];
        const Index child = 2 * at[t] + 1 + Index(row[column[split]] >= threshold[split]);
        const double* own = value.data() + (first + t) * all;
        credit[column[split]] += own[child] - own[at[t]];
        at[t] = child;
      }
    }
    for (Index t = 0; t < width; ++t) total += value[(first + t) * all + at[t]];
  }
  return total;
}

void Trees::save(WritableArrays& model, const std::string& prefix) const {
  model.put_matrix(prefix + ".column", MatrixView{column.data(), count, splits()});
  model.put_matrix(prefix + ".threshold", MatrixView{threshold.data(), count, splits()});
  model.put_matrix(prefix + ".value", MatrixView{value.data(), count, nodes()});
}

Trees Trees::load(const Arrays& model, const std::string& prefix, Index columns) {
  const auto asked = model.matrix<std::int32_t>(prefix + ".column");
  const auto thresholds = model.matrix(prefix + ".threshold", asked.rows, asked.columns).flat();
  const auto leaves = std::uint64_t(asked.columns) + 1;
  const auto refuse_unless = [](bool sound) {
    if (!sound) throw Error("bad_model", "the model's trees are damaged; fit it again");
  };
  refuse_unless(std::has_single_bit(leaves) && leaves <= 65536 && (leaves > 1 || asked.rows == 0));
  const auto values = model.matrix(prefix + ".value", asked.rows, 2 * asked.columns + 1).flat();
  refuse_unless(std::ranges::all_of(asked.flat(), [&](auto j) { return j >= 0 && j < columns; }));
  refuse_unless(std::ranges::all_of(values, [](double x) { return std::abs(x) < 1e100; }));

  Trees trees(asked.rows, std::countr_zero(leaves));
  std::ranges::copy(asked.flat(), trees.column.begin());
  std::ranges::copy(thresholds, trees.threshold.begin());
  std::ranges::copy(values, trees.value.begin());
  return trees;
}

}  // namespace graphad::ensemble
