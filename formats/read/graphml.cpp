#include <fmt/core.h>

#include "formats/read/graph_formats.hpp"
#include "formats/read/text.hpp"
#include "formats/read/xml_reader.hpp"

namespace graphad {
namespace {

/// The attributes of nodes, or of edges, by the id of their key. Keys may be declared after their
/// data, or never, so values stay text until the file ends.
struct KeyedAttributes {
  IdTable keys;
  std::vector<Attribute> attributes;
  std::vector<bool> unwanted;

  std::int32_t add(std::string_view key) {
    const auto number = keys.add(key);
    if (number == std::ssize(attributes)) {
      attributes.push_back({std::string(key)});
      unwanted.push_back(false);
    }
    return number;
  }

  /// Those that have any value. NetworkX writes a key for each type that an attribute takes, so
  /// keys of one name are merged.
  std::vector<Attribute> release() && {
    std::vector<Attribute> merged;
    IdTable names;
    for (std::size_t key = 0; key < attributes.size(); ++key) {
      auto& attribute = attributes[key];
      if (unwanted[key] || (attribute.owners.empty() && !attribute.fallback)) continue;
      const auto number = names.add(attribute.name);
      if (number == std::ssize(merged)) {
        merged.push_back(std::move(attribute));
        continue;
      }
      for (Index i = 0; i < attribute.values.size(); ++i) {
        merged[number].add(attribute.owners[i], attribute.values[i]);
      }
      if (attribute.fallback) merged[number].fallback = attribute.fallback;
    }
    return merged;
  }
};

/// The edges as a table of their ends and their attributes.
class GraphmlEdges final : public Source {
 public:
  GraphmlEdges(InputFile& its_file, const EdgeList& found, std::vector<Attribute> attributes)
      : Source(its_file), found_(found), attributes_(std::move(attributes)) {
    Names names{"source", "target"};
    for (const auto& attribute : attributes_) {
      names.push_back(attribute.name);
      auto& places = places_.emplace_back(found.size(), -1);
      std::int32_t place = 0;
      for (const Index owner : attribute.owners) places[owner] = place++;
    }
    std::vector kinds(names.size(), ColumnType::text);
    kinds[0] = kinds[1] = ColumnType::category;
    start("GraphML", std::move(names), std::move(kinds), false);
  }

 private:
  bool read(Batch& batch) override {
    const Index width = std::ssize(types());
    const Index count = std::min(found_.size() - next_, 1 + (1 << 14) / width);
    auto& cells = batch.storage<std::vector<std::string_view>>();
    cells.assign(count * width, {});
    batch.lines.resize(count);
    for (Index row = 0; row < count; ++row) {
      batch.lines[row] = found_.origins.at(next_ + row).line;
      for (Index i = 0; i < std::ssize(attributes_); ++i) {
        const auto& attribute = attributes_[i];
        auto& cell = cells[row * width + 2 + i];
        if (attribute.fallback) cell = *attribute.fallback;
        if (const auto place = places_[i][next_ + row]; place >= 0) cell = attribute.values[place];
      }
    }
    batch.set_texts(cells.data(), types());
    for (const int end : {0, 1}) {
      batch.columns[end].codes =
          (end == 0 ? found_.source : found_.target).span().subspan(next_, count);
      batch.columns[end].categories = found_.ids.texts();
    }
    next_ += count;
    return count > 0;
  }

  const EdgeList& found_;
  std::vector<Attribute> attributes_;
  std::vector<std::vector<std::int32_t>> places_;  ///< Of each edge's value in each attribute.
  Index next_ = 0;
};

class GraphmlReader final : XmlReader {
 public:
  GraphmlReader(InputFile& its_file, const GraphOptions& options)
      : XmlReader(its_file), options_(options) {
    found_.origins.begin_file(file.report.path);
  }

  EdgeList read() && {
    parse();
    file.report.format = "GraphML";
    declared_.resize(found_.ids.size());
    if (const auto count = std::ranges::count(declared_, false); count > 0) {
      file.warn("nodes_added",
                fmt::format("added {} that only edges name", counted(count, "node")));
    }
    settle_direction(edges_, directed_, undirected_, file);
    for (Index node = 0; node < found_.ids.size(); ++node) edges_.ids.add(found_.ids[node]);
    if (found_.size() > 0) add_edges(std::move(edge_keys_).release());
    edges_.node_attributes = std::move(node_keys_).release();
    prefer_names();
    return std::move(edges_);
  }

 private:
  enum class Element : std::uint8_t { root, key, fallback, graph, node, edge, data, other };
  struct Open {
    Element element = Element::other;
    Index item = 0;  ///< The node, the edge, or the key of the data.
    Index line = 0;
    std::optional<bool> directed{};
  };

  void on_start(std::string_view name, Attributes attributes) override {
    name.remove_prefix(name.find(':') + 1);  // Any namespace prefix.
    if (open_.empty()) {
      if (name != "graphml") {
        file.refuse(
            "unknown_format", line(),
            fmt::format("this XML starts with {} and not \"graphml\"; save it as GraphML or CSV",
                        in_quotes(name)));
      }
      return open_.push_back({Element::root});
    }
    const Open parent = open_.back();
    Open opened{Element::other, 0, parent.line, parent.directed};
    if (parent.element == Element::data || parent.element == Element::fallback) {
      // Markup inside a value is a drawing, as yEd writes it.
      static_cast<void>(take_text());
      open_.back().element = Element::other;
    } else if (parent.element != Element::other) {
      start(name, attributes, parent, opened);
    }
    open_.push_back(opened);
  }

  void start(std::string_view name, Attributes attributes, const Open& parent, Open& opened) {
    if (name == "data") {
      start_data(attributes, parent, opened);
    } else if (name == "edge") {
      start_edge(attributes, opened);
    } else if (name == "node") {
      start_node(attributes, opened);
    } else if (name == "key") {
      start_key(attributes, opened);
    } else if (name == "default" && parent.element == Element::key) {
      opened.element = Element::fallback;
      begin_text();
    } else if (name == "graph") {
      opened.element = Element::graph;
      if (const char* kind = attributes.find("edgedefault"))
        opened.directed = lower_case(kind) != "undirected";
      if (parent.element == Element::root && !edges_.directed) edges_.directed = opened.directed;
      if (graphs_++ > 0)
        file.tally("graphs_joined", "joined a nested or further graph to the first", line());
    } else if (name == "hyperedge") {
      file.tally("hyperedges_skipped", "left out a hyperedge", line());
    }
  }

  void start_key(Attributes attributes, Open& opened) {
    const char* id = attributes.find("id");
    if (id == nullptr) return;
    const char* name = attributes.find("attr.name");
    const char* domain = attributes.find("for");
    const bool drawing =
        attributes.find("yfiles.type") != nullptr || attributes.find("y:attr.uri") != nullptr;
    opened.element = Element::key;
    declaring_.clear();
    for (auto* keys : {&node_keys_, &edge_keys_}) {
      const bool of_nodes = keys == &node_keys_;
      if (domain != nullptr && !is_in(of_nodes ? "node all" : "edge all", domain)) continue;
      const auto key = add_key(*keys, id);
      if (name != nullptr && *name != 0) keys->attributes[key].name = name;
      keys->unwanted[key] = drawing;
      declaring_.emplace_back(keys, key);
    }
  }

  std::int32_t add_key(KeyedAttributes& keys, std::string_view id) const {
    const auto key = keys.add(id);
    if (key >= most_columns)
      file.refuse("too_large", line(), "there are more than 100,000 keys, the limit");
    return key;
  }

  void start_node(Attributes attributes, Open& opened) {
    const char* id = attributes.find("id");
    opened.line = line();
    if (id == nullptr || *id == 0) return file.reject(opened.line, "the node has no id");
    opened.element = Element::node;
    opened.item = found_.ids.add(id);
    declared_.resize(found_.ids.size());
    if (declared_[opened.item])
      file.tally("node_repeated", "merged a node with an earlier one of the same id", opened.line);
    declared_[opened.item] = true;
  }

  void start_edge(Attributes attributes, Open& opened) {
    const char* source = attributes.find("source");
    const char* target = attributes.find("target");
    opened.line = line();
    if (source == nullptr || target == nullptr || *source == 0 || *target == 0) {
      return file.reject(opened.line, "the edge lacks a source or a target");
    }
    if (found_.size() == INT32_MAX) {
      file.refuse("too_large", opened.line, "there are more than 2^31 - 1 edges, the limit");
    }
    opened.element = Element::edge;
    opened.item = found_.size();
    found_.source.push_back(found_.ids.add(source));
    found_.target.push_back(found_.ids.add(target));
    found_.origins.add(opened.line);
    if (const char* id = attributes.find("id")) found_.origins.set_id(id);
    const char* own = attributes.find("directed");
    const auto directed = own != nullptr ? is_in("true 1", lower_case(own)) : opened.directed;
    if (directed) ++(*directed ? directed_ : undirected_);
  }

  void start_data(Attributes attributes, const Open& parent, Open& opened) {
    const char* id = attributes.find("key");
    if (id == nullptr || (parent.element != Element::node && parent.element != Element::edge))
      return;
    auto& keys = parent.element == Element::node ? node_keys_ : edge_keys_;
    opened.item = add_key(keys, id);
    if (keys.unwanted[opened.item]) return;
    opened.element = Element::data;
    begin_text();
  }

  void on_end() override {
    const Open closed = open_.back();
    open_.pop_back();
    if (closed.element == Element::data) {
      const auto& owner = open_.back();
      auto& keys = owner.element == Element::node ? node_keys_ : edge_keys_;
      if (const auto text = take_text(); !text.empty())
        keys.attributes[closed.item].add(owner.item, text);
    } else if (closed.element == Element::fallback) {
      const auto text = take_text();
      for (const auto& [keys, key] : declaring_) {
        if (!text.empty()) keys->attributes[key].fallback = text;
      }
    }
  }

  /// A column is dense, so an attribute that few edges have is kept only for a purpose.
  [[nodiscard]] bool is_worth_a_column(const Attribute& attribute) const {
    const auto is_in_list = [&](const Names& wanted) {
      return std::ranges::any_of(wanted, [&](const std::string& name) {
        return plain_name(name.substr(0, name.find_first_of("=!<>"))) == plain_name(attribute.name);
      });
    };
    return 20 * attribute.values.size() >= found_.size() || has_role(attribute.name) ||
           is_in_list(options_.label_columns) || is_in_list(options_.where) ||
           is_in_list(options_.keep) || std::ranges::any_of(options_.columns, is_in_list);
  }

  void add_edges(std::vector<Attribute> attributes) {
    if (std::ssize(attributes) * found_.size() > 1 << 22) {
      std::erase_if(attributes, [&](const Attribute& one) { return !is_worth_a_column(one); });
    }
    // An attribute that names the payments counts for more than the element's own id.
    const auto is_id = [](const Attribute& one) { return plain_name(one.name) == "id"; };
    const bool own_ids = found_.origins.has_ids() && std::ranges::none_of(attributes, is_id);
    if (own_ids) add_own_ids(attributes);
    GraphmlEdges source(file, found_, std::move(attributes));
    read_edge_attributes(source, options_, edges_);
    if (own_ids) std::erase_if(edges_.columns, [](const auto& one) { return one.name == "id"; });
  }

  void add_own_ids(std::vector<Attribute>& attributes) const {
    auto& ids = attributes.emplace_back("id");
    for (Index edge = 0; edge < found_.size(); ++edge) ids.add(edge, found_.origins.at(edge).id);
  }

  /// igraph and graph-tool number the nodes n0, n1... and keep the user's ids in "name".
  void prefer_names() {
    const auto name = std::ranges::find(edges_.node_attributes, "name", &Attribute::name);
    if (name == edges_.node_attributes.end() || name->values.size() != edges_.ids.size()) return;
    IdTable names;
    for (Index node = 0; node < edges_.ids.size(); ++node) {
      if (name->owners[node] != node || edges_.ids[node] != fmt::format("n{}", node) ||
          names.add(name->values[node]) != node) {
        return;
      }
    }
    edges_.ids = std::move(names);
    file.report.roles.emplace_back("node id", Names{"name"});
    file.warn("names_as_ids",
              "the nodes are only numbered n0, n1..., so their \"name\" is used as their id");
  }

  const GraphOptions& options_;
  EdgeList found_;  ///< Before the edges' values are checked.
  EdgeList edges_;
  KeyedAttributes node_keys_, edge_keys_;
  std::vector<std::pair<KeyedAttributes*, std::int32_t>> declaring_;
  std::vector<Open> open_;
  std::vector<bool> declared_;
  Index graphs_ = 0;
  Index directed_ = 0;
  Index undirected_ = 0;
};

}  // namespace

bool starts_like_xml(std::string_view head) {
  std::string narrow;  // The same for UTF-16.
  std::ranges::copy_if(head, std::back_inserter(narrow),
                       [](char c) { return static_cast<signed char>(c) > 0; });
  const auto line = std::string_view(narrow).substr(0, narrow.find_first_of("\r\n"));
  return line.starts_with("<?") || line.starts_with("<!") ||
         (line.starts_with('<') && (line.find("graphml") != std::string_view::npos ||
                                    line.find("xmlns") != std::string_view::npos ||
                                    line.find_first_of(",;\t| ") == std::string_view::npos));
}

EdgeList read_graphml(InputFile& file, const GraphOptions& options) {
  // A declaration must come first, and a copied file often has a blank line above it.
  const auto head = file.bytes.peek(1);
  file.bytes.skip(std::min(head.find_first_not_of(" \t\r\n"), head.size()));
  return GraphmlReader(file, options).read();
}

}  // namespace graphad
