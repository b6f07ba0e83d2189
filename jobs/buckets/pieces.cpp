#include "jobs/buckets/pieces.hpp"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "formats/read/graph_value.hpp"
#include "formats/read/text.hpp"
#include "formats/read/times.hpp"
#include "formats/sniff/schema_json.hpp"
#include "graph/payments_view.hpp"
#include "host/elements.hpp"
#include "host/json.hpp"
#include "jobs/buckets/limits.hpp"
#include "jobs/input/describe.hpp"
#include "jobs/input/edge_filters.hpp"
#include "support/random.hpp"

namespace graphad::buckets {
namespace {

/// The lowest hashes of the ids tell how many there are, to about 3%.
constexpr std::size_t sketch_size = 1024;

void add_to_sketch(std::set<Index>& sketch, Index hash) {
  if (sketch.size() == sketch_size && hash >= *sketch.rbegin()) return;
  sketch.insert(hash);
  if (sketch.size() > sketch_size) sketch.erase(std::prev(sketch.end()));
}

Value origins_of(const EdgeOrigins& origins) {
  Value value;
  Texts ids;
  const auto line = value.add_vector<Index>("line", origins.payments());
  for (Index p = 0; p < origins.payments(); ++p) {
    const auto origin = origins.of_payment(p);
    line[p] = origin.line;
    if (origins.has_ids()) ids.push_back(origin.id);
  }
  value.put_texts("id", ids);
  value.put_texts("file", {origins.of_payment(0).file});
  return value;
}

/// Further columns of numbers, or of free text, are left out, since no step by buckets reads them.
Value piece_of(EdgeList& edges, std::optional<bool> directed) {
  Json about{{"payments", edges.size()}, {"file", edges.file}, {"columns", Json::object()}};
  Index two_ended = 0;
  double weight = 0;
  for (Index p = 0; p < edges.size(); ++p) {
    if (!edges.has_two_ends(p)) continue;
    if (two_ended++ == 0 && !edges.time.empty()) about["first_edge_time"] = edges.time[p];
    weight += edges.amount.empty() ? 1 : edges.amount[p];
  }
  about["edges"] = two_ended;
  about["total_weight"] = weight;
  about["kind"] = {!edges.amount.empty(), !edges.count.empty(), !edges.time.empty(), edges.dated};
  if (!edges.time.empty())
    about["period"] = {std::ranges::min(edges.time.span()), std::ranges::max(edges.time.span())};
  for (const auto& name : edges.columns_left_out) about["columns"][name] = "text";
  std::erase_if(edges.columns, [&](const TableColumn& column) {
    if (column.kind == TableColumn::Kind::blank) return true;
    about["columns"][column.name] = column.kind == TableColumn::Kind::numbers ? "numbers"
                                    : column.categories.values.size() > most_payment_categories
                                        ? "text"
                                        : "categories";
    return about["columns"][column.name] != "categories";
  });

  std::set<Index> sketch;
  for (Index node = 0; node < edges.ids.size(); ++node)
    add_to_sketch(sketch, Index(account_hash(edges.ids[node]) >> 1));
  const auto ids = std::make_shared<const Texts>(std::move(edges.ids).release());
  auto piece = payments_value(edges, directed);
  piece.adopt("ids", array_of(*ids), ids);
  piece.put_vector("sketch", std::vector(sketch.begin(), sketch.end()));
  put_json(piece, "about", about);
  return piece;
}

/// The categories of one column in all the pieces, in the order of the input.
struct Dictionary {
  IdTable texts;
  std::vector<double> counts;

  void add(TextView own, std::span<const std::int32_t> codes) {
    std::vector<std::int32_t> number(own.size());
    for (Index code = 0; code < own.size(); ++code) number[code] = texts.add(own[code]);
    counts.resize(texts.size());
    for (const auto code : codes) {
      if (code >= 0) ++counts[number[code]];
    }
  }
};

class Survey {
 public:
  void add(const Value& piece, Index partition, Index number) {
    const auto own = json_in(piece, "about");
    if (payments_ == 0) {
      kind_ = own["kind"];
      for (const char* flag : {"directed", "dated"}) whole_.put_array(flag, *piece.find(flag));
    } else if (own["kind"] != kind_) {
      throw Error(
          "files_differ",
          fmt::format("{}: differs from the payments before it in having amounts, counts, times or "
                      "dates; give all the files the same columns",
                      own["file"].get<std::string>()));
    }
    about_["pieces"].push_back(
        {{"partition", partition}, {"number", number}, {"first", payments_}});
    payments_ += own["payments"].get<Index>();
    about_["edges"] = about_["edges"].get<Index>() + own["edges"].get<Index>();
    about_["total_weight"] =
        about_["total_weight"].get<double>() + own["total_weight"].get<double>();
    if (own.contains("first_edge_time") && !whole_.has("whole.first_edge_time")) {
      whole_.put_scalar("whole.first_edge_time", own["first_edge_time"].get<double>());
    }
    for (const double time : own.value("period", Json::array()))
      period_ = {std::min(period_.first, time), std::max(period_.second, time)};
    for (const auto hash : piece.vector<Index>("sketch")) add_to_sketch(sketch_, hash);
    for (const auto& [name, kind] : own["columns"].items())
      column_kinds_[name].insert(kind.get<std::string>());
    const auto view = PaymentsView::of(piece, 0);
    currencies_.add(view.currencies, view.currency);
    for (const auto& column : view.columns) {
      auto same = std::ranges::find(columns_, column.name, &Column::first);
      (same == columns_.end() ? columns_.emplace_back(column.name, Dictionary{}) : *same)
          .second.add(column.categories, column.codes);
    }
  }

  Value finish() && {
    if (about_["edges"] == 0) {
      throw Error("no_rows",
                  "no payment between two accounts is left to score; check the input, and any "
                  "--where, --since or --until");
    }
    whole_.put_scalar("whole.payments", payments_);
    if (currencies_.texts.size() > 0) whole_.put_texts("currencies", currencies_.texts.texts());
    for (auto& [name, dictionary] : columns_) put_column(name, dictionary);
    about_["accounts"] = sketch_.size() < sketch_size
                             ? std::ssize(sketch_)
                             : Index(double(sketch_size) * 0x1p63 / double(*sketch_.rbegin()));
    if (const Index one_ended = payments_ - about_["edges"].get<Index>(); one_ended > 0)
      about_["one_ended"] = one_ended;
    const auto shown = [&](double time) {
      return whole_.scalar<std::uint8_t>("dated") != 0 ? Json(iso_time(time)) : Json(time);
    };
    if (period_.first <= period_.second)
      about_["time"] = {{"first", shown(period_.first)}, {"last", shown(period_.second)}};
    put_json(whole_, "about", about_);
    return std::move(whole_);
  }

 private:
  using Column = std::pair<std::string, Dictionary>;

  void put_column(const std::string& name, Dictionary& dictionary) {
    const auto& kinds = column_kinds_[name];
    if (kinds.contains("text") || dictionary.texts.size() > most_payment_categories) return;
    if (kinds.contains("numbers")) {
      throw Error(
          "mixed_column",
          fmt::format("column {} has only numbers in one part of the payments, and words in "
                      "another; name it with --category, or leave it out with --drop",
                      in_quotes(name)));
    }
    for (double& count : dictionary.counts) count /= double(payments_);
    whole_.put_texts("categories." + name, dictionary.texts.texts());
    whole_.put_vector("whole.shares." + name, dictionary.counts);
  }

  Value whole_;
  Json about_{{"edges", 0}, {"total_weight", 0.0}};
  Json kind_;
  Index payments_ = 0;
  std::pair<double, double> period_{HUGE_VAL, -HUGE_VAL};
  std::set<Index> sketch_;
  Dictionary currencies_;
  std::vector<Column> columns_;
  std::map<std::string, std::set<std::string>> column_kinds_;
};

/// Each piece would warn of the same things, so only the first to do so is heard.
class FirstWarnings {
 public:
  explicit FirstWarnings(Monitor& monitor) : monitor_(monitor) {}

  void add(const Warning& warning) { waiting_.push_back(warning); }
  void give(std::string_view remark) {
    std::erase_if(waiting_, [&](const Warning& warning) { return given_.contains(warning.code); });
    for (auto& [code, message] : std::exchange(waiting_, {})) {
      given_.insert(code);
      monitor_.warn(std::move(code), message.append(remark));
    }
  }

 private:
  Monitor& monitor_;
  std::vector<Warning> waiting_;
  std::set<std::string> given_;
};

}  // namespace

std::string piece_name(Index partition) { return fmt::format("piece{}", partition); }

std::string origins_name(Index partition) { return fmt::format("origins{}", partition); }

std::uint64_t account_hash(std::string_view id) { return Random::mix(hash_in_any_case(id)); }

Value read_pieces(const Json& input, const Replay& replay, const InMemory& memory, Index piece_rows,
                  const WorkFolder* folder, Index partition, const Context& context,
                  Monitor& monitor) {
  const auto options = InputOptions::of(input, replay.schema);
  FirstWarnings warnings(monitor);
  auto quieter = context;
  quieter.on_warning = [&](const Warning& warning) { warnings.add(warning); };
  if (context.on_note) {
    quieter.on_note = [&context, told = false](std::string_view line) mutable {
      if (!std::exchange(told, true)) context.on_note(line);
    };
  }
  Monitor of_piece(quieter);
  std::vector<FileReport> files;
  const auto read = [&](const std::string& path, const std::function<void(InputFile&)>& reader) {
    files.push_back(read_input_file(path, options, memory, of_piece, reader));
    if (folder != nullptr) warnings.give("");
  };
  Index pieces = 0;
  std::shared_ptr<const Schema> schema;
  read_edges_in_parts(
      options, piece_rows, read, of_piece, [&](EdgeList& edges, bool is_whole_file) {
        schema = edges.schema;
        if (!edges.labels.empty())
          refuse_with_memory("--label-column with a column of the payments",
                             "give a file of accounts with --labels");
        if (edges.size() > 0 && !edges.has_payments() &&
            !options.graph.directed.value_or(edges.directed.value_or(false))) {
          refuse_with_memory("a graph with no amounts, times or direction",
                             "name their columns with --amount and --time, or give --directed");
        }
        if (edges.size() == 0 || folder == nullptr) return;
        const auto& origins = edges.origins;
        warnings.give(is_whole_file ? ""
                                    : fmt::format(" (counted in lines {} to {} alone)",
                                                  origins.of_payment(0).line,
                                                  origins.of_payment(edges.size() - 1).line));
        folder->write(origins_name(partition), pieces, origins_of(origins));
        folder->write(piece_name(partition), pieces++, piece_of(edges, options.graph.directed));
      });
  warnings.give(folder == nullptr ? " (counted in the first rows alone)" : "");
  if (options.table_path.empty()) require_flagged_columns(options, files, monitor);
  const auto first = std::ranges::find(files, options.graph_paths.front(), &FileReport::path);
  Value result;
  put_json(result, "about",
           {{"pieces", pieces},
            {"schema", schema_json(*schema)},
            {"files", describe_files(files)},
            {"columns", first == files.end() ? Names{} : first->columns}});
  return result;
}

Value survey_pieces(const WorkFolder& folder, std::span<const Index> pieces_by_partition) {
  Survey survey;
  for (Index partition = 0; partition < std::ssize(pieces_by_partition); ++partition) {
    for (Index number = 0; number < pieces_by_partition[partition]; ++number) {
      survey.add(folder.read(piece_name(partition), number), partition, number);
    }
  }
  return std::move(survey).finish();
}

}  // namespace graphad::buckets
