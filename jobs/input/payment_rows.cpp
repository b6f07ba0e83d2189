#include "jobs/input/payment_rows.hpp"

#include <fmt/format.h>

#include <cmath>
#include <unordered_map>

#include "formats/read/times.hpp"
#include "graph/payments_view.hpp"

namespace graphad {
namespace {

/// Of each distinct text in the labels' time column.
std::vector<double> arrival_times(TextView texts, bool dated, const InputOptions& options,
                                  Monitor& monitor) {
  InputFile file("the labels", ByteSource::Memory{}, options.reading, monitor);
  TimeReader reader(options.reading);
  std::vector<double> times(texts.size());
  for (Index i = 0; i < texts.size(); ++i) {
    times[i] = reader.read(texts[i], {i, 0});
    if (!std::isnan(times[i])) continue;
    file.refuse("bad_row", 0,
                fmt::format("their time column holds {}, which {}", in_quotes(texts[i]),
                            reader.fault(texts[i])));
  }
  // One step number may look like a date, so numbers are dates only where the payments' times are.
  auto as_written = times;
  const bool are_dates = reader.finish(times, "time", ',', file);
  if (!dated && is_number(texts[0])) return as_written;
  if (are_dates == dated) return times;
  file.refuse("bad_row", 0,
              fmt::format("their time column holds {}, but the payments' times are {}; write both "
                          "in one way",
                          in_quotes(texts[0]), dated ? "dates" : "step numbers"));
}

}  // namespace

PaymentRows::PaymentRows(const EdgeList& edges, Monitor& monitor) {
  const Index count = edges.size();
  if (count == 0) throw Error("no_payments", "--rank payments: the input has no payment to rank");
  if (edges.time.empty()) {
    throw Error("no_times",
                "--rank payments: the payments have no times, and each is judged by those before "
                "it; name their column with --time (a running number will do), or rank accounts");
  }
  const bool one_file =
      edges.origins.of_payment(0).file == edges.origins.of_payment(count - 1).file;
  std::unordered_map<std::int32_t, Index> uses_of_repeated;
  std::string made;
  lines_.reserve(count);
  for (Index i = 0; i < count; ++i) {
    auto [file, line, id] = edges.origins.of_payment(i);
    lines_.push_back(line);
    if (id.empty()) {
      id = made = one_file ? fmt::to_string(line)
                           : fmt::format("{}:{}", file.substr(file.rfind('/') + 1), line);
    }
    const auto first = ids_.add(id);
    while (ids_.size() == i) ids_.add(fmt::format("{}#{}", id, ++uses_of_repeated[first] + 1));
  }
  if (uses_of_repeated.empty()) return;
  const auto example = ids_[std::ranges::min_element(uses_of_repeated)->first];
  monitor.warn("payment_ids_repeat",
               fmt::format("payments share {}, such as {}; the later ones get #2, #3 and so on, "
                           "and a label names the first; --edge-id names a column of ids",
                           counted(std::ssize(uses_of_repeated), "id"), in_quotes(example)));
}

void PaymentRows::add_labels(InputFile& file, const Names& wanted, const IdTable& accounts,
                             LabelTexts& labels) {
  constexpr std::string_view rule =
      "with --rank payments, labels name payments (by their id, or else their line), not accounts; "
      "leave --rank out for labels on accounts";
  try {
    read_labels(file, wanted, ids_, false, labels);
  } catch (const Error& error) {
    if (error.code() != "labels_unmatched") throw;
    const std::string_view message = error.what();
    throw Error(error.code(), fmt::format("{}; {}", message.substr(0, message.rfind(';')), rule));
  }
  // Accounts that are numbers also match lines.
  const auto& codes = labels.columns.front().codes;
  for (Index row = 0; row < codes.size(); ++row) {
    if (codes[row] >= 0 && accounts.find(ids_[row]) < 0) return;
  }
  if (codes.empty()) return;
  file.warn("labels_name_accounts", fmt::format("each of its ids is also an account's; {}", rule));
}

Value PaymentRows::release() && {
  Value payments("payments",
                 std::make_shared<const Rows>(Rows{"payments", std::move(ids_).release()}));
  payments.adopt("line", std::move(lines_));
  return payments;
}

void read_account_labels(InputFile& file, const Names& wanted, IdTable& accounts, bool has_payments,
                         LabelTexts& labels) try {
  read_labels(file, wanted, accounts, false, labels);
} catch (const Error& error) {
  if (error.code() != "labels_unmatched" || !has_payments) throw;
  throw Error(error.code(),
              fmt::format("{}, and labels on payments need --rank payments", error.what()));
}

double label_delay_of(const InputOptions& options, bool dated) {
  const auto& text = options.label_delay;
  return text.empty() || text == "0" ? 0 : parse_duration(text, dated, "--label-delay");
}

void add_arrival_times(Value& labels, const Value& graph, const InputOptions& options,
                       Monitor& monitor) {
  const auto payments = PaymentsView::of(graph, graph.row_count());
  std::vector<double> arrival(payments.time.begin(), payments.time.end());
  if (labels.rows == graph.rows) {
    arrival.assign(payments.accounts, -HUGE_VAL);
    for (Index i = 0; i < payments.size(); ++i) {
      for (const auto end : {payments.source[i], payments.target[i]}) {
        if (end != PaymentsView::outside) arrival[end] = std::max(arrival[end], payments.time[i]);
      }
    }
  }
  const double delay = label_delay_of(options, payments.dated);
  for (double& time : arrival) time += delay;

  if (labels.has("arrived")) {
    const auto times = arrival_times(labels.texts("arrivals"), payments.dated, options, monitor);
    const auto codes = labels.vector<std::int32_t>("arrived");
    for (std::size_t row = 0; row < codes.size(); ++row) {
      if (codes[row] < 0) continue;
      // An account may go on paying after its verdict.
      const bool bounded = labels.rows != graph.rows;
      arrival[row] = bounded ? std::max(arrival[row], times[codes[row]]) : times[codes[row]];
    }
  }
  labels.adopt("time", std::move(arrival));
}

}  // namespace graphad
