// One bucket's or one piece's part of an exchange. An engine runs tasks and carries their letters,
// and knows nothing else.
#pragma once

#include <graphad/registry.hpp>

#include "host/json.hpp"
#include "host/monitor.hpp"
#include "jobs/buckets/work_folder.hpp"

namespace graphad::buckets {

struct Letter {
  Index from = 0;
  Value value;
};

/// A task posts at most one letter to each bucket, in rising order.
using Post = std::function<void(Index to, const Value& letter)>;

struct Task {
  /// What every task of the exchange is told: its "kind", the "exchange"'s number, the "folder",
  /// how many "tasks" and "buckets" there are, and what the kind needs.
  const Json& order;
  Index index;
  std::vector<Letter> letters;  ///< From the exchange before, by sender.
  Post post;
  const Registry& registry;
  Monitor& monitor;
  WorkFolder folder{order.at("folder").get<std::string>()};
  Value report{};  ///< For the centre.

  [[nodiscard]] Index buckets() const { return order.at("buckets"); }
  /// Cuts up the arrays NAME and NAME.start that `put_mail` has made.
  void post_mail(const Value& mail) const;
};

/// Leaves its report, with its warnings, in the folder. It may be run again, even at the same time.
void run_task(const Json& order, Index index, std::vector<Letter> letters, const Post& post,
              const Registry& registry, Context context);

[[nodiscard]] std::string report_name(Index exchange);

/// As the arrays warning.code and warning.message.
void put_warnings(Value& value, std::span<const Warning> warnings);
[[nodiscard]] std::vector<Warning> warnings_in(const Value& value);

// The kinds of task, in the order of a run.
void deal_piece(Task& task);
void gather_payments(Task& task);
void settle_bucket(Task& task);
void run_round(Task& task);
void extract_payments(Task& task);
void word_rows(Task& task);
void sort_rows(Task& task);
void export_rows(Task& task);

}  // namespace graphad::buckets
