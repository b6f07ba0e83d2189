// A step's side of a run by buckets. The host calls it for every bucket, round after round, and
// carries its mail in between. When the run learns, a call at the centre comes before each round:
// it has a sample of the inputs and the buckets' last reports, and it alone adds to the model.
#pragma once

#include <cstring>
#include <graphad/plugin.hpp>

#include "graph/bucket.hpp"

namespace graphad {

/// Records as an array of bytes, for what only one run of one build reads.
template <class Record>
void put_records(WritableArrays& value, const std::string& name, std::span<const Record> records) {
  static_assert(std::is_trivially_copyable_v<Record> && alignof(Record) <= 8);
  value.put_vector(
      name, std::span(reinterpret_cast<const std::uint8_t*>(records.data()), records.size_bytes()));
}
/// Empty if there is no such array.
template <class Record>
[[nodiscard]] std::span<const Record> records_of(const Arrays& value, const std::string& name) {
  const auto bytes = value.optional<std::uint8_t>(name);
  return {reinterpret_cast<const Record*>(bytes.data()), bytes.size() / sizeof(Record)};
}

/// For each bucket, the records that go to it.
template <class Record>
using Outbox = std::vector<std::vector<Record>>;

/// Adds one kind of mail, as the arrays NAME and NAME.start. It frees the outbox as it goes.
template <class Record>
void put_mail(WritableArrays& mail, const std::string& name, Outbox<Record> outbox) {
  const auto start = mail.add_vector<Index>(name + ".start", std::ssize(outbox) + 1);
  for (std::size_t to = 0; to < outbox.size(); ++to) {
    start[to + 1] = start[to] + Index(outbox[to].size() * sizeof(Record));
  }
  const auto bytes = mail.add_vector<std::uint8_t>(name, start.back());
  for (std::size_t to = 0; to < outbox.size(); ++to) {
    if (outbox[to].empty()) continue;
    std::memcpy(&bytes[start[to]], outbox[to].data(), start[to + 1] - start[to]);
    outbox[to] = std::vector<Record>();
  }
}

/// What a bucket tells the others of its accounts that are their ghosts: `record_of(row)`.
template <class RecordOf>
[[nodiscard]] auto mail_for_ghosts(const BucketView& bucket, const RecordOf& record_of) {
  Outbox<decltype(record_of(0))> outbox(bucket.buckets());
  for (Index to = 0; to < bucket.buckets(); ++to) {
    outbox[to].reserve(bucket.lent.of(to).size());
    for (const auto row : bucket.lent.of(to)) outbox[to].push_back(record_of(row));
  }
  return outbox;
}

class Round {
 public:
  /// Whether the step is being run by buckets.
  [[nodiscard]] static bool is_on(const Call& call) { return call.has("round.facts"); }

  explicit Round(const Call& call)
      : call_(call),
        facts_(call.input("round.facts")),
        letters_(call.inputs("round.letters")),
        states_(call.inputs("round.states")) {
    if (!at_centre()) bucket = BucketView::of(call.input("graph"), call.input("graph").rows());
  }

  BucketView bucket;  ///< Of the input "graph".

  [[nodiscard]] Index number() const { return facts_.scalar<Index>("number"); }
  [[nodiscard]] bool run_learns() const { return facts_.has("learning"); }
  [[nodiscard]] bool at_centre() const { return call_.learning(); }
  /// Every bucket must say so in the same round, and gives its outputs then.
  void finish() const { report().put_scalar("finished", 1.0); }

  template <class Record>
  [[nodiscard]] Outbox<Record> outbox() const {
    return Outbox<Record>(bucket.buckets());
  }
  template <class Record>
  void post(const std::string& name, Outbox<Record> outbox) const {
    auto mail = call_.output("round.mail");
    put_mail(mail, name, std::move(outbox));
  }
  /// What one bucket posted to this one in the round before.
  template <class Record>
  [[nodiscard]] std::span<const Record> letter(const std::string& name, Index from) const {
    return records_of<Record>(letters_[from], name);
  }
  template <class Record>
  [[nodiscard]] std::vector<Record> all_letters(const std::string& name) const {
    std::size_t count = 0;
    for (Index from = 0; from < bucket.buckets(); ++from)
      count += letter<Record>(name, from).size();
    std::vector<Record> all;
    all.reserve(count);
    for (Index from = 0; from < bucket.buckets(); ++from) {
      const auto some = letter<Record>(name, from);
      all.insert(all.end(), some.begin(), some.end());
    }
    return all;
  }

  /// Posts a record for each account, which `with_ghosts` completes in the next round.
  template <class Record>
  void share(const std::string& name, const std::vector<Record>& own) const {
    post(name, mail_for_ghosts(bucket, [&](Index row) { return own[row]; }));
    keep(name, own);
  }
  /// A record for each node.
  template <class Record>
  [[nodiscard]] std::vector<Record> with_ghosts(const std::string& name) const {
    std::vector<Record> all(bucket.graph.nodes);
    std::ranges::copy(kept<Record>(name, number() - 1), all.begin());
    for (Index from = 0; from < bucket.buckets(); ++from) {
      const auto* record = letter<Record>(name, from).data();
      for (const auto ghost : bucket.ghosts.of(from)) all[ghost] = *record++;
    }
    return all;
  }

  /// What this bucket keeps for its later rounds.
  [[nodiscard]] Port state() const { return call_.output("round.state"); }
  [[nodiscard]] Port state_of(Index round) const {
    return round == number() ? state() : states_[round];
  }
  template <class Record>
  void keep(const std::string& name, const std::vector<Record>& records) const {
    auto kept = state();
    put_records(kept, name, std::span<const Record>(records));
  }
  template <class Record>
  [[nodiscard]] std::span<const Record> kept(const std::string& name, Index round) const {
    return records_of<Record>(state_of(round), name);
  }

  /// For the centre, which has those of all buckets.
  [[nodiscard]] Port report() const { return call_.output("round.report"); }
  [[nodiscard]] std::vector<Port> reports() const { return call_.inputs("round.reports"); }
  /// Later rounds get the sum of these over the buckets, or the greatest.
  void add_to_total(const std::string& name, double part) const {
    report().put_scalar("total." + name, part);
  }
  void offer_greatest(const std::string& name, double part) const {
    report().put_scalar("greatest." + name, part);
  }
  /// Of the last round that added to it; 0 if none has.
  [[nodiscard]] double total(const std::string& name) const {
    return facts_.has("total." + name) ? facts_.scalar("total." + name) : 0;
  }
  [[nodiscard]] double greatest(const std::string& name) const {
    return facts_.scalar("greatest." + name);
  }

 private:
  const Call& call_;
  Port facts_;
  std::vector<Port> letters_, states_;
};

}  // namespace graphad
