#include "jobs/buckets/extract.hpp"

#include <fmt/core.h>

#include <cmath>
#include <unordered_map>

#include "formats/read/edge_origins.hpp"
#include "formats/read/graph_value.hpp"
#include "formats/read/text.hpp"
#include "graph/payments_view.hpp"
#include "jobs/buckets/listing.hpp"
#include "jobs/buckets/pieces.hpp"
#include "jobs/buckets/take.hpp"

namespace graphad::buckets {
namespace {

constexpr std::size_t most_alerts = 5000;

/// The head of the queue, and the judged accounts that score as high, as far as their payments fit.
Value choose_alerts(const Centre& centre, const std::string& scores) {
  using Candidate = std::pair<Place, Index>;
  std::array<std::vector<Candidate>, 2> best;
  for (Index bucket = 0; bucket < centre.buckets; ++bucket) {
    const auto graph = centre.folder.read("input.graph", bucket);
    const auto* load = graph.vector<std::int32_t>("bucket.load").data();
    for (const auto& place : places_in(centre.folder, scores, bucket)) {
      if (place.part != Place::unlisted)
        best[place.part == Place::judged ? 1 : 0].emplace_back(place, *load);
      ++load;
    }
    for (auto& some : best) {
      const auto kept = std::min(some.size(), most_alerts);
      std::ranges::partial_sort(some, some.begin() + Index(kept), std::less{});
      some.resize(kept);
    }
  }
  auto& [queue, judged] = best;
  const double least = queue.size() < most_alerts ? HUGE_VAL : queue.back().first.minus_score;
  std::ranges::copy_if(judged, std::back_inserter(queue),
                       [&](const Candidate& one) { return one.first.minus_score <= least; });
  std::ranges::stable_sort(queue, {}, [](const Candidate& one) { return one.first.minus_score; });

  std::vector<AccountKey> keys;
  Index room = centre.budget.extract_payments();
  for (const auto& [place, payments] : queue) {
    if (payments > room / 4) continue;  // A hub would crowd out the rest.
    room -= payments;
    keys.push_back(place.key);
  }
  if (const auto left_out = std::ssize(queue) - std::ssize(keys); left_out > 0) {
    centre.monitor.warn(
        "extract_cut",
        fmt::format(
            "the payments of {} of the top {} do not fit in memory, so those have shorter "
            "reasons and are in no case, pattern or report; a larger --memory takes them in",
            left_out, counted(std::ssize(queue), "account")));
  }
  std::ranges::sort(keys);
  Value chosen;
  chosen.adopt("keys", std::move(keys));
  return chosen;
}

/// Calls visit(positions) with the ring that each row of a bucket's value has, if any.
template <class Visit>
void for_each_ring(const Value& value, const Visit& visit) {
  if (!value.has("ring.of")) return;
  const auto start = value.vector<Index>("ring.start");
  for (const auto ring : value.vector<std::int32_t>("ring.of")) {
    if (ring >= 0)
      visit(value.vector<Index>("ring.edge").subspan(start[ring], start[ring + 1] - start[ring]));
  }
}

class Extractor {
 public:
  Extractor(const Centre& centre, std::span<const AccountKey> alerts) : centre_(centre) {
    selection_ = centre.select([&](Index bucket) {
      const auto graph = centre.folder.read("input.graph", bucket);
      const auto view =
          BucketView::of(graph, std::ssize(graph.vector<std::int32_t>("bucket.load")));
      std::vector<std::int32_t> rows;
      for (const auto key : alerts) {
        if (bucket_of(key) == bucket) rows.push_back(view.row_of(key));
      }
      return rows;
    });
    const auto rows = centre.rows_of(selection_);
    for (Index row = 0; row < rows->ids.size(); ++row) add_node(alerts[row], rows->ids[row]);
  }

  [[nodiscard]] std::vector<Index> ring_positions(const std::set<std::string>& values) const {
    std::vector<Index> positions;
    for (const auto& name : values) {
      if (!centre_.folder.read(name).has("ring.of")) continue;
      std::ignore = centre_.collect(name, selection_, [&](const Value& part, Index) {
        for_each_ring(
            part, [&](auto ring) { positions.insert(positions.end(), ring.begin(), ring.end()); });
      });
    }
    std::ranges::sort(positions);
    return positions;
  }

  /// `payments` has each once, in the order of the input, with the keys and ids of its ends.
  Dataset dataset_of(const Value& payments, const std::set<std::string>& values,
                     AccountFiles* files) && {
    add_graph(payments);
    Dataset dataset{.origins = origins()};
    if (files != nullptr) dataset.values = take_files(*files);
    const auto rows = dataset.rows = std::make_shared<const Rows>(Rows{"accounts", ids_});
    dataset.set("graph", graph_);
    const Index alerts = std::ssize(selection_.keys);
    for (const auto& name : values) {
      auto& value = dataset.values[name] =
          take_rows(collect(name), alerts, first_rows(alerts, ids_.size()));
      if (!value.has("score")) continue;
      const auto score = value.vector("score").first(alerts);
      std::vector padded(score.begin(), score.end());
      padded.resize(ids_.size(), NAN);
      value.adopt("score", std::move(padded));
    }
    for (auto& [name, value] : dataset.values) value.rows = rows;
    if (const auto* labels = dataset.find("labels"))
      dataset.label_columns.push_back({"label", *labels});
    return dataset;
  }

 private:
  std::int32_t add_node(AccountKey key, std::string_view id) {
    const auto [entry, is_new] = node_of_.try_emplace(key, ids_.size());
    if (is_new) {
      ids_.push_back(id);
      keys_.push_back(key);
    }
    return entry->second;
  }

  void add_graph(const Value& payments) {
    graph_ = payments;
    graph_.type = "graph";
    for (const std::string end : {"source", "target"}) {
      const auto key = payments.vector<AccountKey>(end + ".key");
      const auto ids = payments.texts(end + ".id");
      const auto nodes = graph_.add_vector<std::int32_t>(end, ids.size());
      for (Index p = 0; p < ids.size(); ++p)
        nodes[p] = ids[p].empty() ? PaymentsView::outside : add_node(key[p], ids[p]);
      graph_.remove(end + ".key");
      graph_.remove(end + ".id");
    }
    share_all(graph_, centre_.folder.read("whole"));
    separate_one_ended(graph_);
  }

  [[nodiscard]] std::shared_ptr<const EdgeOrigins> origins() const {
    auto origins = std::make_shared<EdgeOrigins>();
    auto positions = graph_.vector<Index>("position");
    const auto about = json_in(centre_.folder.read("survey"), "about");
    for (const auto& piece : about["pieces"]) {
      const auto own = centre_.folder.read(origins_name(piece["partition"]), piece["number"]);
      const auto line = own.vector<Index>("line");
      const auto ids = own.texts("id");
      const Index first = piece["first"];
      for (; !positions.empty() && positions[0] < first + std::ssize(line);
           positions = positions.subspan(1)) {
        const Index p = positions[0] - first;
        origins->add({own.texts("file")[0], line[p], ids.empty() ? "" : ids[p]});
      }
    }
    if (graph_.has("payment")) origins->set_edges(graph_.vector<std::int32_t>("payment"));
    return origins;
  }

  Values take_files(AccountFiles& files) {
    const auto all = files.keys();
    std::vector<std::int32_t> places(keys_.size());
    std::ranges::transform(keys_, places.begin(), [&](auto key) {
      return std::int32_t(std::ranges::lower_bound(all, key) - all.begin());
    });
    auto values = files.ties_of(places, std::ssize(selection_.keys));
    for (const auto place : std::span(places).subspan(keys_.size()))
      add_node(all[place], files.ids()[place]);
    values.merge(files.rows_of(places));
    return values;
  }

  [[nodiscard]] Index payment_at(Index position) const {
    const auto positions = graph_.vector<Index>("position");
    return std::ranges::lower_bound(positions, position) - positions.begin();
  }

  /// The alerts' rows of a value, with all that they refer to numbered as in the extract.
  [[nodiscard]] Value collect(const std::string& name) const {
    std::vector<Index> ring_start{0}, ring_edge;
    const auto of_edge = graph_.optional<std::int32_t>("payment");
    auto value = centre_.collect(name, selection_, [&](Value& part, Index bucket) {
      renumber_references(part, centre_.folder.read("input.graph", bucket));
      if (!part.has("ring.of")) return;
      Index ring = std::ssize(ring_start) - 1;
      for_each_ring(part, [&](auto positions) {
        for (const Index position : positions) {
          const Index payment = payment_at(position);
          ring_edge.push_back(of_edge.empty()
                                  ? payment
                                  : std::ranges::lower_bound(of_edge, payment) - of_edge.begin());
        }
        ring_start.push_back(std::ssize(ring_edge));
      });
      renumber(part, "ring.of", [&](Index, Index) { return ring++; });
    });
    if (value.has("ring.of")) {
      value.put_vector("ring.start", ring_start);
      value.put_vector("ring.edge", ring_edge);
    }
    return value;
  }

  void renumber_references(Value& part, const Value& bucket) const {
    const auto key = bucket.vector<AccountKey>("bucket.key");
    const auto position = bucket.vector<Index>("position");
    const auto node_for = [&](Index node, Index) -> Index {
      if (node >= std::ssize(key)) return ids_.size();  // The outside.
      const auto found = node_of_.find(key[node]);
      return found == node_of_.end() ? -1 : found->second;
    };
    if (part.has("why.other")) {
      renumber(part, "why.other",
               [&](Index node, Index) { return node < std::ssize(key) ? node_for(node, 0) : -1; });
    }
    constexpr std::string_view prefix = "whole.refers.";
    for (const auto& name : part.names()) {
      if (!name.starts_with(prefix)) continue;
      const auto refers = part.vector<std::uint8_t>(name);
      renumber(part, name.substr(prefix.size()), [&](Index cell, Index column) {
        if (refers[column] == refers_to_node) return node_for(cell, column);
        return refers[column] == refers_to_payment ? payment_at(position[cell]) : cell;
      });
    }
  }

  const Centre& centre_;
  Centre::Selection selection_;
  std::unordered_map<AccountKey, std::int32_t> node_of_;
  std::vector<AccountKey> keys_;
  Texts ids_;
  Value graph_;
};

Value join_extracts(const std::vector<Value>& reports) {
  std::vector<Index> counts;
  counts.reserve(reports.size());
  for (const auto& report : reports) counts.push_back(std::ssize(report.vector<Index>("position")));
  const auto joined = join_rows(reports, counts);
  const auto position = joined.vector<Index>("position");
  const auto position_of = [&](auto row) { return position[row]; };
  auto order = first_rows(std::ssize(position));
  std::ranges::sort(order, {}, position_of);
  order.erase(std::ranges::unique(order, {}, position_of).begin(), order.end());
  return take_rows(joined, std::ssize(position), order);
}

}  // namespace

void extract_payments(Task& task) {
  const auto graph = task.folder.value("input.graph", task.index);
  const auto nodes = task.folder.read("nodes", task.index);
  const auto bucket = BucketView::of(graph, nodes.scalar<Index>("accounts"));
  const auto payments = PaymentsView::of(graph, bucket.graph.nodes);
  std::vector<bool> is_alert(bucket.accounts);
  const auto alerts = task.folder.read("alerts");
  for (const auto key : alerts.vector<AccountKey>("keys")) {
    if (bucket_of(key) == task.index) is_alert[bucket.row_of(key)] = true;
  }
  const auto rings = task.folder.read("ring_payments");
  auto on_rings = rings.vector<Index>("position");
  std::vector<std::int32_t> taken;
  for (std::int32_t p = 0; p < payments.size(); ++p) {
    while (!on_rings.empty() && on_rings[0] < bucket.position[p]) on_rings = on_rings.subspan(1);
    const auto alerted = [&](auto end) { return bucket.owns(end) && is_alert[end]; };
    if (alerted(payments.source[p]) || alerted(payments.target[p]) ||
        (!on_rings.empty() && on_rings[0] == bucket.position[p])) {
      taken.push_back(p);
    }
  }

  const auto of_payments = [&](const std::string& name) {
    return *graph.find(graph.has("all." + name) ? "all." + name : name);
  };
  for (const auto& name : task.folder.read("sample").names()) {
    take_array(task.report, name, of_payments(name), taken);
  }
  for (const std::string end : {"source", "target"}) {
    Value ends;
    take_array(ends, end, of_payments(end), taken);
    take_array(task.report, end + ".key", *graph.find("bucket.key"),
               ends.vector<std::int32_t>(end));
    take_array(task.report, end + ".id", *nodes.find("ids"), ends.vector<std::int32_t>(end));
  }
}

Extract extract_top(Centre& centre, const std::string& scores, const std::set<std::string>& values,
                    AccountFiles* files) {
  const auto chosen = centre.once("alerts", [&] { return choose_alerts(centre, scores); });
  const auto alerts = chosen.vector<AccountKey>("keys");
  Extractor extractor(centre, alerts);
  centre.once("ring_payments", [&] {
    Value rings;
    rings.adopt("position", extractor.ring_positions(values));
    return rings;
  });
  centre.exchange({{"kind", "extract"}});
  const auto payments = centre.once("extract", [&] { return join_extracts(centre.reports()); });
  return {std::move(extractor).dataset_of(payments, values, files), {alerts.begin(), alerts.end()}};
}

}  // namespace graphad::buckets
