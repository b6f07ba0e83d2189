// Each search against trying everything, on small files with ties, repeats and self-payments.
#include <doctest/doctest.h>

#include <bit>
#include <map>

#include "plugins/patterns/find.hpp"
#include "tests/patterns/payments.hpp"

namespace graphad::patterns {
namespace {

using testing::Book;
using Edges = std::vector<std::uint32_t>;

constexpr double trial_window = 8;

template <class Check>
void for_small_books(Kind kind, const Check& check) {
  Index patterns = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Book book{.accounts = 9, .timed = seed % 3 != 0};
    book.pay_at_random(random, book.timed ? 48 : 18, 9, 24, 0.8);
    auto all = find_candidates(book.view(), {trial_window, 100000}, {2});
    REQUIRE_FALSE(all.was_cut_short(kind));
    const auto found = all[kind].take();
    for (const auto& pattern : found) {
      std::set<double> times;
      for (const auto edge : pattern.edges) times.insert(book.time[edge]);
      CHECK(*times.rbegin() - *times.begin() <= trial_window);
    }
    check(book, found);
    patterns += std::ssize(found);
  }
  CHECK(patterns > 40);
}

/// Every path in time order and within the window that leaves no account twice.
void list_paths(const Book& book, Edges& path, std::set<Edges>& paths) {
  for (std::uint32_t edge = 0; edge < book.size(); ++edge) {
    if (book.source[edge] == book.target[edge]) continue;
    if (!path.empty() &&
        (book.source[edge] != book.target[path.back()] ||
         book.time[edge] < book.time[path.back()] ||
         book.time[edge] > book.time[path[0]] + trial_window ||
         std::ranges::any_of(path, [&](auto e) { return book.source[e] == book.source[edge]; }))) {
      continue;
    }
    path.push_back(edge);
    if (path.size() >= 3) paths.insert(path);
    list_paths(book, path, paths);
    path.pop_back();
  }
}

template <class Test>
std::set<Edges> paths_where(const Book& book, const Test& test) {
  Edges path;
  std::set<Edges> paths;
  list_paths(book, path, paths);
  std::erase_if(paths, [&](const Edges& edges) { return !test(edges); });
  return paths;
}

/// The accounts at the far end of the hub's payments in a range of time.
std::set<Index> parties_of(const Book& book, Index hub, bool in, double first, double last) {
  std::set<Index> parties;
  for (Index e = 0; e < book.size(); ++e) {
    const Index near = in ? book.target[e] : book.source[e];
    const Index far = in ? book.source[e] : book.target[e];
    if (near == hub && far != hub && book.time[e] >= first && book.time[e] <= last) {
      parties.insert(far);
    }
  }
  return parties;
}

TEST_CASE("a cycle is found from exactly the payments that start one") {
  for_small_books(Kind::cycle, [](const Book& book, const std::vector<Pattern>& found) {
    const auto cycles = paths_where(
        book, [&](const Edges& path) { return book.target[path.back()] == book.source[path[0]]; });
    std::set<Index> expected, starts;
    for (const auto& cycle : cycles) expected.insert(cycle[0]);
    for (const auto& pattern : found) {
      CHECK(cycles.contains(pattern.edges));
      starts.insert(pattern.edges[0]);
    }
    CHECK(starts == expected);
  });
}

TEST_CASE("every chain is real, and none is missed that avoids repeated pairs") {
  for_small_books(Kind::chain, [](const Book& book, const std::vector<Pattern>& found) {
    const auto chains = paths_where(book, [&](const Edges& path) {
      for (std::size_t i = 1; i < path.size(); ++i) {
        const auto [low, high] = std::minmax(book.amount[path[i - 1]], book.amount[path[i]]);
        if (low < 0.8 * high) return false;
      }
      return book.accounts_of(path).size() == path.size() + 1;
    });
    std::set<Index> starts;
    for (const auto& pattern : found) {
      CHECK(chains.contains(pattern.edges));
      starts.insert(pattern.edges[0]);
    }
    std::map<std::set<Index>, int> uses;
    for (std::uint32_t e = 0; e < book.size(); ++e) ++uses[book.accounts_of(Edges{e})];
    for (const auto& chain : chains) {
      const auto once = [&](auto edge) { return uses[book.accounts_of(Edges{edge})] == 1; };
      if (std::ranges::all_of(chain, once)) CHECK(starts.contains(chain[0]));
    }
  });
}

TEST_CASE("a fan is the fullest window of its account, at one of the widths") {
  for (const bool in : {true, false}) {
    for_small_books(in ? Kind::fan_in : Kind::fan_out, [&](const Book& book, const auto& found) {
      std::map<Index, std::set<std::size_t>> fullest;
      for (Index hub = 0; hub < book.accounts; ++hub) {
        for (const double width : {trial_window, trial_window / 4, 0.0}) {
          std::size_t most = 0;
          for (const double start : book.time) {
            most = std::max(most, parties_of(book, hub, in, start, start + width).size());
          }
          if (most >= 3) fullest[hub].insert(most);
        }
      }
      CHECK(found.size() == fullest.size());
      for (const auto& pattern : found) {
        const auto hub = (in ? book.target : book.source)[pattern.edges[0]];
        CHECK(fullest[hub].contains(book.accounts_of(pattern.edges).size() - 1));
      }
    });
  }
}

TEST_CASE("a gather-scatter is found at exactly the accounts that have one") {
  for_small_books(Kind::gather_scatter, [](const Book& book, const std::vector<Pattern>& found) {
    const auto passes = [&](Index hub, double first, double last) {
      return last - first <= trial_window && !parties_of(book, hub, true, first, first).empty() &&
             !parties_of(book, hub, false, last, last).empty() &&
             parties_of(book, hub, true, first, last).size() >= 2 &&
             parties_of(book, hub, false, first, last).size() >= 2;
    };
    std::set<Index> expected, hubs;
    for (Index hub = 0; hub < book.accounts; ++hub) {
      for (int first = 0; first < 24; ++first) {
        for (int last = first; last < 24; ++last) {
          if (passes(hub, first, last)) expected.insert(hub);
        }
      }
    }
    for (const auto& pattern : found) {
      const auto hub = book.target[pattern.edges[0]];
      CHECK(passes(hub, book.time[pattern.edges[0]], book.time[pattern.edges.back()]));
      hubs.insert(hub);
    }
    CHECK(hubs == expected);
  });
}

TEST_CASE("a scatter-gather has the most middles that any window gives its two ends") {
  for_small_books(Kind::scatter_gather, [](const Book& book, const std::vector<Pattern>& found) {
    using Ends = std::pair<Index, Index>;
    std::map<Ends, std::size_t> expected, sizes;
    for (const double start : book.time) {
      std::map<Ends, std::set<Index>> middles;
      for (std::uint32_t a = 0; a < book.size(); ++a) {
        for (std::uint32_t b = 0; b < book.size(); ++b) {
          if (book.target[a] == book.source[b] && start <= book.time[a] &&
              book.time[a] <= book.time[b] && book.time[b] <= start + trial_window &&
              book.accounts_of(Edges{a, b}).size() == 3) {
            middles[{book.source[a], book.target[b]}].insert(book.target[a]);
          }
        }
      }
      for (const auto& [ends, all] : middles) {
        if (all.size() >= 2) expected[ends] = std::max(expected[ends], all.size());
      }
    }
    for (const auto& pattern : found) {
      sizes[{book.source[pattern.edges[0]], book.target[pattern.edges[1]]}] =
          book.accounts_of(pattern.edges).size() - 2;
    }
    CHECK(sizes == expected);
  });
}

/// Whether three accounts each deal with the same three others.
bool has_complete_block(const std::vector<unsigned>& neighbours) {
  for (std::size_t a = 0; a < neighbours.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      for (std::size_t c = 0; c < b; ++c) {
        if (std::popcount(neighbours[a] & neighbours[b] & neighbours[c]) >= 3) return true;
      }
    }
  }
  return false;
}

TEST_CASE("a dense block is found in every sparse graph that holds a complete one") {
  Index complete = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Book book{.accounts = 10, .timed = false};
    book.pay_at_random(random, 32, 10, 1);
    std::vector<unsigned> neighbours(10);
    for (Index e = 0; e < book.size(); ++e) {
      if (book.source[e] == book.target[e]) continue;
      neighbours[book.source[e]] |= 1U << book.target[e];
      neighbours[book.target[e]] |= 1U << book.source[e];
    }
    const auto found = find_candidates(book.view(), {0, 100}, {1})[Kind::dense].take();
    if (has_complete_block(neighbours)) {
      ++complete;
      CHECK_FALSE(found.empty());
    }
    for (const auto& pattern : found) {
      std::map<Index, std::set<Index>> inside;
      for (const auto e : pattern.edges) {
        inside[book.source[e]].insert(book.target[e]);
        inside[book.target[e]].insert(book.source[e]);
      }
      CHECK(inside.size() >= 5);
      for (const auto& [account, others] : inside) CHECK(others.size() >= 3);
    }
  }
  CHECK(complete > 20);
}

}  // namespace
}  // namespace graphad::patterns
