#include "formats/read/text.hpp"
#include "formats/source/text_source.hpp"

namespace graphad {
namespace {

/// Calls `visit` with each key and value of a flat Python dictionary, without their quotes.
void for_each_entry(std::string_view dictionary,
                    const std::function<void(std::string_view, std::string_view)>& visit) {
  const auto unquoted = [](std::string_view text) {
    text = trimmed(text);
    if (text.starts_with("np.") && text.ends_with(')')) {  // As NumPy 2 prints its numbers.
      text.remove_suffix(1);
      text.remove_prefix(std::min(text.size(), text.find('(') + 1));
    }
    const bool quoted = text.size() >= 2 && (text[0] == '\'' || text[0] == '"');
    return quoted ? text.substr(1, text.size() - 2) : text;
  };
  std::size_t start = 1;
  std::size_t colon = 0;
  int depth = 0;
  char quote = 0;
  for (std::size_t at = 1; at < dictionary.size(); ++at) {
    const char c = dictionary[at];
    if (quote != 0) {
      if (c == quote && dictionary[at - 1] != '\\') quote = 0;
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else if (depth == 0 && c == ':' && colon < start) {
      colon = at;
    } else if (depth == 0 && (c == ',' || c == '}')) {
      if (colon >= start) {
        visit(unquoted(dictionary.substr(start, colon - start)),
              unquoted(dictionary.substr(colon + 1, at - colon - 1)));
      }
      start = at + 1;
    } else {
      depth += c == '(' || c == '[' || c == '{' ? 1 : c == ')' || c == ']' || c == '}' ? -1 : 0;
    }
  }
}

class NetworkxSource final : public Source {
 public:
  NetworkxSource(std::unique_ptr<Source> text, const Names& wanted)
      : Source(text->file), text_(std::move(text)) {
    Layout found = text_->layout();
    auto& names = found.names = {"source", "target", "weight"};
    const auto add = [&](std::string_view key, std::string_view = {}) {
      if (names.size() < 100 && std::ranges::count(names, key) == 0) names.emplace_back(key);
    };
    for (const auto& row : found.sample) for_each_entry(row[2], add);
    for (const auto& key : wanted) add(key);
    found.sample.clear();
    start(std::move(found));
  }

 private:
  struct Storage {
    Batch text;
    std::vector<std::string_view> cells;
  };

  bool read(Batch& batch) override {
    auto& storage = batch.storage<Storage>();
    if (!text_->next(storage.text)) return false;
    const auto& names = layout().names;
    storage.cells.assign(storage.text.size() * names.size(), {});
    std::string unused;
    for (Index index = 0; index < storage.text.size(); ++index) {
      const BatchRow row{storage.text, index};
      const auto cells = std::span(storage.cells).subspan(index * names.size());
      for (const Index end : {0, 1}) cells[end] = row.text(end, unused);
      for_each_entry(row.text(2, unused), [&](std::string_view key, std::string_view value) {
        const auto name = std::find(names.begin() + 2, names.end(), key);
        if (name != names.end()) cells[name - names.begin()] = value;
      });
    }
    batch.lines = storage.text.lines;
    batch.bad_rows = storage.text.bad_rows;
    batch.set_texts(storage.cells.data(), types());
    return true;
  }

  std::unique_ptr<Source> text_;
};

}  // namespace

std::unique_ptr<Source> networkx_source(std::unique_ptr<Source> text, const Names& wanted) {
  return std::make_unique<NetworkxSource>(std::move(text), wanted);
}

}  // namespace graphad
