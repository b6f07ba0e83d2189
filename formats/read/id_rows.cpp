#include "formats/read/id_rows.hpp"

#include <set>

namespace graphad {
namespace {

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

IdRows::IdRows(InputFile& file, const IdTable* ids)
    : file_(file), ids_(ids), source_(open_source(file, {Expected::Content::list, ids})) {
  const auto named = has_header() ? id_column_of(names()) : -1;
  id_column_ = std::max<Index>(0, named);
  if (named < 0 && has_header() && ids != nullptr) id_column_ = column_of_known_ids(layout(), *ids);
  // Past the row numbers that pandas and R put first.
  if (id_column_ == 0 && names().size() > 2 && names()[0].empty() && is_id_name(names()[1])) {
    id_column_ = 1;
  }
  source_->require_cells(id_column_, "ids");
  file.report.roles.emplace_back("id", Names{names()[id_column_]});
}

bool IdRows::is_ranking() const {
  return std::ranges::all_of(std::array{"id", "score", "rank"},
                             [&](const char* name) { return find_column(names(), name) >= 0; });
}

void IdRows::for_each(const std::function<void(std::string_view, Cells, Index)>& visit) {
  const bool guarded = layout().types.empty() && is_ranking();
  Names buffers(names().size());
  std::vector<std::string_view> cells(buffers.size());
  for_each_row(*source_, [&](const BatchRow& row) {
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = row.text(Index(i), buffers[i]);
    const Index line = row.line();
    auto id = cells[id_column_];
    if (id.starts_with('\'') &&
        (guarded || (ids_ != nullptr && ids_->find(id) < 0 && ids_->find(id.substr(1)) >= 0))) {
      id.remove_prefix(1);
    }
    if (id.empty()) return file_.reject(line, "the row has no id");
    ++file_.report.rows;
    visit(id, cells, line);
  });
}

}  // namespace graphad
