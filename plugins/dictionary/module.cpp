#include "dictionary_manifests.hpp"
#include "plugins/dictionary/steps.hpp"
#include "plugins/dictionary/toddler.hpp"

namespace graphad::dictionary {

GRAPHAD_MODULE(step<run_atom_diagnostics>(manifests::atom_diagnostics),
               step<run_dictionary_error>(manifests::dictionary_error),
               step<run_error_filter>(manifests::error_filter),
               step<run_lc_ksvd>(manifests::lc_ksvd),
               step<run_learn_dictionary>(manifests::learn_dictionary),
               step<run_select>(manifests::select), step<run_sparse_code>(manifests::sparse_code),
               streaming_step<run_toddler, Toddler>(manifests::toddler),
               step<run_usefulness_filter>(manifests::usefulness_filter))

}  // namespace graphad::dictionary
