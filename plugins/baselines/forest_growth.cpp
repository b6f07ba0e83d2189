#include <array>
#include <cmath>
#include <numeric>

#include "plugins/baselines/forest.hpp"
#include "support/classes.hpp"
#include "support/random.hpp"

namespace graphad::baselines {
namespace {

constexpr Index bin_count = 256;

/// The labelled rows with each value replaced by its bin: bin b holds values up to cuts[b].
struct BinnedColumn {
  std::vector<double> cuts;
  std::vector<std::uint8_t> bins;
};

BinnedColumn bin_column(ConstMatrix points, std::span<const std::int32_t> rows, Index column) {
  std::vector<double> values(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) values[i] = points(rows[i], column);
  auto sorted = values;
  std::ranges::sort(sorted);

  BinnedColumn binned{{}, std::vector<std::uint8_t>(rows.size())};
  // Each bin takes an equal share of what is left, so one common value does not use up the bins.
  for (auto at = sorted.begin(); std::ssize(binned.cuts) < bin_count - 1;) {
    const Index share = (sorted.end() - at) / (bin_count - std::ssize(binned.cuts));
    auto next = std::upper_bound(at, sorted.end(), at[share]);
    // A common value gets a bin of its own.
    const auto first = std::lower_bound(at, next, at[share]);
    if (first != at) next = first;
    if (next == sorted.end()) break;
    const double middle = std::midpoint(next[-1], *next);
    binned.cuts.push_back(middle < *next ? middle : next[-1]);
    at = next;
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    binned.bins[i] =
        std::uint8_t(std::ranges::lower_bound(binned.cuts, values[i]) - binned.cuts.begin());
  }
  return binned;
}

/// One tree in the model's form; forest_votes.cpp describes the arrays.
struct GrownTree {
  std::vector<std::int32_t> links;
  std::vector<double> cuts;
  std::vector<std::int32_t> vote_class;
  std::vector<double> vote_share;
};

class TreeGrower {
 public:
  struct Draw {
    std::int32_t row;  ///< Among the labelled rows.
    std::int32_t label;
    std::int32_t times;
    std::uint8_t bin;
  };

  TreeGrower(const std::vector<BinnedColumn>& columns, Index classes, Index leaf, Random& random)
      : columns_(columns), leaf_(leaf), random_(random), total_(classes), left_(classes) {
    order_.resize(columns.size());
    std::iota(order_.begin(), order_.end(), 0);
  }

  GrownTree grow(std::vector<Draw> draws) {
    sorted_.resize(draws.size());
    std::vector<std::pair<Index, std::span<Draw>>> open{{add_node(), draws}};
    while (!open.empty()) {
      const auto [node, own] = open.back();
      open.pop_back();
      std::ranges::fill(total_, 0);
      for (const auto& draw : own) total_[draw.label] += draw.times;
      const auto split = best_split(own);
      if (split.column < 0) {
        make_leaf(node);
        continue;
      }
      const auto& column = columns_[split.column];
      const auto right = std::ranges::partition(
          own, [&](const Draw& draw) { return column.bins[draw.row] <= split.bin; });
      const Index child = add_node();
      add_node();
      tree_.links[2 * node] = split.column;
      tree_.links[2 * node + 1] = std::int32_t(child);
      tree_.cuts[node] = column.cuts[split.bin];
      open.emplace_back(child + 1, own.last(right.size()));
      open.emplace_back(child, own.first(own.size() - right.size()));
    }
    return std::move(tree_);
  }

 private:
  struct Split {
    std::int32_t column = -1;
    int bin = 0;
    double purity = 0;  ///< Over both sides, the sum of squared class counts divided by the size.
  };

  Index add_node() {
    tree_.links.insert(tree_.links.end(), {-1, 0});
    tree_.cuts.push_back(0);
    return std::ssize(tree_.cuts) - 1;
  }

  void make_leaf(Index node) {
    const auto size = double(std::reduce(total_.begin(), total_.end()));
    const auto first = std::int32_t(tree_.vote_class.size());
    for (std::int32_t c = 0; c < std::ssize(total_); ++c) {
      if (total_[c] == 0) continue;
      tree_.vote_class.push_back(c);
      tree_.vote_share.push_back(double(total_[c]) / size);
    }
    tree_.links[2 * node] = first - std::int32_t(tree_.vote_class.size());
    tree_.links[2 * node + 1] = first;
  }

  Split best_split(std::span<Draw> own) {
    Split best;
    const auto present = std::ranges::count_if(total_, [](Index count) { return count > 0; });
    if (std::ssize(own) < 2 * leaf_ || present < 2) return best;
    // Columns that are constant here do not count, or sparse tables would stop growing early.
    const auto columns = std::ssize(order_);
    auto wanted = Index(std::sqrt(double(columns)));
    for (Index i = 0; i < columns && wanted > 0; ++i) {
      std::swap(order_[i], order_[i + random_.below(columns - i)]);
      if (!sort_by(columns_[order_[i]], own)) continue;
      improve(best, order_[i], std::span(sorted_).first(own.size()));
      --wanted;
    }
    return best;
  }

  /// Fills `sorted_`, unless the column is constant on these rows.
  bool sort_by(const BinnedColumn& column, std::span<Draw> own) {
    int low = bin_count;
    int high = 0;
    for (auto& draw : own) {
      draw.bin = column.bins[draw.row];
      low = std::min<int>(low, draw.bin);
      high = std::max<int>(high, draw.bin);
    }
    if (low == high) return false;
    if (own.size() <= 12) {
      std::ranges::sort(sorted_.begin(), std::ranges::copy(own, sorted_.begin()).out, {},
                        &Draw::bin);
      return true;
    }
    std::array<std::int32_t, bin_count> next{};
    for (const auto& draw : own) ++next[draw.bin];
    std::exclusive_scan(next.begin() + low, next.begin() + high + 1, next.begin() + low, 0);
    for (const auto& draw : own) sorted_[next[draw.bin]++] = draw;
    return true;
  }

  /// Moves rows to the left one by one. The sums of squares change in constant time, however many
  /// classes there are.
  void improve(Split& best, std::int32_t column, std::span<const Draw> sorted) {
    std::ranges::fill(left_, 0);
    Index left_size = 0;
    Index left_squares = 0;
    Index right_size = std::reduce(total_.begin(), total_.end());
    Index right_squares = std::inner_product(total_.begin(), total_.end(), total_.begin(), Index{});
    for (Index i = 0; i + leaf_ < std::ssize(sorted); ++i) {
      const auto& [row, label, times, bin] = sorted[i];
      left_squares += times * (2 * left_[label] + times);
      right_squares -= times * (2 * (total_[label] - left_[label]) - times);
      left_[label] += times;
      left_size += times;
      right_size -= times;
      if (bin == sorted[i + 1].bin || i + 1 < leaf_) continue;
      const double purity =
          double(left_squares) / double(left_size) + double(right_squares) / double(right_size);
      if (purity > best.purity) best = {column, (bin + sorted[i + 1].bin - 1) / 2, purity};
    }
  }

  const std::vector<BinnedColumn>& columns_;
  Index leaf_;
  Random& random_;
  std::vector<Index> total_;  ///< Class counts of the node at hand.
  std::vector<Index> left_;
  std::vector<std::int32_t> order_;
  std::vector<Draw> sorted_;
  GrownTree tree_;
};

template <class T>
void put_joined(WritableArrays& model, const char* name, std::vector<GrownTree>& trees,
                std::vector<T> GrownTree::* part, Index columns = 1) {
  Index size = 0;
  for (const auto& tree : trees) size += std::ssize(tree.*part);
  auto* next = model.add_matrix<T>(name, size / columns, columns).data;
  for (auto& tree : trees) next = std::ranges::copy(std::exchange(tree.*part, {}), next).out;
}

void save_trees(WritableArrays& model, std::vector<GrownTree> trees) {
  const auto starts = model.add_matrix<Index>("starts", std::ssize(trees) + 1, 2);
  for (Index t = 0; t < std::ssize(trees); ++t) {
    starts(t + 1, 0) = starts(t, 0) + std::ssize(trees[t].cuts);
    starts(t + 1, 1) = starts(t, 1) + std::ssize(trees[t].vote_class);
  }
  put_joined(model, "links", trees, &GrownTree::links, 2);
  put_joined(model, "cuts", trees, &GrownTree::cuts);
  put_joined(model, "vote_class", trees, &GrownTree::vote_class);
  put_joined(model, "vote_share", trees, &GrownTree::vote_share);
}

}  // namespace

std::vector<std::vector<bool>> grow_forest(ConstMatrix points, std::span<const std::int32_t> label,
                                           Index classes, const ForestOptions& options,
                                           const Workers& workers, WritableArrays& model) {
  const auto rows = labelled_rows(label);
  const auto count = std::ssize(rows);
  std::vector<BinnedColumn> columns(points.columns);
  workers.for_each(points.columns, [&](Index j) { columns[j] = bin_column(points, rows, j); });

  std::vector<GrownTree> trees(options.trees);
  std::vector<std::vector<bool>> drawn(options.trees, std::vector<bool>(points.rows));
  workers.for_each(options.trees, [&](Index t) {
    Random random(options.seed, t);
    std::vector<std::int32_t> times(count);
    for (Index i = std::min(count, options.sample); i > 0; --i) ++times[random.below(count)];
    std::vector<TreeGrower::Draw> draws;
    for (std::int32_t i = 0; i < count; ++i) {
      if (times[i] == 0) continue;
      draws.push_back({i, label[rows[i]], times[i], 0});
      drawn[t][rows[i]] = true;
    }
    trees[t] = TreeGrower(columns, classes, options.leaf, random).grow(std::move(draws));
  });
  save_trees(model, std::move(trees));
  model.put_scalar("columns", points.columns);
  return drawn;
}

}  // namespace graphad::baselines
