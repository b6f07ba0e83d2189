// The distance to the nearest row of a small sample (Sugiyama and Borgwardt 2013), averaged over
// sixteen samples of the usual rows.
#include <array>
#include <cmath>

#include "plugins/ensemble/frame.hpp"
#include "plugins/ensemble/reasons.hpp"
#include "plugins/ensemble/steps.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace graphad::ensemble {
namespace {

constexpr Index core_samples = 16;  // One in each lane of two vector registers.
constexpr Index core_abreast = 4;

using Floats = float __attribute__((vector_size(32), aligned(4), may_alias));
using Places = std::int32_t __attribute__((vector_size(32), aligned(4), may_alias));

/// For each of a few rows and each sample, |r|^2 / 2 - x . r of the nearest member r, and which.
struct Nearest {
  std::array<std::array<float, core_samples>, core_abreast> gap;
  std::array<std::array<std::int32_t, core_samples>, core_abreast> member;
};

/// `panel` has, for each member, its halved squared norm and then its columns, samples innermost.
GRAPHAD_VECTORISED void find_nearest(const float* rows, Index columns, const float* panel,
                                     std::int32_t members, Nearest& nearest) noexcept {
  constexpr Index registers = 2 * core_abreast;
  auto* least = reinterpret_cast<Floats*>(nearest.gap.data());
  auto* which = reinterpret_cast<Places*>(nearest.member.data());
  const auto* next = reinterpret_cast<const Floats*>(panel);
  for (Index k = 0; k < registers; ++k) {
    least[k] = Floats{} + HUGE_VALF;
    which[k] = Places{};
  }
  for (std::int32_t member = 0; member < members; ++member) {
    Floats gap[registers];  // NOLINT(*-avoid-c-arrays): std::array would drop the attributes.
    for (Index k = 0; k < registers; ++k) gap[k] = next[k % 2];
    next += 2;
    for (Index j = 0; j < columns; ++j, next += 2) {
      for (Index k = 0; k < registers; ++k) gap[k] -= rows[k / 2 * columns + j] * next[k % 2];
    }
    for (Index k = 0; k < registers; ++k) {
      const auto nearer = gap[k] < least[k];
      which[k] = nearer ? Places{} + member : which[k];
      least[k] = nearer ? gap[k] : least[k];
    }
  }
}

/// Row m * 16 + s of the result is member m of sample s.
Matrix draw_core(const Call& call, const Scaling& frame, ConstMatrix rows) {
  const Index members = call.integer("sample");
  const auto pool = sample_in(frame, rows, 4 * core_samples * members, call.seed());
  const auto core = smallest_rows(pool, squared_norms(pool), 1 - call.number("trim"));
  // In a small table, a row must not find itself in most samples.
  const Index size = std::min(members, block_count(core.rows, 4));
  std::vector<std::int32_t> picked(size * core_samples);
  for (Index sample = 0; sample < core_samples; ++sample) {
    const auto drawn = Random(call.seed(), sample).sample(core.rows, size);
    for (Index m = 0; m < size; ++m) picked[m * core_samples + sample] = drawn[m];
  }
  return take_rows(core, picked);
}

std::vector<float> panel_of(ConstMatrix core) {
  const auto norms = squared_norms(core);
  std::vector<float> panel(core.rows * (core.columns + 1));
  for (Index i = 0; i < core.rows; ++i) {
    auto* own = &panel[i / core_samples * (core.columns + 1) * core_samples + i % core_samples];
    own[0] = float(norms[i] / 2);
    for (Index j = 0; j < core.columns; ++j) own[(j + 1) * core_samples] = float(core(i, j));
  }
  return panel;
}

/// The mean distance to each sample's nearest member. `parts` gets what each column adds to it.
GRAPHAD_VECTORISED double mean_distance(const double* row, ConstMatrix core,
                                        const std::int32_t* member,
                                        double* __restrict parts) noexcept {
  double total = 0;
  std::fill_n(parts, core.columns, 0.0);
  for (Index sample = 0; sample < core_samples; ++sample) {
    const double* near = core.row(member[sample] * core_samples + sample).data();
    double square = 0;
#pragma omp simd reduction(+ : square)
    for (Index j = 0; j < core.columns; ++j) {
      square += (row[j] - near[j]) * (row[j] - near[j]);
      parts[j] += (row[j] - near[j]) * row[j];
    }
    total += std::sqrt(square);
  }
  return total / core_samples;
}

}  // namespace

void run_core_distance(const Call& call) {
  const auto features = call.input("features").features();
  const auto rows = features.values;
  const auto frame = frame_of(call, rows);
  if (call.learning()) call.model().put_matrix("core", draw_core(call, frame, rows).view());
  const auto core = call.model().matrix("core", Arrays::any, rows.columns);
  const auto in_frame = [](double x) { return std::abs(x) <= Scaling::unclipped; };
  if (core.rows % core_samples != 0 || (core.rows == 0 && rows.rows > 0) ||
      !std::ranges::all_of(core.flat(), in_frame)) {
    throw Error("bad_model", "the model's reference rows are damaged; fit it again");
  }
  const auto panel = panel_of(core);

  auto output = call.output("scores");
  const auto score = output.add_vector("score", rows.rows);
  const ColumnReasons reasons(call, features, output);
  workers_of(call).for_blocks(rows.rows, 1024, [&](Block block) {
    Matrix framed(core_abreast, rows.columns);
    std::vector<float> rounded(framed.values.size());
    std::vector<double> parts(rows.columns);
    Nearest nearest{};
    for (Index first = block.begin; first < block.end; first += core_abreast) {
      const Index count = std::min(core_abreast, block.end - first);
      for (Index i = 0; i < count; ++i) frame.apply(rows.row(first + i), framed.row(i));
      std::ranges::transform(framed.values, rounded.begin(), [](double x) { return float(x); });
      find_nearest(rounded.data(), rows.columns, panel.data(),
                   std::int32_t(core.rows / core_samples), nearest);
      for (Index i = 0; i < count; ++i) {
        score[first + i] =
            mean_distance(framed.row(i).data(), core, nearest.member[i].data(), parts.data());
        reasons.explain(first + i, parts);
      }
    }
  });
}

}  // namespace graphad::ensemble
