#include <fmt/core.h>

#include <cmath>

#include "linalg/dense.hpp"
#include "linalg/lanes.hpp"
#include "plugins/features/steps.hpp"
#include "support/random.hpp"
#include "support/scaling.hpp"
#include "support/statistics.hpp"

namespace graphad::features {
namespace {

PrincipalComponents components_of(const Call& call, const Scaling& scaling, ConstMatrix rows) {
  auto sample = take_rows(rows, Random(call.seed()).sample(rows.rows, 4096));
  for (Index i = 0; i < sample.rows; ++i) scaling.compress(sample.row(i), sample.row(i));
  return PrincipalComponents::fit(sample, call.integer("components"), call.seed(),
                                  workers_of(call));
}

Texts component_names(ConstMatrix axes, TextView columns) {
  Texts names;
  for (Index k = 0; k < axes.columns; ++k) {
    auto loadings = take_column(axes, k);
    for (double& loading : loadings) loading = std::abs(loading);
    const auto order = descending_order(loadings);
    names.push_back(fmt::format("blend {} of {} with {} and others", k + 1, columns[order.at(0)],
                                columns[order.at(1)]));
  }
  names.push_back("distance from the usual blends of columns");
  return names;
}

void write_components(const Call& call, const Scaling& scaling, const FeaturesView& table) {
  const auto rows = table.values;
  auto model = call.model();
  if (call.learning()) components_of(call, scaling, rows).save(model);
  const auto components = PrincipalComponents::load(model, rows.columns);
  const Index count = components.axes.columns;
  call.note("components", double(count));

  auto output = call.output("features");
  output.put_texts("columns", component_names(components.axes, table.columns));
  const auto values = output.add_matrix("values", rows.rows, count + 1);
  workers_of(call).for_blocks(rows.rows, 64, [&](Block block) {
    Matrix centred(block.end - block.begin, rows.columns);
    for (Index i = 0; i < centred.rows; ++i) {
      scaling.compress(rows.row(block.begin + i), centred.row(i));
      lanes::add_scaled(centred.row(i).data(), -1, components.mean.data(), rows.columns);
    }
    const auto along = project(centred, components.axes);
    const auto square = [](std::span<const double> x) {
      return lanes::dot(x.data(), x.data(), std::ssize(x));
    };
    for (Index i = 0; i < centred.rows; ++i) {
      std::ranges::copy(along.row(i), values.row(block.begin + i).begin());
      const double left = square(centred.row(i)) - square(along.row(i));
      values(block.begin + i, count) = left > 1e-9 ? std::sqrt(left) : 0;
    }
  });
}

}  // namespace

void run_table_features(const Call& call) {
  const auto input = call.input("features");
  const auto table = input.features();
  const auto rows = table.values;
  auto model = call.model();
  if (call.learning()) Scaling::fit_robust(rows, workers_of(call)).save(model);
  const auto scaling = Scaling::load(model, rows.columns);
  if (rows.columns > call.integer("widest")) {
    write_components(call, scaling, table);
    return;
  }

  auto output = call.output("features");
  output.put_texts("columns", table.columns);
  if (!table.phrases.empty()) output.put_texts("phrases", table.phrases);
  output.put_matrix("raw", table.raw);
  const auto values = output.add_matrix("values", rows.rows, rows.columns);
  workers_of(call).for_blocks(rows.rows, 1024, [&](Block block) {
    for (Index i = block.begin; i < block.end; ++i) scaling.compress(rows.row(i), values.row(i));
  });
}

}  // namespace graphad::features
