#include "jobs/backtest/earlier.hpp"

#include <array>

#include "formats/read/graph_value.hpp"
#include "graph/payments_view.hpp"

namespace graphad {
namespace {

using Positions = std::span<const std::int32_t>;

/// Replaces an array of numbers by some of its rows.
void keep_array_rows(Value& value, const std::string& name, Positions rows) {
  const Value whole = value;
  const auto& array = *whole.find(name);
  constexpr std::array<Index, 5> element_bytes{0, 8, 4, 8, 1};
  const Index width = array.columns * element_bytes.at(array.type);
  auto* kept =
      static_cast<char*>(value.allocate(name, array.type, std::ssize(rows), array.columns));
  for (const auto row : rows) {
    kept = std::copy_n(static_cast<const char*>(array.data) + row * width, width, kept);
  }
}

/// In the input's values, arrays of text are dictionaries, and are kept whole.
void keep_rows_of(Value& value, Index count, Positions rows, std::string_view prefix = "") {
  for (const auto& name : value.names()) {
    const auto& array = *value.find(name);
    const bool is_flag = name == "directed" || name == "dated" || name == "positive";
    if (array.type == GRAPHAD_TEXT || array.rows != count || is_flag) continue;
    if (name.starts_with("joint.") == (prefix == "joint.")) keep_array_rows(value, name, rows);
  }
}

void renumber_accounts(Value& value, const std::string& name, Positions new_places) {
  const auto old = value.vector<std::int32_t>(name);
  std::vector<std::int32_t> accounts(old.begin(), old.end());
  for (auto& account : accounts) account = account < 0 ? account : new_places[account];
  value.adopt(name, std::move(accounts));
}

/// For a list of pairs of an account and a key or an owner.
void keep_pairs(Value& value, const std::string& prefix, Positions new_places, double time) {
  const auto accounts = value.vector<std::int32_t>(prefix + "account");
  const auto times = value.optional(prefix + "time");
  std::vector<std::int32_t> kept;
  for (std::int32_t i = 0; i < std::ssize(accounts); ++i) {
    if (new_places[accounts[i]] >= 0 && (times.empty() || !(times[i] >= time))) kept.push_back(i);
  }
  keep_rows_of(value, std::ssize(accounts), kept, prefix);
  renumber_accounts(value, prefix + "account", new_places);
}

void keep_payments(Value& graph, Positions payments, Positions new_places) {
  const Index count = PaymentsView::of(graph, graph.row_count()).size();
  const Value whole = graph;
  for (const auto& name : whole.names()) {
    if (!name.starts_with("all.")) continue;
    graph.share(name.substr(4), *whole.find(name), whole);
    graph.remove(name);
  }
  graph.remove("payment");
  keep_rows_of(graph, count, payments);
  renumber_accounts(graph, "source", new_places);
  renumber_accounts(graph, "target", new_places);
  separate_one_ended(graph);
}

std::shared_ptr<const Rows> rows_among(const Rows& whole, Positions kept) {
  Rows rows{whole.name, {}};
  for (const auto row : kept) rows.ids.push_back(whole.ids[row]);
  return std::make_shared<const Rows>(std::move(rows));
}

void set_only_labels(Dataset& dataset, const Value& labels) {
  dataset.set("labels", labels);
  for (auto& column : dataset.label_columns) column.labels = labels;
}

}  // namespace

EarlierInput input_before(const Dataset& whole, double time) {
  const auto all = PaymentsView::of(*whole.find("graph"), whole.rows->ids.size());
  EarlierInput earlier{whole};
  std::vector<std::int32_t> new_places(all.accounts, -1);
  for (std::int32_t i = 0; i < all.size(); ++i) {
    if (all.time[i] >= time) continue;
    earlier.payments.push_back(i);
    for (const auto end : {all.source[i], all.target[i]}) {
      if (end == PaymentsView::outside || new_places[end] >= 0) continue;
      new_places[end] = std::int32_t(earlier.accounts.size());
      earlier.accounts.push_back(end);
    }
  }

  auto& dataset = earlier.dataset;
  dataset.origins = nullptr;
  dataset.rows = rows_among(*whole.rows, earlier.accounts);
  const auto* payments = whole.find("payments");
  const auto payment_rows =
      payments != nullptr ? rows_among(*payments->rows, earlier.payments) : nullptr;
  for (auto& [name, value] : dataset.values) {
    if (payments != nullptr && value.rows == payments->rows) {
      keep_rows_of(value, all.size(), earlier.payments);
      value.rows = payment_rows;
    }
    if (value.rows != whole.rows) continue;
    if (value.type == "graph") {
      keep_payments(value, earlier.payments, new_places);
    } else if (value.type == "links") {
      keep_pairs(value, "", new_places, time);
    } else if (value.type != "rules") {
      if (value.has("joint.account")) keep_pairs(value, "joint.", new_places, time);
      keep_rows_of(value, all.accounts, earlier.accounts);
    }
    value.rows = dataset.rows;
  }
  if (const auto* labels = dataset.find("labels")) set_only_labels(dataset, Value(*labels));
  return earlier;
}

void drop_labels_from(Dataset& dataset, double time) {
  Value labels = *dataset.find("labels");
  const auto given = labels.labels();
  const auto arrival = labels.vector("time");
  std::vector<std::int32_t> known(given.label.begin(), given.label.end());
  for (std::size_t row = 0; row < known.size(); ++row) {
    if (!(arrival[row] < time)) known[row] = LabelsView::unknown;
  }
  if (std::ranges::count(known, LabelsView::unknown) == std::ssize(known)) {
    dataset.values.erase("input.labels");
    dataset.label_columns.clear();
  } else {
    labels.adopt("label", std::move(known));
    set_only_labels(dataset, labels);
  }
}

}  // namespace graphad
