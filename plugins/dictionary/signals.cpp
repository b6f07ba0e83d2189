#include "plugins/dictionary/signals.hpp"

#include "linalg/lanes.hpp"

namespace graphad::dictionary {

Preparation Preparation::of(const Call& call, ConstMatrix table, RowLength length) {
  auto model = call.model();
  if (call.learning()) {
    const bool both = call.is("scale", "both");
    const bool unit_asked = both || call.is("scale", "rows");
    Preparation fitted{
        .robust = call.is("scale", "robust"),
        .unit_rows = length == RowLength::as_scale_says ? unit_asked : length == RowLength::unit};
    if (fitted.robust) fitted.scaling = Scaling::fit_robust(table, workers_of(call));
    if (both || call.is("scale", "columns")) fitted.scaling = Scaling::fit(table);
    fitted.save(model);
  }
  return load(model, table.columns);
}

Preparation Preparation::load(const Arrays& saved, Index columns) {
  Preparation preparation;
  if (saved.has("scaling.mean")) preparation.scaling = Scaling::load(saved, columns);
  preparation.robust = preparation.scaling && saved.has("robust");
  preparation.unit_rows = saved.has("unit_rows") && saved.scalar<std::uint8_t>("unit_rows") != 0;
  return preparation;
}

void Preparation::save(WritableArrays& model) const {
  if (scaling) scaling->save(model);
  if (robust) model.put_scalar<std::uint8_t>("robust", 1);
  model.put_scalar("unit_rows", std::uint8_t(unit_rows));
}

void Preparation::apply(std::span<const double> row, std::span<double> signal) const {
  if (robust && scaling) {
    scaling->compress(row, signal);
  } else if (scaling) {
    scaling->apply(row, signal);
  } else {
    std::ranges::copy(row, signal.begin());
  }
  if (unit_rows) {
    lanes::normalise(signal.data(), std::ssize(signal));
  } else if (!scaling && !(lanes::dot(row.data(), row.data(), std::ssize(row)) < 1e100)) {
    throw Error("value_too_large",
                R"(an unscaled row may be at most 1e50 long; set "scale" to "robust")");
  }
}

Index Signals::varying_columns() const {
  if (!preparation.scaling) return dimension();
  return std::ranges::count_if(preparation.scaling->deviation, [](double d) { return d > 0; });
}

Matrix Signals::take(std::span<const std::int32_t> rows) const {
  Matrix signals(std::ssize(rows), dimension());
  for (Index i = 0; i < signals.rows; ++i) preparation.apply(table.row(rows[i]), signals.row(i));
  return signals;
}

void Signals::for_blocks(const Workers& workers,
                         const std::function<void(Index, ConstMatrix)>& body) const {
  workers.for_blocks(size(), block_size(), [&](Block block) {
    Matrix signals(block.end - block.begin, dimension());
    for (Index i = 0; i < signals.rows; ++i) {
      preparation.apply(table.row(block.begin + i), signals.row(i));
    }
    body(block.begin, signals);
  });
}

void Signals::for_each_code(
    const Omp& omp, const Workers& workers,
    const std::function<void(Index, const SparseCodes&, Index)>& body) const {
  for_blocks(workers, [&](Index first, ConstMatrix block) {
    const auto codes = omp.encode(block);
    for (Index i = 0; i < block.rows; ++i) body(first + i, codes, i);
  });
}

}  // namespace graphad::dictionary
