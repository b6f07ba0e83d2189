// Triangles across buckets. An account a asks each busier partner b which of a's still busier
// partners it has a tie with, and then tells both of what it has found. It names them by 16 bits of
// a hash, and drops the few answers that fit none. A dense graph has far more triangles than
// payments, so a bucket asks only so much in each round.
#include <utility>

#include "plugins/features/account_rounds.hpp"
#include "plugins/features/groups.hpp"
#include "support/random.hpp"

namespace graphad::features {
namespace {

/// An account's ties follow each other, in the order that Ties has them.
struct KeptTie {
  AccountKey partner_key;
  std::int32_t account;
  std::int32_t partner : 28;
  std::uint32_t marks : 4;
  std::array<double, 2> amount;
};

/// The prints of the partners that it asks about follow in a letter of their own.
struct Question {
  std::int32_t b;
  std::int32_t ab;
  std::int32_t prints;
};

struct Answer {
  std::int32_t ab;
  std::int32_t bc_place;  ///< Among the ties of b's bucket.
  AccountKey c;
  TriangleSide bc;
};

struct KnitTie {
  std::int32_t account;
  std::int16_t marks;
  std::int16_t turned;
  std::array<double, 2> amount;
};

using Print = std::uint16_t;

Print print_of(AccountKey key) { return Print(Random::mix(key)); }

template <class Record>
double post_counted(const Round& round, const std::string& name, Outbox<Record> outbox) {
  double count = 0;
  for (const auto& some : outbox) count += double(some.size());
  round.post(name, std::move(outbox));
  return count;
}

// Each of the next three returns how much it has posted.

double ask_questions(const Round& round, std::int32_t account) {
  constexpr Index least_quota = 1 << 16;
  const auto& bucket = round.bucket;
  const auto ties = round.kept<KeptTie>("ties", measuring_round);
  const auto prints = round.kept<Print>("tie_prints", measuring_round);
  const auto start = round.kept<std::int32_t>("tie_start", measuring_round);
  const auto by_busyness = round.kept<std::int32_t>("by_busyness", measuring_round);
  auto questions = round.outbox<Question>();
  auto asked = round.outbox<Print>();
  std::vector<Print> in_order;
  for (Index quota = std::max(bucket.graph.edges(), least_quota);
       account < bucket.accounts && quota > 0; ++account) {
    const auto own = by_busyness.subspan(start[account], start[account + 1] - start[account]);
    in_order.clear();
    for (const auto tie : own) in_order.push_back(prints[tie]);
    for (std::int32_t k = 0, busier = std::int32_t(own.size()) - 1; busier > 0; ++k, --busier) {
      const auto to = bucket_of(ties[own[k]].partner_key);
      asked[to].insert(asked[to].end(), in_order.end() - busier, in_order.end());
      questions[to].push_back({bucket.home_row[ties[own[k]].partner], own[k], busier});
      quota -= busier;
    }
  }
  round.state().put_scalar("next_to_ask", account);
  round.post("asked", std::move(asked));
  return post_counted(round, "questions", std::move(questions));
}

double answer_questions(const Round& round) {
  constexpr std::size_t ahead = 8;
  const auto ties = round.kept<KeptTie>("ties", measuring_round);
  const auto prints = round.kept<Print>("tie_prints", measuring_round);
  const auto start = round.kept<std::int32_t>("tie_start", measuring_round);
  std::vector<std::uint8_t> is_asked(1 << 16);
  auto answers = round.outbox<Answer>();
  for (Index from = 0; from < round.bucket.buckets(); ++from) {
    auto rest = round.letter<Print>("asked", from);
    const auto questions = round.letter<Question>("questions", from);
    for (std::size_t k = 0; k < questions.size(); ++k) {
      if (k + ahead < questions.size())
        __builtin_prefetch(prints.data() + start[questions[k + ahead].b]);
      const auto [b, ab, count] = questions[k];
      const auto asked = rest.first(count);
      rest = rest.subspan(count);
      for (const auto print : asked) is_asked[print] = 1;
      for (auto bc = start[b]; bc < start[b + 1]; ++bc) {
        if (is_asked[prints[bc]] == 0) continue;
        answers[from].push_back(
            {ab, bc, ties[bc].partner_key, {int(ties[bc].marks), ties[bc].amount}});
      }
      for (const auto print : asked) is_asked[print] = 0;
    }
  }
  return post_counted(round, "answers", std::move(answers));
}

double tell_corners(const Round& round) {
  const auto& bucket = round.bucket;
  const auto ties = round.kept<KeptTie>("ties", measuring_round);
  const auto start = round.kept<std::int32_t>("tie_start", measuring_round);
  const auto log_degree = round.kept<float>("log_degree", measuring_round + 1);
  std::vector<bool> in_triangle(ties.size());
  for (const auto tie : round.all_letters<std::int32_t>("closing")) in_triangle[tie] = true;
  auto closing = round.outbox<std::int32_t>();
  // Corners are sums in single precision, so they take their triangles in the order of a run in
  // memory.
  std::vector<const Answer*> answers;
  for (Index from = 0; from < bucket.buckets(); ++from) {
    for (const auto& answer : round.letter<Answer>("answers", from)) answers.push_back(&answer);
  }
  std::ranges::stable_sort(answers, {}, &Answer::ab);

  const float log_chances = log_chances_of(round.total("degrees"));
  const auto side = [&](Index tie) { return TriangleSide{int(ties[tie].marks), ties[tie].amount}; };
  auto told = round.outbox<Corner>();
  std::vector<Corner> corners;
  for (auto next = answers.begin(); next != answers.end();) {
    const auto a = ties[(*next)->ab].account;
    const auto own = ties.subspan(start[a], start[a + 1] - start[a]);
    corners.clear();
    for (const auto& tie : own) corners.push_back({tie.partner, log_degree[tie.partner]});
    corners.push_back({a, log_degree[a]});
    for (; next != answers.end() && (*next)->ab < start[a + 1]; ++next) {
      const auto c = std::ranges::find(own, (*next)->c, &KeptTie::partner_key) - own.begin();
      if (c == std::ssize(own)) continue;
      closing[bucket_of(ties[(*next)->ab].partner_key)].push_back((*next)->bc_place);
      add_triangle(corners.back(), corners[(*next)->ab - start[a]], corners[c],
                   {side((*next)->ab), (*next)->bc, side(start[a] + c)}, log_chances);
      in_triangle[(*next)->ab] = in_triangle[start[a] + c] = true;
    }
    for (auto corner : corners) {
      if (corner.triangles == 0) continue;
      const auto node = std::exchange(corner.account, bucket.home_row[corner.account]);
      told[bucket_of(bucket.key[node])].push_back(corner);
    }
  }
  std::vector<std::int32_t> marked;
  for (std::int32_t tie = 0; tie < std::ssize(ties); ++tie) {
    if (in_triangle[tie]) marked.push_back(tie);
  }
  round.keep("in_triangle", marked);
  round.post("closing", std::move(closing));
  return post_counted(round, "corners", std::move(told));
}

void tell_knit_ties(const Round& round) {
  const auto& bucket = round.bucket;
  const auto ties = round.kept<KeptTie>("ties", measuring_round);
  std::vector<bool> in_triangle(ties.size());
  for (Index earlier = 0; earlier < round.number(); ++earlier) {
    for (const auto tie : round.kept<std::int32_t>("in_triangle", earlier)) in_triangle[tie] = true;
  }
  auto knit = round.outbox<KnitTie>();
  for (std::size_t t = 0; t < ties.size(); ++t) {
    const auto& tie = ties[t];
    const auto marks = std::int16_t(tie.marks | (in_triangle[t] ? Ties::in_triangle : 0));
    if (marks < Ties::both_ways) continue;
    knit[bucket.index].push_back({tie.account, marks, 0, tie.amount});
    knit[bucket_of(tie.partner_key)].push_back(
        {bucket.home_row[tie.partner], marks, 1, tie.amount});
  }
  round.post("knit", std::move(knit));
}

}  // namespace

void start_groups(const Round& round, const Ties& ties, const Busyness& busyness,
                  const Sheet& sheet) {
  const auto& bucket = round.bucket;
  std::vector<KeptTie> kept;
  std::vector<std::int32_t> start{0};
  std::vector<float> log_degree(bucket.accounts);
  double degrees = 0;
  std::vector<Print> prints;
  std::vector<std::int32_t> by_busyness;
  std::vector<std::pair<std::pair<float, Index>, std::int32_t>> own;
  for (std::int32_t a = 0; a < bucket.accounts; ++a) {
    log_degree[a] = log_degree_of(sheet, a);
    degrees += sheet.get(a, partners);
    own.clear();
    for (auto [tie, end] = ties.of(a); tie < end; ++tie) {
      const auto partner = ties.partners()[tie];
      own.emplace_back(busyness.of(partner), kept.size());
      kept.push_back({bucket.key[partner], a, partner, ties.marks(tie), ties.amount(tie)});
      prints.push_back(print_of(bucket.key[partner]));
    }
    std::ranges::sort(own);
    for (const auto& one : own) by_busyness.push_back(one.second);
    start.push_back(std::int32_t(kept.size()));
  }
  round.keep("by_busyness", by_busyness);
  round.keep("tie_prints", prints);
  round.share("log_degree", log_degree);
  round.add_to_total("degrees", degrees);
  round.keep("ties", kept);
  round.keep("tie_start", start);
  round.add_to_total("group_mail", ask_questions(round, 0));
}

bool continue_groups(const Round& round) {
  if (round.total("knit_told") > 0) {
    round.keep("knit", round.all_letters<KnitTie>("knit"));
    return true;
  }
  if (round.total("group_mail") == 0) {
    tell_knit_ties(round);
    round.add_to_total("knit_told", 1);
    return false;
  }
  if (round.number() == measuring_round + 1)
    round.keep("log_degree", round.with_ghosts<float>("log_degree"));
  round.keep("corners", round.all_letters<Corner>("corners"));
  double posted =
      ask_questions(round, round.state_of(round.number() - 1).scalar<std::int32_t>("next_to_ask"));
  posted += answer_questions(round);
  round.add_to_total("group_mail", posted + tell_corners(round));
  return false;
}

void credit_groups(const Round& round, const Sheet& sheet) {
  std::vector<double> rarity(sheet.cells.rows);
  for (Index earlier = 0; earlier <= round.number(); ++earlier) {
    for (const auto& corner : round.kept<Corner>("corners", earlier))
      credit_corner(sheet, corner, rarity);
    for (const auto& tie : round.kept<KnitTie>("knit", earlier)) {
      credit_knit_tie(sheet, tie.account, tie.marks, tie.amount, tie.turned);
    }
  }
  for (Index i = 0; i < sheet.cells.rows; ++i) derive_ratios(sheet, i, rarity[i]);
}

}  // namespace graphad::features
