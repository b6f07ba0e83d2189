#include "jobs/buckets/listing.hpp"

#include <fmt/core.h>

#include <cmath>

#include "formats/findings/tables.hpp"
#include "formats/sink/sinks.hpp"
#include "graph/round.hpp"
#include "host/elements.hpp"
#include "jobs/buckets/take.hpp"

namespace graphad::buckets {
namespace {

std::vector<Place> places_of(const Value& scores, const Value* labels,
                             std::span<const AccountKey> keys) {
  const auto score = scores.vector("score");
  const auto listed = scores.optional<std::uint8_t>("listed");
  const bool judges =
      labels != nullptr && labels->has("positive") && labels->scalar<std::int32_t>("positive") >= 0;
  const auto label = judges ? labels->vector<std::int32_t>("label") : RowList();
  std::vector<Place> places(std::min(score.size(), keys.size()));
  for (std::size_t row = 0; row < places.size(); ++row) {
    const auto part = judges && label[row] >= 0             ? Place::judged
                      : !listed.empty() && listed[row] == 0 ? Place::unlisted
                                                            : Place::queue;
    places[row] = {part, std::isnan(score[row]) ? HUGE_VAL : -score[row], keys[row]};
  }
  return places;
}

std::string cells_name(std::size_t column) { return fmt::format("cells{}", column); }

/// The ranks table's `columns`, each a name and a type, for these rows of the findings' scores.
/// A column that the findings lack is blank, and so is every cell of a row that is not listed.
Value worded_rows(const Findings& findings, const Json& columns, std::span<const Place> places,
                  RowList rows) {
  const auto& ranking = findings.ranking.value();
  std::vector<Index> item_of(ranking.order.size(), -1);
  for (Index item = 0; item < ranking.listed(); ++item)
    item_of[ranking.order[ranking.position(item)]] = item;
  const auto table = ranks_table(findings);
  Value worded;
  std::string text;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    const auto own = std::ranges::find(table.columns, columns[c][0].get<std::string>(),
                                       &OutputTable::Column::name);
    const auto has_cell = [&](auto row) { return own != table.columns.end() && item_of[row] >= 0; };
    if (columns[c][1].get<OutputTable::Type>() != OutputTable::Type::text) {
      std::ranges::transform(
          rows, worded.add_vector(cells_name(c), std::ssize(rows)).begin(),
          [&](auto row) { return has_cell(row) ? own->number(item_of[row]) : NAN; });
      continue;
    }
    Texts texts;
    for (const auto row : rows) {
      text.clear();
      if (has_cell(row)) own->text(item_of[row], text);
      texts.push_back(text);
    }
    worded.put_texts(cells_name(c), texts);
  }
  const auto cells = worded.add_matrix<std::uint8_t>("place", std::ssize(rows), sizeof(Place));
  for (Index k = 0; k < cells.rows; ++k) std::memcpy(&cells(k, 0), &places[rows[k]], sizeof(Place));
  return worded;
}

std::span<const Place> worded_places(const Value& worded) {
  const auto cells = worded.matrix<std::uint8_t>("place");
  return {reinterpret_cast<const Place*>(cells.data), std::size_t(cells.rows)};
}

/// A bucket's scores, followed by blank rows for the ghosts that their reasons name.
Findings with_named_ghosts(const Task& task, const std::string& name) {
  const auto nodes = task.folder.read("nodes", task.index);
  const Index accounts = nodes.scalar<Index>("accounts");
  auto scores = task.folder.read(name, task.index);
  const auto ids = nodes.texts("ids");
  auto rows = std::make_shared<Rows>(*task.folder.rows(task.index));
  if (scores.has("why.other")) {
    renumber(scores, "why.other", [&](Index node, Index) {
      if (node < accounts || node >= ids.size()) return node < accounts ? node : -1;
      rows->ids.push_back(ids[node]);
      return rows->ids.size() - 1;
    });
    constexpr Index most_clauses = 3;  // As in the top rows.
    renumber(scores, "why.cause",
             [](Index cause, Index place) { return place < most_clauses ? cause : -1; });
  }
  const auto padded = first_rows(accounts, rows->ids.size());
  (scores = take_rows(scores, accounts, padded)).rows = rows;
  std::optional<Value> labels;
  if (task.folder.has("input.labels")) {
    labels.emplace(take_rows(task.folder.read("input.labels", task.index), accounts, padded)).rows =
        rows;
  }
  return {.ranking = Ranking(scores, labels ? &*labels : nullptr, 0)};
}

/// The places at which the stretches after the first begin.
std::vector<Place> stretch_starts(const Centre& centre, const std::string& scores) {
  constexpr std::size_t from_each_bucket = 128;
  std::vector<Place> sample;
  for (Index bucket = 0; bucket < centre.buckets; ++bucket) {
    const auto places = places_in(centre.folder, scores, bucket);
    for (std::size_t row = 0; row < places.size(); row += 1 + places.size() / from_each_bucket)
      sample.push_back(places[row]);
  }
  std::ranges::sort(sample, std::less{});
  std::vector<Place> starts;
  for (Index k = 1; k < centre.buckets; ++k)
    starts.push_back(sample[k * std::ssize(sample) / centre.buckets]);
  return starts;
}

Index stretch_of(const Place& place, std::span<const Place> starts) {
  return std::ranges::upper_bound(starts, place, std::less{}) - starts.begin();
}

/// Consecutive rows of one stretch that are listed: its "stretch", "first" row, "rows" and "rank".
Json listed_runs(std::span<const Value> reports, Index top) {
  auto runs = Json::array();
  Index rank = 1;
  for (std::size_t stretch = 0; stretch < reports.size(); ++stretch) {
    Index first = 0;
    for (Index part = Place::queue; const Index count : reports[stretch].vector<Index>("parts")) {
      const Index rows = part == Place::unlisted ? 0
                         : part == Place::queue && top > 0
                             ? std::clamp<Index>(top + 1 - rank, 0, count)
                             : count;
      if (rows > 0)
        runs.push_back({{"stretch", stretch}, {"first", first}, {"rows", rows}, {"rank", rank}});
      first += count;
      rank += count;
      ++part;
    }
  }
  return runs;
}

OutputTable table_of_runs(const WorkFolder& folder, const Json& columns, const Json& listed) {
  struct Run {
    Index end, first, rank;  ///< The first is the row after its last, and the others are offsets.
    std::shared_ptr<const MappedFile> file;
    std::vector<graphad_array> cells;
  };
  const auto runs = std::make_shared<std::vector<Run>>();
  OutputTable table{0, {}, runs};
  for (const auto& run : listed) {
    auto file = std::make_shared<const MappedFile>(folder.file("stretch", run["stretch"]));
    const auto worded = unpack(file->bytes(), file);
    runs->push_back({table.rows + run["rows"].get<Index>(),
                     run["first"].get<Index>() - table.rows,
                     run["rank"].get<Index>() - table.rows,
                     file,
                     {}});
    for (std::size_t c = 0; c < columns.size(); ++c)
      runs->back().cells.push_back(*worded.find(cells_name(c)));
    file->release();
    table.rows = runs->back().end;
  }
  const auto run_of = [runs](Index item) {
    return std::ranges::upper_bound(*runs, item, {}, &Run::end);
  };
  for (std::size_t c = 0; c < columns.size(); ++c) {
    const std::string name = columns[c][0];
    if (name == "rank") {
      table.add_integer(name, [=](Index item) {
        // Sinks go from first to last, so what lies two runs back has been written.
        const auto run = run_of(item);
        if (run - runs->begin() >= 2 && item == run[-1].end) run[-2].file->release();
        return double(run->rank + item);
      });
    } else if (columns[c][1].get<OutputTable::Type>() == OutputTable::Type::text) {
      table.add_text(name, [=](Index item) {
        const auto run = run_of(item);
        return texts_of(run->cells[c])[run->first + item];
      });
    } else {
      table.add_number(
          name,
          [=](Index item) {
            const auto run = run_of(item);
            return number_at(run->cells[c], run->first + item);
          },
          columns[c][1]);
    }
  }
  return table;
}

}  // namespace

std::vector<Place> places_in(const WorkFolder& folder, const std::string& scores, Index bucket) {
  const auto labels = folder.has("input.labels") ? folder.read("input.labels", bucket) : Value();
  return places_of(folder.read(scores, bucket), &labels,
                   folder.read("input.graph", bucket).vector<AccountKey>("bucket.key"));
}

void word_rows(Task& task) {
  const auto plan = task.folder.read("stretches");
  const auto starts = records_of<Place>(plan, "starts");
  const auto reworded = plan.vector<AccountKey>("reworded");
  const auto places = places_in(task.folder, task.order["scores"], task.index);
  std::vector<std::int32_t> rows;
  std::vector<std::vector<std::int32_t>> dealt(task.buckets());
  for (std::int32_t row = 0; row < std::ssize(places); ++row) {
    if (std::ranges::binary_search(reworded, places[row].key)) continue;
    dealt[stretch_of(places[row], starts)].push_back(std::int32_t(rows.size()));
    rows.push_back(row);
  }
  const auto worded = worded_rows(with_named_ghosts(task, task.order["scores"]),
                                  task.order["columns"], places, rows);
  for (Index to = 0; to < task.buckets(); ++to) {
    if (!dealt[to].empty()) task.post(to, take_rows(worded, std::ssize(rows), dealt[to]));
  }
}

void sort_rows(Task& task) {
  const auto plan = task.folder.read("stretches");
  const auto reworded = task.folder.read("reworded");
  auto own = first_rows(std::ssize(worded_places(reworded)));
  std::erase_if(own, [starts = records_of<Place>(plan, "starts"), all = worded_places(reworded),
                      &task](auto row) { return stretch_of(all[row], starts) != task.index; });
  std::vector parts{take_rows(reworded, std::ssize(worded_places(reworded)), own)};
  for (auto& letter : task.letters) parts.push_back(std::move(letter.value));
  std::vector<Index> counts(parts.size());
  std::ranges::transform(parts, counts.begin(),
                         [](const Value& part) { return std::ssize(worded_places(part)); });
  const auto joined = join_rows(std::exchange(parts, {}), counts);

  const auto places = worded_places(joined);
  auto order = first_rows(std::ssize(places));
  std::ranges::sort(order, std::less{}, [&](auto row) { return places[row]; });
  task.folder.write("stretch", task.index, take_rows(joined, std::ssize(places), order));
  const auto sizes = task.report.add_vector<Index>("parts", Place::judged + 1);
  for (const auto& place : places) ++sizes[place.part];
}

void export_rows(Task& task) {
  auto runs = json_in(task.folder.read("runs"), "runs").get<std::vector<Json>>();
  std::erase_if(runs, [&](const Json& run) { return run["stretch"] != task.index; });
  if (runs.empty() && task.index > 0) return;
  OutputFile file(std::filesystem::path(task.order["parts"].get<std::string>()) /
                  fmt::format("part-{:05}.parquet", task.index));
  write_table(file, table_of_runs(task.folder, task.order["columns"], runs),
              task.monitor.workers());
  file.commit();
}

OutputTable list_accounts(Centre& centre, const std::string& scores, const Findings& extract,
                          std::span<const AccountKey> reworded, Index top,
                          const std::string& parts) {
  auto columns = Json::array();
  for (const auto& column : ranks_table(extract).columns)
    columns.push_back(Json::array({column.name, column.type}));
  centre.once("stretches", [&] {
    const auto& ranked = extract.ranking.value().scores;
    const auto* labels = extract.labels ? &*extract.labels : nullptr;
    centre.folder.write(
        "reworded", 0,
        worded_rows({.ranking = Ranking(ranked, labels, 0)}, columns,
                    places_of(ranked, labels, reworded), first_rows(std::ssize(reworded))));
    Value plan;
    put_records<Place>(plan, "starts", stretch_starts(centre, scores));
    plan.put_vector("reworded", reworded);
    return plan;
  });
  centre.exchange({{"kind", "word"}, {"scores", scores}, {"columns", columns}});
  centre.exchange({{"kind", "sort"}});
  const auto runs = centre.once("runs", [&] {
    Value value;
    put_json(value, "runs", listed_runs(centre.reports(), top));
    return value;
  });
  if (!parts.empty()) centre.exchange({{"kind", "export"}, {"columns", columns}, {"parts", parts}});
  return table_of_runs(centre.folder, columns, json_in(runs, "runs"));
}

}  // namespace graphad::buckets
