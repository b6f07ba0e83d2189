#include "jobs/stream/time_jumps.hpp"

#include <algorithm>
#include <cmath>

namespace graphad {

void TimeJumps::save(Value& checkpoint) const {
  Texts texts;
  std::vector<double> figures;
  std::vector<Index> places;
  for (const auto& row : held_) {
    for (const auto& text : {row.source, row.target, row.id, row.currency}) texts.push_back(text);
    figures.insert(figures.end(), {row.payment.amount, row.payment.count, row.payment.time});
    places.insert(places.end(), {row.place.row, row.place.line});
  }
  checkpoint.put_texts("ahead.texts", texts);
  checkpoint.adopt("ahead.figures", std::move(figures), 3);
  checkpoint.adopt("ahead.places", std::move(places), 2);
}

void TimeJumps::restore(const Value& checkpoint) {
  if (!checkpoint.has("ahead.figures")) return;
  const auto figures = checkpoint.matrix("ahead.figures", Arrays::any, 3);
  const auto places = checkpoint.matrix<Index>("ahead.places", figures.rows, 2);
  const auto texts = checkpoint.texts("ahead.texts", 4 * figures.rows);
  if (!std::ranges::all_of(figures.flat(), [](double figure) { return std::isfinite(figure); })) {
    throw Error("damaged_model", "the checkpoint holds an impossible payment");
  }
  for (Index i = 0; i < figures.rows; ++i) {
    const auto text = [&](Index part) { return std::string(texts[4 * i + part]); };
    hold({text(0),
          text(1),
          {figures(i, 0), figures(i, 1), figures(i, 2)},
          {places(i, 0), places(i, 1)},
          text(2),
          text(3)});
  }
}

}  // namespace graphad
