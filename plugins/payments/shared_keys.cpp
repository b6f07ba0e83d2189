#include "plugins/payments/shared_keys.hpp"

#include <limits>
#include <tuple>

#include "graph/payments_view.hpp"

namespace graphad::payments {

void SharedKeys::add(std::span<const Port> all_links) {
  if (all_links.empty()) return;
  for (const auto& value : all_links) {
    const auto links = LinksView::of(value);
    const auto ids = value.ids();
    const Key kind = key_of(links.kind);
    for (std::size_t i = 0; i < links.account.size(); ++i) {
      const bool timed = !links.time.empty() && !std::isnan(links.time[i]);
      links_.push_back({account_key(ids[links.account[i]]), key_of(links.keys[links.key[i]], kind),
                        timed ? links.time[i] : std::numeric_limits<double>::lowest(), 0});
    }
  }
  index();
}

void SharedKeys::index() {
  // Of a repeated link, the one that is known or else the earliest is kept.
  std::ranges::sort(links_, {}, [](const Link& link) {
    return std::tuple(link.account, link.key, link.known == 0, link.since);
  });
  const auto repeats = std::ranges::unique(
      links_, {}, [](const Link& link) { return std::pair(link.account, link.key); });
  links_.erase(repeats.begin(), repeats.end());
  std::ranges::sort(links_, {}, [](const Link& link) {
    return std::tuple(link.account, link.known == 0, link.since, link.key);
  });

  accounts_.clear();
  holders_.clear();
  for (std::size_t i = 0; i < links_.size(); ++i) {
    Range& range = accounts_.try_emplace(links_[i].account, Range{i, i, i}).first->second;
    range.end = i + 1;
    if (links_[i].known == 0) continue;
    range.known = i + 1;
    ++holders_[links_[i].key];
  }
}

void SharedKeys::rewind() {
  for (auto& link : links_) link.known = 0;
  index();
}

std::span<const SharedKeys::Link> SharedKeys::links_of(Key account, double now) {
  const auto found = accounts_.find(account);
  if (found == accounts_.end()) return {};
  Range& range = found->second;
  for (; range.known < range.end && links_[range.known].since <= now; ++range.known) {
    links_[range.known].known = 1;
    ++holders_[links_[range.known].key];
  }
  return std::span(links_).subspan(range.begin, range.known - range.begin);
}

KeyFigures SharedKeys::next(const Payment& payment) {
  const auto payer = links_of(payment.payer, payment.time);
  const auto payee = links_of(payment.payee, payment.time);
  // Only the latest keys are compared, to bound the work. One that very many hold links nobody.
  const auto latest = [](auto links) { return links.last(std::min<std::size_t>(links.size(), 8)); };
  const auto sharers_of = [&](const Link& link) {
    constexpr float most_holders = 50;
    const float holders = holders_.at(link.key);
    return holders > most_holders ? 0 : holders - 1;
  };
  KeyFigures figures{.payer_keys = float(payer.size()), .payee_keys = float(payee.size())};
  for (const auto& link : latest(payee)) {
    figures.payee_sharers = std::max(figures.payee_sharers, sharers_of(link));
  }
  for (const auto& link : latest(payer)) {
    const float sharers = sharers_of(link);
    figures.payer_sharers = std::max(figures.payer_sharers, sharers);
    if (sharers == 0 || payment.payer == payment.payee) continue;
    figures.common_keys += float(std::ranges::count(latest(payee), link.key, &Link::key));
  }
  return figures;
}

void SharedKeys::save(WritableArrays& model) const {
  model.put_matrix("state.links", MatrixView{reinterpret_cast<const std::uint8_t*>(links_.data()),
                                             std::ssize(links_), sizeof(Link)});
}

void SharedKeys::restore(const Arrays& model) {
  const auto saved = model.matrix<std::uint8_t>("state.links", Arrays::any, sizeof(Link));
  links_.resize(saved.rows);
  std::ranges::copy(saved.flat(), reinterpret_cast<std::uint8_t*>(links_.data()));
  std::erase_if(links_, [](const Link& link) { return std::isnan(link.since); });
  index();
}

}  // namespace graphad::payments
