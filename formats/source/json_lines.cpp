#include "formats/source/json_lines.hpp"

#include <fmt/core.h>

#include "formats/read/text.hpp"
#include "host/json.hpp"

namespace graphad {
namespace {

constexpr std::string_view json_padding = "\xEF\xBB\xBF \t\r\n";

/// Blank, a comment, or a Markdown fence.
bool holds_no_row(std::string_view line) {
  return line.empty() || line.starts_with('#') || line.starts_with("//") || line.starts_with("```");
}

/// Python writes a missing number as NaN, which JSON does not allow.
std::string with_null_for_nan(std::string_view line) {
  std::string mended;
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (!quoted && line.substr(at, 3) == "NaN") {
      mended += "null";
      at += 2;
      continue;
    }
    quoted = quoted != (line[at] == '"');
    if (line[at] == '\\' && at + 1 < line.size()) mended += line[at++];
    mended += line[at];
  }
  return mended;
}

/// The keys of one JSON object, with those of inner objects after a dot, and their values.
class FlatObject final : public nlohmann::json_sax<Json> {
 public:
  enum class Kind : std::uint8_t { plain, list, object };

  FlatObject(std::string_view line, DecimalMark mark) : mark_(mark) {
    std::string mended;
    if (line.find("NaN") != std::string_view::npos) line = mended = with_null_for_nan(line);
    // The parser would take a NUL for the end of the line.
    if (valid_text_length(line) < line.size()) {
      fault = "the line is not UTF-8 text (--encoding names another, such as windows-1252)";
    } else if ((!line.starts_with('{') || !Json::sax_parse(line, this)) && fault.empty()) {
      fault = "the line is not one JSON object";
    }
  }

  bool null() override { return put(""); }
  bool boolean(bool value) override { return put(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return put(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return put(std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& text) override {
    auto written = text;
    // The parser writes the point as the program's locale does.
    const auto is_mark = [](char c) { return c == '.' || c == ','; };
    std::ranges::replace_if(written, is_mark, mark_ == DecimalMark::comma ? ',' : '.');
    return put(written);
  }
  bool string(string_t& value) override { return put(trimmed(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool key(string_t& name) override {
    if (in_list_ == 0) path_.replace(starts_.back(), std::string::npos, name);
    return true;
  }
  bool start_object(std::size_t /*size*/) override {
    // Each key repeats those around it, so long or deep ones must not be followed.
    constexpr std::size_t longest_path = 100;
    if (in_list_ > 0 || path_.size() > longest_path) return start_array(0);
    if (!starts_.empty()) {
      put("", Kind::object);
      path_ += '.';
    }
    starts_.push_back(path_.size());
    return true;
  }
  bool end_object() override {
    if (in_list_ > 0) return end_array();
    starts_.pop_back();
    return true;
  }
  bool start_array(std::size_t /*size*/) override {
    put("", Kind::list);
    constexpr Index deepest = 256;
    if (++in_list_ > deepest) fault = "the line is nested more than 256 deep, the limit";
    return fault.empty();
  }
  bool end_array() override {
    --in_list_;
    return true;
  }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::detail::exception& /*error*/) override {
    return false;
  }

  Texts keys;
  Texts values;
  std::vector<Kind> kinds;
  std::string fault;

 private:
  bool put(std::string_view text, Kind kind = Kind::plain) {
    if (in_list_ > 0) return true;
    keys.push_back(path_);
    values.push_back(text);
    kinds.push_back(kind);
    return true;
  }

  DecimalMark mark_;
  std::string path_;
  std::vector<std::size_t> starts_;  ///< In `path_`, of the key in each open object.
  Index in_list_ = 0;
};

class JsonLinesSource final : public Source {
 public:
  JsonLinesSource(InputFile& its_file, bool live, const Names& wanted)
      : Source(its_file), live_(live) {
    find_columns();
    const auto has = [&](const std::string& key) { return find_column(names_, key) >= 0; };
    for (const auto& key : wanted) {
      if (live && !has(key)) column_of(key);
    }
    // In a ranking of ours, only the rows that have a verdict need say so.
    if (!live && has("id") && has("score") && has("rank")) column_of("verdict");
    start(json_lines_format, names_, found_types_, live);
  }

 private:
  struct Storage {
    Texts texts;
    std::vector<std::string_view> cells;
  };

  /// Line `number`, which starts at `from` in what is left of the file, with its end. Empty if the
  /// file has ended.
  std::string_view peek_line(std::size_t from, Index number) {
    for (std::size_t searched = from;;) {
      const auto seen = file.bytes.peek(searched + 1);
      const auto end = std::min(seen.find('\n', searched), seen.size());
      if (end - from > largest_field) {
        file.refuse("too_large", number, "a line of JSON is longer than 1 MiB, which is the limit");
      }
      if (end < seen.size() || seen.size() == searched) return seen.substr(from, end + 1 - from);
      searched = seen.size();
    }
  }

  Index column_of(std::string_view key) {
    const Index column = keys_.add(key);
    if (column == std::ssize(names_)) {
      names_.emplace_back(key);
      found_types_.push_back(ColumnType::text);
    }
    return column;
  }

  void find_columns() {
    std::vector<bool> filled;
    Index objects = 0;
    Index fullest = 0;
    std::size_t from = 0;
    for (Index number = 1; objects == 0 || (!live_ && from < largest_field); ++number) {
      const auto line = peek_line(from, number);
      if (line.empty()) break;
      from += line.size();
      if (holds_no_row(trimmed(line))) continue;
      const FlatObject object(trimmed(line), file.options.decimal);
      if (objects++ == 0 && !object.fault.empty()) refuse_document(number, object.fault);
      if (!object.fault.empty()) continue;
      fullest = std::max(fullest, object.keys.size());
      for (Index i = 0; i < object.keys.size(); ++i) {
        const Index column = column_of(object.keys[i]);
        filled.resize(names_.size());
        filled[column] = filled[column] || !object.values[i].empty();
        if (object.kinds[i] != FlatObject::Kind::plain) found_types_[column] = ColumnType::nested;
        if (filled[column]) found_types_[column] = ColumnType::text;
      }
    }
    if (!live_ && objects == 1 && std::ranges::count(found_types_, ColumnType::nested) > 0) {
      refuse_document(0, "it is one object that holds others");
    }
    if (std::ssize(names_) > 1000 + 10 * fullest) {
      file.refuse("too_large", 0,
                  fmt::format("its lines have {} different keys, and at most {} each; give them "
                              "the same keys",
                              names_.size(), fullest));
    }
  }

  [[noreturn]] void refuse_document(Index line, std::string_view fault) const {
    file.refuse("unknown_format", line,
                fmt::format("this is JSON, but not JSON Lines: {}; write one object on each line, "
                            "or save it as CSV",
                            fault));
  }

  bool read(Batch& batch) override {
    constexpr Index batch_cells = 1 << 14;
    file.monitor.progress(file.bytes.fraction());
    auto& storage = batch.storage<Storage>();
    storage.texts = {};
    batch.lines.clear();
    std::size_t bytes = 0;
    while (storage.texts.size() < batch_cells && bytes < largest_field) {
      if (live_ && bytes > 0 && file.bytes.peek(0).find('\n') == std::string_view::npos) break;
      const auto line = peek_line(0, ++line_);
      if (line.empty()) break;
      bytes += line.size();
      if (const auto text = trimmed(line); !holds_no_row(text)) {
        begun_ = true;
        auto fault = add_row(FlatObject(text, file.options.decimal), storage.texts);
        if (fault.empty()) {
          batch.lines.push_back(line_);
        } else {
          batch.bad_rows.push_back({batch.size(), line_, std::move(fault), {std::string(text)}});
        }
      } else if (!text.empty() && !text.starts_with('`') && begun_) {
        file.tally("comment_skipped", "skipped a comment among the rows", line_);
      }
      file.bytes.skip(line.size());
    }
    storage.cells.resize(storage.texts.size());
    for (Index i = 0; i < storage.texts.size(); ++i) storage.cells[i] = storage.texts[i];
    batch.set_texts(storage.cells.data(), types());
    return bytes > 0;
  }

  /// Adds a cell for each column, or else returns what is wrong.
  std::string add_row(const FlatObject& object, Texts& cells) {
    if (!object.fault.empty()) return object.fault;
    places_.assign(names_.size(), -1);
    for (Index i = 0; i < object.keys.size(); ++i) {
      const auto key = object.keys[i];
      const Index column = keys_.find(key);
      if (column < 0) {
        leave_out(key);
      } else if (std::exchange(places_[column], i) >= 0) {
        return fmt::format("the key {} is repeated", in_quotes(key));
      } else if (object.kinds[i] != FlatObject::Kind::plain &&
                 types()[column] == ColumnType::text) {
        return fmt::format("{} holds a list or an object, not a plain value", in_quotes(key));
      } else if (types()[column] == ColumnType::nested && !object.values[i].empty()) {
        return fmt::format("{} holds a plain value, and a list or an object above", in_quotes(key));
      } else if (object.values[i].find('\0') != std::string_view::npos) {
        return fmt::format("{} holds a NUL, which is not text", in_quotes(key));
      }
    }
    for (const Index place : places_) cells.push_back(place < 0 ? "" : object.values[place]);
    return {};
  }

  void leave_out(std::string_view key) {
    constexpr Index most_named = 10;
    if (left_out_.size() == most_named || left_out_.find(key) >= 0) return;
    left_out_.add(key);
    file.warn("column_unused",
              fmt::format("left out the key {} of line {}, which the first {}", in_quotes(key),
                          line_, live_ ? "line lacks" : "lines lack"));
  }

  bool live_;
  bool begun_ = false;
  Names names_;
  std::vector<ColumnType> found_types_;
  IdTable keys_;
  IdTable left_out_;
  std::vector<Index> places_;  ///< Of each column's key in the object at hand.
  Index line_ = 0;
};

}  // namespace

bool starts_as_json_lines(ByteSource& bytes) {
  bool opened = false;
  bool in_comment = false;
  for (std::size_t seen = 0; seen < largest_field; ++seen) {
    const auto head = bytes.peek(seen + 1);
    if (head.size() <= seen) return false;
    const char c = head[seen];
    in_comment =
        in_comment ? c != '\n' && c != '\r'
                   : !opened && (c == '#' || c == '`' ||
                                 (c == '/' && bytes.peek(seen + 2).substr(seen).starts_with("//")));
    if (in_comment || (opened ? " \t" : json_padding).find(c) != std::string_view::npos) continue;
    // A brace alone may start an id, such as a GUID.
    if (opened || c != '{') return opened && c == '"';
    opened = true;
  }
  return false;
}

std::unique_ptr<Source> json_lines_source(InputFile& file, bool live, const Names& wanted) {
  return std::make_unique<JsonLinesSource>(file, live, wanted);
}

}  // namespace graphad
