// Statements: rows of an account and a counterparty, in which the money may run either way.
#include <fmt/core.h>

#include "formats/read/numbers.hpp"
#include "formats/sniff/sniffing.hpp"

namespace graphad {
namespace {

/// Fewer negative amounts than this are more likely refunds than one side of a statement.
constexpr double least_share_going_out = 0.05;

Party party_of(Role role, const Sniffing& sniffing) {
  const auto& columns = sniffing.schema.columns[role];
  return columns.empty() ? Party::none : end_name_of(sniffing.layout.names[columns.back()]).party;
}

/// A column read as saying which way the money runs.
struct SideColumn {
  Index column = 0;
  Names words_in = side_words(BookSide::in);
  Names words_out = side_words(BookSide::out);
  Index in = 0, out = 0, others = 0;
  std::string other_word{};

  SideColumn(const Layout& layout, Index its_column) : column(its_column) {
    const auto is_truth = [](std::string_view cell) {
      return is_in("0 1 true false y n yes no t f", lower_case(cell));
    };
    // As in "is_credit".
    if (const auto named = side_of_name(layout.names[column]);
        named != BookSide::none && layout.mostly(column, is_truth)) {
      words_in = {"1", "true", "t", "yes", "y"};
      words_out = {"0", "false", "f", "no", "n"};
      if (named == BookSide::out) std::swap(words_in, words_out);
    }
    for (const auto& row : layout.sample) {
      const auto word = lower_case(row[column]);
      if (std::ranges::count(words_in, word) > 0) {
        ++in;
      } else if (std::ranges::count(words_out, word) > 0) {
        ++out;
      } else if (!word.empty() && others++ == 0) {
        other_word = row[column];
      }
    }
  }
};

void use_side(Sniffing& sniffing, SideColumn side) {
  sniffing[Role::side] = {side.column};
  sniffing.schema.flow = Flow::by_side;
  sniffing.schema.words_in = std::move(side.words_in);
  sniffing.schema.words_out = std::move(side.words_out);
}

void use_told_side(Sniffing& sniffing) {
  const Index column = sniffing[Role::side][0];
  if (sniffing[Role::amount] == std::vector{column}) {
    sniffing[Role::side].clear();
    sniffing.schema.flow = Flow::by_sign;
    return;
  }
  SideColumn side(sniffing.layout, column);
  if (side.others > side.in + side.out) {
    sniffing.file.refuse(
        "unknown_side", 0,
        fmt::format("--side: column {} holds {}, which is not a word for debit or credit such as "
                    "D, CR or in; name other words as words_in and words_out in a --schema file",
                    sniffing.quoted({column}), in_quotes(side.other_word)));
  }
  use_side(sniffing, std::move(side));
}

/// The free column that is most plainly one of debits and credits, even if only in part.
std::optional<SideColumn> likeliest_side(const Sniffing& sniffing) {
  const auto& layout = sniffing.layout;
  std::optional<SideColumn> best;
  double best_score = name_fit::none;
  for (const Index column : sniffing.free_columns()) {
    const double by_name = fit_of_name(Role::side, layout.names[column]);
    const bool named = by_name > name_fit::partial;
    const auto& values = sniffing.profiles[column];
    if (by_name < name_fit::none || (!named && values.distinct > 12) || values.fractions > 0)
      continue;
    SideColumn side(layout, column);
    // Single letters may be grades or classes.
    const bool lettered = sniffing.all_cells(column, [](auto cell) { return cell.size() == 1; });
    const bool both = side.in > 0 && side.out > 0 && (!lettered || side.others == 0);
    const bool fits = layout.sample.empty() ? by_name > name_fit::qualified
                                            : (named || both) && side.in + side.out > side.others;
    const double score = 1 + by_name + (side.others == 0 ? name_fit::usual : 0);
    if (!fits || score <= best_score) continue;
    best = std::move(side);
    best_score = score;
  }
  return best;
}

/// How many of the amounts in the sample end in CR, and in DR.
std::pair<Index, Index> marked_amounts(const Layout& layout, Index column) {
  const auto count = [&](std::string_view mark) {
    return std::ranges::count_if(layout.sample, [&](const Names& row) {
      const auto cell = lower_case(row[column]);
      return cell.ends_with(mark) && is_number(cell);
    });
  };
  return {count("cr"), count("dr")};
}

/// Returns whether the amounts' signs, or their marks CR and DR, say which way the money runs.
bool use_signs(Sniffing& sniffing, Index column) {
  const auto& values = sniffing.profiles[column];
  const auto [credits, debits] = marked_amounts(sniffing.layout, column);
  if (credits > 0 && values.negatives == 0 && credits < values.numbers) {
    sniffing.file.refuse(
        "unknown_side", 0,
        fmt::format("some amounts in column {} end in CR, and none in DR; mark the debits too, or "
                    "pass --side none to read every row as leaving the account",
                    sniffing.quoted({column})));
  }
  // On a card's statement purchases are often the positive amounts, and most of the rows.
  const double least =
      party_of(Role::target, sniffing) == Party::counterparty ? least_share_going_out : 0.5;
  const bool signed_amounts = party_of(Role::source, sniffing) == Party::holder &&
                              double(values.negatives) > least * double(values.numbers);
  if (credits + debits == 0 && !signed_amounts) return false;
  sniffing.schema.flow = Flow::by_sign;
  if (credits + debits > 0) return true;
  sniffing.file.warn(
      "statement_assumed",
      fmt::format("took the file for a statement, in which an amount above 0 in {} is paid into {} "
                  "and one below 0 out of it; --side none reads the rows as they stand",
                  sniffing.quoted({column}), sniffing.quoted(sniffing[Role::source])));
  return true;
}

void find_statement_flow(Sniffing& sniffing) {
  auto& amounts = sniffing[Role::amount];
  if (auto pair = amounts_out_and_in(sniffing, amounts); amounts.size() == 2 && !pair.empty()) {
    amounts = std::move(pair);
    sniffing.schema.flow = Flow::by_column;
    return;
  }
  auto side = likeliest_side(sniffing);
  if (side && side->others == 0) {
    if (fit_of_name(Role::side, sniffing.layout.names[side->column]) <= name_fit::partial) {
      sniffing.file.warn(
          "statement_assumed",
          fmt::format("took column {} to say whether money is paid into {} or out "
                      "of it; --side none reads the rows as they stand",
                      sniffing.quoted({side->column}), sniffing.quoted(sniffing[Role::source])));
    }
    return use_side(sniffing, std::move(*side));
  }
  if ((amounts.size() == 1 && use_signs(sniffing, amounts[0])) || !side) return;
  sniffing.file.warn(
      "side_unused",
      fmt::format("read every row as paid by {}, although column {} has debits and credits, for it "
                  "also holds {}; name its words as words_in and words_out in a --schema file",
                  sniffing.quoted(sniffing[Role::source]), sniffing.quoted({side->column}),
                  in_quotes(side->other_word)));
}

}  // namespace

bool may_be_statement(const Sniffing& sniffing) {
  if (sniffing.is_told(Role::side) || !sniffing.schema.columns.layout.empty()) return false;
  const auto source = party_of(Role::source, sniffing);
  const auto target = party_of(Role::target, sniffing);
  return target != Party::holder &&
         (source == Party::holder || (source == Party::none && sniffing.is_told(Role::source)));
}

std::vector<Index> amounts_out_and_in(const Sniffing& sniffing, const std::vector<Index>& columns) {
  std::vector<Index> pair;
  for (const auto side : {BookSide::out, BookSide::in}) {
    const auto found = std::ranges::find_if(columns, [&](Index column) {
      const auto& name = sniffing.layout.names[column];
      const auto& values = sniffing.profiles[column];
      return (values.filled == 0 || values.mostly(values.numbers)) && side_of_name(name) == side &&
             !is_in("is", terms_of(name).front());
    });
    if (found == columns.end()) return {};
    pair.push_back(*found);
  }
  // What was sent and what arrived are both there in every row.
  const auto& sample = sniffing.layout.sample;
  const auto with_both = std::ranges::count_if(sample, [&](const Names& row) {
    return std::abs(any_number(row[pair[0]])) > 0 && std::abs(any_number(row[pair[1]])) > 0;
  });
  const bool exclusive =
      sample.empty() ? may_be_statement(sniffing) : 10 * with_both <= std::ssize(sample);
  return exclusive ? pair : std::vector<Index>{};
}

void find_flow(Sniffing& sniffing) {
  sniffing.schema.flow = Flow::as_written;
  sniffing.schema.words_in = sniffing.schema.words_out = {};
  if (!sniffing[Role::side].empty()) return use_told_side(sniffing);
  if (may_be_statement(sniffing)) find_statement_flow(sniffing);
  const auto& amounts = sniffing[Role::amount];
  if (sniffing.schema.flow == Flow::as_written && amounts.size() == 1 &&
      marked_amounts(sniffing.layout, amounts[0]) != std::pair<Index, Index>()) {
    sniffing.schema.flow = Flow::sign_unused;
  }
}

}  // namespace graphad
