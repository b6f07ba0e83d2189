#include "formats/read/collection.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <numeric>

#include "formats/read/numbers.hpp"
#include "formats/source/records.hpp"

namespace graphad {
namespace {

namespace fs = std::filesystem;

struct SubgraphArrays {
  std::vector<Index> node_start{0}, edge_start{0};
  std::vector<std::int32_t> source, target, node_label;
  std::vector<double> weight;

  void move_to(Value& value) {
    value.adopt("node_start", std::move(node_start));
    value.adopt("edge_start", std::move(edge_start));
    value.adopt("source", std::move(source));
    value.adopt("target", std::move(target));
    if (!weight.empty()) value.adopt("weight", std::move(weight));
    if (!node_label.empty()) value.adopt("node_label", std::move(node_label));
  }
};

std::vector<fs::path> files_in(const fs::path& folder) {
  std::error_code failure;
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder, failure)) {
    if (!entry.is_directory() && !entry.path().filename().string().starts_with('.')) {
      files.push_back(entry.path());
    }
  }
  if (failure) {
    throw Error("cannot_open",
                fmt::format("{}: cannot read the folder: {}; --graphs takes a folder",
                            folder.string(), failure.message()));
  }
  std::ranges::sort(files);
  return files;
}

/// A whole number stands for itself and any other text for its hash, so that a kind of node has the
/// same number in every folder and a model carries over.
std::int32_t kind_number(std::string_view text) {
  const double number = parse_plain_number(text);
  if (number >= 0 && number <= INT32_MAX && number == std::floor(number)) return int(number);
  return std::int32_t(crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size()) >> 1U);
}

/// The files NAME_A.txt, NAME_graph_indicator.txt and so on, which count everything from 1.
class TuFolder {
 public:
  TuFolder(std::string prefix, const ReadOptions& options, Monitor& monitor)
      : prefix_(std::move(prefix)), options_(options), monitor_(monitor) {}

  Collection read(const Names& label_columns) && {
    read_nodes();
    read_edges();
    if (has("node_labels")) {
      const auto kinds = read_column("node_labels", {std::ssize(graph_of_)}, "node");
      arrays_.node_label.resize(graph_of_.size());
      for (std::size_t node = 0; node < graph_of_.size(); ++node) {
        arrays_.node_label[arrays_.node_start[graph_of_[node]] + place_of_[node]] =
            kind_number(kinds[Index(node)]);
      }
    }
    if (has("graph_labels") && label_columns == Names{"graph_labels"}) {
      read_.labels.push_back(read_graph_labels());
    }
    for (const char* part : {"node_attributes", "edge_attributes", "edge_labels"}) {
      if (has(part)) monitor_.warn("file_unused", path_of(part) + " is not used");
    }
    arrays_.move_to(read_.arrays);
    return std::move(read_);
  }

 private:
  using Visit = std::function<void(InputFile&, Cells, Index line)>;

  [[nodiscard]] std::string path_of(const char* part) const { return prefix_ + part + ".txt"; }
  [[nodiscard]] bool has(const char* part) const { return fs::exists(path_of(part)); }

  void read_part(const char* part, const Visit& visit) {
    InputFile file(path_of(part), options_, monitor_);
    file.report.format = "TU";
    if (file.bytes.peek(3).starts_with("\xEF\xBB\xBF")) file.bytes.skip(3);
    for_each_line(file, ',', [&](Cells cells, Index line) {
      ++file.report.rows;
      visit(file, cells, line);
    });
    read_.files.push_back(file.finish());
  }

  /// From 0.
  static std::int32_t position(std::string_view text, Index most, const InputFile& file,
                               Index line) {
    const double number = parse_plain_number(text);
    if (number >= 1 && number <= double(most) && number == std::floor(number)) {
      return std::int32_t(number) - 1;
    }
    file.refuse("bad_row", line,
                fmt::format("{} is not a whole number from 1 to {}", in_quotes(text), most));
  }

  /// The file has one of these numbers of `lines`.
  CodedColumn read_column(const char* part, std::initializer_list<Index> lines, const char* noun) {
    CodedColumn column{part};
    Index rows = 0;
    read_part(part, [&](InputFile&, Cells cells, Index) { column.set(rows++, cells[0]); });
    column.codes.resize(rows, -1);
    if (std::ranges::count(lines, rows) > 0) return column;
    throw Error("files_differ", fmt::format("{}: has {} for {}", path_of(part),
                                            counted(rows, "line"), counted(*lines.begin(), noun)));
  }

  /// Line i is of graph i. Where some numbers have no nodes, the file may skip them too.
  CodedColumn read_graph_labels() {
    auto sorted = numbers_;
    std::ranges::sort(sorted);
    const Index highest = sorted.empty() ? 0 : sorted.back() + 1;
    const auto lines = read_column("graph_labels", {highest, std::ssize(sorted)}, "graph");
    CodedColumn labels{lines.name};
    for (Index graph = 0; graph < std::ssize(numbers_); ++graph) {
      const Index rank = std::ranges::lower_bound(sorted, numbers_[graph]) - sorted.begin();
      labels.set(graph, lines[lines.codes.size() == highest ? numbers_[graph] : rank]);
    }
    return labels;
  }

  void read_nodes() {
    std::vector<std::int32_t> sizes;
    read_part("graph_indicator", [&](InputFile& file, Cells cells, Index line) {
      const auto number = position(cells[0], INT32_MAX, file, line);
      const auto graph = read_.ids.add(std::to_string(number + 1));
      if (graph == std::ssize(numbers_)) numbers_.push_back(number);
      sizes.resize(read_.ids.size());
      graph_of_.push_back(graph);
      place_of_.push_back(sizes[graph]++);
    });
    for (const auto size : sizes) arrays_.node_start.push_back(arrays_.node_start.back() + size);
  }

  /// The format lists each edge in both directions.
  void read_edges() {
    std::vector<std::array<std::int32_t, 3>> edges;
    read_part("A", [&](InputFile& file, Cells cells, Index line) {
      if (cells.size() != 2) return file.reject(line, "an edge is two numbers and a comma");
      const auto from = position(cells[0], std::ssize(graph_of_), file, line);
      const auto to = position(cells[1], std::ssize(graph_of_), file, line);
      if (graph_of_[from] != graph_of_[to]) return file.reject(line, "the edge joins two graphs");
      edges.push_back({graph_of_[from], std::min(place_of_[from], place_of_[to]),
                       std::max(place_of_[from], place_of_[to])});
    });
    std::ranges::sort(edges);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    arrays_.edge_start.resize(read_.ids.size() + 1);
    for (const auto [graph, from, to] : edges) {
      ++arrays_.edge_start[graph + 1];
      arrays_.source.push_back(from);
      arrays_.target.push_back(to);
    }
    std::partial_sum(arrays_.edge_start.begin(), arrays_.edge_start.end(),
                     arrays_.edge_start.begin());
  }

  std::string prefix_;
  const ReadOptions& options_;
  Monitor& monitor_;
  Collection read_;
  SubgraphArrays arrays_;
  std::vector<std::int32_t> graph_of_, place_of_;
  std::vector<std::int32_t> numbers_;  ///< Of each graph in the files, from 0.
};

void append_kinds(SubgraphArrays& arrays, const EdgeList& edges) {
  const auto first = arrays.node_start.back();
  for (const char* name : {"node_label", "kind", "type", "label"}) {
    const auto kinds = std::ranges::find(edges.node_attributes, name, &Attribute::name);
    if (kinds == edges.node_attributes.end()) continue;
    arrays.node_label.resize(first);
    arrays.node_label.resize(first + edges.ids.size(), kind_number(kinds->fallback.value_or("0")));
    for (Index i = 0; i < kinds->values.size(); ++i) {
      arrays.node_label[first + kinds->owners[i]] = kind_number(kinds->values[i]);
    }
    return;
  }
  if (!arrays.node_label.empty()) arrays.node_label.resize(first + edges.ids.size());
}

void append_graph(SubgraphArrays& arrays, const EdgeList& edges) {
  append_kinds(arrays, edges);
  if (!edges.amount.empty() || !arrays.weight.empty()) {
    arrays.weight.resize(arrays.source.size(), 1);
    std::ranges::copy(edges.amount.span(), std::back_inserter(arrays.weight));
    arrays.weight.resize(arrays.source.size() + edges.size(), 1);
  }
  std::ranges::copy(edges.source.span(), std::back_inserter(arrays.source));
  std::ranges::copy(edges.target.span(), std::back_inserter(arrays.target));
  arrays.node_start.push_back(arrays.node_start.back() + edges.ids.size());
  arrays.edge_start.push_back(std::ssize(arrays.source));
}

/// Such as the labels or notes that are kept beside the graphs.
bool is_other_file(const fs::path& path, const Names& excluded) {
  std::error_code ignored;
  const auto name = lower_case(path.stem().string());
  return (is_in("readme license licence labels truth train test scores", name) &&
          path.extension() != ".graphml") ||
         is_in(".md .json .jsonl .html .gad", path.extension().string()) ||
         std::ranges::any_of(excluded,
                             [&](const auto& one) { return fs::equivalent(one, path, ignored); });
}

}  // namespace

Collection read_collection(const fs::path& folder, const Names& excluded,
                           const GraphOptions& graph_options, const ReadOptions& options,
                           Monitor& monitor) {
  const auto files = files_in(folder);
  for (const auto& path : files) {
    const auto name = path.string();
    if (!name.ends_with("_A.txt")) continue;
    const auto prefix = name.substr(0, name.size() - std::string_view("A.txt").size());
    return TuFolder(prefix, options, monitor).read(graph_options.label_columns);
  }

  auto two_ended = graph_options;
  two_ended.one_ended = false;
  Collection read;
  SubgraphArrays arrays;
  Names others;
  // A folder may hold thousands of files that all give the same warning.
  std::map<std::string, std::pair<std::string, Index>> warnings;
  for (const auto& path : files) {
    if (is_other_file(path, excluded)) {
      others.push_back(path.filename());
      continue;
    }
    monitor.progress(double(read.ids.size()) / double(files.size()));
    Monitor of_file({.threads = 1});
    InputFile file(path, options, of_file);
    const auto id = (path.extension() == ".gz" ? path.stem() : path).stem().string();
    if (read.ids.find(id) >= 0) {
      file.refuse("repeated_id", 0, "another file in the folder has the same name; rename one");
    }
    read.ids.add(id);
    append_graph(arrays, read_graph(file, two_ended));
    read.files.push_back(file.finish());
    for (const auto& [code, message] : of_file.warnings()) {
      ++warnings.try_emplace(code, message, 0).first->second.second;
    }
  }
  for (const auto& [code, seen] : warnings) {
    const auto& [first, count] = seen;
    monitor.warn(code,
                 count == 1 ? first : fmt::format("{} (and {} more like it)", first, count - 1));
  }
  if (read.ids.size() == 0) {
    throw Error("empty_file", folder.string() + ": the folder has no files of graphs");
  }
  if (!others.empty()) monitor.warn("file_unused", "not read as graphs: " + in_quotes(others));
  arrays.move_to(read.arrays);
  return read;
}

}  // namespace graphad
