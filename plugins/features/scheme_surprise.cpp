#include <array>

#include "plugins/features/schemes.hpp"
#include "plugins/features/steps.hpp"
#include "support/parallel.hpp"
#include "support/statistics.hpp"

namespace graphad::features {
namespace {

/// The figures that tell of each scheme; the first that the table has is used.
constexpr std::array<std::array<const char*, 2>, scheme_count> witnesses{
    {{"burst_receivers", ""}, {"burst_senders", ""}, {"triangles", ""}, {"ring_amount", "rings"}}};

std::array<std::int32_t, scheme_count> witness_columns(TextView columns) {
  std::array<std::int32_t, scheme_count> found{};
  for (int scheme = 0; scheme < scheme_count; ++scheme) {
    const auto first = columns.find(witnesses[scheme][0]);
    found[scheme] = std::int32_t(first >= 0 ? first : columns.find(witnesses[scheme][1]));
  }
  return found;
}

}  // namespace

void run_scheme_surprise(const Call& call) {
  const auto input = call.input("features");
  if (!input.has("surprise")) {
    throw Error("missing_column", "needs the features that account_features makes from a graph");
  }
  const auto table = input.features();
  const auto surprise = input.matrix("surprise", input.rows(), scheme_count);
  const auto column = witness_columns(table.columns);
  const std::array<double, scheme_count> weight{call.number("fans"), call.number("fans"),
                                                call.number("cliques"), call.number("rings")};
  if (call.learning()) call.model().put_vector("typical", typical_values(table.raw));
  const auto typical = call.model().vector("typical", table.raw.columns);

  auto output = call.output("scores");
  output.put_scalar("surprisal", std::uint8_t(1));
  const auto score = output.add_vector("score", surprise.rows);
  const auto why = add_contributions(output, surprise.rows, table.columns, table.phrases, 2);
  workers_of(call).for_blocks(surprise.rows, 8192, [&](Block block) {
    for (Index row = block.begin; row < block.end; ++row) {
      // Real payments are less independent than chance has them, so a surprise counts by its
      // logarithm.
      std::array<double, scheme_count> parts{};
      double total = 0;
      for (int s = 0; s < scheme_count; ++s) {
        if (column[s] >= 0 && surprise(row, s) > 0)
          parts[s] = weight[s] * std::log1p(surprise(row, s));
        total += parts[s];
      }
      score[row] = total;
      for (int s = 0; s < scheme_count; ++s) {
        if (parts[s] == 0) continue;
        why.offer(row,
                  {column[s], parts[s] / total, table.raw(row, column[s]), typical[column[s]]});
      }
    }
  });
}

}  // namespace graphad::features
