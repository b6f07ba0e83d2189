// The figures that triangles give: clustering, close-knit groups, and their surprise.
#pragma once

#include "plugins/features/catalogue.hpp"
#include "plugins/features/ties.hpp"
#include "support/parallel.hpp"

namespace graphad::features {

/// Fills in triangles, clustering and the figures of close-knit groups: the ties that lie in a
/// triangle or run both ways. Needs `partners`, and adds to `egonet_amount`.
///
/// An account with d partners has d^2 / 2 pairs of them, and two with b and c partners are tied
/// by chance b c / (sum of all degrees) of the time. A triangle's rarity is -log of that product.
/// The surprise is the sum of the positive rarities, or the Poisson surprise of so many triangles
/// if that is greater, as it is in a large clique.
void measure_groups(Ties& ties, const Sheet& sheet, const Workers& workers);

}  // namespace graphad::features
