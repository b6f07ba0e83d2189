#include "formats/read/edge_values.hpp"

#include <fmt/core.h>

namespace graphad {

EdgeValues::EdgeValues(InputFile& file, Names names, const EdgeColumns& columns,
                       const GraphOptions& options, Style style, EdgeList& edges)
    : file_(file),
      names_(std::move(names)),
      columns_(columns),
      style_(style),
      edges_(edges),
      amounts_(file.options.decimal, style.plain_numbers),
      counts_(file.options.decimal, style.plain_numbers),
      times_(file.options) {
  for (const auto& wanted : options.label_columns) {
    const auto column = find_column(names_, wanted);
    if (column < 0) continue;
    label_columns_.push_back(column);
    edges.labels.emplace_back(wanted);
  }
  has_texts_ = !label_columns_.empty() || !columns_[Role::currency].empty() ||
               !columns_[Role::id].empty() || !columns_[Role::direction].empty();
  edges.origins.begin_file(file.report.path);
}

bool EdgeValues::reject(Index column, std::string_view text, std::string_view fault, Index line) {
  amounts_.forget_from(size_);
  counts_.forget_from(size_);
  times_.forget_from(size_);
  const auto name = in_quotes(names_[column]);
  file_.reject(line, text.empty() ? fmt::format("column {} is blank", name)
                                  : fmt::format("column {} holds {}, which {}", name,
                                                in_quotes(text), fault));
  return false;
}

inline double EdgeValues::amount_of(Cells cells, Place place) {
  double sum = 0;
  bool found = false;
  for (const Index column : columns_[Role::amount]) {
    const auto text = cells[column];
    if (text.empty()) continue;
    const double amount = amounts_.read(text, place);
    if (style_.optional_amount && std::isnan(amount) && lower_case(text) == "nan") continue;
    sum += amount;
    found = true;
    if (!std::isfinite(sum)) {
      reject(column, text, amounts_.fault(text), place.line);
      return no_number;
    }
  }
  if (found) return sum;
  if (!style_.optional_amount) {
    reject(columns_[Role::amount][0], {}, {}, place.line);
    return no_number;
  }
  ++without_amount_;
  return 1;
}

inline double EdgeValues::time_of(Cells cells, Place place) {
  const auto& columns = columns_[Role::time];
  auto text = cells[columns[0]];
  if (columns.size() > 1) {
    joined_ = text;
    for (const Index column : std::span(columns).subspan(1)) (joined_ += ' ') += cells[column];
    text = joined_;
  }
  const double time = times_.read(text, place);
  if (std::isnan(time)) reject(columns[0], text, times_.fault(text), place.line);
  return time;
}

bool EdgeValues::add(Cells cells, Index line) {
  const Place place{size_, line};
  const bool has_amount = !columns_[Role::amount].empty();
  const bool has_time = !columns_[Role::time].empty();
  const double amount = has_amount ? amount_of(cells, place) : 0;
  if (std::isnan(amount)) return false;
  const double time = has_time ? time_of(cells, place) : 0;
  if (std::isnan(time)) return false;
  if (!columns_[Role::count].empty()) {
    const Index column = columns_[Role::count][0];
    const auto text = cells[column];
    const double count = style_.optional_amount && text.empty() ? 1 : counts_.read(text, place);
    if (!(count >= 0)) {
      return reject(column, text, count < 0 ? "is negative" : counts_.fault(text), line);
    }
    edges_.count.push_back(count);
  }
  if (has_amount) edges_.amount.push_back(amount);
  if (has_time) edges_.time.push_back(time);
  edges_.origins.add(line);
  if (!amounts_.currency().empty()) edges_.currency.set(size_, amounts_.currency());
  if (has_texts_) add_texts(cells);
  ++size_;
  return true;
}

void EdgeValues::add_texts(Cells cells) {
  for (const Index column : columns_[Role::currency]) edges_.currency.set(size_, cells[column]);
  if (!columns_[Role::id].empty()) edges_.origins.set_id(cells[columns_[Role::id][0]]);
  for (std::size_t i = 0; i < label_columns_.size(); ++i) {
    edges_.labels[i].set(size_, cells[label_columns_[i]]);
  }
  for (const Index column : columns_[Role::direction]) {
    ++(is_in("undirected false", lower_case(cells[column])) ? undirected_ : directed_);
  }
}

void EdgeValues::finish() {
  if (without_amount_ >= size_ && size_ > 0 && style_.optional_amount) {
    edges_.amount = {};
    columns_[Role::amount].clear();
  } else if (without_amount_ > 0) {
    file_.warn("weights_missing",
               fmt::format("took 1 for {} with no {}", counted(without_amount_, "edge"),
                           in_quotes(names_[columns_[Role::amount][0]])));
  }
  amounts_.finish(edges_.amount.span(), style_.separator, file_);
  counts_.finish(edges_.count.span(), style_.separator, file_);
  if (!edges_.time.empty()) {
    edges_.dated =
        times_.finish(edges_.time.span(), names_[columns_[Role::time][0]], style_.separator, file_);
  }
  settle_direction(edges_, directed_, undirected_, file_);

  file_.report.rows = size_;
  for (const auto role : all_roles) {
    if (columns_[role].empty()) continue;
    auto& names = file_.report.roles.emplace_back(role_names[std::size_t(role)], Names{}).second;
    for (const Index column : columns_[role]) names.push_back(names_[column]);
  }
  for (const Index column : label_columns_) {
    file_.report.roles.emplace_back("label", Names{names_[column]});
  }
}

EdgeColumns attribute_columns(const Names& names, const GraphOptions& options,
                              const InputFile& file) {
  auto named = options.columns;
  named[Role::source] = {names[0]};
  named[Role::target] = {names[1]};
  auto columns = edge_columns_of(names, named, file);
  columns[Role::direction].clear();
  return columns;
}

void settle_direction(EdgeList& edges, Index directed, Index undirected, const InputFile& file) {
  if (directed + undirected > 0) edges.directed = directed > 0;
  if (directed == 0 || undirected == 0) return;
  file.warn("mixed_direction",
            fmt::format("the graph is read as directed, and its {} from source to target; "
                        "--undirected drops all direction",
                        counted(undirected, "undirected edge")));
}

}  // namespace graphad
