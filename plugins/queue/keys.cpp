#include "plugins/queue/keys.hpp"

#include <numeric>

#include "plugins/queue/figures.hpp"
#include "plugins/queue/traffic.hpp"

namespace graphad::queue {

Holdings::Lists::Lists(std::span<const std::int32_t> from, std::span<const std::int32_t> to,
                       Index count)
    : start(count + 1), items(from.size()) {
  for (const auto i : from) {
    if (i < 0 || i >= count) throw Error("bad_array", "a link names a row or key that is missing");
    ++start[i];
  }
  std::partial_sum(start.begin(), start.end(), start.begin());
  for (std::size_t k = 0; k < from.size(); ++k) items[--start[from[k]]] = to[k];
  auto kept = items.begin();
  for (Index i = 0; i < count; ++i) {
    const std::span list(items.begin() + start[i], items.begin() + start[i + 1]);
    std::ranges::sort(list);
    start[i] = kept - items.begin();
    for (const auto item : std::span(list.begin(), std::ranges::unique(list).begin())) {
      *kept++ = item;
    }
  }
  start.back() = kept - items.begin();
}

Holdings::Holdings(const LinksView& links, Index accounts)
    : links_(links),
      keys_(links.account, links.key,
            links.account.empty() ? accounts
                                  : std::max<Index>(accounts, std::ranges::max(links.account) + 1)),
      holders_(links.key, links.account, links.keys.size()) {}

std::vector<Holdings> holdings_of(const Call& call) {
  const auto inputs = call.inputs("links");
  std::vector<Holdings> kinds;
  kinds.reserve(inputs.size());
  for (const auto& links : inputs) kinds.emplace_back(LinksView::of(links), links.rows());
  return kinds;
}

void measure_keys(std::span<const Holdings> kinds, std::span<const std::int32_t> owner,
                  MatrixView<double> figure) {
  std::vector<Index> holders;
  for (const auto& kind : kinds) {
    std::vector<double> others(kind.links().keys.size());
    for (Index key = 0; key < std::ssize(others); ++key) {
      holders.clear();
      for (const auto account : kind.sharers_of(key)) {
        holders.push_back(owner.empty() || owner[account] < 0 ? -1 - account : owner[account]);
      }
      std::ranges::sort(holders);
      others[key] =
          std::max(double(std::ranges::unique(holders).begin() - holders.begin()) - 1, 0.0);
    }
    for (Index account = 0; account < figure.rows; ++account) {
      const auto own = figure.row(account);
      const auto keys = kind.keys_of(account);
      double sharers = 0;
      for (const auto key : keys) sharers += others[key];
      own[shared_keys] = std::max(own[shared_keys], sharers);
      const double activity = std::sqrt(1 + own[payments_out] + own[payments_in]);
      own[many_keys] = std::max(own[many_keys], (double(keys.size()) - 1) / activity);
    }
  }
}

}  // namespace graphad::queue
