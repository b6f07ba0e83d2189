#include "formats/sniff/schema.hpp"

#include "formats/sniff/sniffing.hpp"

namespace graphad {

Schema sniff_schema(const Layout& layout, const GraphOptions& options, const InputFile& file) {
  Sniffing sniffing(layout, options, file);
  if (options.saved && replay_saved(sniffing)) return std::move(sniffing.schema);

  match_known_layout(sniffing);
  choose_ends(sniffing);
  choose_amount(sniffing);
  choose_time(sniffing);
  choose_lesser_roles(sniffing);
  fall_back_on_positions(sniffing);
  find_time_notation(sniffing);
  // A model of 0.1 saved no schema. It learnt from rows as they were written, with one kind of id.
  const bool as_written = options.saved_by_model && !options.saved;
  if (!as_written || !sniffing[Role::side].empty()) find_flow(sniffing);
  if (!as_written) find_id_spaces(sniffing);
  heed_declarations(sniffing);
  warn_of_unused_columns(sniffing);
  return std::move(sniffing.schema);
}

Schema sniff_attributes(const Names& names, const GraphOptions& options, const InputFile& file) {
  const Layout layout{
      .has_header = true, .names = names, .types = std::vector(names.size(), Stored::text)};
  auto told = options;
  told.columns[Role::source] = {names[0]};
  told.columns[Role::target] = {names[1]};
  Sniffing sniffing(layout, told, file);
  if (options.saved && replay_saved(sniffing)) return std::move(sniffing.schema);

  choose_amount(sniffing);
  choose_time(sniffing);
  choose_lesser_roles(sniffing);
  sniffing[Role::direction].clear();
  if (!sniffing[Role::side].empty()) find_flow(sniffing);
  return std::move(sniffing.schema);
}

}  // namespace graphad
