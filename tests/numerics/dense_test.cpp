#include "linalg/dense.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "tests/support/matrices.hpp"

namespace graphad {

using testing::largest_gap;
using testing::normal_matrix;

TEST_CASE("products agree with one worked by hand, however they are transposed") {
  const Matrix left{{1.5, -2, 0.25}, {0.5, 3, 1}};
  const Matrix right{{2, 1}, {0.5, -1}, {4, 0}};
  const Matrix expected{{3, 3.5}, {6.5, -2.5}};
  CHECK(multiply(left, right).values == expected.values);
  CHECK(multiply(transpose(left), right, Transposed::left).values == expected.values);
  CHECK(multiply(left, transpose(right), Transposed::right).values == expected.values);
  CHECK(multiply(transpose(left), transpose(right), Transposed::both).values == expected.values);
  CHECK(gram(right).values == std::vector{20.25, 1.5, 1.5, 2.0});

  const Matrix rows = normal_matrix(7, 11, 1), map = normal_matrix(11, 5, 2);
  CHECK(largest_gap(project(rows, map), multiply(rows, map)) < 1e-13);
}

TEST_CASE("a Cholesky factor rebuilds its matrix and solves with it") {
  const Matrix symmetric = gram(normal_matrix(20, 6, 3));
  const Matrix lower = cholesky(symmetric).value();
  CHECK(largest_gap(multiply(lower, lower, Transposed::right), symmetric) < 1e-12);

  const Matrix wanted = normal_matrix(4, 6, 4);
  Matrix rows = multiply(wanted, symmetric);
  solve_cholesky(lower, rows.view());
  CHECK(largest_gap(rows, wanted) < 1e-12);
  CHECK_FALSE(cholesky(Matrix{{1, 2}, {2, 1}}).has_value());
}

TEST_CASE("eigenpairs of a small matrix") {
  const auto pairs = symmetric_eigenpairs(Matrix{{1.5, 1}, {1, 3}});
  const double unit = 1 / std::sqrt(5.0);
  CHECK(pairs.values[0] == doctest::Approx(1));
  CHECK(pairs.values[1] == doctest::Approx(3.5));
  CHECK(largest_gap(pairs.vectors, Matrix{{2 * unit, -unit}, {unit, 2 * unit}}) < 1e-14);
  CHECK_THROWS_AS((void)symmetric_eigenpairs(Matrix{{HUGE_VAL}}), Error);
}

TEST_CASE("principal components keep all distances within rows of low rank") {
  for (const Index columns : {12, 700}) {
    Matrix rows = multiply(normal_matrix(300, 3, 5), normal_matrix(3, columns, 6));
    for (double& x : rows.values) x += 1000;

    const auto components = PrincipalComponents::fit(rows, 8, 1, {.threads = 2});
    const Matrix reduced = components.apply(rows);

    REQUIRE(reduced.columns == 3);
    CHECK(testing::distance2(reduced.row(0), reduced.row(299)) ==
          doctest::Approx(testing::distance2(rows.row(0), rows.row(299))));
    CHECK(gram(reduced)(0, 0) / 300 == doctest::Approx(components.variance[0]));
    CHECK(std::abs(gram(reduced)(0, 1)) < 1e-6);
    CHECK(components.variance[0] > components.variance[1]);
    CHECK(PrincipalComponents::fit(Matrix(5, columns, 0.1), 8, 1).axes.columns == 0);
  }
}

}  // namespace graphad
