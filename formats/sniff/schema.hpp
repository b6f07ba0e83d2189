// All that was understood of a file of payments or edges. The sniffer decides; readers apply it.
#pragma once

#include <memory>

#include "formats/sniff/column_names.hpp"
#include "formats/sniff/notation.hpp"

namespace graphad {

struct Layout;
struct ReadOptions;

/// Which way a row's money runs. In a statement the source columns hold the account and the target
/// columns the counterparty, and a row of money coming in is turned round.
/// With any flow but the first, the payment's amount is the size of the number, without its sign.
enum class Flow : std::uint8_t {
  as_written,   ///< From source to target. Several amount columns add up.
  sign_unused,  ///< The same, where a mark such as DR only says whose books the row is from.
  by_side,      ///< The side column holds one of `words_in` or `words_out`; else the row is bad.
  by_sign,      ///< An amount above 0 comes in.
  by_column,    ///< Two amounts, out and in, of which one may be blank: |in| - |out| is signed.
};

struct Schema {
  // Of delimited text. A typed source has no separator.
  std::string encoding{};
  char separator = 0;
  Header header = Header::unknown;

  Names names{};          ///< Of all the columns.
  EdgeColumns columns{};  ///< Positions in `names`. Times in several cells are joined by spaces.

  Flow flow = Flow::as_written;
  Names words_in{}, words_out{};  ///< In lower case; cells match in any case.
  // A side column in a flow as written marks with `words_out` the rows that remove an edge.

  /// Go before the ids in the source and target columns, where these are two kinds of party.
  /// They are set even if equal, since another file may have a further kind.
  std::array<std::string, 2> prefixes{};
  /// The prefixes are needed only if some id of the input is in both columns.
  bool prefixes_if_shared = false;
  Names outside{};  ///< Ids that stand for cash or the outside world, as a blank does.

  // What the sample leaves unknown, NumberReader and TimeReader settle from the whole file.
  DecimalMark decimal = DecimalMark::unknown;
  TimeNotation time{};

  std::optional<bool> directed{};  ///< If the file's comments or names say.
};

/// What the user has said about a graph's files, beyond ReadOptions. It wins over `saved`.
struct GraphOptions {
  ByRole<std::string> columns{};  ///< By name, or by position from 1.
  Names label_columns{};          ///< Kept from the edges, where they have them.
  Names outside{};
  Names where{};                       ///< As ColumnTest.
  Names drop{}, keep{}, categories{};  ///< Of the further columns, as in TableOptions.
  std::optional<bool> directed{};
  bool one_ended = true;                  ///< Whether a payment may have one end.
  std::shared_ptr<const Schema> saved{};  ///< Its columns are found by name; nothing is guessed.
  bool saved_by_model = false;            ///< Then a file that lacks them is sniffed afresh.
};

/// The options with which to open a graph's file: what the user left open comes from `graph.saved`.
[[nodiscard]] ReadOptions with_saved_dialect(ReadOptions options, const GraphOptions& graph);

/// Decides from the names, types and sample rows of `layout`, from `options`, and from
/// `file.options`. Warns through `file` of a close rival for a role, and refuses a toss-up.
/// With no sample, as in a stream, the names decide alone.
/// A reader leaves the schema, with what it settled later, in `file.report.schema`.
[[nodiscard]] Schema sniff_schema(const Layout& layout, const GraphOptions& options,
                                  const InputFile& file);

/// The same for an edge's named attributes, which follow its two ends in `names`.
[[nodiscard]] Schema sniff_attributes(const Names& names, const GraphOptions& options,
                                      const InputFile& file);

}  // namespace graphad
