#include <graphad/graphad.hpp>

namespace graphad {

const Registry& default_registry() {
  static const auto registry = Registry::installed();
  return registry;
}

}  // namespace graphad
