// What the phases of the sniffer share: the sample in figures, and how rivals are judged.
#pragma once

#include <functional>

#include "formats/sniff/layout.hpp"
#include "formats/sniff/schema.hpp"
#include "formats/sniff/vocabulary.hpp"

namespace graphad {

/// How many of a column's cells in the sample are of each kind.
struct ColumnProfile {
  Index blank = 0;
  Index filled = 0;  ///< Neither blank, nor a word such as NULL. The rest are among these.
  Index distinct = 0;
  Index numbers = 0, fractions = 0, negatives = 0;
  Index digits = 0;  ///< And nothing else.
  Index dates = 0, dates_with_clock = 0, clocks = 0;
  Index phrases = 0;                  ///< Words with spaces between them.
  Index country_codes = 0;            ///< Two or three capitals.
  TimeUnit unit = TimeUnit::unknown;  ///< If the numbers were times.

  ColumnProfile(const Layout& layout, Index column);
  [[nodiscard]] bool mostly(Index count) const { return 2 * count > filled; }
  [[nodiscard]] bool all(Index count) const { return filled > 0 && count == filled; }
  [[nodiscard]] bool is_calendar() const {
    return mostly(dates) || (unit != TimeUnit::unknown && unit != TimeUnit::steps);
  }
};

/// One column for a role, or two for the two ends.
struct Candidate {
  std::vector<Index> columns;
  double score = 0;
};

/// The candidates for one role.
struct Contest {
  std::string_view prize;  ///< Such as "the amount".
  Names flags;             ///< One for each of a candidate's columns.
  double close = 0;        ///< A rival that is behind by less is named.
  /// Whether it would make no difference which is taken.
  std::function<bool(const Candidate&, const Candidate&)> agree;
  std::vector<Candidate> candidates{};
};

/// A schema in the making.
struct Sniffing {
  const Layout& layout;
  const GraphOptions& options;
  const InputFile& file;
  Schema schema;
  std::vector<ColumnProfile> profiles;

  /// Starts from what the user has said. Refuses a column that is named and not there.
  Sniffing(const Layout& its_layout, const GraphOptions& its_options, const InputFile& its_file);

  [[nodiscard]] std::vector<Index>& operator[](Role role) { return schema.columns[role]; }
  /// Whether the user has named its columns, or said that it has none.
  [[nodiscard]] bool is_told(Role role) const { return !options.columns[role].empty(); }
  [[nodiscard]] bool is_open(Role role) const {
    return !is_told(role) && schema.columns[role].empty();
  }
  /// Those that could still be given a role.
  [[nodiscard]] std::vector<Index> free_columns() const;
  [[nodiscard]] bool is_stored_as(Index column, Stored type) const {
    return !layout.types.empty() && layout.types[column] == type;
  }
  /// Their names in quotes, joined by "and".
  [[nodiscard]] std::string quoted(const std::vector<Index>& columns) const;
  [[nodiscard]] bool all_cells(Index column,
                               const std::function<bool(std::string_view)>& test) const;

  /// The best candidate, of which there must be one. Names a close rival, and refuses a tie.
  [[nodiscard]] Candidate decide(Contest contest) const;
};

// The phases, in order. Each leaves alone what the user has said.

/// Returns false if the file lacks the columns of a model's schema, and is to be sniffed afresh.
[[nodiscard]] bool replay_saved(Sniffing& sniffing);
void match_known_layout(Sniffing& sniffing);
void choose_ends(Sniffing& sniffing);
void choose_amount(Sniffing& sniffing);
void choose_time(Sniffing& sniffing);
void choose_lesser_roles(Sniffing& sniffing);
void fall_back_on_positions(Sniffing& sniffing);
void find_time_notation(Sniffing& sniffing);
void find_flow(Sniffing& sniffing);
void find_id_spaces(Sniffing& sniffing);
/// What the comments of SNAP and KONECT, and the names of Neo4j, say about the edges.
void heed_declarations(Sniffing& sniffing);
void warn_of_unused_columns(const Sniffing& sniffing);

/// 6 for clock times such as 93000, 4 for 0930, 2 for hours; 0 if the column holds none of these.
[[nodiscard]] int bare_clock_digits(const Sniffing& sniffing, Index column);
/// Whether the ends are an account and whoever it dealt with, by their names.
[[nodiscard]] bool may_be_statement(const Sniffing& sniffing);
/// The columns of money out and money in among `columns`; else empty.
[[nodiscard]] std::vector<Index> amounts_out_and_in(const Sniffing& sniffing,
                                                    const std::vector<Index>& columns);

}  // namespace graphad
