// Who holds which cards, devices and addresses.
#pragma once

#include <graphad/plugin.hpp>

#include "graph/payments_view.hpp"

namespace graphad::queue {

/// The links of one kind, each pair of account and key once.
class Holdings {
 public:
  /// In a bucket, some holders come after the `accounts`.
  Holdings(const LinksView& links, Index accounts);

  [[nodiscard]] const LinksView& links() const { return links_; }
  [[nodiscard]] std::span<const std::int32_t> keys_of(Index account) const {
    return keys_.of(account);
  }
  /// In rising order; none for a public key.
  [[nodiscard]] std::span<const std::int32_t> sharers_of(Index key) const {
    const auto holders = holders_.of(key);
    return std::ssize(holders) > most_key_holders ? holders.first(0) : holders;
  }

 private:
  struct Lists {
    Lists(std::span<const std::int32_t> from, std::span<const std::int32_t> to, Index count);
    [[nodiscard]] std::span<const std::int32_t> of(Index i) const {
      return {items.data() + start[i], items.data() + start[i + 1]};
    }
    std::vector<Index> start;
    std::vector<std::int32_t> items;
  };

  LinksView links_;
  Lists keys_;
  Lists holders_;
};

/// One for each value on the step's port `links`.
[[nodiscard]] std::vector<Holdings> holdings_of(const Call& call);

/// Fills in `many_keys` and `shared_keys`, each for the kind that gives the most. One owner's
/// accounts count as one holder. Needs the numbers of payments.
void measure_keys(std::span<const Holdings> kinds, std::span<const std::int32_t> owner,
                  MatrixView<double> figure);

}  // namespace graphad::queue
