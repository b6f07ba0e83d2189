// From a source to an EdgeList.
#include <fmt/core.h>

#include <graphad/frame.hpp>
#include <numeric>

#include "formats/read/further_columns.hpp"
#include "formats/read/graph_formats.hpp"
#include "formats/read/party_numbers.hpp"
#include "formats/read/payment_reader.hpp"
#include "formats/read/stages.hpp"
#include "formats/source/frame_source.hpp"

namespace graphad {
namespace {

struct EdgeBatch {
  Batch batch;
  std::vector<std::int32_t> rows;        ///< Those that are payments.
  std::vector<PartyNumbers::Cell> ends;  ///< The payer and payee of each.
  Texts parties;                         ///< Their ids, where these are not simply cells.
};

/// Reads in stages that can overlap: cut rows, convert the roles, number the ends, keep the rest.
class EdgeCollector {
 public:
  EdgeCollector(Source& source, Schema schema, const GraphOptions& options,
                PaymentReader::Mode mode, EdgeList& edges)
      : source_(source),
        edges_(edges),
        reader_(source, std::move(schema), options, mode),
        numbers_(edges.ids),
        further_(source, reader_.schema(), options) {
    for (const auto& wanted : options.label_columns) {
      const auto column = find_column(source.layout().names, wanted);
      if (column < 0) continue;
      source.require_cells(column, "labels");
      label_columns_.push_back(column);
      edges.labels.emplace_back(wanted);
    }
    edges.origins.begin_file(source.file.report.path);
  }

  /// Returns whether the source may have more rows.
  bool read(Index rows = INT64_MAX) && {
    bool more = true;
    const auto cut = [&](Batch& batch) {
      if (rows <= 0) return false;
      more = source_.next(batch);
      rows -= batch.size();
      return more;
    };
    std::array<EdgeBatch, stage_slots> slots;
    std::vector<Stage> stages{[&](int slot) { return cut(slots[slot].batch); },
                              [&](int slot) { return convert(slots[slot]); },
                              [&](int slot) { return number(slots[slot]); }};
    if (!further_.empty()) {
      stages.emplace_back([&](int slot) {
        further_.add(slots[slot].batch, slots[slot].rows);
        return true;
      });
    }
    run_stages(source_.file.monitor.workers(), stages);

    reader_.finish(edges_);
    auto& report = source_.file.report;
    for (const Index column : label_columns_) {
      report.roles.emplace_back("label", Names{source_.layout().names[column]});
    }
    edges_.columns_left_out = report.columns_left_out = further_.left_out;
    edges_.columns = std::move(further_).release(edges_.schema->decimal);
    return more;
  }

 private:
  bool convert(EdgeBatch& slot) {
    reader_.read_plain(slot.batch, edges_) ? take_all_rows(slot) : convert_rows(slot);
    if (edges_.origins.size() > INT32_MAX) {
      source_.file.refuse("too_large", 0, "there are more than 2^31 - 1 edges, the limit");
    }
    return true;
  }

  void take_all_rows(EdgeBatch& slot) {
    const auto& batch = slot.batch;
    slot.rows.resize(batch.size());
    slot.ends.resize(2 * batch.size());
    std::iota(slot.rows.begin(), slot.rows.end(), 0);
    for (auto end = slot.ends.begin(); const auto row : slot.rows) {
      *end++ = {row, false};
      *end++ = {row, true};
    }
    const auto& columns = reader_.schema().columns;
    if (columns[Role::id].empty() && columns[Role::currency].empty() && label_columns_.empty()) {
      return edges_.origins.add(batch.lines);
    }
    for (const Index row : slot.rows) {
      RowPayment payment;
      reader_.read_texts({batch, row}, payment);
      add_texts({batch, row}, payment);
    }
  }

  void convert_rows(EdgeBatch& slot) {
    slot.rows.clear();
    slot.ends.clear();
    slot.parties = {};
    const auto& schema = reader_.schema();
    const bool is_statement = schema.flow >= Flow::by_side;
    const bool has_amount = !schema.columns[Role::amount].empty();
    const bool has_count = !schema.columns[Role::count].empty();
    const bool has_time = !schema.columns[Role::time].empty();
    RowPayment payment;
    const auto add = [&](const BatchRow& row) {
      if (!reader_.read(row, payment)) return;
      const auto index = std::int32_t(row.index);
      slot.rows.push_back(index);
      if (reader_.ends_are_cells()) {
        slot.ends.push_back({index, payment.turned});
        slot.ends.push_back({index, !payment.turned});
      } else {
        for (const auto party : {payment.payer, payment.payee}) {
          slot.ends.push_back({std::int32_t(slot.parties.size()), false});
          slot.parties.push_back(party);
        }
      }
      if (has_amount) edges_.amount.push_back(payment.amount);
      if (has_count) edges_.count.push_back(payment.count);
      if (has_time) edges_.time.push_back(payment.time);
      if (is_statement) edges_.entry.push_back(payment.turned ? Entry::credit : Entry::debit);
      add_texts(row, payment);
    };
    visit_rows(slot.batch, add,
               [&](const BadRow& row) { source_.file.reject(row.line, row.fault); });
  }

  void add_texts(const BatchRow& row, const RowPayment& payment) {
    const Index position = edges_.origins.size();
    edges_.origins.add(row.line());
    if (!payment.id.empty()) edges_.origins.set_id(payment.id);
    if (!payment.currency.empty()) edges_.currency.set(position, payment.currency);
    for (std::size_t i = 0; i < label_columns_.size(); ++i) {
      edges_.labels[i].set(position, row.text(label_columns_[i], buffer_));
    }
  }

  bool number(const EdgeBatch& slot) {
    if (slot.rows.empty()) return true;
    found_.resize(slot.ends.size());
    if (reader_.ends_are_cells()) {
      const auto& columns = reader_.schema().columns;
      numbers_.number(slot.batch.columns[columns[Role::source][0]],
                      slot.batch.columns[columns[Role::target][0]], slot.ends, found_);
    } else {
      parties_.resize(slot.parties.size());
      for (Index i = 0; i < slot.parties.size(); ++i) parties_[i] = slot.parties[i];
      const BatchColumn column{.texts = parties_.data()};
      numbers_.number(column, column, slot.ends, found_);
    }
    const Index count = std::ssize(slot.rows);
    const auto sources = edges_.source.extend(count);
    const auto targets = edges_.target.extend(count);
    for (Index i = 0; i < count; ++i) {
      sources[i] = found_[2 * i];
      targets[i] = found_[2 * i + 1];
    }
    return true;
  }

  Source& source_;
  EdgeList& edges_;
  std::vector<Index> label_columns_;
  // Each stage's own state starts a cache line, so that the threads do not fight over one.
  alignas(64) PaymentReader reader_;
  std::string buffer_;
  alignas(64) PartyNumbers numbers_;
  std::vector<std::int32_t> found_;
  std::vector<std::string_view> parties_;
  alignas(64) FurtherColumns further_;
};

/// A row of totals that has both ends cannot be told from an edge.
void warn_of_totals_node(const EdgeList& edges, const InputFile& file) {
  const auto last = edges.size() > 0 ? edges.source[edges.size() - 1] : EdgeList::outside;
  if (last == EdgeList::outside || !is_totals_word(edges.ids[last])) return;
  file.warn("totals_kept",
            fmt::format("took the last row, from {}, for an edge; if it holds totals, remove it",
                        in_quotes(edges.ids[last])));
}

void add_listed_nodes(const Frame& nodes, InputFile& file, EdgeList& edges) {
  const auto ids = frame_ids(file, nodes);
  for (Index node = 0; node < ids.size(); ++node) {
    if (ids[node].empty()) file.refuse("bad_frame", 0, "a node's id is blank; give it one");
    if (edges.ids.add(ids[node]) == node) continue;
    file.refuse(
        "bad_frame", 0,
        fmt::format("two nodes have the id {}; ids must differ as text", in_quotes(ids[node])));
  }
  if (nodes.columns.empty()) return;
  for (const auto& column : nodes.columns) edges.node_attributes.emplace_back(column.name);
  const auto source = frame_source(file, nodes);
  std::string buffer;
  for (Batch batch; source->next(batch);) {
    for (std::size_t i = 0; i < batch.columns.size(); ++i) {
      for (Index row = 0; row < batch.size(); ++row) {
        const auto text = batch.columns[i].text(row, buffer);
        if (!text.empty()) edges.node_attributes[i].add(batch.lines[row] - 1, text);
      }
    }
  }
}

}  // namespace

EdgeList read_edge_table(InputFile& file, const GraphOptions& options) {
  const auto source = open_source(file, {Expected::Content::edges}, options.label_columns);
  EdgeList edges;
  if (source->layout().dictionary) {
    read_edge_attributes(*source, options, edges);
  } else {
    EdgeCollector(*source, sniff_schema(source->layout(), options, file), options,
                  PaymentReader::Mode::file, edges)
        .read();
  }
  warn_of_totals_node(edges, file);
  if (edges.size() + edges.filtered + file.report.skipped == 0) {
    file.warn("no_rows", "names its columns but has no rows; check how it was exported");
  }
  return edges;
}

void read_edge_table_in_parts(InputFile& file, const GraphOptions& options, Index rows,
                              const OnEdges& on_part) {
  const auto source = open_source(file, {Expected::Content::edges}, options.label_columns);
  if (source->layout().dictionary) {
    file.refuse("cannot_run_by_buckets", 0,
                "has dictionaries of attributes, and --memory needs columns");
  }
  auto schema = sniff_schema(source->layout(), options, file);
  const auto dialect = file.report.dialect;
  Index total = 0;
  for (bool more = true, first = true; more; first = false) {
    file.report.dialect = dialect;
    file.report.roles.clear();
    EdgeList part;
    part.file = file.bytes.name();
    try {
      more = EdgeCollector(*source, schema, options, PaymentReader::Mode::file, part).read(rows);
    } catch (const Error& error) {
      if (!error.code().starts_with("ambiguous_")) throw;
      throw Error(error.code(),
                  fmt::format("{} (--memory looks only {} rows ahead)", error.what(), rows));
    }
    total += part.size();
    if (!more) warn_of_totals_node(part, file);
    on_part(part, first && !more);
    schema = *part.schema;
  }
  file.report.rows = total;
}

void read_edge_attributes(Source& source, const GraphOptions& options, EdgeList& edges) {
  auto names = source.layout().names;
  if (names.size() < 2) source.file.refuse("bad_frame", 0, "the edges need a source and a target");
  names[0] = "source";
  names[1] = "target";
  EdgeCollector(source, sniff_attributes(names, options, source.file), options,
                PaymentReader::Mode::attributes, edges)
      .read();
}

EdgeList read_listed_graph(InputFile& file, const GraphOptions& options) {
  EdgeList edges;
  add_listed_nodes(*file.data->nodes, file, edges);
  read_edge_attributes(*open_source(file, {Expected::Content::edges}), options, edges);
  edges.directed = file.data->directed;
  return edges;
}

}  // namespace graphad
