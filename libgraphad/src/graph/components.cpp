#include "graph/components.hpp"

#include <boost/graph/connected_components.hpp>

#include "graph/boost_graph.hpp"

namespace graphad {

Components components_of(const Csr& graph) {
  Components components{0, std::vector<std::int32_t>(graph.nodes())};
  components.count = boost::connected_components(UndirectedCsr{graph}, components.of.data());
  return components;
}

}  // namespace graphad
