#include "plugins/payments/reasons.hpp"

#include <map>

#include "support/statistics.hpp"
#include "support/wording.hpp"

namespace graphad::payments {
namespace {

// Until `name_causes`, a cause is a code: twice a figure's place, and 1 more if its value is none.
// The figure past the last says that nothing stands out.
std::int32_t cause_code(Index place, bool none) { return std::int32_t(2 * place + Index(none)); }

std::string with_text(std::string phrase, const Figure& figure, std::string_view text) {
  constexpr std::string_view slot = "{text}";
  const auto at = phrase.rfind(slot);
  if (at == std::string::npos || figure.kind == Figure::Kind::number) return phrase;
  if (figure.kind == Figure::Kind::amount) {
    return phrase.replace(at, slot.size(), text.empty() ? "" : " " + literal_phrase(text));
  }
  return phrase.replace(at, slot.size(), text.empty() ? "blank" : literal_phrase(text));
}

/// A figure has a value even where the payment has no amount, or the outside in place of an end.
bool speaks_of_what_is_there(std::string_view figure, const PaymentsView& payments, Index i) {
  const auto names = [&](const char* part) { return figure.find(part) != std::string_view::npos; };
  constexpr std::array of_money{"amount", "chain", "money", "passed_on", "receipt", "roundness"};
  return (!payments.amount.empty() || std::ranges::none_of(of_money, names)) &&
         (payments.source[i] != PaymentsView::outside || !names("payer.")) &&
         (payments.target[i] != PaymentsView::outside || !names("payee."));
}

}  // namespace

void Explainer::learn(WritableArrays& model, ConstMatrix sample) {
  std::vector<double> typical(sample.columns);
  for (Index place = 0; place < sample.columns; ++place) {
    auto values = take_column(sample, place);
    std::erase(values, Layout::blank);
    typical[place] = median(std::move(values));
  }
  model.put_vector("typical", typical);
}

Explainer::Explainer(const Layout& layout, const Arrays& model)
    : layout_(layout),
      catalogue_(catalogue_of(layout)),
      typical_(model.vector("typical", layout.width)) {
  catalogue_.push_back({.name = "nothing", .phrase = "nothing about it stands out"});
}

Contribution Explainer::contribution_of(Index place, float figure) const {
  Contribution item{.value = figure, .typical = typical_[place]};
  const auto kind = catalogue_[place].kind;
  if (kind == Figure::Kind::count) {
    item.value = std::round(item.value);
    item.typical = std::round(item.typical);
  }
  if (layout_.later != Layout::absent && place >= layout_.later && item.value > 256) {
    // Hindsight is kept to two digits.
    const double unit = std::pow(10.0, std::floor(std::log10(item.value)) - 1);
    item.value = std::round(item.value / unit) * unit;
  }
  bool none = item.value == 0;
  if (kind == Figure::Kind::gap) none = figure > 0.99F * layout_.scales.never();
  if (kind == Figure::Kind::number) none = figure == Layout::blank;
  item.cause = cause_code(place, none);
  return item;
}

const std::string& Explainer::phrase_of(std::int32_t code) const {
  const auto& figure = catalogue_[code / 2];
  return code % 2 == 0 ? figure.phrase : figure.phrase_if_none;
}

void Explainer::explain(const Batch& batch, Index i, std::span<const float> row,
                        std::span<const double> credits, const Contributions& why) const {
  struct Topic {
    double credit = 0;
    double leading_credit = 0;
    Index leader = 0;
  };
  thread_local std::vector<Topic> topics;
  topics.assign(layout_.width, {});
  for (Index place = 0; place < std::min(std::ssize(credits), layout_.width); ++place) {
    Topic& topic = topics[catalogue_[place].topic];
    topic.credit += credits[place];
    if (!(credits[place] > topic.leading_credit)) continue;
    topic.leading_credit = credits[place];
    topic.leader = catalogue_[place].spokesman;
  }
  double total = 0;
  for (const auto& topic : topics) total += std::max(topic.credit, 0.0);

  for (const auto& topic : topics) {
    if (!(topic.credit > total * why.share(i, why.width() - 1))) continue;
    if (!speaks_of_what_is_there(catalogue_[topic.leader].name, batch.view(), i)) continue;
    auto item = contribution_of(topic.leader, row[topic.leader]);
    if (phrase_of(item.cause).empty()) continue;
    item.share = topic.credit / total;
    if (catalogue_[topic.leader].kind == Figure::Kind::amount) {
      item.value = batch.view().amount_of(i);
      item.typical = batch.median_amount(i);
    }
    // Several topics have the same to say of an account with no history.
    const auto says_it = [&](std::int32_t code) {
      return code >= 0 && phrase_of(code) == phrase_of(item.cause);
    };
    if (std::ranges::none_of(why.cause.row(i), says_it)) why.offer(i, item);
  }
  if (why.cause(i, 0) < 0) why.offer(i, {cause_code(layout_.width, false), 1});
}

void Explainer::name_causes(const Batch& batch, const Contributions& why,
                            WritableArrays& scores) const {
  std::map<std::pair<std::int32_t, std::string_view>, std::int32_t> places;
  Texts names;
  Texts phrases;
  for (Index i = 0; i < why.cause.rows; ++i) {
    for (auto& cause : why.cause.row(i)) {
      if (cause < 0) break;
      const Figure& figure = catalogue_[cause / 2];
      std::string_view text;
      if (figure.kind == Figure::Kind::amount) text = batch.currency(i);
      if (figure.kind == Figure::Kind::category) text = batch.category(figure.text_column, i);
      const auto [entry, is_new] = places.try_emplace({cause, text}, std::int32_t(names.size()));
      if (is_new) {
        names.push_back(figure.name);
        phrases.push_back(with_text(phrase_of(cause), figure, text));
      }
      cause = entry->second;
    }
  }
  scores.put_texts("why.causes", names);
  scores.put_texts("why.phrases", phrases);
}

}  // namespace graphad::payments
