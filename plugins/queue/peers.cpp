#include "plugins/queue/peers.hpp"

#include <bit>

#include "graph/knn.hpp"
#include "plugins/queue/profile.hpp"
#include "support/ordering.hpp"
#include "support/random.hpp"
#include "support/scaling.hpp"
#include "support/statistics.hpp"

namespace graphad::queue {
namespace {

constexpr Index peer_sample = 4096;
constexpr Index most_anchors = 1024;
/// A scheme of up to twenty accounts cannot be its own peer group.
constexpr Index peer_count = 41;
constexpr Index activity_columns = 4;
constexpr Index most_table_columns = 8;

Matrix standard_logarithms(ConstMatrix table, std::span<const std::int32_t> rows,
                           Scaling& scaling) {
  auto taken = take_rows(table, rows);
  for (double& cell : taken.values) cell = signed_log(cell);
  scaling = Scaling::fit(taken);
  return scaling.apply(taken);
}

/// The coordinates in which peers are near: logarithms of some columns, each times a factor.
void learn_space(WritableArrays& model, ConstMatrix figure, ConstMatrix table,
                 std::span<const std::int32_t> sample) {
  Scaling of_figures, of_table;
  const auto activity = standard_logarithms(figure, sample, of_figures);
  std::vector<double> factor(activity_columns);
  for (Index j = 0; j < activity_columns; ++j) {
    factor[j] = of_figures.deviation[j] > 0 ? 1 / of_figures.deviation[j] : 0;
  }
  std::vector<double> correlation(table.columns);
  if (table.columns > 0) {
    const auto columns = standard_logarithms(table, sample, of_table);
    for (Index j = 0; j < table.columns; ++j) {
      for (Index f = payments_out; f <= received; ++f) {
        double sum = 0;
        for (Index i = 0; i < columns.rows; ++i) sum += columns(i, j) * activity(i, f);
        correlation[j] = std::max(correlation[j], std::abs(sum) / double(columns.rows));
      }
    }
  }
  const double chance = 4 / std::sqrt(double(sample.size()));  // Four standard errors.
  std::vector<std::int32_t> chosen;
  for (const auto j : descending_order(correlation)) {
    if (correlation[j] <= chance || std::ssize(chosen) == most_table_columns) break;
    chosen.push_back(j);
    factor.push_back(2 * correlation[j] / of_table.deviation[j]);
  }
  model.put_vector("peers.columns", chosen);
  model.put_vector("peers.factors", factor);
}

Matrix place_accounts(const Arrays& model, ConstMatrix figure, ConstMatrix table,
                      const Workers& workers) {
  const auto chosen = model.vector<std::int32_t>("peers.columns");
  const auto factor = model.vector("peers.factors", activity_columns + std::ssize(chosen));
  if (!std::ranges::all_of(chosen, [&](auto j) { return j >= 0 && j < table.columns; }) ||
      !std::ranges::all_of(factor, [](double x) { return std::abs(x) < 1e100; })) {
    throw Error("bad_model", "the model's peers do not fit this table; fit it again");
  }
  Matrix points(figure.rows, std::ssize(factor));
  workers.for_blocks(points.rows, 4096, [&](Block block) {
    for (Index i = block.begin; i < block.end; ++i) {
      for (Index j = 0; j < points.columns; ++j) {
        const double x =
            j < activity_columns ? figure(i, j) : table(i, chosen[j - activity_columns]);
        points(i, j) = float(factor[j] * signed_log(x));
      }
    }
  });
  return points;
}

void learn_anchors(WritableArrays& model, ConstMatrix points, ConstMatrix figure, ConstMatrix shape,
                   std::span<const std::int32_t> sample, const Workers& workers) {
  const auto anchors = take_rows(points, evenly_spaced(sample, most_anchors));
  const auto near = nearest_among(anchors, take_rows(points, sample), peer_count, workers);
  model.put_matrix("peers.anchors", anchors.view());
  const auto typical =
      model.add_matrix("peers.typical", anchors.rows, figure_count + shape.columns);
  workers.for_blocks(anchors.rows, 64, [&](Block block) {
    std::vector<double> values(near.k);
    for (Index a = block.begin; a < block.end; ++a) {
      for (Index j = 0; j < typical.columns; ++j) {
        for (Index k = 0; k < near.k; ++k) {
          const auto peer = sample[near.of(a)[k]];
          values[k] = j < figure_count ? figure(peer, j) : shape(peer, j - figure_count);
        }
        const auto middle = values.begin() + (near.k - 1) / 2;
        std::ranges::nth_element(values, middle);
        typical(a, j) = *middle;
      }
    }
  });
}

/// Points are mostly small counts, so many accounts share one, and one search serves them all.
std::vector<std::int32_t> nearest_anchors(ConstMatrix points, ConstMatrix anchors,
                                          const Workers& workers) {
  std::vector<std::int32_t> last_seen(1 << 18, -1), distinct, place(points.rows);
  for (std::int32_t i = 0; i < points.rows; ++i) {
    std::uint64_t hash = 0;
    for (const double x : points.row(i)) hash = Random::mix(hash ^ std::bit_cast<std::uint64_t>(x));
    auto& seen = last_seen[hash % last_seen.size()];
    if (seen < 0 || !std::ranges::equal(points.row(distinct[seen]), points.row(i))) {
      seen = std::int32_t(distinct.size());
      distinct.push_back(i);
    }
    place[i] = seen;
  }
  const auto nearest = nearest_among(take_rows(points, distinct), anchors, 1, workers).index;
  for (auto& own : place) own = nearest[own];
  return place;
}

}  // namespace

std::vector<std::int32_t> evenly_spaced(std::span<const std::int32_t> rows, Index most) {
  std::vector<std::int32_t> picked(std::min(most, std::ssize(rows)));
  for (Index k = 0; k < std::ssize(picked); ++k) {
    picked[k] = rows[(2 * k + 1) * std::ssize(rows) / (2 * std::ssize(picked))];
  }
  return picked;
}

std::vector<std::int32_t> by_activity(ConstMatrix figure, const Workers& workers) {
  return order_by_keys(figure.rows, workers, [&](Index account) {
    const auto own = figure.row(account);
    return SortKeys{own[payments_out], own[payments_in], own[payees] + own[payers],
                    own[one_off],      own[short_life],  own[new_account]};
  });
}

Peers::Peers(const Call& call, ConstMatrix figure, ConstMatrix shape) {
  const auto workers = workers_of(call);
  const auto table = call.has("table") ? call.input("table").features().raw : ConstMatrix{};
  auto model = call.model();
  std::vector<std::int32_t> sample;
  if (call.learning()) {
    sample = evenly_spaced(by_activity(figure, workers), peer_sample);
    learn_space(model, figure, table, sample);
  }
  const auto points = place_accounts(model, figure, table, workers);
  if (call.learning()) learn_anchors(model, points, figure, shape, sample, workers);

  const auto anchors = model.matrix("peers.anchors", Arrays::any, points.columns);
  typical_ = model.matrix("peers.typical", anchors.rows, figure_count + shape.columns);
  if ((anchors.rows == 0 && points.rows > 0) ||
      !std::ranges::all_of(anchors.flat(), [](double x) { return std::abs(x) < 1e38; }) ||
      !std::ranges::all_of(typical_.flat(), [](double x) { return std::isfinite(x); })) {
    throw Error("bad_model", "the model's peers are damaged; fit it again");
  }
  anchor_ = nearest_anchors(points, anchors, workers);
}

}  // namespace graphad::queue
