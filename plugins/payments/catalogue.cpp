#include "plugins/payments/catalogue.hpp"

#include <fmt/format.h>

#include <cassert>
#include <numbers>

#include "support/wording.hpp"

namespace graphad::payments {
namespace {

using Kind = Figure::Kind;

/// One direction of one end.
struct FlowWords {
  const char *side, *did, *payments, *partners;
};
constexpr FlowWords outgoing{"out", "made", "payment{s} by", "payee{s}"};
constexpr FlowWords incoming{"in", "got", "payment{s} to", "payer{s}"};

/// The pass backwards swaps the ends and the directions, so its figures are worded the other way.
struct Tense {
  const char *prefix, *before, *earlier, *last;
  std::array<const char*, 2> ends;
  std::array<FlowWords, 2> flows;
};
constexpr Tense past_tense{"",     "before",           "earlier",
                           "last", {"payer", "payee"}, {outgoing, incoming}};
constexpr Tense future_tense{
    "later.", "after", "later", "next", {"payee", "payer"}, {incoming, outgoing}};

constexpr std::array<const char*, 3> half_life_names{"short", "medium", "long"};

/// A sum that fades by a half-life is about the sum over this long.
std::string window_in_words(double half_life, bool dated) {
  constexpr std::array<std::pair<double, const char*>, 4> units{
      {{1, "seconds"}, {60, "minutes"}, {3600, "hours"}, {86400, "days"}}};
  const double length = half_life / std::numbers::ln2;
  std::pair unit{1.0, dated ? "seconds" : "steps"};
  for (const auto& larger : units) {
    if (dated && length >= 2 * larger.first) unit = larger;
  }
  const double count = length / unit.first;
  return count < 2 ? fmt::format("{:.2g} {}", count, unit.second)
                   : fmt::format("{:.0f} {}", count, unit.second);
}

/// Lists figures in the order of their structs. In a phrase, <word> is one of `words_`.
class CatalogueWriter {
 public:
  explicit CatalogueWriter(const Layout& layout) : layout_(layout) {
    set("time", layout.dated ? "{value:duration}" : "{value} step{s}");
  }

  std::vector<Figure> write() && {
    own();
    history(past_tense);
    columns();
    if (layout_.keys != Layout::absent) keys();
    if (layout_.labels != Layout::absent) {
      labels(past_tense);
      category_labels();
    }
    if (layout_.later != Layout::absent) history(future_tense);
    if (layout_.later_labels != Layout::absent) labels(future_tense);
    assert(std::ssize(figures_) == layout_.width);
    return std::move(figures_);
  }

 private:
  void set(const char* word, std::string text) { words_[word] = std::move(text); }

  [[nodiscard]] std::string filled(std::string_view text) const {
    std::string result;
    for (auto open = text.find('<'); open != std::string_view::npos; open = text.find('<')) {
      const auto close = text.find('>', open);
      result.append(text.substr(0, open));
      result.append(words_.at(std::string(text.substr(open + 1, close - open - 1))));
      text.remove_prefix(close + 1);
    }
    return result.append(text);
  }

  /// The first figure of a topic.
  void add(std::string_view name, Kind kind, std::string_view phrase, std::string_view none) {
    const auto place = std::ssize(figures_);
    figures_.push_back({filled(name), kind, filled(phrase), filled(none), place, place, column_});
  }
  /// A figure on the topic of the one before.
  void also(std::string_view name, Kind kind, std::string_view phrase, std::string_view none) {
    const Index topic = figures_.back().topic;
    add(name, kind, phrase, none);
    figures_.back().topic = topic;
  }
  /// A figure for which the first of the topic speaks.
  void silent(std::string_view name) {
    also(name, Kind::plain, "", "");
    figures_.back().spokesman = figures_.back().topic;
  }

  void set_tense(const Tense& tense) {
    set("prefix", tense.prefix);
    set("before", tense.before);
    set("earlier", tense.earlier);
    set("last", tense.last);
  }
  void set_flow(const Tense& tense, const char* end, const FlowWords& flow) {
    set("end", end);
    set("flow", fmt::format("{}{}.{}", tense.prefix, end, flow.side));
    set("did", flow.did);
    set("payments", flow.payments);
    set("partners", flow.partners);
    set("by", flow.side == std::string_view("out") ? "by" : "to");
  }

  void own() {
    add("amount", Kind::amount, "the amount is {value}{text} (typical: {typical})", "");
    add("roundness", Kind::count, "the amount is round", "");
    add("to_self", Kind::plain, "the account pays itself", "");
    add("from_outside", Kind::plain, "the money comes from outside", "");
    add("to_outside", Kind::plain, "the money goes outside", "");
    add("hour", Kind::plain, "made in the hour from {value}:00", "made in the hour from 0:00");
  }

  void fading(const char* name, std::string_view phrase, std::string_view none) {
    for (std::size_t h = 0; h < half_life_names.size(); ++h) {
      set("window", window_in_words(layout_.scales.half_lives()[h], layout_.dated));
      const auto full = fmt::format("<flow>.{}.{}", name, half_life_names[h]);
      (this->*(h == 0 ? &CatalogueWriter::add : &CatalogueWriter::also))(full, Kind::count, phrase,
                                                                         none);
    }
  }

  void flow() {
    const Index first = std::ssize(figures_);
    constexpr const char* none = "no <earlier> payment <by> the <end>";
    fading("count",
           "the <end> <did> about {value} payment{s} in the <window> <before> (typical: {typical})",
           "the <end> <did> next to no payments in the <window> <before>");
    fading("money",
           "the <end> <did> payments of about {value} time{s} this in the <window> <before>",
           "it is far more than all payments <by> the <end> in the <window> <before>");
    fading("new_partners",
           "the <end> had about {value} different <partners> in the <window> <before> (typical: "
           "{typical})",
           "the <end> had next to no change of partners in the <window> <before>");
    add("<flow>.payments", Kind::plain,
        "{value} <earlier> <payments> the <end> (typical: {typical})", none);
    add("<flow>.partners", Kind::plain,
        "the <end> has {value} <earlier> <partners> (typical: {typical})",
        "no <earlier> payment <by> the <end> involves another account");
    add("<flow>.idle", Kind::gap, "the <last> payment <by> the <end> came <time> <before>", none);
    // All of these say how busy it is.
    for (Index place = first; place < std::ssize(figures_); ++place) figures_[place].topic = first;
    add("<flow>.amount_ratio", Kind::plain,
        "{value} time{s} the usual amount of <earlier> payments <by> the <end>", none);
    silent("<flow>.amount_z");
  }

  void pair(const char* name, const char* way) {
    set("pair", name);
    set("way", way);
    constexpr const char* none = "no <earlier> payment <way>";
    add("<prefix><pair>.payments", Kind::plain,
        "{value} <earlier> payment{s} <way> (typical: {typical})", none);
    silent("<prefix><pair>.count");
    silent("<prefix><pair>.age");
    also("<prefix><pair>.idle", Kind::gap, "the <last> payment <way> came <time> <before>", none);
    silent("<prefix><pair>.gap_ratio");
    also("<prefix><pair>.amount_ratio", Kind::plain, "{value} time{s} the <last> payment <way>",
         none);
  }

  void history(const Tense& tense) {
    const bool past = &tense == &past_tense;
    set_tense(tense);
    for (const char* end : tense.ends) {
      for (const auto& words : tense.flows) {
        set_flow(tense, end, words);
        flow();
      }
      add("<prefix><end>.age", Kind::plain,
          past ? "the <end> was first seen <time> before" : "the <end> was last seen <time> after",
          past ? "the <end> is new" : "the <end> is not seen again");
    }
    pair("pair", "from this payer to this payee");
    pair("back", "back from the payee to the payer");

    set("receipt", past ? "a sum that the payer got" : "a sum that the payee paid on");
    const char* no_receipt =
        past ? "no earlier payment to the payer" : "no later payment by the payee";
    add("<prefix>receipt_match", Kind::plain, "the amount matches <receipt> to {value:percent}",
        no_receipt);
    also("<prefix>receipt_age", Kind::gap, "its nearest match is <receipt> <time> <before>",
         no_receipt);
    also("<prefix>chain", Kind::plain,
         "much the same sum passes through {value} account{s} in a row <before> this", "");
    add("<prefix>passed_on", Kind::plain,
        past ? "with this the payer has paid out {value:percent} of its recent receipts"
             : "the payee gets {value:percent} of what it soon pays out",
        past ? "the payer has had next to no receipts lately"
             : "the payee pays next to nothing on");
    add("<prefix>ring", Kind::plain,
        past ? "it closes a ring of {value} accounts" : "it opens a ring of {value} accounts", "");
    add(past ? "shared_upstream" : "later.shared_downstream", Kind::plain,
        past ? "money from the same {value} account{s} has reached both ends"
             : "money from both ends goes on to the same {value} account{s}",
        "");
  }

  void columns() {
    const auto& texts = layout_.columns.texts();
    for (column_ = 0; column_ < texts.size(); ++column_) {
      set("column", literal_phrase(texts[column_]));
      add("<column>.share", Kind::category, "<column> is {text}, as in {value:percent} of payments",
          "<column> is {text}, which is new");
      also("<column>.new_for_payer", Kind::category, "the payer's first with <column> {text}",
           "<column> is {text}");
    }
    for (const auto& name : layout_.columns.numbers()) {
      set("column", literal_phrase(name));
      add("<column>", Kind::number, "<column> is {value} (typical: {typical})",
          "<column> is blank");
    }
  }

  void keys() {
    for (const char* end : past_tense.ends) {
      set("end", end);
      add("<end>.keys", Kind::plain,
          "the <end> has {value} linked key{s}, such as devices or cards (typical: {typical})",
          "the <end> has no linked key, such as a device or card");
      add("<end>.key_sharers", Kind::plain,
          "the <end> shares a key, such as a device, with {value} other account{s}", "");
    }
    add("common_keys", Kind::plain, "the two ends share {value} key{s}, such as a device", "");
  }

  void labels(const Tense& tense) {
    set_tense(tense);
    for (const char* end : tense.ends) {
      for (const auto& words : tense.flows) {
        set_flow(tense, end, words);
        add("<flow>.bad", Kind::plain, "{value} <earlier> <payments> the <end> proved bad", "");
        for (const char* name : {"recent_bad.short", "recent_bad.long", "bad_share.short",
                                 "bad_share.long", "bad_streak", "since_bad"}) {
          silent(fmt::format("<flow>.{}", name));
        }
      }
    }
    add("<prefix>pair.bad", Kind::plain,
        "{value} <earlier> payment{s} from this payer to this payee proved bad", "");
  }

  void category_labels() {
    const auto& texts = layout_.columns.texts();
    for (column_ = 0; column_ < texts.size(); ++column_) {
      set("column", literal_phrase(texts[column_]));
      add("<column>.bad_share", Kind::category,
          "<column> is {text}, where {value:percent} of recent labels were bad",
          "<column> is {text}");
      figures_.back().topic = Layout::categories + Index(column_) * width_of<CategoryFigures>;
    }
  }

  const Layout& layout_;
  std::unordered_map<std::string, std::string> words_;
  std::size_t column_ = 0;
  std::vector<Figure> figures_;
};

}  // namespace

std::vector<Figure> catalogue_of(const Layout& layout) { return CatalogueWriter(layout).write(); }

}  // namespace graphad::payments
