#include "graph/knn.hpp"

#include <doctest/doctest.h>

#include "graph/k_means.hpp"
#include "tests/support/matrices.hpp"

namespace graphad {
namespace {

/// How many of every `spacing`-th query's places differ from those that sorting all rows gives.
Index wrong_places(const Neighbours& found, ConstMatrix queries, ConstMatrix reference,
                   Index spacing) {
  const bool own = queries.data == reference.data && queries.rows == reference.rows;
  Index wrong = 0;
  for (Index i = 0; i < queries.rows; i += spacing) {
    std::vector<std::pair<double, std::int32_t>> all;
    for (std::int32_t j = 0; j < reference.rows; ++j) {
      if (own && i == j) continue;
      all.emplace_back(testing::distance2(queries.row(i), reference.row(j)), j);
    }
    std::partial_sort(all.begin(), all.begin() + found.k, all.end());
    for (Index place = 0; place < found.k; ++place) {
      const auto [distance2, row] = all[place];
      const double gap = std::abs(found.distances2(i)[place] - distance2);
      wrong += found.of(i)[place] != row || gap > 1e-13 * distance2 ? 1 : 0;
    }
  }
  return wrong;
}

/// Normal rows, each entry changed by `reshape(entry, row)`.
Matrix reshaped_rows(Index columns, double (*reshape)(double, Index)) {
  Matrix rows = testing::normal_matrix(columns > 100 ? 600 : 2000, columns, 3);
  for (Index i = 0; i < rows.rows; ++i) {
    for (double& x : rows.row(i)) x = reshape(x, i);
  }
  return rows;
}

}  // namespace

TEST_CASE("the pruned search equals sorting, where single precision would not") {
  int shape = 0;
  for (const Matrix& rows : {
           reshaped_rows(19, [](double x, Index) { return x; }),
           reshaped_rows(2, [](double x, Index i) { return x + 9 * double(i % 5); }),
           reshaped_rows(3, [](double x, Index i) { return 1e-7 * x + double(i % 70); }),
           reshaped_rows(3, [](double x, Index i) { return x + (i % 400 == 0 ? 1e15 : 1e6); }),
           reshaped_rows(2, [](double x, Index) { return std::exp(25 * x); }),
           reshaped_rows(2, [](double x, Index) { return 1e-140 * x; }),
           reshaped_rows(4, [](double x, Index i) { return i % 3 == 0 ? std::round(x) : 0; }),
           reshaped_rows(170, [](double x, Index) { return std::round(x / 4); }),
           reshaped_rows(0, [](double x, Index) { return x; }),
       }) {
    ++shape;
    CAPTURE(shape);
    const Neighbours found = nearest_neighbours(rows, 7, {.threads = 2});
    CHECK(found.exact);
    CHECK(wrong_places(found, rows, rows, 7) == 0);

    const Matrix queries = testing::normal_matrix(25, rows.columns, 4);
    CHECK(wrong_places(nearest_among(queries, rows, 3), queries, rows, 1) == 0);
  }
}

TEST_CASE("no row has more neighbours than there are other rows") {
  for (const Index n : {0, 1, 2, 17}) {
    const Matrix rows = testing::normal_matrix(n, 3, 1);
    const Neighbours found = nearest_neighbours(rows, 30);
    CHECK(found.k == std::max<Index>(n - 1, 0));
    CHECK(wrong_places(found, rows, rows, 1) == 0);
    CHECK(nearest_among(Matrix(2, 3), rows, 30).k == n);
  }
}

TEST_CASE("past its limits the search is approximate, repeatable and honest about its recall") {
  const Matrix rows = testing::normal_matrix(6000, 14, 8);
  const SearchLimits limits{.exact_rows = 1000, .budget = 900};
  const Neighbours exact = nearest_neighbours(rows, 5);
  const Neighbours found = nearest_neighbours(rows, 5, {}, limits);
  double right = 0;
  for (Index i = 0; i < rows.rows; ++i) {
    for (const auto row : found.of(i)) right += double(std::ranges::count(exact.of(i), row));
  }
  CHECK_FALSE(found.exact);
  CHECK(found.recall > 0.7);
  CHECK(std::abs(found.recall - right / 30000) < 0.04);
  CHECK(nearest_neighbours(rows, 5, {.threads = 3}, limits).index == found.index);

  const Matrix queries = testing::normal_matrix(300, 14, 9);
  const Neighbours together = nearest_among(queries, rows, 5, {}, limits);
  const Neighbours few = nearest_among({queries.row(291).data(), 9, 14}, rows, 5, {}, limits);
  CHECK(std::ranges::equal(few.index, std::span(together.index).last(45)));

  // In two columns nearly every cell is ruled out, so the same limits allow an exact search.
  CHECK(nearest_neighbours(testing::normal_matrix(6000, 2, 8), 5, {}, limits).exact);
}

TEST_CASE("k-means ends at the means of its clusters, and drops centres that are copies") {
  const Matrix rows{{0.5}, {1.0}, {2.1}, {40.0}, {41.5}};
  const Clustering two = k_means(rows, 2, 5, 1);
  CHECK(two.centres(two.of[0], 0) == doctest::Approx(1.2));
  CHECK(two.centres(two.of[4], 0) == doctest::Approx(40.75));
  CHECK(k_means(Matrix(9, 2, 0.25), 4, 2, 1).centres.rows == 1);
  CHECK(k_means(Matrix(0, 2), 4, 2, 1).centres.rows == 0);
}

}  // namespace graphad
