// OddBall's density law (Akoglu, McGlohon and Faloutsos 2010): the links among a node and its
// neighbours grow as a power of their number.
#include <cmath>

#include "plugins/features/steps.hpp"
#include "support/matrix.hpp"
#include "support/parallel.hpp"

namespace graphad::features {
namespace {

struct Egonets {
  ConstMatrix raw;
  Index partners_column;
  Index triangles_column;

  [[nodiscard]] double partners(Index row) const { return raw(row, partners_column); }
  [[nodiscard]] double links(Index row) const {
    return partners(row) + std::max(raw(row, triangles_column), 0.0);
  }
};

Egonets egonets_in(const FeaturesView& features) {
  const Egonets egonets{features.raw, features.columns.find("partners"),
                        features.columns.find("triangles")};
  if (egonets.partners_column < 0 || egonets.triangles_column < 0) {
    throw Error("missing_column",
                "needs the columns \"partners\" and \"triangles\", which account_features makes "
                "from a graph");
  }
  return egonets;
}

/// Least squares of log(links) on log(partners).
void learn_power_law(const Egonets& egonets, WritableArrays& model) {
  double count = 1e-300;
  double x = 0;
  double y = 0;
  double xx = 0;
  double xy = 0;
  for (Index row = 0; row < egonets.raw.rows; ++row) {
    if (egonets.partners(row) < 1) continue;
    const double log_partners = std::log(egonets.partners(row));
    const double log_links = std::log(egonets.links(row));
    count += 1;
    x += log_partners;
    y += log_links;
    xx += log_partners * log_partners;
    xy += log_partners * log_links;
  }
  const double scatter = xx - x * x / count;
  // From stars to cliques; no other power is possible.
  const double power =
      scatter > 1e-9 * count ? std::clamp((xy - x * y / count) / scatter, 1.0, 2.0) : 1;
  model.put_scalar("power", power);
  model.put_scalar("factor", std::exp((y - power * x) / count));
}

}  // namespace

void run_egonet_excess(const Call& call) {
  const auto egonets = egonets_in(call.input("features").features());
  auto model = call.model();
  if (call.learning()) learn_power_law(egonets, model);
  const double power = model.scalar("power");
  const double factor = model.scalar("factor");
  const bool stars = call.flag("stars");
  call.note("power", power);

  auto output = call.output("scores");
  const auto score = output.add_vector("score", egonets.raw.rows);
  const auto why = add_contributions(
      output, egonets.raw.rows, Texts{"dense_egonet", "star_egonet"},
      Texts{"its partners have {value} link{s} among themselves (typical for so many: {typical})",
            "the hub of {value} account{s} with few links among themselves"},
      1);
  workers_of(call).for_blocks(egonets.raw.rows, 8192, [&](Block block) {
    for (Index row = block.begin; row < block.end; ++row) {
      const double partners = egonets.partners(row);
      if (partners < 1) continue;
      const double links = egonets.links(row);
      const double expected = std::max(partners, factor * std::pow(partners, power));
      if (links == expected || (links < expected && !stars)) continue;
      score[row] =
          std::max(links / expected, expected / links) * std::log1p(std::abs(links - expected));
      why.offer(row, links > expected ? Contribution{0, 1, links - partners, expected - partners}
                                      : Contribution{1, 1, partners, 0});
    }
  });
}

}  // namespace graphad::features
