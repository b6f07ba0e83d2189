#include "formats/read/live_rows.hpp"

#include <fmt/core.h>

#include "formats/read/text.hpp"
#include "host/json.hpp"

namespace graphad {
namespace {

/// One JSON object of plain values, each as the text that a CSV cell would hold.
class FlatObject final : public nlohmann::json_sax<Json> {
 public:
  explicit FlatObject(std::string_view line) {
    if (!Json::sax_parse(line, this) && fault.empty()) fault = "the line is not one JSON object";
  }

  bool null() override { return put(""); }
  bool boolean(bool value) override { return put(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return put(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return put(std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& text) override { return put(text); }
  bool string(string_t& value) override { return put(trimmed(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override {
    return !std::exchange(open_, true) || nested();
  }
  bool key(string_t& name) override {
    keys.push_back(name);
    return true;
  }
  bool end_object() override { return true; }
  bool start_array(std::size_t /*size*/) override { return open_ && nested(); }
  bool end_array() override { return false; }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::detail::exception& /*error*/) override {
    return false;
  }

  Texts keys;
  Texts values;
  std::string fault;

 private:
  bool put(std::string_view text) {
    values.push_back(text);
    return open_;
  }
  bool nested() {
    fault = fmt::format("{} holds a list or an object, not a plain value",
                        in_quotes(keys[keys.size() - 1]));
    return false;
  }

  bool open_ = false;
};

/// Looks past a byte-order mark and blank lines, and no further: more may be slow to come.
bool starts_as_json(ByteSource& bytes) {
  for (std::size_t seen = 0; seen < largest_field; ++seen) {
    const auto head = bytes.peek(seen + 1);
    if (head.size() <= seen) return false;
    if (std::string_view("\xEF\xBB\xBF \t\r\n").find(head[seen]) == std::string_view::npos) {
      return head[seen] == '{';
    }
  }
  return false;
}

}  // namespace

LiveRows::LiveRows(InputFile& file, Expected::Content content, const std::string& optional_key)
    : file_(file) {
  if (!starts_as_json(file.bytes)) {
    layout_ = read_layout(file, {.content = content, .live = true});
    records_.emplace(file, layout_.separator, layout_.first_line, true);
    return;
  }
  std::size_t start = 0;
  while ((start = text_.find('{')) == std::string::npos ||
         text_.find('\n', start) == std::string::npos) {
    read_text();
  }
  const FlatObject first(std::string_view(text_).substr(start, text_.find('\n', start) - start));
  if (!first.fault.empty()) {
    file.refuse("bad_row", 0, first.fault + ", and the first line must name the columns");
  }
  const auto add_column = [&](std::string_view key) {
    if (column_of_key_.try_emplace(std::string(key), layout_.width()).second)
      layout_.names.emplace_back(key);
  };
  for (Index i = 0; i < first.keys.size(); ++i) add_column(first.keys[i]);
  if (!optional_key.empty() && find_column(layout_.names, optional_key) < 0)
    add_column(optional_key);
  layout_.has_header = true;
}

bool LiveRows::next(const Visitor& visit) {
  if (records_) {
    if (!records_->next(block_)) return false;
    for (const auto& record : block_.records) visit_delimited(block_[record], record.line, visit);
    return true;
  }
  if (text_.find('\n') == std::string::npos) {
    if (ended_) return false;
    read_text();
  }
  std::size_t start = 0;
  for (std::size_t end = 0; (end = text_.find('\n', start)) != std::string::npos; start = end + 1) {
    ++line_;
    const auto line = trimmed(std::string_view(text_).substr(start, end - start));
    if (!line.empty()) visit_json(line, visit);
  }
  text_.erase(0, start);
  return true;
}

void LiveRows::visit_delimited(Cells cells, Index line, const Visitor& visit) {
  const Index width = layout_.width();
  if (line == layout_.header_line || std::ranges::equal(cells, layout_.header) ||
      std::ranges::all_of(cells, &std::string_view::empty)) {
    return;
  }
  if (is_comment(cells, layout_.separator, width)) {
    return file_.tally("comment_skipped", "skipped a comment among the rows", line);
  }
  // Empty columns at the end come and go.
  cells_.assign(cells.begin(), cells.end());
  while (std::ssize(cells_) > width && cells_.back().empty()) cells_.pop_back();
  while (std::ssize(cells_) < width && layout_.names[cells_.size()].empty()) cells_.emplace_back();
  if (std::ssize(cells_) == width) return visit(cells_, line, {});
  visit(cells, line,
        fmt::format("the row has {}, not {}", counted(std::ssize(cells), "field"), width));
}

void LiveRows::read_text() {
  file_.monitor.progress();
  const auto kept = text_.size();
  if (kept > largest_record) file_.refuse("line_too_long", line_ + 1, "the line is over 16 MiB");
  text_.resize(kept + (1 << 17));
  text_.resize(kept + file_.bytes.read(std::span(text_).subspan(kept)));
  ended_ = text_.size() == kept;
  if (ended_) text_ += '\n';
}

void LiveRows::visit_json(std::string_view line, const Visitor& visit) {
  const FlatObject object(line);
  if (!object.fault.empty()) return visit({&line, 1}, line_, object.fault);
  cells_.assign(layout_.names.size(), {});
  for (Index i = 0; i < object.keys.size(); ++i) {
    const auto found = column_of_key_.find(object.keys[i]);
    if (found == column_of_key_.end()) {
      file_.warn("column_unused", fmt::format("left out the key {}, which the first line lacks",
                                              in_quotes(object.keys[i])));
    } else if (std::exchange(cells_[found->second], object.values[i]).data() != nullptr) {
      return visit({&line, 1}, line_,
                   fmt::format("the key {} is repeated", in_quotes(found->first)));
    }
  }
  visit(cells_, line_, {});
}

}  // namespace graphad
