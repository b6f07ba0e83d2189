#include "jobs/input/load.hpp"

#include <fmt/core.h>

#include <cstring>
#include <graphad/frame.hpp>

#include "formats/read/collection.hpp"
#include "formats/read/graph_value.hpp"
#include "formats/read/labels.hpp"
#include "formats/read/table_encoding.hpp"
#include "formats/sniff/warnings.hpp"
#include "jobs/input/describe.hpp"
#include "jobs/input/edge_filters.hpp"
#include "jobs/input/keys.hpp"
#include "jobs/input/payment_rows.hpp"
#include "jobs/input/rules.hpp"

namespace graphad {
namespace {

/// Alphabetical, but x2 comes before x10.
bool precedes(const std::string& a, const std::string& b) {
  return strverscmp(a.c_str(), b.c_str()) < 0;
}

/// Reads the parts of the input in turn. The graph or the collection names the first rows, and the
/// table may add more.
class Loader {
 public:
  Loader(InputOptions options, const Replay& replay, const InMemory& memory, Monitor& monitor)
      : options_(std::move(options)),
        memory_(memory),
        monitor_(monitor),
        keys_(options_),
        labels_{options_.positive},
        payment_labels_{options_.positive} {
    if (replay.encoding != nullptr) {
      options_.table.encoding = &encoding_.emplace(TableEncoding::of(*replay.encoding));
    }
  }

  /// In place of the graph's files.
  void take_edges(EdgeList edges, const Names& columns) {
    files_.push_back({.path = options_.graph_paths.front(), .columns = columns});
    if (!options_.filters.ignore.empty() && !options_.table_path.empty()) {
      Monitor told_already;
      read_input_file(options_.filters.ignore, options_, memory_, told_already,
                      [&](InputFile& file) { ignored_ = read_id_list(file, edges.ids); });
    }
    ids_ = std::move(edges.ids);
    edges_ = std::move(edges);
  }

  Dataset load() && {
    if (!options_.graph_paths.empty() && !edges_) read_graphs();
    if (!options_.collection_path.empty()) read_folder();
    if (!options_.table_path.empty()) read_features();
    if (files_.empty()) {
      throw Error("bad_arguments", "no input: give an edge list, --table FILE or --graphs DIR");
    }
    require_flagged_columns(options_, files_, monitor_);
    if (edges_) read_keys();
    if (options_.rank_payments && !edges_) {
      throw Error("bad_arguments", "--rank payments: needs a file of payments as input");
    }
    read_label_files();
    if (!encoding_ && !(options_.label_paths.empty() && options_.label_columns.empty())) {
      warn_of_telling_names(columns_, options_.table.keep, monitor_);
      if (edges_) warn_of_telling_names(edges_->columns, options_.table.keep, monitor_);
    }
    read_lists();

    dataset_.rows = std::make_shared<const Rows>(Rows{rows_name(), std::move(ids_).release()});
    if (edges_) finish_graph();
    if (subgraphs_) dataset_.set("subgraphs", *subgraphs_).rows = dataset_.rows;
    keys_.move_to(dataset_);
    finish_labels();
    finish_rules();
    finish_features();
    if (edges_ && !columns_.empty()) {
      const auto order = options_.reading.date_order;
      dataset_.set("table", table_value(std::move(columns_), dataset_.rows, order, monitor_));
    }
    dataset_.description = describe_input(dataset_, files_);
    return std::move(dataset_);
  }

 private:
  void read(const std::string& path, const std::function<void(InputFile&)>& reader) {
    files_.push_back(read_input_file(path, options_, memory_, monitor_, reader));
  }

  void read_graphs() {
    const auto read_file = [this](const auto& path, const auto& reader) { read(path, reader); };
    auto& edges = edges_.emplace(read_edges(options_, read_file, ignored_, monitor_));
    auto attributes = table_of(edges.node_attributes, edges.ids.size(), options_.table, monitor_);
    edges.node_attributes.clear();
    if (options_.rank_payments) payments_.emplace(edges, monitor_);
    for (const auto& column : edges.labels) {
      if (payments_) {
        payment_labels_.add(column);
      } else {
        labels_.add(labels_of_ends(column, edges, options_.positive, monitor_));
      }
    }
    for (const auto& column : attributes.labels) labels_.add(column);
    columns_ = std::move(attributes.columns);
    key_columns_ = std::move(attributes.keys);
    ids_ = std::move(edges.ids);
  }

  void read_folder() {
    monitor_.begin("reading graphs");
    auto others = options_.label_paths;
    others.insert(others.end(), {options_.table_path, options_.trusted_path});
    auto collection = read_collection(options_.collection_path, others, options_.graph,
                                      options_.reading, monitor_);
    ids_ = std::move(collection.ids);
    files_ = std::move(collection.files);
    for (const auto& column : collection.labels) labels_.add(column);
    subgraphs_ = std::move(collection.arrays);
    subgraphs_->type = "subgraphs";
  }

  void read_features() {
    const bool alone = files_.empty();
    if (alone) options_.table.where = options_.graph.where;
    if (!alone) options_.table.nodes = &ids_;
    read(options_.table_path, [&](InputFile& file) {
      auto table = read_table(file, options_.table);
      if (alone) {
        ids_ = std::move(table.ids);
      } else {
        join(table, file);
      }
      for (const auto& column : table.labels) labels_.add(column);
      std::ranges::move(table.columns, std::back_inserter(columns_));
      std::ranges::move(table.keys, std::back_inserter(key_columns_));
    });
  }

  /// Puts the table's rows in the order of the graph's nodes. Its other ids become nodes too.
  void join(Table& table, const InputFile& file) {
    const Index before = ids_.size();
    std::vector<std::int32_t> places(table.ids.size(), -1);
    Index shared = 0;
    for (Index row = 0; row < table.ids.size(); ++row) {
      if (ignored_.find(table.ids[row]) >= 0) continue;
      places[row] = edges_ ? ids_.add(table.ids[row]) : ids_.find(table.ids[row]);
      shared += places[row] >= 0 && places[row] < before ? 1 : 0;
    }
    if (shared == 0 && before > 0) {
      file.refuse("table_unmatched", 0,
                  fmt::format("none of its ids, such as {}, is in the graph, whose ids look like "
                              "{}; name their column with --id",
                              in_quotes(table.ids[0]), in_quotes(ids_[0])));
    }
    if (shared < before) {
      file.warn("table_incomplete", fmt::format("has no row for {} of the graph's {}",
                                                before - shared, counted(before, "id")));
    }
    if (const Index others = edges_ ? ids_.size() - before : table.ids.size() - shared;
        others > 0) {
      const auto first = std::ranges::find_if(places, [&](Index at) { return at >= before; });
      file.warn("table_unmatched",
                edges_ ? fmt::format("added {} with no edges, such as {}", counted(others, "id"),
                                     unmatched_id(ids_[*first], ids_))
                       : fmt::format("left out {} with no graph", counted(others, "id")));
    }
    for (auto& column : table.columns) column.move_rows(places, ids_.size());
    for (auto& column : table.labels) column.codes.scatter(places, ids_.size(), -1);
    for (auto& column : table.keys) column.codes.scatter(places, ids_.size(), -1);
  }

  void read_keys() {
    const auto read_file = [this](const auto& path, const auto& reader) { read(path, reader); };
    keys_.read(read_file, ids_, *edges_, key_columns_);
    if (!options_.rank_owners) return;
    accounts_ = keys_.merge_owners(ids_, *edges_, columns_, labels_, monitor_);
  }

  void read_lists() {
    if (!edges_ && !(options_.rules_path.empty() && options_.watch_path.empty())) {
      throw Error("bad_arguments", "--rules and --watch need a graph of transactions as input");
    }
    const auto read_list = [&](const std::string& path, std::optional<IdList>& list) {
      if (!path.empty()) read(path, [&](InputFile& file) { list.emplace(file, ids_, accounts_); });
    };
    read_list(options_.watch_path, watch_);
    read_list(options_.only_path, only_);
  }

  void finish_rules() {
    if (watch_) dataset_.set("watch", watch_->watch_list(dataset_, monitor_));
    if (only_) dataset_.set("only", only_->shortlist(dataset_, monitor_));
    if (options_.rules_path.empty()) return;
    read(options_.rules_path, [&](InputFile& file) {
      dataset_.set("rules", read_rules(file, *dataset_.find("graph"), files_.front()));
    });
  }

  void read_label_files() {
    if (payments_) {
      if (!labels_.columns.empty() || !options_.trusted_path.empty()) {
        throw Error("bad_arguments",
                    "with --rank payments, labels name payments, so they cannot come from a table "
                    "of accounts or with --trusted");
      }
      labels_ = std::move(payment_labels_);
    }
    for (const auto& path : options_.label_paths) {
      read(path, [&](InputFile& file) {
        if (payments_) return payments_->add_labels(file, options_.label_columns, ids_, labels_);
        read_account_labels(file, options_.label_columns, ids_, edges_ && edges_->has_payments(),
                            labels_);
      });
    }
    for (const auto& name : options_.label_columns) {
      if (std::ranges::count(labels_.columns, name, &CodedColumn::name) > 0) continue;
      throw Error("no_such_column",
                  fmt::format("--label-column: no file has a column {}; `graphad inspect` shows "
                              "what was read",
                              in_quotes(name)));
    }
    if (options_.trusted_path.empty()) return;
    read(options_.trusted_path, [&](InputFile& file) {
      const auto listed = read_id_list(file, ids_);
      labels_.trusted.resize(ids_.size());
      Index absent = 0;
      for (Index i = 0; i < listed.size(); ++i) {
        const auto row = ids_.find(listed[i]);
        if (row >= 0) labels_.trusted[row] = 1;
        absent += row < 0 ? 1 : 0;
      }
      if (absent == 0) return;
      file.warn("labels_unmatched",
                "left out " + counted(absent, "id") + " that the input does not have");
    });
  }

  [[nodiscard]] const char* rows_name() const {
    if (options_.rank_owners) return "owners";
    if (edges_) return edges_->has_payments() ? "accounts" : "nodes";
    return subgraphs_ ? "graphs" : "rows";
  }

  void finish_graph() {
    dataset_.set("graph", graph_value(*edges_, dataset_.rows, options_.graph.directed));
    dataset_.origins = std::make_shared<const EdgeOrigins>(std::move(edges_->origins));
  }

  void finish_labels() {
    const auto rows =
        payments_ ? dataset_.set("payments", std::move(*payments_).release()).rows : dataset_.rows;
    if (!labels_.trusted.empty()) labels_.trusted.resize(dataset_.rows->ids.size());
    for (const auto& column : labels_.columns) {
      auto labels = labels_of(column, options_.positive, rows, monitor_);
      if (!labels_.arrivals.codes.empty()) {
        labels_.arrivals.move_to(labels, "arrived", "arrivals", labels.row_count());
      }
      if (payments_ && (labels.has("arrived") || !options_.label_delay.empty())) {
        add_arrival_times(labels, *dataset_.find("graph"), options_, monitor_);
      }
      if (!labels_.trusted.empty()) labels.put_vector("trusted", labels_.trusted);
      if (dataset_.label_columns.empty()) dataset_.set("labels", labels);
      dataset_.label_columns.push_back({column.name, std::move(labels)});
    }
  }

  void finish_features() {
    if (columns_.empty() && options_.table_path.empty()) return;
    if (!encoding_) {
      if (options_.features_by_name)
        std::ranges::stable_sort(columns_, precedes, &TableColumn::name);
      std::vector<LabelsView> labels;
      labels.reserve(dataset_.label_columns.size());
      for (const auto& column : dataset_.label_columns) {
        if (!payments_) labels.push_back(column.labels.labels());
      }
      encoding_ = TableEncoding::learn(columns_, dataset_.rows->ids.size(), labels,
                                       options_.table.keep, monitor_);
    }
    if (encoding_->columns().empty()) {
      if (edges_ || subgraphs_) return;
      throw Error("no_features", options_.table_path +
                                     ": no column is left to be a feature; "
                                     "--keep uses one that was left out");
    }
    dataset_.set("features", encoding_->encode(columns_, dataset_.rows, monitor_));
    dataset_.encoding = encoding_->save();
  }

  InputOptions options_;
  const InMemory& memory_;
  Monitor& monitor_;
  std::optional<TableEncoding> encoding_;
  std::vector<FileReport> files_;
  IdTable ids_;
  IdTable ignored_;
  std::optional<EdgeList> edges_;
  std::optional<Value> subgraphs_;
  std::vector<TableColumn> columns_;
  std::vector<CodedColumn> key_columns_;
  AccountKeys keys_;
  OtherIds accounts_;
  std::optional<IdList> watch_, only_;
  LabelTexts labels_;
  std::optional<PaymentRows> payments_;
  LabelTexts payment_labels_;  ///< From the payments' own columns.
  Dataset dataset_;
};

}  // namespace

Dataset load_beside(EdgeList edges, const Names& columns, const Json& input, Monitor& monitor,
                    const Replay& replay, const InMemory& memory) {
  Loader loader(InputOptions::of(input, replay.schema), replay, memory, monitor);
  loader.take_edges(std::move(edges), columns);
  return std::move(loader).load();
}

Dataset load_input(const Json& input, Monitor& monitor, const Replay& replay,
                   const InMemory& memory) {
  return Loader(InputOptions::of(input, replay.schema), replay, memory, monitor).load();
}

}  // namespace graphad
