#include "jobs/buckets/task.hpp"

#include <fmt/core.h>

#include <map>

namespace graphad::buckets {

void Task::post_mail(const Value& mail) const {
  const auto owner = std::make_shared<const Value>(mail);
  auto names = mail.names();
  std::erase_if(names, [](const auto& name) { return name.ends_with(".start"); });
  for (Index to = 0; to < buckets(); ++to) {
    Value letter;
    for (const auto& name : names) {
      const auto start = mail.vector<Index>(name + ".start", buckets() + 1);
      if (start[to] == start[to + 1]) continue;
      letter.adopt(name,
                   {sizeof(graphad_array), GRAPHAD_U8, start[to + 1] - start[to], 1,
                    &mail.vector<std::uint8_t>(name)[start[to]], nullptr},
                   owner);
    }
    if (!letter.empty()) post(to, letter);
  }
}

void run_task(const Json& order, Index index, std::vector<Letter> letters, const Post& post,
              const Registry& registry, Context context) {
  static const std::map<std::string, void (*)(Task&)> kinds{
      {"deal", deal_piece}, {"gather", gather_payments},   {"settle", settle_bucket},
      {"round", run_round}, {"extract", extract_payments}, {"word", word_rows},
      {"sort", sort_rows},  {"export", export_rows}};
  Monitor monitor({.threads = context.threads, .cancelled = std::move(context.cancelled)});
  double bytes = 0;
  const auto weigh_and_post = [&](Index to, const Value& letter) {
    pack(letter, [&](std::string_view some) { bytes += double(some.size()); });
    post(to, letter);
  };
  Task task{order, index, std::move(letters), weigh_and_post, registry, monitor};
  kinds.at(order.at("kind"))(task);
  task.report.put_scalar("total.mail", bytes);
  put_warnings(task.report, monitor.warnings());
  task.folder.write(report_name(order.at("exchange")), index, task.report);
}

std::string report_name(Index exchange) { return fmt::format("report{}", exchange); }

void put_warnings(Value& value, std::span<const Warning> warnings) {
  Texts codes, messages;
  for (const auto& [code, message] : warnings) {
    codes.push_back(code);
    messages.push_back(message);
  }
  value.put_texts("warning.code", codes);
  value.put_texts("warning.message", messages);
}

std::vector<Warning> warnings_in(const Value& value) {
  const auto codes = value.texts("warning.code");
  const auto messages = value.texts("warning.message");
  std::vector<Warning> warnings;
  warnings.reserve(codes.size());
  for (Index i = 0; i < codes.size(); ++i)
    warnings.push_back({std::string(codes[i]), std::string(messages[i])});
  return warnings;
}

}  // namespace graphad::buckets
