#include "formats/sniff/column_names.hpp"

#include <fmt/core.h>

#include "formats/read/input_file.hpp"
#include "formats/read/numbers.hpp"

namespace graphad {
namespace {

// All lists are in order of preference.

/// A file that has every column of a layout is read by it. A repeated name ends in its count.
struct KnownLayout {
  std::string_view name;
  std::array<std::string_view, all_roles.size()> roles;
  std::string_view other_target{};
};
constexpr std::array<KnownLayout, 5> known_layouts{{
    {"IBM AML", {"frombank account", "tobank account1"}},
    {"IBM AML", {"frombank fromaccount", "tobank toaccount", "amountpaid"}},
    {"AMLSim", {"accountid", "counterpartyaccountnum", "txnamountorig", "", "start"}},
    {"Etherscan", {"from", "to", "valuein valueout"}, "contractaddress"},
    {"Etherscan", {"from", "to", "quantity"}},
}};

/// The name of an end is one of its words, alone or with a word for "account" on either side.
constexpr std::string_view source_words =
    "source src from sender payer orig origin originator debtor remitter debit sending start "
    "ordering";
constexpr std::string_view target_words =
    "target tgt dst dest destination to receiver recipient payee beneficiary bene benef creditor "
    "credit receiving end counterparty";
constexpr std::string_view account_words =
    "id accountid accountnumber accountnum accountno account acct acc acctid iban nodeid node "
    "vertex address addr wallet userid user customerid customer key number ip name";

/// Names that mean the two ends only when both are there.
constexpr std::string_view end_pairs =
    "node1:node2 id1:id2 txid1:txid2 account1:account2 user1:user2 vertex1:vertex2 nodea:nodeb "
    "node:node1 account:account1 accountid:counterpartyid account:counterparty "
    "customer:merchant customerid:merchantid buyer:seller parent:child head:tail u:v i:j v1:v2 "
    "col1:col2 column1:column2";

constexpr std::array<std::string_view, all_roles.size()> role_words{
    "",
    "",
    "amount amountpaid amt txamount txnamount transactionamount paymentamount baseamt value weight "
    "w wt tokenvalue totalamount totalvalue sum total betrag montant importe importo valor",
    "count txcount txncount ntransactions numtransactions transactioncount ntx npayments",
    "unixtimestamp timestamp datetime time date txtime txdate trantimestamp transactiontime "
    "transactiondate transactiondatetime blocktimestamp bookingdate valuedate paymentdate "
    "createdat unixtime unixts ts step timestep day datum fecha",
    "paymentcurrency currency currencycode ccy tokensymbol währung waehrung devise moneda",
    "transactionid txid txnid tranid paymentid txhash transactionhash hash edgeid id reference",
    "type directed"};
/// Failing that, a role goes to the first column that has one of these words in its name.
constexpr std::array<std::string_view, all_roles.size()> role_parts{
    "", "", "amount amt", "", "timestamp datetime date", "currency", "", ""};

constexpr std::string_view id_words =
    "id accountid acctid account acct accountnumber accountno nodeid node vertex customerid "
    "customer clientid userid user address wallet iban graphid rowid key";
constexpr std::string_view label_words =
    "label labels class target y verdict truth groundtruth outcome fraud fraudulent flaggedfraud "
    "laundering sar anomaly anomalous outlier bad suspicious flag flagged illicit phishing "
    "malicious typology alertid alerttype";
constexpr std::string_view remark_words =
    "name names title note notes comment comments remark remarks description memo reason reasons "
    "url uri email date time timestamp reviewer analyst source";
constexpr std::string_view drawing_words =
    "x y z r g b a size width height radius color colour fill shape pos position coords "
    "coordinates geometry font style icon image selected hidden expanded visible label labels "
    "suid";

/// Without a unit in brackets, or a type after a colon as Neo4j writes it.
std::string_view stem_of(std::string_view name) {
  const auto end = name.find_first_of("([:", 1);
  return name.substr(0, end);
}

/// Splits at punctuation, and where a capital follows a small letter.
Names words_of(std::string_view name) {
  std::string spaced;
  char before = 0;
  for (const char c : stem_of(name)) {
    if (c >= 'A' && c <= 'Z' && before >= 'a' && before <= 'z') spaced += ' ';
    spaced += is_letter(c) || is_digit(c) || (c & 0x80) != 0 ? c : ' ';
    before = c;
  }
  Names words;
  for (const auto word : pieces_of(spaced)) words.push_back(lower_case(word));
  return words;
}

bool has_word(std::string_view name, std::string_view list) {
  return std::ranges::any_of(words_of(name), [&](const auto& word) { return is_in(list, word); });
}

/// Lower is better; -1 if the name is not one of this end.
Index end_rank(std::string_view name, std::string_view ends) {
  Index rank = 0;
  for (const auto end : pieces_of(ends)) {
    rank += 100;
    if (name == end) return rank + 50;
    const auto rest = name.starts_with(end) ? name.substr(end.size())
                      : name.ends_with(end) ? name.substr(0, name.size() - end.size())
                                            : "";
    if (rest == "name") return rank + 10000;
    if (const auto kind = position_in(account_words, rest); kind >= 0) return rank + kind;
  }
  return -1;
}

/// The same for any role.
Index role_rank(Role role, std::string_view name, std::string_view plain) {
  if (role == Role::source || role == Role::target) {
    // Alone, these are as often amounts or times.
    if (is_in("debit credit", plain)) return -1;
    const auto rank = end_rank(plain, role == Role::source ? source_words : target_words);
    return rank >= 0 && is_in("start end", plain) ? 20000 : rank;
  }
  const auto rank = position_in(role_words[std::size_t(role)], plain);
  return rank >= 0 ? rank : has_word(name, role_parts[std::size_t(role)]) ? 1000 : -1;
}

class RoleSearch {
 public:
  RoleSearch(const Names& names, EdgeColumns& columns) : names_(names), columns_(columns) {
    plain_.reserve(names.size());
    for (const auto& name : names) plain_.push_back(plain_name(name));
  }

  void run() {
    for (const auto& layout : known_layouts) {
      if (columns_.layout.empty()) try_layout(layout);
    }
    const auto named = columns_;
    take_best(Role::source);
    take_best(Role::target);
    for (const auto pair : pieces_of(end_pairs)) {
      if (!columns_[Role::source].empty() && !columns_[Role::target].empty()) break;
      const auto ends = pieces_of(pair, ':');
      if (named[Role::source].empty() && named[Role::target].empty()) {
        take_all({ends[0], ends[1]}, true);
      }
    }
    for (const auto role : all_roles) take_best(role);
  }

 private:
  [[nodiscard]] Index position(std::string_view plain) const {
    const auto found = std::ranges::find(plain_, plain);
    return found == plain_.end() ? -1 : found - plain_.begin();
  }

  /// Returns whether all the columns are there.
  bool take_all(const decltype(KnownLayout::roles)& roles, bool replace) {
    ByRole<Index> found;
    for (const auto role : all_roles) {
      for (const auto name : pieces_of(roles[std::size_t(role)])) {
        if (found[role].emplace_back(position(name)) < 0) return false;
      }
    }
    for (const auto role : all_roles) {
      if (columns_[role].empty() || (replace && !found[role].empty())) columns_[role] = found[role];
    }
    return true;
  }

  void try_layout(const KnownLayout& layout) {
    if (!take_all(layout.roles, false)) return;
    columns_.layout = layout.name;
    if (!layout.other_target.empty()) columns_.other_target = position(layout.other_target);
  }

  void take_best(Role role) {
    if (!columns_[role].empty()) return;
    Index best = -1;
    for (Index column = 0; column < std::ssize(names_); ++column) {
      const auto rank = role_rank(role, names_[column], plain_[column]);
      if (rank < 0 || (best >= 0 && rank >= best) || columns_.uses(column)) continue;
      best = rank;
      columns_[role] = {column};
    }
  }

  const Names& names_;
  Names plain_;
  EdgeColumns& columns_;
};

}  // namespace

bool EdgeColumns::uses(Index column) const {
  return std::ranges::any_of(*this,
                             [&](const auto& of) { return std::ranges::count(of, column) > 0; });
}

EdgeColumns edge_columns_of(const Names& names, const ByRole<std::string>& named,
                            const InputFile& file) {
  EdgeColumns columns;
  const auto unwanted = [&](Role role) {
    return role > Role::target && named[role] == Names{"none"} && find_column(names, "none") < 0;
  };
  for (const auto role : all_roles) {
    if (unwanted(role)) continue;
    for (const auto& wanted : named[role]) {
      const auto flag =
          role == Role::id ? "--edge-id" : fmt::format("--{}", role_names[std::size_t(role)]);
      columns[role].push_back(require_column(names, wanted, flag, file));
    }
  }
  RoleSearch(names, columns).run();
  for (const auto role : all_roles) {
    if (unwanted(role)) columns[role].clear();
  }
  return columns;
}

bool has_role(std::string_view name) {
  const auto plain = plain_name(name);
  const auto in_pair = [&](std::string_view pair) {
    return std::ranges::count(pieces_of(pair, ':'), plain) > 0;
  };
  return std::ranges::any_of(all_roles, [&](Role r) { return role_rank(r, name, plain) >= 0; }) ||
         std::ranges::any_of(pieces_of(end_pairs), in_pair);
}

Index find_column(const Names& names, std::string_view wanted) {
  auto found = std::ranges::find(names, wanted);
  if (const auto plain = plain_name(wanted); found == names.end() && !plain.empty()) {
    found = std::ranges::find(names, lower_case(wanted), lower_case);
    if (found == names.end() && stem_of(wanted) == wanted) {
      found = std::ranges::find(names, plain, plain_name);
    }
  }
  if (found != names.end()) return found - names.begin();
  const double position = std::ranges::all_of(wanted, is_digit) ? parse_plain_number(wanted) : 0;
  return position >= 1 && position <= double(names.size()) ? Index(position) - 1 : -1;
}

Index require_column(const Names& names, std::string_view wanted, std::string_view flag,
                     const InputFile& file) {
  const auto column = find_column(names, wanted);
  if (column >= 0) return column;
  file.refuse("no_such_column", 0,
              fmt::format("there is no column {} for {}; {}", in_quotes(wanted), flag,
                          names.empty() ? "the file has none" : "choose from " + in_quotes(names)));
}

Index id_column_of(const Names& names) {
  Index best = -1;
  Index best_rank = 0;
  for (Index column = 0; column < std::ssize(names); ++column) {
    auto rank = position_in(id_words, plain_name(names[column]));
    if (rank < 0 && column == 0 && !names[0].empty() && is_id_name(names[0])) rank = 1000;
    if (rank < 0 || (best >= 0 && rank >= best_rank)) continue;
    best = column;
    best_rank = rank;
  }
  return best;
}

std::string plain_name(std::string_view name) {
  std::string plain;
  for (const auto& word : words_of(name)) plain += word;
  return plain;
}

bool is_id_name(std::string_view name) {
  const auto plain = plain_name(name);
  return plain.empty() || is_in(id_words, plain) || is_in("index unnamed row rownumber", plain) ||
         is_in("id uuid guid", words_of(name).back()) || name.find(":ID") != std::string::npos;
}

bool is_label_name(std::string_view name) {
  const auto plain = plain_name(name);
  if (is_in(label_words, plain)) return true;
  return (plain.starts_with("is") && is_in(label_words, plain.substr(2))) ||
         (!plain.empty() && is_in("label fraud laundering", words_of(name).back())) ||
         (!plain.empty() && is_in("label", words_of(name).front()));
}

bool is_remark_name(std::string_view name) {
  const auto words = words_of(name);
  return !words.empty() && is_in(remark_words, words.back());
}

bool is_drawing_name(std::string_view name) {
  return is_in(drawing_words, plain_name(name)) || has_word(name, "color colour font label style");
}

}  // namespace graphad
