// The two ends of a payment, which are chosen as a pair.
#include <fmt/core.h>

#include <set>

#include "formats/read/text.hpp"
#include "formats/sniff/sniffing.hpp"

namespace graphad {
namespace {

// Scores are on the scale of name_fit. Values can reorder names that are alike, such as sender_id
// and sender_name, but only a column that is mostly blank, or holds no ids, loses to a poor name.

struct Relation {
  Party source, target;
  int score;
};
constexpr std::array<Relation, 7> relations{{
    {Party::sender, Party::receiver, 100},
    {Party::sender, Party::counterparty, 90},
    {Party::holder, Party::counterparty, 90},
    {Party::sender, Party::merchant, 85},
    {Party::holder, Party::merchant, 85},
    {Party::holder, Party::receiver, 80},
    {Party::sender, Party::holder, 60},
}};
constexpr int paired_names_score = 80;
constexpr int least_pair_score = 45;
constexpr int close_pair_margin = 15;
/// Pairs grow with the square of this.
constexpr std::size_t most_end_columns = 64;

struct EndColumn {
  Index column = 0;
  EndName name{};
};

int score_of_names(const EndName& source, const EndName& target) {
  const auto* relation = std::ranges::find_if(relations, [&](const Relation& known) {
    return known.source == source.party && known.target == target.party;
  });
  // A table of customers with a column "target" is no file of payments.
  const bool of_table =
      source.party == Party::holder && target.ambiguous && is_in("target end", target.noun);
  if (relation == relations.end() || of_table) return 0;
  int score = relation->score - source.penalty - target.penalty;
  if ((source.pairings & target.pairings) != 0) {
    score += 10;
  } else if (source.ambiguous || target.ambiguous) {
    score -= 15;
  }
  if (relation == relations.begin() && source.identifier == target.identifier) score += 10;
  return score;
}

int penalty_of_values(const ColumnProfile& values, const EndName& name, Index rows) {
  if (rows == 0) return 0;
  if (values.filled == 0) return 70;
  int penalty = 2 * values.filled < rows ? 35 : 0;
  if (values.mostly(values.fractions + values.dates + values.clocks)) penalty += 45;
  if (name.identifier == "address" && values.mostly(values.phrases)) penalty += 25;
  // A statement may be of one account.
  const bool few = rows >= 4 && values.distinct <= std::min<Index>(1 + rows / 10, 5);
  if ((few && name.party != Party::holder) || values.all(values.country_codes)) penalty += 12;
  return penalty;
}

bool share_ids(const Layout& layout, Index source, Index target) {
  std::set<std::string_view> sources;
  for (const auto& row : layout.sample) sources.insert(row[source]);
  return std::ranges::any_of(layout.sample, [&](const Names& row) {
    return !means_missing(row[target]) && sources.contains(row[target]);
  });
}

int score_of_values(const Sniffing& sniffing, const EndColumn& source, const EndColumn& target) {
  const auto& from = sniffing.profiles[source.column];
  const auto& to = sniffing.profiles[target.column];
  const auto rows = std::ssize(sniffing.layout.sample);
  const bool alike = from.mostly(from.digits) == to.mostly(to.digits) &&
                     from.mostly(from.phrases) == to.mostly(to.phrases);
  // Customers' and merchants' numbers meet only by chance.
  const bool shared = target.name.party != Party::merchant &&
                      share_ids(sniffing.layout, source.column, target.column);
  return (alike ? 8 : 0) + (shared ? 10 : 0) - penalty_of_values(from, source.name, rows) -
         penalty_of_values(to, target.name, rows);
}

/// The column that the user named, or else all whose names are a party's.
std::vector<EndColumn> columns_for(Role role, const Sniffing& sniffing) {
  const auto& names = sniffing.layout.names;
  if (const auto& told = sniffing.schema.columns[role]; !told.empty()) {
    auto name = end_name_of(names[told.back()]);
    name.party = role == Role::source ? Party::sender : Party::receiver;
    name.penalty = 0;
    name.ambiguous = false;
    return {{told.back(), name}};
  }
  std::vector<EndColumn> ends;
  for (const Index column : sniffing.free_columns()) {
    auto name = end_name_of(names[column]);
    if (name.party != Party::none) ends.push_back({column, std::move(name)});
  }
  std::ranges::stable_sort(ends, {}, [](const EndColumn& end) { return end.name.penalty; });
  if (ends.size() > most_end_columns) ends.resize(most_end_columns);
  return ends;
}

void add_paired_names(const Sniffing& sniffing, Contest& contest) {
  if (!sniffing.is_open(Role::source) || !sniffing.is_open(Role::target)) return;
  std::map<std::string, Index, std::less<>> by_name;
  for (const Index column : sniffing.free_columns()) {
    by_name.emplace(plain_name(sniffing.layout.names[column]), column);
  }
  for (const auto& [first, second] : paired_names()) {
    const auto source = by_name.find(first);
    const auto target = by_name.find(second);
    if (source == by_name.end() || target == by_name.end()) continue;
    const int values = score_of_values(sniffing, {source->second}, {target->second});
    contest.candidates.push_back(
        {{source->second, target->second}, double(paired_names_score + values)});
    return;
  }
}

/// Whether two pairs hold the same ids, or the same parties by number and by name.
bool are_the_same_ends(const Layout& layout, const Candidate& one, const Candidate& other) {
  std::map<std::string_view, std::string_view> forth;
  std::map<std::string_view, std::string_view> back;
  for (std::size_t end = 0; end < 2; ++end) {
    const Index ours = one.columns[end];
    const Index theirs = other.columns[end];
    const bool same_party =
        end_name_of(layout.names[ours]).noun == end_name_of(layout.names[theirs]).noun;
    for (const auto& row : layout.sample) {
      if ((!same_party && row[ours] != row[theirs]) ||
          forth.emplace(row[ours], row[theirs]).first->second != row[theirs] ||
          back.emplace(row[theirs], row[ours]).first->second != row[ours]) {
        return false;
      }
    }
  }
  return !layout.sample.empty();
}

/// The name of the set in a Neo4j header such as ":START_ID(Card)".
std::string neo4j_space_of(const std::string& name) {
  const auto open = name.find("_ID(");
  return open == std::string::npos ? "" : name.substr(open + 4, name.size() - open - 5);
}

}  // namespace

void choose_ends(Sniffing& sniffing) {
  if (!sniffing.is_open(Role::source) && !sniffing.is_open(Role::target)) return;
  const auto& layout = sniffing.layout;
  Contest contest{
      "source and target",
      {"--source", "--target"},
      close_pair_margin,
      [&](const auto& one, const auto& other) { return are_the_same_ends(layout, one, other); }};
  const auto targets = columns_for(Role::target, sniffing);
  for (const auto& source : columns_for(Role::source, sniffing)) {
    for (const auto& target : targets) {
      const int by_name = score_of_names(source.name, target.name);
      if (by_name < least_pair_score) continue;
      const int score = by_name + score_of_values(sniffing, source, target);
      if (by_name < paired_names_score && score < least_pair_score) continue;
      contest.candidates.push_back({{source.column, target.column}, double(score)});
    }
  }
  add_paired_names(sniffing, contest);
  if (contest.candidates.empty()) return;

  const auto pair = sniffing.decide(std::move(contest)).columns;
  bool strange = false;
  for (const auto role : {Role::source, Role::target}) {
    if (!sniffing.is_open(role)) continue;
    const Index column = pair[std::size_t(role)];
    sniffing[role] = {column};
    const auto name = end_name_of(layout.names[column]);
    strange =
        strange || (name.penalty >= strange_word_penalty && !is_role_name(layout.names[column]));
  }
  if (!strange) return;
  sniffing.file.warn("roles_assumed",
                     fmt::format("took the columns {} for source and target; --source and --target "
                                 "say otherwise",
                                 sniffing.quoted(pair)));
}

void find_id_spaces(Sniffing& sniffing) {
  const auto& layout = sniffing.layout;
  auto& schema = sniffing.schema;
  const std::array ends{sniffing[Role::source].back(), sniffing[Role::target].back()};
  std::array sets{neo4j_space_of(layout.names[ends[0]]), neo4j_space_of(layout.names[ends[1]])};
  if (!layout.comments.empty() && layout.comments[0].starts_with("% bip")) sets = {"left", "right"};
  if (!sets[0].empty() || !sets[1].empty()) {
    schema.prefixes = {sets[0] + '_', sets[1] + '_'};
    return;
  }
  // Customers keep their ids, by which labels and tables know them.
  for (std::size_t end = 0; end < 2; ++end) {
    const auto name = end_name_of(layout.names[ends[end]]);
    const auto other = end_name_of(layout.names[ends[1 - end]]).party;
    const auto& values = sniffing.profiles[ends[end]];
    if (name.party == Party::merchant && other != Party::merchant && values.mostly(values.digits) &&
        !is_in("account iban", name.identifier)) {
      schema.prefixes[end] = name.noun + '_';
      schema.prefixes_if_shared = true;
    }
  }
}

}  // namespace graphad
