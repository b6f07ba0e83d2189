#include "formats/read/id_rows.hpp"

#include "formats/sniff/id_columns.hpp"

namespace graphad {

IdRows::IdRows(InputFile& file, const IdTable* ids)
    : file_(file), ids_(ids), source_(open_source(file, {Expected::Content::list, ids})) {
  id_column_ = sniff_list_ids(layout(), ids);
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
