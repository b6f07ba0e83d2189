#include "jobs/drift.hpp"

#include <fmt/core.h>

#include <cmath>

#include "formats/read/text.hpp"
#include "graph/ledger.hpp"
#include "graph/payments_view.hpp"
#include "host/json.hpp"
#include "support/statistics.hpp"
#include "support/wording.hpp"

namespace graphad {
namespace {

// Months of one bank differ by far less than this factor, and a change of unit by far more.
constexpr double drift_factor = 2.5;
// The middle of fewer values moves that much by chance.
constexpr Index fewest_for_drift = 30;
// A column with more is free text or ids, in which new values are the rule.
constexpr Index most_profiled_categories = 200;

/// Quantiles of at most 65,536 evenly spaced figures; nothing if they are too few.
template <class FigureOf>
Json middle_of(Index count, const FigureOf& figure_of) {
  std::vector<double> sample;
  for (Index i = 0; i < count; i += 1 + count / 65536) {
    if (std::isfinite(figure_of(i))) sample.push_back(figure_of(i));
  }
  if (std::ssize(sample) < fewest_for_drift) return {};
  return {{"low", quantile(sample, 0.05)},
          {"median", median(sample)},
          {"high", quantile(sample, 0.95)}};
}

/// How many payments each category has.
Json category_counts(const PaymentsView::Column& column, double all_payments) {
  const auto categories = column.categories;
  std::vector<Index> counts(categories.size());
  for (const auto code : column.codes) {
    if (code >= 0) ++counts[code];
  }
  std::ranges::transform(column.whole_shares, counts.begin(),
                         [&](double share) { return std::llround(share * all_payments); });
  auto by_name = Json::object();
  for (Index code = 0; code < categories.size(); ++code) {
    if (counts[code] > 0) by_name[std::string(categories[code])] = counts[code];
  }
  return by_name;
}

void add_payments_profile(const Value& graph, Json& profile) {
  const auto payments = PaymentsView::of(graph, graph.row_count());
  const auto whole = graph.optional<Index>("whole.payments");
  profile["payments"] = whole.empty() ? payments.size() : whole[0];
  profile["amount"] = middle_of(std::ssize(payments.amount), [&](Index payment) {
    return payments.amount[payment] == 0 ? NAN : std::abs(payments.amount[payment]);
  });
  if (!payments.time.empty()) {
    profile["span"] = time_span(graph.graph());
    profile["dated"] = payments.dated;
  }
  auto columns = payments.columns;
  columns.push_back({"currency", payments.currency, payments.currencies});
  for (const auto& column : columns) {
    if (column.codes.empty() || column.categories.size() > most_profiled_categories) continue;
    profile["categories"][column.name] = category_counts(column, profile["payments"]);
  }
}

class DriftWarnings {
 public:
  DriftWarnings(Json fitted, Json now, const std::string& model, Monitor& monitor)
      : fitted_(std::move(fitted)), now_(std::move(now)), model_(model), monitor_(monitor) {}

  void of_amounts() {
    if (!has_moved(fitted_["amount"]["median"], now_["amount"]["median"])) return;
    const double before = fitted_["amount"]["median"];
    const double after = now_["amount"]["median"];
    warn(
        fmt::format("the median amount is {}, and was {} at fitting; if the unit or the currency "
                    "differs, convert the amounts, and else fit again",
                    figure_in_words(after), figure_in_words(before)));
  }

  /// An account's counts and sums grow with the period and with the share of payments that it sees.
  void of_period() {
    const auto in_words = [&](const Json& span) {
      return now_["dated"] == true ? duration_in_words(span) : figure_in_words(span) + " steps";
    };
    if (has_moved(fitted_["span"], now_["span"])) {
      return warn(
          fmt::format("the payments span {}, and spanned {} at fitting; score a period of "
                      "about that length, or fit on one like this",
                      in_words(now_["span"]), in_words(fitted_["span"])));
    }
    const auto activity = [](Json& profile) {
      if (!profile["payments"].is_number() || profile["rows"] < fewest_for_drift) return Json();
      return Json(profile["payments"].get<double>() / profile["rows"].get<double>());
    };
    if (!has_moved(activity(fitted_), activity(now_))) return;
    warn(
        fmt::format("there are {} payments for each account, and were {} at fitting; check that "
                    "the export is whole, or fit again",
                    figure_in_words(activity(now_)), figure_in_words(activity(fitted_))));
  }

  void of_categories() {
    for (const auto& [column, counts] : now_["categories"].items()) {
      if (!fitted_["categories"].contains(column)) continue;
      std::vector<std::string> unseen;
      Index payments = 0;
      for (const auto& [category, count] : counts.items()) {
        if (fitted_["categories"][column].contains(category)) continue;
        unseen.push_back(category);
        payments += count.get<Index>();
      }
      if (unseen.empty()) continue;
      warn(fmt::format(
          "column {} holds {} in {}, and did not at fitting; fit again if that is to stay",
          in_quotes(column), in_quotes(unseen), counted(payments, "payment")));
    }
  }

  void of_table() {
    for (const auto& [column, now] : now_["columns"].items()) {
      auto& fitted = fitted_["columns"][column];
      if (now.is_null() || fitted.is_null()) continue;
      if (now["median"] >= fitted["low"] && now["median"] <= fitted["high"]) continue;
      warn(
          fmt::format("the median of {} is {}, while 90% of its values lay between {} and {} at "
                      "fitting; check its unit, or fit again",
                      in_quotes(column), figure_in_words(now["median"]),
                      figure_in_words(fitted["low"]), figure_in_words(fitted["high"])));
    }
  }

 private:
  static bool has_moved(const Json& before, const Json& after) {
    if (!before.is_number() || !after.is_number()) return false;
    const auto [least, most] = std::minmax({before.get<double>(), after.get<double>()});
    return most > drift_factor * least;
  }
  void warn(std::string_view drift) {
    monitor_.warn("drift", fmt::format("{}: {}", model_, drift));
  }

  Json fitted_, now_;
  const std::string& model_;
  Monitor& monitor_;
};

}  // namespace

Json data_profile(const Values& input) {
  auto profile = Json::object();
  if (const auto graph = input.find("input.graph"); graph != input.end()) {
    const auto whole = graph->second.optional<Index>("whole.accounts");
    profile["rows"] = whole.empty() ? graph->second.row_count() : whole[0];
    add_payments_profile(graph->second, profile);
  }
  if (const auto table = input.find("input.features"); table != input.end()) {
    const auto features = table->second.features();
    constexpr Index most_profiled_columns = 200;
    for (Index j = 0; j < std::min(most_profiled_columns, features.columns.size()); ++j) {
      profile["columns"][std::string(features.columns[j])] =
          middle_of(features.raw.rows, [&](Index row) { return features.raw(row, j); });
    }
  }
  return profile;
}

void warn_of_drift(const Json& fitted, const Values& input, const std::string& model,
                   Monitor& monitor) try {
  DriftWarnings warnings(fitted, data_profile(input), model, monitor);
  warnings.of_amounts();
  // A payment is judged by what came before it, however long the file is.
  if (!input.contains("input.payments")) warnings.of_period();
  warnings.of_categories();
  warnings.of_table();
} catch (const Json::exception&) {
  throw Error("damaged_model", model + ": its record of the training data is damaged; fit again");
}

}  // namespace graphad
