// Files that are read by the places of their columns, or by a layout that some program writes.
#include <fmt/core.h>

#include "formats/read/times.hpp"
#include "formats/sniff/sniffing.hpp"

namespace graphad {
namespace {

/// Layouts in which a role takes several columns, or one whose name does not say it. A file that
/// has every column of a layout is read by it. A repeated name ends in its count.
struct KnownLayout {
  std::string_view name;
  std::array<std::string_view, all_roles.size()> roles;
  std::string_view other_target{};
};
constexpr std::array<KnownLayout, 6> known_layouts{{
    {"IBM AML", {"frombank account", "tobank account1"}},
    {"IBM AML", {"frombank fromaccount", "tobank toaccount", "amountpaid"}},
    {"AMLSim", {"accountid", "counterpartyaccountnum", "txnamountorig", "", "start"}},
    {"Etherscan", {"from", "to", "valuein valueout"}, "contractaddress"},
    {"Etherscan", {"from", "txto", "valuein valueout"}, "contractaddress"},
    {"Etherscan", {"from", "to", "quantity"}},
}};

/// Whether the column holds Unix times between 1989 and 2039. Amounts would spread further.
bool holds_unix_times(const Sniffing& sniffing, Index column) {
  const auto unit = sniffing.profiles[column].unit;
  if (unit < TimeUnit::seconds || unit > TimeUnit::nanoseconds) return false;
  const auto& sample = sniffing.layout.sample;
  const auto recent = std::ranges::count_if(sample, [&](const Names& row) {
    const double time = time_from(parse_plain_number(row[column]), unit);
    return time >= 6e8 && time < 2.2e9;
  });
  const auto filled = sniffing.profiles[column].filled;
  return unit == TimeUnit::seconds ? 2 * recent > filled : 10 * recent >= 9 * filled;
}

/// The free columns that have a name or, without a header, a value.
std::vector<Index> columns_in_use(const Sniffing& sniffing) {
  const auto& layout = sniffing.layout;
  auto free = sniffing.free_columns();
  std::erase_if(free, [&](Index column) {
    return layout.has_header ? layout.names[column].empty()
                             : !layout.sample.empty() &&
                                   sniffing.profiles[column].blank == std::ssize(layout.sample);
  });
  return free;
}

/// Whether the ends that are lacking can only be the first of the `free` columns.
bool positions_tell(const Sniffing& sniffing, const std::vector<Index>& free, std::size_t lacking) {
  const auto& layout = sniffing.layout;
  if (free.size() < lacking) return false;
  if (!layout.has_header) return free.size() <= lacking + 2;
  if (lacking < 2 || free.size() > 3) return false;
  const auto is_named_end = [&](Index column) {
    const auto name = end_name_of(layout.names[column]);
    const bool has_direction = name.party == Party::sender || name.party == Party::receiver;
    return name.penalty < strange_word_penalty &&
           (has_direction || (column > free[1] && name.party != Party::none));
  };
  const auto holds_no_ids = [&](Index column) {
    const auto& values = sniffing.profiles[column];
    return values.mostly(values.fractions + values.dates) ||
           fit_of_name(Role::amount, layout.names[column]) == name_fit::contrary;
  };
  return std::ranges::none_of(free, is_named_end) && !holds_no_ids(free[0]) &&
         !holds_no_ids(free[1]);
}

void take_amount_or_time(Sniffing& sniffing, Index column) {
  const auto& layout = sniffing.layout;
  const auto& values = sniffing.profiles[column];
  const bool dated =
      values.mostly(values.dates) || (!layout.has_header && holds_unix_times(sniffing, column));
  const bool numeric = values.mostly(values.numbers) && !is_label_name(layout.names[column]);
  const auto role = dated || !sniffing[Role::amount].empty() ? Role::time : Role::amount;
  const bool fits = dated || (numeric && (role == Role::amount || !layout.has_header));
  if (fits && sniffing.is_open(role)) sniffing[role] = {column};
}

/// KONECT's first line says what the third column is, as in "% asym positive".
void reread_third_column(Sniffing& sniffing, std::string_view kind) {
  if (sniffing.is_told(Role::amount) || sniffing[Role::amount] != std::vector<Index>{2}) return;
  if (is_in("positive unweighted", kind) && sniffing.is_open(Role::count)) {
    std::swap(sniffing[Role::amount], sniffing[Role::count]);
  } else if (kind == "dynamic" && sniffing.is_open(Role::side)) {
    std::swap(sniffing[Role::amount], sniffing[Role::side]);
    sniffing.schema.words_out = {"-1"};
  }
}

}  // namespace

void heed_declarations(Sniffing& sniffing) {
  const auto& layout = sniffing.layout;
  if (layout.names[sniffing[Role::source][0]].find(":START_ID") != std::string::npos) {
    sniffing.schema.directed = true;
  }
  for (const auto& comment : layout.comments) {
    const auto text = lower_case(std::string_view(comment).substr(1));
    const auto words = pieces_of(trimmed(text));
    if (words.empty() || !is_in("directed asym undirected sym bip", words[0])) continue;
    sniffing.schema.directed = is_in("directed asym", words[0]);
    if (comment[0] == '%' && words.size() > 1) reread_third_column(sniffing, words[1]);
    return;
  }
}

void match_known_layout(Sniffing& sniffing) {
  Names plain;
  plain.reserve(sniffing.layout.names.size());
  for (const auto& name : sniffing.layout.names) plain.push_back(plain_name(name));
  const auto position = [&](std::string_view name) -> Index {
    const auto found = std::ranges::find(plain, name);
    return found == plain.end() ? -1 : found - plain.begin();
  };
  for (const auto& known : known_layouts) {
    EdgeColumns found;
    for (const auto role : all_roles) {
      for (const auto name : pieces_of(known.roles[std::size_t(role)])) {
        found[role].push_back(position(name));
      }
    }
    if (found.uses(-1)) continue;
    for (const auto role : all_roles) {
      if (sniffing.is_open(role)) sniffing[role] = found[role];
    }
    sniffing.schema.columns.layout = known.name;
    if (!known.other_target.empty())
      sniffing.schema.columns.other_target = position(known.other_target);
    return;
  }
}

/// Without known names, the columns are: source, target, then an amount, a time or both.
void fall_back_on_positions(Sniffing& sniffing) {
  const auto& layout = sniffing.layout;
  const auto lacking =
      std::size_t(sniffing[Role::source].empty()) + std::size_t(sniffing[Role::target].empty());
  if (lacking == 0) return;
  const auto free = columns_in_use(sniffing);
  if (!positions_tell(sniffing, free, lacking)) {
    sniffing.file.refuse(
        "no_endpoints", 0,
        fmt::format(
            "cannot tell which columns hold the source and the target of an edge, among {}; "
            "name them with --source and --target, or read a table of features with --table",
            listed_columns(layout.names)));
  }
  auto next = free.begin();
  for (const auto role : {Role::source, Role::target}) {
    if (sniffing[role].empty()) sniffing[role] = {*next++};
  }
  for (; next != free.end(); ++next) take_amount_or_time(sniffing, *next);

  // Between blanks the order is a convention; elsewhere, a row may start with its own number.
  const bool all_used =
      std::ranges::all_of(free, [&](Index column) { return sniffing.schema.columns.uses(column); });
  if (!layout.has_header && all_used && (free.size() < 4 || layout.separator == ' ')) return;
  const auto& amount = sniffing[Role::amount];
  sniffing.file.warn(
      "roles_assumed",
      fmt::format(
          "took the columns {} for source and target{}; --source and --target say otherwise{}",
          sniffing.quoted({sniffing[Role::source][0], sniffing[Role::target][0]}),
          amount.empty() ? "" : fmt::format(", and {} for the amount", sniffing.quoted(amount)),
          layout.has_header ? ", and --header no reads their names as an edge" : ""));
}

}  // namespace graphad
