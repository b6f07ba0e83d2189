#include "graph/payments_view.hpp"

namespace graphad {

PaymentsView PaymentsView::of(const Arrays& graph, Index accounts) {
  const std::string prefix = graph.has("all.source") ? "all." : "";
  const auto source = graph.vector<std::int32_t>(prefix + "source");
  const Index size = std::ssize(source);
  PaymentsView view{.accounts = accounts,
                    .source = source,
                    .target = graph.vector<std::int32_t>(prefix + "target", size),
                    .amount = graph.optional(prefix + "weight", size),
                    .count = graph.optional(prefix + "count", size),
                    .time = graph.optional(prefix + "time", size),
                    .dated = graph.has("dated") && graph.scalar<std::uint8_t>("dated") != 0,
                    .currency = graph.optional<std::int32_t>("currency", size),
                    .of_edge = graph.optional<std::int32_t>("payment")};
  if (graph.has("currency")) view.currencies = graph.texts("currencies");

  constexpr std::string_view further = "column.";
  for (const auto& array : graph.names()) {
    if (!array.starts_with(further)) continue;
    auto& column = view.columns.emplace_back(Column{array.substr(further.size())});
    if (graph.has("categories." + column.name)) {
      column.codes = graph.vector<std::int32_t>(array, size);
      column.categories = graph.texts("categories." + column.name);
      column.whole_shares = graph.optional("whole.shares." + column.name);
    } else {
      column.numbers = graph.vector(array, size);
    }
  }
  return view;
}

LinksView LinksView::of(const Arrays& links) {
  const auto account = links.vector<std::int32_t>("account");
  return {links.texts("kind", 1)[0], account,
          links.vector<std::int32_t>("key", std::ssize(account)),
          links.optional("time", std::ssize(account)), links.texts("keys")};
}

OwnersView OwnersView::of(const Arrays& value, Index accounts) {
  const auto joint = value.optional<std::int32_t>("joint.account");
  return {value.vector<std::int32_t>("owner", accounts), value.texts("owners"), joint,
          joint.empty() ? joint : value.vector<std::int32_t>("joint.owner", std::ssize(joint))};
}

}  // namespace graphad
