// What a run with labels tells the user about them.
#pragma once

#include <graphad/plugin.hpp>

#include "plugins/ensemble/training_set.hpp"
#include "support/matrix.hpp"

namespace graphad::ensemble {

/// Notes how well the held-out evidence finds the labels.
void note_cross_validation(const Call& call, const TrainingSet& training, std::int32_t positive,
                           ConstMatrix evidence);

/// Warns if an input column nearly gives the bad class away on its own.
void warn_of_leaks(const Call& call, const TrainingSet& training, std::int32_t positive);

}  // namespace graphad::ensemble
