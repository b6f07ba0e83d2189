#include "tests/fuzz/targets.hpp"

#include <unistd.h>
#include <zlib.h>

#include <cmath>
#include <fstream>

#include "formats/model_file.hpp"
#include "formats/read/collection.hpp"
#include "formats/read/graph_value.hpp"
#include "formats/read/labels.hpp"
#include "formats/read/payment_reader.hpp"
#include "formats/read/table_encoding.hpp"
#include "graph/payments_view.hpp"
#include "host/json.hpp"
#include "jobs/input/load.hpp"
#include "jobs/option_table.hpp"

namespace graphad::fuzz {
namespace {

void promise(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

template <class Work>
void unless_refused(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    promise(error.kind() == Error::Kind::input, "bad bytes are the user's mistake");
  }
}

/// The last byte chooses the options, and a line end chooses the defaults.
struct Sample {
  explicit Sample(std::string_view bytes)
      : choice(bytes.empty() ? 0U : static_cast<unsigned char>(bytes.back() ^ '\n')),
        file("sample", {std::string(bytes)},
             {.encoding = choice == 0xFF ? "utf-16" : "",
              .skip_invalid = (choice & 1U) != 0,
              .header = Header((choice >> 1U) % 3),
              .decimal = DecimalMark((choice >> 3U) % 3),
              .date_order = DateOrder((choice >> 5U) % 3)},
             monitor) {}

  unsigned choice;
  Monitor monitor{{.threads = 1}};
  InputFile file;
};

bool all_finite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

void check_labels(const CodedColumn& texts, const std::shared_ptr<const Rows>& rows,
                  Monitor& monitor) {
  const auto value = labels_of(texts, "", rows, monitor);
  const auto labels = value.labels();
  promise(labels.classes.size() >= 2 && labels.positive < labels.classes.size(), "two classes");
  for (const auto label : labels.label) promise(label < labels.classes.size(), "a known class");
}

void check_table(const Table& table, const IdTable& ids, Monitor& monitor) {
  const auto rows = std::make_shared<Rows>();
  for (Index row = 0; row < ids.size(); ++row) rows->ids.push_back(ids[row]);
  for (const auto& column : table.labels) check_labels(column, rows, monitor);
  const auto saved = TableEncoding::learn(table.columns, ids.size(), {}, {}, monitor).save();
  const auto features = TableEncoding::of(saved).encode(table.columns, rows, monitor);
  promise(all_finite(features.features().values.flat()), "finite features");
}

void check_value(EdgeList& edges) {
  const Index size = edges.size();
  const auto rows = std::make_shared<const Rows>(Rows{"rows", std::move(edges.ids).release()});
  const auto value = graph_value(edges, rows, {});
  const auto payments = PaymentsView::of(value, value.row_count());
  promise(payments.size() == size && edges.origins.size() == value.graph().edges(), "all payments");
  for (const auto& column : payments.columns) {
    for (const auto code : column.codes) promise(code < column.categories.size(), "a category");
  }
}

/// As a stream reads, with the function that `reader_of` makes for the source.
template <class Reader>
void check_live(std::string_view bytes, Expected::Content content, const Reader& reader_of) {
  unless_refused([&] {
    Sample sample(bytes);
    const auto source = open_source(sample.file, {.content = content, .live = true}, {"label"});
    auto read_row = reader_of(*source, sample.choice);
    Index line = 0;
    for (Batch batch; source->next(batch);) {
      visit_rows(
          batch,
          [&](const BatchRow& row) {
            promise(std::exchange(line, row.line()) < row.line(), "rows in order");
            read_row(row);
          },
          [&](const BadRow& row) {
            promise(std::exchange(line, row.line) < row.line, "a bad row in its place");
          });
    }
  });
}

auto live_payments(const Source& source, unsigned choice) {
  using Mode = PaymentReader::Mode;
  auto layout = source.layout();
  layout.sample.clear();
  const auto reader =
      std::make_shared<PaymentReader>(source, sniff_schema(layout, {}, source.file), GraphOptions{},
                                      choice % 4 < 2 ? Mode::live_dates : Mode::live_steps);
  return [reader](const BatchRow& row) {
    RowPayment payment;
    if (!reader->read(row, payment)) return;
    promise(!payment.payer.empty() || !payment.payee.empty(), "one end at least");
    promise(all_finite(std::array{payment.amount, payment.count, payment.time}), "finite figures");
  };
}

auto live_cells(const Source& source, unsigned /*choice*/) {
  return [&source](const BatchRow& row) {
    const auto cells = row.texts();
    promise(cells.size() == source.layout().names.size(), "a cell for each column");
    for (const auto& cell : cells) promise(valid_text_length(cell) == cell.size(), "text");
  };
}

void check_graph(std::string_view bytes) {
  unless_refused([&] {
    Sample sample(bytes);
    auto graph = read_graph(sample.file, {.label_columns = {"label"}});
    sample.file.finish();
    promise(graph.target.size() == graph.size() && graph.origins.size() == graph.size(), "sizes");
    for (const auto* values : {&graph.amount, &graph.count, &graph.time}) {
      promise(values->empty() || values->size() == graph.size(), "a value for each edge");
      promise(all_finite(values->span()), "finite values");
    }
    for (Index edge = 0; edge < graph.size(); ++edge) {
      promise(std::max(graph.source[edge], graph.target[edge]) >= 0, "one end at least");
      for (const auto end : {graph.source[edge], graph.target[edge]}) {
        if (end == EdgeList::outside) continue;
        promise(end >= 0 && end < graph.ids.size() && !graph.ids[end].empty(), "a named node");
      }
      promise(graph.origins.at(edge).line > 0, "a line");
    }
    const TableOptions options{.label_columns = {"label"}};
    check_table(table_of(graph.node_attributes, graph.ids.size(), options, sample.monitor),
                graph.ids, sample.monitor);
    for (const auto& column : graph.labels) {
      std::ignore = labels_of_ends(column, graph, "", sample.monitor);
    }
    check_value(graph);
  });
}

std::filesystem::path new_folder() {
  auto folder =
      std::filesystem::temp_directory_path() / ("graphad-fuzz-" + std::to_string(getpid()));
  std::filesystem::create_directory(folder);
  return folder;
}

void check_dataset(const Dataset& dataset) {
  const Index rows = dataset.rows->ids.size();
  const auto names_rows = [&](std::span<const std::int32_t> numbers) {
    return std::ranges::all_of(numbers, [&](Index row) { return row >= 0 && row < rows; });
  };
  for (const auto& [name, value] : dataset.values) {
    if (value.type == "graph") {
      const auto graph = value.graph();
      promise(names_rows(graph.source) && names_rows(graph.target), "edges between rows");
      promise(all_finite(graph.weight) && all_finite(graph.time), "finite payments");
    }
    if (value.type == "links")
      promise(names_rows(value.vector<std::int32_t>("account")), "holders");
    if (value.type == "features") promise(all_finite(value.features().values.flat()), "features");
  }
  std::ignore = pretty(*dataset.description);
}

void check_folder(std::string_view bytes) {
  const auto folder = new_folder();
  auto parts = pieces_of(bytes, '\f');
  parts.resize(3);
  const std::array names{"X_A.txt", "X_graph_indicator.txt", "X_node_labels.txt"};
  for (std::size_t i = 0; i < names.size(); ++i) std::ofstream(folder / names[i]) << parts[i];
  unless_refused([&] {
    Sample sample(bytes);
    const auto read = read_collection(folder, {}, {}, sample.file.options, sample.monitor);
    const auto nodes = read.arrays.vector<Index>("node_start");
    const auto starts = read.arrays.vector<Index>("edge_start");
    const auto targets = read.arrays.vector<std::int32_t>("target");
    for (Index graph = 0; graph < read.ids.size(); ++graph) {
      for (Index edge = starts[graph]; edge < starts[graph + 1]; ++edge) {
        promise(targets[edge] < nodes[graph + 1] - nodes[graph], "an edge inside its graph");
      }
    }
  });
  std::filesystem::remove_all(folder);
}

}  // namespace

void edges(std::string_view bytes) {
  check_graph(bytes);
  check_live(bytes, Expected::Content::edges, live_payments);
}

void tables(std::string_view bytes) {
  if (std::ranges::count(bytes, '\f') == 2) return check_folder(bytes);
  check_live(bytes, Expected::Content::table, live_cells);
  unless_refused([&] {
    Sample sample(bytes);
    const auto table = read_table(sample.file, {.label_columns = {"label"}});
    check_table(table, table.ids, sample.monitor);
  });
  unless_refused([&] {
    Sample sample(bytes);
    IdTable ids;
    LabelTexts labels;
    read_labels(sample.file, {}, ids, true, labels);
    const auto rows = std::make_shared<const Rows>(Rows{"rows", std::move(ids).release()});
    for (const auto& column : labels.columns) check_labels(column, rows, sample.monitor);
  });
}

void inputs(std::string_view bytes) {
  const auto parts = pieces_of(bytes, '\f');
  if (parts.empty() || parts.size() > 10) return;
  unless_refused([&] {
    const auto given = parse_json(parts[0], "sample");
    const auto folder = new_folder();
    const std::shared_ptr<void> removal(nullptr,
                                        [&](void*) { std::filesystem::remove_all(folder); });
    const auto input = complete_input(given, folder, "sample");
    // A mutated path must not lead to the machine's own files, or wait on standard input.
    for (const auto& [option, path] : files_read({{"input", input}})) {
      if (path.parent_path() != folder) return;
    }
    for (std::size_t i = 1; i < parts.size(); ++i) {
      std::ofstream(folder / std::string(1, char('a' + i - 1))) << parts[i];
    }
    Monitor monitor({.threads = 1});
    check_dataset(load_input(input, monitor));
  });
}

void model(std::string_view bytes) {
  unless_refused([&] { std::ignore = parse_model_file(bytes, "sample"); });
  // With a right checksum, or no mutation would get past it.
  std::string sealed(bytes);
  const auto checksum =
      std::uint32_t(crc32_z(0, reinterpret_cast<const Bytef*>(sealed.data()), sealed.size()));
  sealed.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
  unless_refused([&] {
    for (const auto& [owner, part] : parse_model_file(sealed, "sample").parts) {
      if (owner == "input") std::ignore = TableEncoding::of(part).feature_names();
    }
  });
}

}  // namespace graphad::fuzz
