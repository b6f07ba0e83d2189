#include "formats/report/standing.hpp"

#include <cmath>

namespace graphad::report {
namespace {

/// Enough to tell the top thousandth.
constexpr Index rows_in_sample = 8192;

std::vector<std::vector<double>> sorted_samples(MatrixView<const double> figures) {
  const Index size = std::min(figures.rows, rows_in_sample);
  std::vector<std::vector<double>> samples(figures.columns, std::vector<double>(size));
  for (Index i = 0; i < size; ++i) {
    const auto row = figures.row(i * figures.rows / size);
    for (Index column = 0; column < figures.columns; ++column)
      samples[column][i] = std::isnan(row[column]) ? -HUGE_VAL : row[column];
  }
  for (auto& sample : samples) std::ranges::sort(sample);
  return samples;
}

/// Words each figure as a reason would, by way of scores that have a row for each. A reason's
/// phrase says that the figure is high, and so is used only where it is.
void add_words(std::span<Standing> standings, const FeaturesView& features) {
  Texts names;
  Texts phrases;
  for (const auto& standing : standings) {
    const auto own = features.phrases.empty() ? "" : features.phrases[names.size()];
    phrases.push_back(
        standing.value <= standing.typical ? "{value}, no more than the typical {typical}" : own);
    names.push_back(standing.name);
  }
  Value scores("scores", std::make_shared<const Rows>(Rows{"figures", names}));
  const auto why = add_contributions(scores, names.size(), names, phrases, 1);
  for (std::int32_t i = 0; i < names.size(); ++i)
    why.offer(i, {i, 1, standings[i].value, standings[i].typical});
  const Reasons reasons(scores);
  for (Index i = 0; i < names.size(); ++i) standings[i].words = reasons.of(i);
}

}  // namespace

Standings::Standings(const Findings& findings, const std::shared_ptr<const Rows>& rows) {
  for (const auto& [name, value] : findings.values) {
    if (value.type == "features" && value.rows == rows && !name.starts_with("input."))
      sources_.push_back({&value, {}});
  }
  const auto has_peers = [](const Source& source) { return source.features->has("typical"); };
  if (std::ranges::any_of(sources_, has_peers)) std::erase_if(sources_, std::not_fn(has_peers));
  for (auto& source : sources_) source.samples = sorted_samples(source.features->features().raw);
}

std::vector<Standing> Standings::of(Index row) const {
  std::vector<Standing> standings;
  for (const auto& [value, samples] : sources_) {
    const auto features = value->features();
    const auto typical = value->has("typical")
                             ? value->matrix("typical", features.raw.rows, features.raw.columns)
                             : MatrixView<const double>{};
    for (Index column = 0; column < features.raw.columns; ++column) {
      const auto& sample = samples[column];
      const double figure = features.raw(row, column);
      const auto lower = std::ranges::lower_bound(sample, figure) - sample.begin();
      standings.push_back({std::string(features.columns[column]), figure,
                           typical.rows > 0 ? typical(row, column) : sample[sample.size() / 2],
                           double(lower) / double(sample.size())});
    }
    add_words(std::span(standings).last(features.raw.columns), features);
  }
  std::ranges::stable_sort(standings, std::greater{}, &Standing::above);
  return standings;
}

std::vector<std::int32_t> Standings::peers_of(Index row) const {
  std::vector<std::int32_t> peers;
  for (const auto& source : sources_) {
    if (!peers.empty() || !source.features->has("peers")) continue;
    const Index rows = source.features->row_count();
    for (const auto peer : source.features->matrix<std::int32_t>("peers", rows).row(row)) {
      if (peer >= 0 && peer < rows && peer != row) peers.push_back(peer);
    }
  }
  return peers;
}

}  // namespace graphad::report
