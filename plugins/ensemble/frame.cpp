#include "plugins/ensemble/frame.hpp"

#include "linalg/lanes.hpp"
#include "support/random.hpp"
#include "support/statistics.hpp"

namespace graphad::ensemble {

Scaling frame_of(const Call& call, ConstMatrix rows) {
  auto model = call.model();
  if (call.learning()) {
    Scaling{typical_values(rows), call.flag("standardise") ? Scaling::fit(rows).deviation
                                                           : std::vector(rows.columns, 1.0)}
        .save(model);
  }
  return Scaling::load(model, rows.columns);
}

Matrix sample_in(const Scaling& frame, ConstMatrix rows, Index count, std::uint64_t seed) {
  return frame.apply(take_rows(rows, Random(seed).sample(rows.rows, count)));
}

Matrix smallest_rows(ConstMatrix rows, std::span<const double> sizes, double share) {
  const auto order = descending_order(sizes);
  return take_rows(rows, std::span(order).last(Index(std::ceil(share * double(rows.rows)))));
}

std::vector<double> squared_norms(ConstMatrix rows) {
  std::vector<double> norms(rows.rows);
  for (Index i = 0; i < rows.rows; ++i) {
    norms[i] = lanes::dot(rows.row(i).data(), rows.row(i).data(), rows.columns);
  }
  return norms;
}

}  // namespace graphad::ensemble
