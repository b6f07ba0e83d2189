// The family's steps. Each one's manifest says what it does.
#pragma once

#include <graphad/plugin.hpp>

namespace graphad::dictionary {

void run_atom_diagnostics(const Call& call);
void run_dictionary_error(const Call& call);
void run_error_filter(const Call& call);
void run_lc_ksvd(const Call& call);
void run_learn_dictionary(const Call& call);
void run_select(const Call& call);
void run_sparse_code(const Call& call);
void run_toddler(const Call& call);
void run_usefulness_filter(const Call& call);

}  // namespace graphad::dictionary
