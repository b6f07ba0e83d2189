// Checks of the sizes that users choose, and of models, which may come from a file.
#pragma once

#include <graphad/plugin.hpp>

#include "support/matrix.hpp"

namespace graphad::dictionary {

/// A Gram matrix takes the square of this.
inline constexpr Index most_atoms = 4096;

/// Whether the step learns as its paper does, and not as suits tables. A model shows by its arrays
/// which form it has.
[[nodiscard]] inline bool in_paper_form(const Call& call) { return call.is("form", "paper"); }

/// Parameters that may be "auto".
[[nodiscard]] double number_or(const Call& call, const char* name, double automatic);
[[nodiscard]] Index integer_or(const Call& call, const char* name, Index automatic);

/// The parameter `sparsity`, where "auto" is `automatic` or as near as the sizes allow. Throws
/// Error if it exceeds the atoms or the dimension.
[[nodiscard]] Index sparsity_of(const Call& call, Index automatic, Index atoms, Index dimension);

/// The same for a step that scores by the error, which a sparsity of the dimension would make 0.
/// A single column gets sparsity 0, which leaves its magnitude as the error.
[[nodiscard]] Index inexact_sparsity_of(const Call& call, Index automatic, Index atoms,
                                        Index dimension);

/// Throws Error if there are more atoms than `most_atoms`, naming the parameter to lower.
void require_atom_limit(Index atoms, std::string_view parameter);
/// The same, and if there are fewer rows than `needed`.
void require_rows(Index rows, Index needed, Index atoms, std::string_view parameter);

/// Throws Error if a separable dictionary has more than 65,536 pairs of atoms.
void require_pair_limit(Index left, Index right);

/// Throws Error unless the rows have as many columns as the model.
void require_columns(Index of_rows, Index of_model);

[[noreturn]] void refuse_model(const std::string& array);
/// Throws Error unless the array has this shape, at most `most_atoms` rows and finite entries.
[[nodiscard]] ConstMatrix model_matrix(const Arrays& model, const std::string& name, Index rows,
                                       Index columns);
/// Throws Error unless the number is from 0 to `most`.
[[nodiscard]] Index model_count(const Arrays& model, const std::string& name,
                                Index most = most_atoms);

}  // namespace graphad::dictionary
