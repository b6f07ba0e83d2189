#include "dictionary_manifests.hpp"
#include "plugins/dictionary/steps.hpp"

namespace graphad::dictionary {

GRAPHAD_MODULE(step<run_dictionary_error>(manifests::dictionary_error))

}  // namespace graphad::dictionary
