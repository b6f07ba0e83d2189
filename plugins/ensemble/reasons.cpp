#include "plugins/ensemble/reasons.hpp"

namespace graphad::ensemble {

std::int32_t Causes::add(std::string_view name, std::string_view phrase) {
  const auto key = std::string(name).append(1, 0).append(phrase);
  const auto [entry, is_new] = places_.try_emplace(key, std::int32_t(names_.size()));
  if (is_new) {
    names_.push_back(name);
    phrases_.push_back(phrase);
  }
  return entry->second;
}

std::vector<std::int32_t> Causes::add(TextView names, TextView phrases) {
  std::vector<std::int32_t> places(names.size());
  for (Index i = 0; i < names.size(); ++i) {
    places[i] = add(names[i], phrases.empty() ? "" : phrases[i]);
  }
  return places;
}

void Tally::add(const Contribution& item) {
  if (item.cause == Causes::nothing || !(item.share > 0)) return;
  const auto same = std::ranges::find_if(items_, [&](const Contribution& kept) {
    return kept.cause == item.cause && kept.other == item.other;
  });
  if (same == items_.end()) {
    items_.push_back(item);
  } else {
    same->share += item.share;
  }
}

void Tally::add(const Inherited& source, Index row, double share) {
  for (Index place = 0; place < source.why.width(); ++place) {
    auto item = source.why.at(row, place);
    if (item.cause < 0) break;
    item.cause = source.place[item.cause];
    item.share *= share;
    add(item);
  }
}

void Tally::write(const Contributions& why, Index row) {
  if (items_.empty()) items_.push_back({Causes::nothing, 1});
  for (auto& item : items_) {
    item.share = std::min(item.share, 1.0);
    why.offer(row, item);
  }
  items_.clear();
}

}  // namespace graphad::ensemble
