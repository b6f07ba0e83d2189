#include "jobs/buckets/centre.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "jobs/buckets/local_engine.hpp"
#include "jobs/buckets/take.hpp"

namespace graphad::buckets {
namespace {

void add_report(Value& outcome, const Value& report) {
  for (const auto& name : report.names()) {
    const auto& array = *report.find(name);
    if (!outcome.has(name)) {
      const bool is_single = array.type == GRAPHAD_F64 && array.rows == 1 && array.columns == 1;
      if (is_single || name == "notes") outcome.put_array(name, array);
    } else if (name.starts_with("total.")) {
      outcome.put_scalar(name, outcome.scalar(name) + report.scalar(name));
    } else if (name.starts_with("greatest.")) {
      outcome.put_scalar(name, std::max(outcome.scalar(name), report.scalar(name)));
    }
  }
}

std::string time_left_in_words(double seconds) {
  if (seconds < 90) return fmt::format("{} s", 5 * std::ceil(seconds / 5));
  return seconds < 7200 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.0f} h", seconds / 3600);
}

}  // namespace

Value Centre::once(const std::string& name, const std::function<Value()>& work) {
  if (!folder.has(name)) {
    const auto earlier = monitor.warnings().size();
    const auto result = work();
    Value told;
    put_warnings(told, std::span(monitor.warnings()).subspan(earlier));
    if (monitor.warnings().size() > earlier) folder.write(name + ".warnings", 0, told);
    folder.write(name, 0, result);
  } else if (folder.has(name + ".warnings")) {
    for (auto& [code, message] : warnings_in(folder.read(name + ".warnings")))
      monitor.warn(std::move(code), std::move(message));
  }
  return folder.read(name);
}

Value Centre::exchange(Json order) {
  order["exchange"] = ++exchanges_;
  order["folder"] = folder.path().string();
  order["buckets"] = buckets;
  order.emplace("tasks", buckets);
  const Index earlier_tasks = std::exchange(last_tasks_, order["tasks"]);
  const auto name = fmt::format("exchange{}", exchanges_);
  if (folder.has(name)) skipped_ = before_stage_;
  auto outcome = once(name, [&] {
    show_progress(0);
    if (request.cluster) {
      request.cluster(order);
    } else {
      exchange_locally(order, lanes, *request.registry,
                       {.threads = monitor.threads(), .cancelled = request.context.cancelled},
                       [&](double share) { show_progress(share); });
    }
    Value sums;
    std::set<std::string> warned;
    for (Index task = 0; task < last_tasks_; ++task) {
      const auto report = folder.read(report_name(exchanges_), task);
      add_report(sums, report);
      for (auto& [code, message] : warnings_in(report)) {
        if (warned.insert(code).second) monitor.warn(std::move(code), std::move(message));
      }
    }
    return sums;
  });
  ++stage_exchanges_;
  mail_bytes += outcome.scalar("total.mail");
  folder.remove(mail_name(exchanges_ - 1), earlier_tasks);
  folder.remove(report_name(exchanges_ - 1), earlier_tasks);
  return outcome;
}

std::vector<Value> Centre::reports() const {
  std::vector<Value> all;
  all.reserve(last_tasks_);
  for (Index task = 0; task < last_tasks_; ++task)
    all.push_back(folder.read(report_name(exchanges_), task));
  for (auto& report : all) {
    for (const char* name : {"total.mail", "warning.code", "warning.message"}) report.remove(name);
  }
  return all;
}

void Centre::begin_stage(const std::string& name, double share) {
  before_stage_ += std::exchange(stage_share_, share);
  stage_ = name;
  stage_exchanges_ = 0;
}

/// A stage does not know how many rounds it will take, but its first ones are the long ones.
void Centre::show_progress(double share_of_exchange) {
  const std::scoped_lock lock(mutex_);
  const double done =
      before_stage_ +
      stage_share_ * (1 - std::pow(0.7, double(stage_exchanges_) + share_of_exchange));
  const double left = watch_.seconds() * (1 - done) / std::max(done - skipped_, 0.01);
  monitor.begin(fmt::format("{}, about {} left", stage_, time_left_in_words(left)));
  monitor.progress(done);
}

Centre::Selection Centre::select(
    const std::function<std::vector<std::int32_t>(Index)>& rows_of) const {
  Selection selection;
  std::vector<AccountKey> keys;
  for (Index bucket = 0; bucket < buckets; ++bucket) {
    monitor.progress();
    const auto graph = folder.read("input.graph", bucket);
    const auto key = graph.vector<AccountKey>("bucket.key");
    for (const auto row : selection.rows.emplace_back(rows_of(bucket))) keys.push_back(key[row]);
  }
  selection.order = first_rows(std::ssize(keys));
  std::ranges::sort(selection.order, {}, [&](auto place) { return keys[place]; });
  for (const auto place : selection.order) selection.keys.push_back(keys[place]);
  return selection;
}

Value Centre::collect(const std::string& name, const Selection& selection,
                      const std::function<void(Value&, Index)>& adjust) const {
  std::vector<Value> parts(buckets);
  std::vector<Index> counts(buckets);
  for (Index bucket = 0; bucket < buckets; ++bucket) {
    monitor.progress();
    const Index accounts = folder.read("nodes", bucket).scalar<Index>("accounts");
    parts[bucket] = take_rows(folder.read(name, bucket), accounts, selection.rows[bucket]);
    counts[bucket] = std::ssize(selection.rows[bucket]);
    if (adjust) adjust(parts[bucket], bucket);
  }
  const auto joined = join_rows(std::exchange(parts, {}), counts);
  return take_rows(joined, std::ssize(selection.keys), selection.order);
}

std::shared_ptr<const Rows> Centre::rows_of(const Selection& selection) const {
  Texts in_turn;
  for (Index bucket = 0; bucket < buckets; ++bucket) {
    const auto nodes = folder.read("nodes", bucket);
    const auto ids = nodes.texts("ids");
    for (const auto row : selection.rows[bucket]) in_turn.push_back(ids[row]);
  }
  auto rows = std::make_shared<Rows>(Rows{"accounts", {}});
  for (const auto place : selection.order) rows->ids.push_back(in_turn[place]);
  return rows;
}

}  // namespace graphad::buckets
