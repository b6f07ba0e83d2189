#include "formats/sniff/vocabulary.hpp"

#include <algorithm>
#include <unordered_set>

#include "formats/read/numbers.hpp"

namespace graphad {
namespace {

// All lists are in order of preference.

struct RoleWords {
  Role role;
  std::string_view usual{}, general{}, last_resort{};  ///< Whole names.
  std::string_view heads{};        ///< Words that say the role beside any other word.
  std::string_view loose_heads{};  ///< Words that say it only beside qualifiers.
  std::string_view qualifiers{};   ///< Beyond `payment_words`.
  std::string_view doubtful{};     ///< The column may have the role if no other does.
  std::string_view contrary{};     ///< It is about something else.
};

constexpr std::string_view payment_words =
    "transaction transactions txn tx trx trn tran trans payment payments pmt transfer the of";

constexpr std::array<RoleWords, 7> role_words{{
    {.role = Role::amount,
     .usual = "amount amountpaid amt txamount txnamount transactionamount paymentamount baseamt",
     .general = "value weight w wt tokenvalue totalamount totalvalue sum total betrag montant "
                "importe importo valor bedrag monto kwota belopp umsatz",
     .last_resort = "gross price volume quantity net",
     .heads = "amount amt betrag montant importe importo bedrag monto",
     .loose_heads = "value val sum total",
     .qualifiers = "paid sent instructed instd purchase order gross total settled settlement "
                   "billing base local lcy source sender debit in cents wei satoshi",
     .doubtful = "charge refund refunded interest loan outstanding fcy",
     .contrary = "fee fees charges commission surcharge tax vat tip gas discount cashback balance "
                 "bal saldo limit rate ratio avg average mean median max min std previous prev "
                 "last old new cumulative running remaining available count currency type date"},
    {.role = Role::count,
     .usual = "count txcount txncount ntransactions numtransactions transactioncount ntx npayments "
              "numbertransactions numberoftransactions numpayments paymentcount"},
    {.role = Role::time,
     .usual = "unixtimestamp timestamp datetime time date txtime txdate trantimestamp "
              "transactiontime transactiondate transactiondatetime blocktimestamp bookingdate "
              "valuedate paymentdate createdat unixtime unixts ts step timestep datum fecha "
              "buchungstag buchungsdatum",
     .heads = "timestamp datetime date datum fecha",
     .loose_heads = "time ts dt dttm tm at on day epoch created",
     .qualifiers = "event block booking booked posting posted post created create creation "
                   "executed execution initiated authorized authorised auth purchase order paid "
                   "sent started start begin first completed processed settled settlement value "
                   "entry unix utc gmt local ms and completion initiation bookg",
     .doubtful = "update updated modified last end due export exported load loaded ingested "
                 "inserted extract report statement",
     .contrary = "birth birthday birthdate dob born open opened opening closed expiry expiration "
                 "expires exp maturity registration registered signup joined since previous prev "
                 "account acct customer client user member card sender receiver payer payee "
                 "merchant week zone fraud label chargeback"},
    {.role = Role::currency,
     .usual = "paymentcurrency currency currencycode ccy tokensymbol währung waehrung devise "
              "divisa moneda",
     .general = "tokenaddress tokencontract tokenname asset assetid assetsymbol coin denom mint "
                "token symbol",
     .heads = "currency ccy",
     .qualifiers = "sent sending source from sender code",
     .contrary = "fee rate amount"},
    {.role = Role::id,
     .usual = "transactionid txid txnid tranid paymentid txhash transactionhash hash edgeid id",
     .general = "transid trxid transferid txnhash transactionreference transactionref txnref "
                "transactionnumber transactionno transnum uetr endtoendid reference"},
    {.role = Role::direction, .usual = "type directed"},
    {.role = Role::side,
     .usual = "drcr crdr dc cd dbcr debitcredit creditdebit debitorcredit creditordebit "
              "cdtdbtind inout side sollhaben afbij",
     .heads = "direction drcr crdr dc cd debit credit dr cr flow sign",
     .qualifiers = "indicator ind flag code type mark entry is debit credit dr cr",
     .contrary = "card method account acct product funding instrument currency country"},
}};

/// Words for who pays, and the words for who is paid that usually go with them.
constexpr std::array<std::array<std::string_view, 2>, 13> usual_pairs{{
    {"source src", "target tgt dst dest destination sink"},
    {"from", "to"},
    {"sender sending send snd", "receiver recipient receiving receive recv rcv beneficiary"},
    {"payer payor paying", "payee beneficiary"},
    {"orig origin originator originating ordering remitter remitting initiator",
     "dest destination beneficiary bene benef bnf recipient"},
    {"debtor dbtr", "creditor cdtr"},
    {"debit debited dr", "credit credited cr"},
    {"start", "end"},
    {"input", "output"},
    {"buyer", "seller"},
    {"lender", "borrower"},
    {"auftraggeber absender zahler zahlungspflichtiger",
     "empfänger empfaenger begünstigter beguenstigter"},
    {"ordenante remitente emetteur origen origem",
     "beneficiario destinatario beneficiaire destino"},
}};
constexpr std::string_view ambiguous_ends =
    "source origin origen origem destination destino target start end";
/// With no identifier beside them, these are as often amounts.
constexpr std::string_view ends_needing_identifier =
    "debit debited dr credit credited cr send receive input output";
constexpr std::string_view counterparty_words =
    "counterparty cpty cp counter contra other opposite offset partner gegenkonto tegenrekening "
    "contrepartie";

/// A list of like words, and what they cost a name that has one.
struct WordClass {
  std::string_view words;
  int penalty;
};
constexpr std::array<WordClass, 3> merchant_words{{
    {"merchant merch vendor supplier retailer", 0},
    {"terminal shop store atm", 6},
    {"product item", strange_word_penalty},
}};
/// From the best to the worst. A name is judged by its worst: account_name is a name.
constexpr std::array<WordClass, 8> identifiers{{
    {"account acct acc acnt konto kontonummer auftragskonto rekening compte cuenta conta node "
     "vertex",
     1},
    {"iban bban wallet", 2},
    {"customer cust client user member cardholder holder entity", 4},
    {"address addr", 5},
    {"card cc pan", 7},
    {"ip host email phone mobile msisdn vpa upi", 10},
    {"name", 15},
    {"bank bic swift institution agent", strange_word_penalty},
}};
/// With no word for a party, these name whose statement or card it is.
constexpr std::string_view holder_identifiers = "account iban customer card";
constexpr std::string_view numbering_words = "id number num no nr nbr key hash uuid ref code";
constexpr std::string_view idle_words = "party own my our primary";
/// Said of a party, these are not what identifies it.
constexpr std::string_view attribute_words =
    "amount amt value balance bal fee limit currency ccy date time timestamp day week month year "
    "age birth dob gender type kind category class segment group status flag label tag score risk "
    "count country city state region zip postcode postal location lat latitude lon lng long "
    "longitude port channel system file app device branch sort routing mcc description note";

constexpr std::string_view name_pairs =
    "node1:node2 id1:id2 txid1:txid2 account1:account2 user1:user2 vertex1:vertex2 nodea:nodeb "
    "accounta:accountb party1:party2 partya:partyb node:node1 account:account1 parent:child "
    "head:tail u:v i:j v1:v2 col1:col2 column1:column2";

constexpr std::string_view words_for_out =
    "d dr db dbt dbit debit debits debited out outgoing outbound outflow sent send withdrawal "
    "withdrawals withdrawn s soll af débit débito debito -";
constexpr std::string_view words_for_in =
    "c cr crd crdt credit credits credited in incoming inbound inflow received receive deposit "
    "deposits deposited h haben bij crédit crédito credito +";
constexpr std::string_view words_beside_a_side = "amount amt value money paid is flag";

/// Words that mean something else together than apart.
constexpr std::array<std::array<std::string_view, 2>, 13> phrases{{
    {" a c ", " account "},
    {" ac no ", " account no "},
    {" related account ", " counterparty account "},
    {" bank account ", " account "},
    {" bank acct ", " account "},
    {" credit card ", " card "},
    {" debit card ", " card "},
    {" counter party ", " counterparty "},
    {" paid by ", " payer "},
    {" paid to ", " payee "},
    {" sent to ", " to "},
    {" received from ", " from "},
    {" time stamp ", " timestamp "},
}};

const std::unordered_set<std::string_view>& known_words() {
  static const auto known = [] {
    std::unordered_set<std::string_view> words;
    const auto add = [&](std::initializer_list<std::string_view> lists) {
      for (const auto list : lists) {
        for (const auto word : pieces_of(list)) words.insert(word);
      }
    };
    add({payment_words, counterparty_words, numbering_words, idle_words, attribute_words,
         words_for_out, words_for_in, words_beside_a_side});
    for (const auto& of : role_words) {
      add({of.heads, of.loose_heads, of.qualifiers, of.doubtful, of.contrary});
    }
    for (const auto& [senders, receivers] : usual_pairs) add({senders, receivers});
    for (const auto& like : merchant_words) add({like.words});
    for (const auto& like : identifiers) add({like.words});
    return words;
  }();
  return known;
}

/// The fewest known words that spell `word`, with spaces between them; else the word itself.
std::string taken_apart(const std::string& word) {
  constexpr std::size_t longest = 40;
  if (word.size() < 4 || word.size() > longest || known_words().contains(word)) return word;
  std::vector<std::string> spelt(word.size() + 1);  // Of each start of the word; empty if none.
  for (std::size_t begin = 0; begin < word.size(); ++begin) {
    if (begin > 0 && spelt[begin].empty()) continue;
    for (auto end = begin + 2; end <= word.size(); ++end) {
      const auto piece = std::string_view(word).substr(begin, end - begin);
      if (!known_words().contains(piece) && (piece.size() != 3 || !is_currency_code(piece)))
        continue;
      auto longer = spelt[begin];
      longer.append(" ").append(piece);
      if (spelt[end].empty() || longer.size() < spelt[end].size()) spelt[end] = std::move(longer);
    }
  }
  return spelt.back().empty() ? word : spelt.back().substr(1);
}

bool any_in(std::string_view list, const Names& terms) {
  return std::ranges::any_of(terms, [&](const auto& term) { return is_in(list, term); });
}

/// The words of a unit or remark in brackets, as in "Amount (fee)".
Names remarks_in(std::string_view name) {
  const auto open = name.find_first_of("([", 1);
  return open == std::string_view::npos ? Names{} : terms_of(name.substr(open + 1));
}

double fit_of_terms(const RoleWords& words, const Names& terms) {
  if (any_in(words.contrary, terms)) return name_fit::contrary;
  const bool headed = any_in(words.heads, terms);
  if (!headed && !any_in(words.loose_heads, terms)) return name_fit::none;
  if (any_in(words.doubtful, terms)) return headed ? name_fit::doubtful : name_fit::faint;
  double fit = name_fit::qualified;
  for (const auto& term : terms) {
    if (is_in(words.heads, term) || is_in(words.loose_heads, term) || is_in(payment_words, term)) {
      continue;
    }
    const auto place = is_currency_code(term) ? 0 : position_in(words.qualifiers, term);
    if (place < 0) return headed ? name_fit::partial : name_fit::faint;
    fit -= 0.01 * double(place + 1);
  }
  return fit;
}

template <std::size_t size>
const WordClass* class_of(const std::array<WordClass, size>& classes, std::string_view term) {
  const auto found =
      std::ranges::find_if(classes, [&](const WordClass& like) { return is_in(like.words, term); });
  return found == classes.end() ? nullptr : &*found;
}

/// Takes in a word for a party, and returns whether it is one.
bool take_party(EndName& end, const std::string& term) {
  auto party = Party::none;
  for (std::size_t pair = 0; pair < usual_pairs.size(); ++pair) {
    for (const auto side : {Party::sender, Party::receiver}) {
      if (!is_in(usual_pairs[pair][side == Party::sender ? 0 : 1], term)) continue;
      party = side;
      end.pairings |= 1U << pair;
    }
  }
  if (is_in(counterparty_words, term)) party = Party::counterparty;
  if (const auto* merchant = class_of(merchant_words, term)) {
    party = Party::merchant;
    end.penalty += merchant->penalty;
  }
  if (party == Party::none) return false;
  if (std::minmax(party, end.party) == std::minmax(Party::sender, Party::receiver)) {
    end.party = Party::counterparty;  // As in "Payer/Payee".
  } else if (end.party == Party::none || party < end.party) {
    end.party = party;
    end.noun = term;
  }
  return true;
}

}  // namespace

Names terms_of(std::string_view name) {
  std::string spaced = " ";
  for (const auto& word : words_of(name)) spaced.append(taken_apart(word)).append(" ");
  for (const auto& [phrase, word] : phrases) {
    const auto at = spaced.find(phrase);
    if (at != std::string::npos) spaced.replace(at, phrase.size(), word);
  }
  const auto terms = pieces_of(spaced);
  return {terms.begin(), terms.end()};
}

double fit_of_name(Role role, std::string_view name) {
  const auto& words = *std::ranges::find(role_words, role, &RoleWords::role);
  const auto remarks = remarks_in(name);
  const bool apart_from = any_in("after before incl including excl excluding", remarks);
  if (!apart_from && any_in(words.contrary, remarks)) return name_fit::contrary;
  const auto plain = plain_name(name);
  if (role == Role::amount && is_currency_code(plain)) return name_fit::doubtful + 1;
  for (const auto& [list, fit] :
       {std::pair(words.usual, name_fit::usual), std::pair(words.general, name_fit::general),
        std::pair(words.last_resort, name_fit::doubtful + 1)}) {
    const auto place = position_in(list, plain);
    if (place >= 0) return fit - 0.01 * double(place) - (remarks.empty() ? 0 : 0.001);
  }
  return words.heads.empty() ? name_fit::none : fit_of_terms(words, terms_of(name));
}

EndName end_name_of(std::string_view name) {
  EndName end;
  const WordClass* worst = nullptr;
  bool numbered = false;
  for (const auto& term : terms_of(name)) {
    if (is_in(attribute_words, term)) return {};
    if (take_party(end, term)) continue;
    if (const auto* identifier = class_of(identifiers, term)) {
      if (worst == nullptr || identifier > worst) worst = identifier;
    } else if (is_in(numbering_words, term)) {
      numbered = true;
      end.penalty += is_in("ref code", term) ? 12 : 0;
    } else {
      end.penalty +=
          is_in(payment_words, term) || is_in(idle_words, term) ? 1 : strange_word_penalty;
    }
  }
  if (worst != nullptr) {
    end.identifier = worst->words.substr(0, worst->words.find(' '));
    end.penalty += worst->penalty + (numbered ? 0 : 2);
  } else if (!numbered) {
    if (is_in(ends_needing_identifier, end.noun)) return {};
    end.penalty += is_in("start end", end.noun)            ? 25
                   : is_in("origin destination", end.noun) ? 11
                                                           : 5;
  }
  end.ambiguous = worst == nullptr && is_in(ambiguous_ends, end.noun);
  if (end.party == Party::none && is_in(holder_identifiers, end.identifier)) {
    end.party = Party::holder;
  }
  return end;
}

std::vector<std::array<std::string_view, 2>> paired_names() {
  std::vector<std::array<std::string_view, 2>> pairs;
  for (const auto pair : pieces_of(name_pairs)) {
    const auto colon = pair.find(':');
    pairs.push_back({pair.substr(0, colon), pair.substr(colon + 1)});
  }
  return pairs;
}

Names side_words(BookSide side) {
  const auto words = pieces_of(side == BookSide::out ? words_for_out : words_for_in);
  return {words.begin(), words.end()};
}

BookSide side_of_name(std::string_view name) {
  auto side = BookSide::none;
  for (const auto& term : terms_of(name)) {
    if (is_in(words_beside_a_side, term) || is_in(payment_words, term) || is_currency_code(term)) {
      continue;
    }
    const bool out = is_in(words_for_out, term);
    if (side != BookSide::none || term.size() < 2 || (!out && !is_in(words_for_in, term))) {
      return BookSide::none;
    }
    side = out ? BookSide::out : BookSide::in;
  }
  return side;
}

bool has_role(std::string_view name) {
  return is_role_name(name) || std::ranges::any_of(role_words, [&](const RoleWords& words) {
           return fit_of_name(words.role, name) >= name_fit::doubtful;
         });
}

bool is_role_name(std::string_view name) {
  constexpr std::size_t longest = 80;
  if (name.size() > longest || std::ranges::none_of(name, is_letter)) return false;
  static const auto pairs = paired_names();
  const auto plain = plain_name(name);
  if (std::ranges::any_of(pairs, [&](auto pair) { return std::ranges::count(pair, plain) > 0; })) {
    return true;
  }
  // "Shop" or "Card" may well be a value.
  const auto end = end_name_of(name);
  const bool may_be_value = terms_of(name).size() == 1 && end.penalty > 6 &&
                            (end.party == Party::merchant || end.party == Party::holder);
  if (end.party != Party::none && end.penalty < strange_word_penalty) return !may_be_value;
  return std::ranges::any_of(role_words, [&](const RoleWords& words) {
    const double least = words.role == Role::side ? name_fit::general : name_fit::partial;
    return fit_of_name(words.role, name) >= least;
  });
}

}  // namespace graphad
