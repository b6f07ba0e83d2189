#include "formats/read/id_rows.hpp"

#include <fmt/core.h>

#include <set>

#include "formats/read/text.hpp"
#include "host/json.hpp"

namespace graphad {
namespace {

/// With its line end, if it has one; empty at the end of the file.
std::string_view peek_json_line(InputFile& file, Index line) {
  for (std::size_t size = 1;;) {
    const auto seen = file.bytes.peek(size);
    if (const auto end = seen.find('\n'); end != std::string_view::npos) {
      return seen.substr(0, end + 1);
    }
    if (seen.size() < size) return seen;
    if (seen.size() > largest_field) {
      file.refuse("too_large", line, "a line of JSON is longer than 1 MiB, which is the limit");
    }
    size = 2 * seen.size();
  }
}

Json parse_json_line(std::string_view text, const InputFile& file, Index line) {
  auto object = parse_json(text, fmt::format("{}:{}", file.bytes.name(), line));
  if (!object.is_object()) file.refuse("bad_json", line, "each line must be an object {...}");
  return object;
}

void for_each_json_line(InputFile& file, const Names& names, const RowVisitor& visit) {
  Names texts(names.size());
  std::vector<std::string_view> cells(names.size());
  for (Index line = 1;; ++line) {
    file.monitor.progress();
    const auto text = peek_json_line(file, line);
    if (text.empty()) return;
    if (!trimmed(text).empty()) {
      const auto object = parse_json_line(text, file, line);
      for (std::size_t i = 0; i < names.size(); ++i) {
        const auto value = object.value(names[i], Json());
        texts[i] = value.is_string() ? value.get<std::string>()
                   : value.is_null() ? ""
                                     : value.dump();
        cells[i] = texts[i];
      }
      visit(cells, line);
    }
    file.bytes.skip(text.size());
  }
}

/// The first of the columns that name the most different `ids` in the sample.
Index column_of_known_ids(const Layout& layout, const IdTable& ids) {
  Index best = 0;
  std::size_t most = 0;
  for (Index column = 0; column < layout.width(); ++column) {
    std::set<std::int32_t> found{-1};
    for (const auto& row : layout.sample) found.insert(ids.find(row[column]));
    if (found.size() <= most || is_label_name(layout.names[column])) continue;
    best = column;
    most = found.size();
  }
  return best;
}

}  // namespace

IdRows::IdRows(InputFile& file, const IdTable* ids) : file_(file), ids_(ids) {
  if (const auto head = trimmed(file.bytes.peek(64).substr(0, 64));
      head.starts_with('{') && trimmed(head.substr(1)).starts_with('"')) {
    names_ = keys_of(parse_json_line(peek_json_line(file, 1), file, 1));
    // Only the rows that have a verdict need say so.
    if (is_ranking() && find_column(names_, "verdict") < 0) names_.emplace_back("verdict");
    file.report.format = "JSON Lines";
  } else {
    names_ = delimited_.emplace(file, Expected{Expected::Content::list, ids}).layout().names;
  }
  const auto named = has_header() ? id_column_of(names_) : -1;
  id_column_ = std::max<Index>(0, named);
  if (named < 0 && delimited_ && has_header() && ids != nullptr) {
    id_column_ = column_of_known_ids(delimited_->layout(), *ids);
  }
  // Past the row numbers that pandas and R put first.
  if (id_column_ == 0 && names_.size() > 2 && names_[0].empty() && is_id_name(names_[1])) {
    id_column_ = 1;
  }
  file.report.roles.emplace_back("id", Names{names_[id_column_]});
}

bool IdRows::is_ranking() const {
  return std::ranges::all_of(std::array{"id", "score", "rank"},
                             [&](const char* name) { return find_column(names_, name) >= 0; });
}

void IdRows::for_each(const std::function<void(std::string_view, Cells, Index)>& visit) {
  const bool guarded = delimited_ && is_ranking();
  const auto visit_row = [&](Cells cells, Index line) {
    auto id = cells[id_column_];
    if (id.starts_with('\'') &&
        (guarded || (ids_ != nullptr && ids_->find(id) < 0 && ids_->find(id.substr(1)) >= 0))) {
      id.remove_prefix(1);
    }
    if (id.empty()) return file_.reject(line, "the row has no id");
    ++file_.report.rows;
    visit(id, cells, line);
  };
  if (delimited_) return delimited_->for_each(visit_row);
  for_each_json_line(file_, names_, visit_row);
}

}  // namespace graphad
