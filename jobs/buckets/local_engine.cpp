#include "jobs/buckets/local_engine.hpp"

#include <fmt/core.h>

#include <atomic>
#include <fstream>

namespace graphad::buckets {
namespace {

/// A file of mail holds its letters, and then where each bucket's starts and the last one ends.
class MailFile {
 public:
  MailFile(const std::filesystem::path& path, Index buckets) : file_(path), buckets_(buckets) {}

  void post(Index to, const Value& letter) {
    start_.resize(to + 1, file_.size());
    pack(letter, [&](std::string_view bytes) { file_.write(bytes); });
  }
  void commit() {
    start_.resize(buckets_ + 1, file_.size());
    file_.write({reinterpret_cast<const char*>(start_.data()), start_.size() * sizeof(Index)});
    file_.commit();
  }

 private:
  WorkFile file_;
  Index buckets_;
  std::vector<Index> start_;
};

/// A negative offset is from the end.
void read_words(const std::filesystem::path& path, Index offset, std::span<Index> words) {
  std::ifstream file(path, std::ios::binary);
  file.seekg(offset, offset < 0 ? std::ios::end : std::ios::beg);
  if (!file.read(reinterpret_cast<char*>(words.data()), Index(words.size_bytes())))
    refuse_unreadable(path);
}

class Inboxes {
 public:
  Inboxes(const WorkFolder& folder, Index exchange, Index buckets) {
    for (Index from = 0; folder.has(mail_name(exchange), from); ++from) {
      auto& [path, start] =
          senders_.emplace_back(folder.file(mail_name(exchange), from), buckets + 1);
      read_words(path, -Index(start.size() * sizeof(Index)), start);
    }
  }

  [[nodiscard]] std::vector<Letter> of(Index bucket) const {
    std::vector<Letter> letters;
    for (Index from = 0; from < std::ssize(senders_); ++from) {
      const auto& [path, start] = senders_[from];
      const std::size_t words = (start[bucket + 1] - start[bucket]) / sizeof(Index);
      if (words == 0) continue;
      const auto memory = std::make_shared_for_overwrite<Index[]>(words);
      read_words(path, start[bucket], {memory.get(), words});
      letters.push_back(
          {from,
           unpack({reinterpret_cast<const char*>(memory.get()), words * sizeof(Index)}, memory)});
    }
    return letters;
  }

 private:
  std::vector<std::pair<std::filesystem::path, std::vector<Index>>> senders_;
};

}  // namespace

std::string mail_name(Index exchange) { return fmt::format("mail{}", exchange); }

void exchange_locally(const Json& order, int lanes, const Registry& registry,
                      const Context& context, const std::function<void(double)>& progress) {
  const WorkFolder folder(order.at("folder").get<std::string>());
  const Index exchange = order.at("exchange");
  const Index buckets = order.at("buckets");
  const Index tasks = order.at("tasks");
  const Inboxes inboxes(folder, exchange - 1, buckets);
  std::atomic<Index> done = 0;
  Workers{lanes}.for_each(tasks, [&](Index index) {
    MailFile mail(folder.file(mail_name(exchange), index), buckets);
    const auto post = [&](Index to, const Value& letter) { mail.post(to, letter); };
    run_task(order, index, inboxes.of(index), post, registry,
             {.threads = lanes == 1 ? context.threads : 1, .cancelled = context.cancelled});
    mail.commit();
    progress(double(++done) / double(tasks));
  });
}

}  // namespace graphad::buckets
