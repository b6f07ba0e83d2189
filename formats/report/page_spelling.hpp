#pragma once

#include <unordered_map>

#include "formats/report/dossier.hpp"

namespace graphad::report {

/// How many each item may keep, up to `most`, so that together they stay within the budget.
[[nodiscard]] Index fair_share(std::span<const Index> sizes, Index most, Index budget);

/// Writes a number for each payment and pattern, and keeps each once, in the short form that
/// page/model.js reads. The page's own data and each answer of the server are made in this way.
class PageSpelling final : public Spelling {
 public:
  explicit PageSpelling(const Inquiry& inquiry) : inquiry_(inquiry) {}

  [[nodiscard]] Json payment(Index payment) override;
  [[nodiscard]] Json pattern(Index position) override;
  [[nodiscard]] Json time(double time) override;

  /// Adds "patterns", "payments", "ids" and "files": all that has been mentioned.
  void add_mentioned(Json& data);

 private:
  /// Numbers things from 0 as they are first mentioned.
  template <class Key>
  struct Mentions {
    Index operator()(const Key& key) {
      const auto [found, is_new] = numbers.emplace(key, std::ssize(keys));
      if (is_new) keys.push_back(key);
      return found->second;
    }
    std::unordered_map<Key, Index> numbers;
    std::vector<Key> keys;
  };

  [[nodiscard]] Json mentioned_patterns();

  const Inquiry& inquiry_;
  Mentions<Index> payments_;
  Mentions<Index> patterns_;
};

}  // namespace graphad::report
