#include "formats/report/dossier.hpp"

#include "formats/read/edge_origins.hpp"
#include "formats/read/times.hpp"
#include "graph/patterns_view.hpp"
#include "host/elements.hpp"
#include "host/json.hpp"

namespace graphad::report {
namespace {

constexpr Index most_named_accounts = 10;

Json account_json(const Inquiry& inquiry, std::int32_t account) {
  return account == PaymentsView::outside ? Json() : Json(inquiry.account_ids()[account]);
}

/// The first few, but for the subject `itself`.
Json names_of(TextView ids, std::span<const std::int32_t> rows, Index itself) {
  auto names = Json::array();
  for (const auto row : rows) {
    if (std::ssize(names) == most_named_accounts) break;
    if (row != itself) names.push_back(ids[row]);
  }
  return names;
}

class DossierWriter {
 public:
  DossierWriter(const Inquiry& inquiry, const Subject& subject, const DossierLimits& limits,
                Spelling& spelling)
      : inquiry_(inquiry),
        subject_(subject),
        limits_(limits),
        spelling_(spelling),
        dossier_(heading_of(inquiry, subject, spelling)) {}

  Json write() && {
    if (subject_.ranked >= 0) add_views();
    if (subject_.payment >= 0) {
      add_payments(payments_around(inquiry_.index(), subject_.payment,
                                   std::clamp<Index>(limits_.payments / 8, 1, 10)));
    }
    if (subject_.account >= 0) {
      add_customer();
      add_owners();
      add_links();
      add_patterns();
      add_dealings();
    }
    return std::move(dossier_);
  }

 private:
  void add_views() {
    const Index row = inquiry_.input_row(subject_.ranked);
    auto views = Json::array();
    for (const auto& standing : inquiry_.standings().of(row)) {
      if (std::ssize(views) == limits_.views) break;
      views.push_back({{"name", standing.name},
                       {"value", standing.value},
                       {"typical", standing.typical},
                       {"above", std::floor(standing.above * 1000) / 1000},
                       {"words", standing.words}});
    }
    dossier_["views"] = std::move(views);
    dossier_["peers"] = names_of(inquiry_.rows()->ids, inquiry_.standings().peers_of(row), row);
  }

  void add_customer() {
    const auto table = inquiry_.findings().values.find("input.table");
    if (table == inquiry_.findings().values.end()) return;
    constexpr std::string_view prefix = "column.";
    constexpr std::size_t most_columns = 40;
    const auto& cells = table->second;
    auto customer = Json::object();
    for (const auto& array : cells.names()) {
      if (!array.starts_with(prefix) || customer.size() == most_columns) continue;
      PaymentsView::Column column{array.substr(prefix.size())};
      if (const auto categories = "categories." + column.name; cells.has(categories)) {
        column.codes = cells.vector<std::int32_t>(array);
        column.categories = cells.texts(categories);
      } else {
        column.numbers = cells.vector(array);
      }
      if (auto cell = cell_of(column, subject_.account); !cell.is_null())
        customer[column.name] = std::move(cell);
    }
    dossier_["customer"] = std::move(customer);
  }

  void add_owners() {
    const auto& connections = inquiry_.connections();
    auto owners = Json::array();
    for (const auto owner : connections.owners_of_account.of(subject_.account)) {
      const auto held = connections.accounts_of_owner.of(owner);
      owners.push_back({{"id", connections.owners.owners[owner]},
                        {"accounts", held.size()},
                        {"others", names_of(inquiry_.account_ids(), held, subject_.account)}});
    }
    dossier_["owners"] = std::move(owners);
  }

  /// Shared keys come first, and of those the ones that fewest hold.
  void add_links() {
    const auto& kinds = inquiry_.connections().links;
    std::vector<std::tuple<bool, std::size_t, std::size_t, std::int32_t>> held;
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      for (const auto key : kinds[kind].keys_of_account.of(subject_.account)) {
        const auto holders = kinds[kind].holders_of_key.of(key).size();
        held.emplace_back(holders == 1, holders, kind, key);
      }
    }
    std::ranges::sort(held);
    dossier_["keys"] = held.size();
    held.resize(std::min(std::ssize(held), limits_.links));
    auto links = Json::array();
    for (const auto& [is_alone, holders, kind, key] : held) {
      const auto& of_kind = kinds[kind];
      links.push_back({{"kind", of_kind.view.kind},
                       {"key", of_kind.view.keys[key]},
                       {"holders", holders},
                       {"others", names_of(inquiry_.account_ids(), of_kind.holders_of_key.of(key),
                                           subject_.account)}});
    }
    dossier_["links"] = std::move(links);
  }

  void add_patterns() {
    auto patterns = Json::array();
    for (const auto position : inquiry_.connections().patterns_of_account.of(subject_.account)) {
      if (std::ssize(patterns) == limits_.patterns) break;
      patterns.push_back(spelling_.pattern(position));
    }
    dossier_["patterns"] = std::move(patterns);
  }

  [[nodiscard]] Json json_of(const Flows& flows, Json json = Json::object()) const {
    const auto& payments = inquiry_.index().payments();
    json["paid"] = flows.paid;
    json["received"] = flows.received;
    if (payments.amount.empty()) return json;
    json["amount_paid"] = without_dust(flows.amount_paid);
    json["amount_received"] = without_dust(flows.amount_received);
    if (flows.currency >= 0) json["currency"] = payments.currencies[flows.currency];
    if (flows.currency == Flows::several_currencies) json["currency"] = "mixed";
    return json;
  }

  /// A counterparty in the same case says most; then one that is bad or near the top.
  [[nodiscard]] std::function<int(std::int32_t)> interest_in_counterparties() const {
    constexpr Index near_top = 500;
    const auto& ranking = inquiry_.ranking();
    const auto* cases = ranking.scores.find("column.case");
    if (cases != nullptr && cases->type == GRAPHAD_TEXT) cases = nullptr;
    return [this, &ranking, cases](std::int32_t account) {
      const auto other = inquiry_.of_account(account);
      if (other.ranked < 0) return 0;
      if (ranking.verdicts[other.ranked] == Ranking::bad) return 1;
      if (inquiry_.rank_of(other) > near_top) return 0;
      return 1 + int(cases != nullptr &&
                     number_at(*cases, other.ranked) == number_at(*cases, subject_.ranked));
    };
  }

  void add_dealings() {
    const auto dealings = inquiry_.dealings().of(
        subject_.account, {limits_.payments, limits_.counterparties}, interest_in_counterparties());
    auto activity = json_of(dealings.total, {{"payments", dealings.payments},
                                             {"counterparties", dealings.counterparties}});
    if (dealings.by_currency.size() > 1) {
      for (const auto& entry : dealings.by_currency)
        activity["currencies"].push_back(json_of(entry.second));
    }
    dossier_["activity"] = std::move(activity);
    if (!inquiry_.index().payments().time.empty()) add_timeline(dealings);

    auto counterparties = Json::array();
    for (const auto& [account, flows] : dealings.largest_counterparties) {
      auto& entry =
          counterparties.emplace_back(json_of(flows, {{"id", account_json(inquiry_, account)}}));
      const auto other = account < 0 ? Subject{} : inquiry_.of_account(account);
      if (other.ranked < 0) continue;
      const auto verdict = inquiry_.ranking().verdict(other.ranked);
      if (!verdict.empty()) {
        entry["verdict"] = verdict;
      } else if (inquiry_.rank_of(other) > 0) {
        entry["rank"] = inquiry_.rank_of(other);
      }
    }
    dossier_["counterparties"] = std::move(counterparties);
    add_payments(dealings.listed);
  }

  void add_timeline(const Dealings& dealings) {
    const auto& periods = inquiry_.dealings().periods();
    auto timeline = Json::array();
    for (Index period = 0; period < periods.count; ++period) {
      const auto& flows = dealings.by_period[period];
      if (flows.paid + flows.received == 0) continue;
      timeline.push_back({spelling_.time(periods.first + double(period) * periods.length),
                          without_dust(flows.amount_received), without_dust(flows.amount_paid)});
    }
    dossier_["timeline"] = std::move(timeline);
  }

  void add_payments(std::span<const Index> listed) {
    auto payments = Json::array();
    for (const auto payment : listed) payments.push_back(spelling_.payment(payment));
    dossier_["payments"] = std::move(payments);
  }

  const Inquiry& inquiry_;
  Subject subject_;
  DossierLimits limits_;
  Spelling& spelling_;
  Json dossier_;
};

}  // namespace

Json cell_of(const PaymentsView::Column& column, Index row) {
  if (column.codes.empty())
    return std::isnan(column.numbers[row]) ? Json() : Json(column.numbers[row]);
  return column.codes[row] < 0 ? Json() : Json(column.categories[column.codes[row]]);
}

Json cell_of(const graphad_array& column, Index row) {
  if (column.type == GRAPHAD_TEXT) return texts_of(column)[row];
  const double number = number_at(column, row);
  if (std::isnan(number)) return {};
  return std::abs(number) < 1e15 && number == std::floor(number) ? Json(Index(number))
                                                                 : Json(number);
}

Json heading_of(const Inquiry& inquiry, const Subject& subject, Spelling& spelling) {
  const char* kind = subject.account >= 0 ? "account" : "row";
  Json heading{{"id", inquiry.id_of(subject)}, {"kind", subject.payment >= 0 ? "payment" : kind}};
  if (subject.ranked >= 0) {
    const auto& ranking = inquiry.ranking();
    const Index rank = inquiry.rank_of(subject);
    heading["rank"] = rank > 0 ? Json(rank) : Json();
    heading["score"] = ranking.scores.vector("score")[subject.ranked];
    heading["reason"] = ranking.reasons.of(subject.ranked);
    heading["verdict"] = ranking.verdict(subject.ranked);
    auto columns = Json::object();
    for (const auto& name : ranking.further_columns())
      columns[name] = cell_of(*ranking.scores.find("column." + name), subject.ranked);
    heading["columns"] = std::move(columns);
  }
  if (const double stake = inquiry.stake_of(subject); !std::isnan(stake)) heading["stake"] = stake;
  if (subject.payment >= 0) heading["payment"] = spelling.payment(subject.payment);
  return heading;
}

Json dossier_of(const Inquiry& inquiry, const Subject& subject, const DossierLimits& limits,
                Spelling& spelling) {
  return DossierWriter(inquiry, subject, limits, spelling).write();
}

Json pattern_figures(const Inquiry& inquiry, Index position, Spelling& spelling) {
  const auto graph = inquiry.findings().graph.value().graph();
  const auto& patterns = inquiry.patterns();
  const auto edges = patterns.edges_of(position);
  double first = HUGE_VAL;
  double last = -HUGE_VAL;
  for (const auto edge : edges) {
    if (graph.time.empty()) break;
    first = std::min(first, graph.time[edge]);
    last = std::max(last, graph.time[edge]);
  }
  Json figures{{"number", position + 1},
               {"kind", patterns.kind[position]},
               {"score", patterns.score[position]},
               {"notable", patterns.is_notable(position)},
               {"accounts", patterns.accounts_of(position, graph).size()},
               {"size", edges.size()},
               {"is_excerpt", patterns.is_excerpt(position)},
               {"amount", without_dust(patterns.amount_of(position, graph))}};
  // The numbers of a search of the surroundings are not those of the whole input.
  if (inquiry.findings().patterns.value().has("nearby")) figures["nearby"] = true;
  if (!graph.time.empty())
    figures.update({{"first", spelling.time(first)}, {"last", spelling.time(last)}});
  return figures;
}

Json PlainSpelling::payment(Index payment) {
  const auto& payments = inquiry_.index().payments();
  Json json{{"source", account_json(inquiry_, payments.source[payment])},
            {"target", account_json(inquiry_, payments.target[payment])}};
  if (!payments.amount.empty()) json["amount"] = payments.amount[payment];
  if (!payments.currency.empty() && payments.currency[payment] >= 0)
    json["currency"] = payments.currencies[payments.currency[payment]];
  if (!payments.time.empty()) json["time"] = time(payments.time[payment]);
  if (const auto* origins = inquiry_.findings().origins.get()) {
    const auto origin = origins->of_payment(payment);
    if (origins->of_payment(0).file != origins->of_payment(origins->payments() - 1).file)
      json["file"] = origin.file;
    if (origin.line > 0) json["line"] = origin.line;
    if (!origin.id.empty()) json["transaction"] = origin.id;
  }
  for (const auto& column : payments.columns)
    json["columns"][column.name] = cell_of(column, payment);
  return json;
}

Json PlainSpelling::pattern(Index position) { return pattern_figures(inquiry_, position, *this); }

Json PlainSpelling::time(double time) {
  return inquiry_.index().payments().dated ? Json(iso_time(time)) : Json(time);
}

}  // namespace graphad::report
