// The roles that one column has: the amount, the time and the lesser ones.
#include <fmt/core.h>

#include "formats/read/times.hpp"
#include "formats/sniff/sniffing.hpp"

namespace graphad {
namespace {

constexpr double close_role_margin = 25;
/// Dates lift a faint name to a doubtful one, and leave "step" just ahead of "txn_date".
constexpr double calendar_bonus = name_fit::doubtful - name_fit::faint;
constexpr double step_penalty = 5;

bool is_blank(const Sniffing& sniffing, Index column) {
  return !sniffing.layout.sample.empty() && !sniffing.is_stored_as(column, Stored::nested) &&
         sniffing.profiles[column].blank == std::ssize(sniffing.layout.sample);
}

/// A column with the role's own name and the wrong values is the last choice. Its rows are then
/// refused with the reason, which is better than to do without the role.
double score_of_misfit(double by_name) {
  return by_name > name_fit::qualified ? name_fit::doubtful + by_name / 1000 : name_fit::none;
}

double amount_score(const Sniffing& sniffing, Index column) {
  const double by_name = fit_of_name(Role::amount, sniffing.layout.names[column]);
  const auto& values = sniffing.profiles[column];
  if (sniffing.layout.sample.empty())
    return by_name >= name_fit::partial ? by_name : name_fit::none;
  return values.mostly(values.numbers) ? by_name : score_of_misfit(by_name);
}

double time_score(const Sniffing& sniffing, Index column) {
  double by_name = fit_of_name(Role::time, sniffing.layout.names[column]);
  if (sniffing.layout.sample.empty()) return by_name;
  const auto& values = sniffing.profiles[column];
  const auto& format = sniffing.schema.time.format;
  const bool formatted = !format.empty() && values.filled > 0 &&
                         sniffing.all_cells(column, [&](std::string_view cell) {
                           return !std::isnan(parse_formatted_time(cell, format));
                         });
  const bool of_payments = !sniffing.schema.columns[Role::amount].empty();
  if (by_name == name_fit::none && ((of_payments && values.mostly(values.dates)) || formatted)) {
    by_name = name_fit::faint;
  }
  if (values.is_calendar() || formatted) {
    const bool finer = by_name < name_fit::general && values.dates_with_clock > 0;
    return by_name + calendar_bonus + (finer ? 0.001 : 0);
  }
  if (values.mostly(values.numbers)) return by_name - step_penalty;
  // Dates in a form that needs a flag.
  const bool unread = by_name > name_fit::partial && values.filled > 0 && values.clocks == 0 &&
                      sniffing.all_cells(column, [](std::string_view cell) {
                        return cell.size() >= 6 && std::ranges::any_of(cell, is_digit);
                      });
  return score_of_misfit(unread ? name_fit::general : by_name);
}

/// In Unix seconds; NaN for a step.
double time_in(std::string_view cell, TimeUnit unit) {
  if (unit == TimeUnit::steps) return no_number;
  return unit == TimeUnit::unknown ? any_date(cell) : time_from(any_number(cell), unit);
}

/// Whether two columns are nowhere further apart than `tolerance`.
bool agree_within(double tolerance, const Layout& layout, const Candidate& one,
                  const Candidate& other,
                  const std::function<double(Index, std::string_view)>& read) {
  return !layout.sample.empty() && std::ranges::all_of(layout.sample, [&](const Names& row) {
    const Index ours = one.columns[0];
    const Index theirs = other.columns[0];
    return row[ours] == row[theirs] ||
           std::abs(read(ours, row[ours]) - read(theirs, row[theirs])) <= tolerance;
  });
}

/// Gives the role to the free column with the best score, if any has a fair one.
void award(Role role, Sniffing& sniffing, double (*score_of)(const Sniffing&, Index),
           decltype(Contest::agree) agree) {
  const auto prize = fmt::format("the {}", role_names[std::size_t(role)]);
  Contest contest{prize, {flag_of(role)}, close_role_margin, std::move(agree)};
  auto& candidates = contest.candidates;
  for (const Index column : sniffing.free_columns()) {
    const double score = score_of(sniffing, column);
    if (score >= name_fit::doubtful) candidates.push_back({{column}, score});
  }
  if (candidates.empty()) return;
  // Where nothing but poor names compete, the file may well lack the role.
  const double best = std::ranges::max(candidates, {}, &Candidate::score).score;
  if (best <= name_fit::doubtful + 0.01 && candidates.size() > 1) return;
  if (best >= name_fit::partial) {
    std::erase_if(candidates, [&](const auto& one) { return is_blank(sniffing, one.columns[0]); });
  }

  const Index column = sniffing.decide(std::move(contest)).columns[0];
  if (is_blank(sniffing, column)) {
    return sniffing.file.warn(
        "empty_column",
        fmt::format("left out column {}, which is blank in the first rows; {} uses it all the same",
                    sniffing.quoted({column}), flag_of(role)));
  }
  sniffing[role] = {column};
  if (fit_of_name(role, sniffing.layout.names[column]) >= name_fit::partial) return;
  sniffing.file.warn(
      "roles_assumed",
      fmt::format(
          "took column {0} for {1}, though its name does not say so; {2} COLUMN or {2} none "
          "says otherwise",
          sniffing.quoted({column}), prize, flag_of(role)));
}

/// Columns named year, month and day, and then hour, minute and second as far as they go.
std::vector<Index> calendar_parts(const Sniffing& sniffing) {
  const auto free = sniffing.free_columns();
  std::vector<Index> parts;
  for (const std::string_view words : {"year yr yyyy", "month mon mo mm", "day dy dd dayofmonth",
                                       "hour hr", "minute min", "second sec"}) {
    const auto found = std::ranges::find_if(free, [&](Index column) {
      const auto& name = sniffing.layout.names[column];
      const auto terms = terms_of(name);
      return is_in(words, plain_name(name)) ||
             (terms.size() == 2 && is_in(words, terms[1]) &&
              fit_of_name(Role::time, terms[0] + " date") > name_fit::partial);
    });
    if (found == free.end()) break;
    parts.push_back(*found);
  }
  const bool dated =
      parts.size() >= 3 && std::ranges::any_of(sniffing.layout.sample, [&](const Names& row) {
        return is_date(fmt::format("{} {} {}", row[parts[0]], row[parts[1]], row[parts[2]]));
      });
  return dated ? parts : std::vector<Index>{};
}

/// Adds the column of clock times that goes with a date. Warns of one that cannot be joined to it.
void add_clock(Sniffing& sniffing, bool joinable) {
  const auto& names = sniffing.layout.names;
  auto& time = sniffing[Role::time];
  const auto date_terms = terms_of(names[time[0]]);
  Contest contest{"the time of day",
                  {fmt::format("--time {} --time", sniffing.quoted({time[0]}))},
                  1,
                  [](const auto&, const auto&) { return false; }};
  Index unread = -1;
  for (const Index column : sniffing.free_columns()) {
    const auto& values = sniffing.profiles[column];
    const double by_name = fit_of_name(Role::time, names[column]);
    const auto terms = terms_of(names[column]);
    const bool named_clock =
        (by_name > name_fit::partial && is_in("time tm", terms.back())) ||
        is_in("hour clock timeofday uhrzeit zeit heure hora tijd", plain_name(names[column]));
    const bool numeric = named_clock && values.mostly(values.numbers) && !values.is_calendar();
    const bool clocks = values.mostly(values.clocks) && (named_clock || by_name > name_fit::none);
    if (!numeric && !clocks) continue;
    if (!joinable || (numeric && bare_clock_digits(sniffing, column) == 0)) {
      unread = column;
    } else {
      const bool same_stem = terms.size() > 1 && !date_terms.empty() && terms[0] == date_terms[0];
      contest.candidates.push_back({{column}, by_name + (same_stem ? name_fit::usual : 0)});
    }
  }
  if (!contest.candidates.empty()) {
    time.push_back(sniffing.decide(std::move(contest)).columns[0]);
  } else if (unread >= 0) {
    sniffing.file.warn("column_unused",
                       fmt::format("took the dates in column {} for the times, and left out the "
                                   "numbers in {}; --time says otherwise",
                                   sniffing.quoted(time), sniffing.quoted({unread})));
  }
}

bool fits_lesser_role(Role role, const Sniffing& sniffing, Index column, double by_name) {
  const auto& values = sniffing.profiles[column];
  const auto& layout = sniffing.layout;
  if (by_name < name_fit::partial || sniffing.is_stored_as(column, Stored::nested)) return false;
  if (role == Role::count) return !is_blank(sniffing, column);
  if (role == Role::direction) {
    return plain_name(layout.names[column]) != "type" ||
           layout.mostly(column, [](std::string_view cell) {
             return is_in("directed undirected mutual", lower_case(cell));
           });
  }
  // A token may also stand for a card, and a symbol for a share.
  const bool general = by_name > name_fit::qualified && by_name <= name_fit::general;
  if (role == Role::currency && general) {
    const bool of_chain = layout.mostly(column, is_hexadecimal_id);
    const auto& amounts = sniffing.schema.columns[Role::amount];
    return !amounts.empty() &&
           std::ranges::none_of(terms_of(layout.names[amounts[0]]), is_currency_code) &&
           values.filled > 0 &&
           (of_chain || values.distinct <= std::max<Index>(3, values.filled / 4));
  }
  return true;
}

/// As SettlementCurrency does beside SettlementAmount.
bool starts_as_the_amount(const Sniffing& sniffing, Index column) {
  const auto& names = sniffing.layout.names;
  return std::ranges::any_of(sniffing.schema.columns[Role::amount], [&](Index amount) {
    const auto terms = terms_of(names[amount]);
    return terms.size() > 1 && terms[0] == terms_of(names[column])[0];
  });
}

}  // namespace

void choose_amount(Sniffing& sniffing) {
  if (!sniffing.is_open(Role::amount)) return;
  // --side may name the amount, for its sign.
  for (const Index column : sniffing[Role::side]) {
    if (amount_score(sniffing, column) < name_fit::doubtful) continue;
    sniffing[Role::amount] = {column};
    return;
  }
  const auto free = sniffing.free_columns();
  const bool has_one = std::ranges::any_of(free, [&](Index column) {
    return amount_score(sniffing, column) > name_fit::qualified &&
           side_of_name(sniffing.layout.names[column]) == BookSide::none;
  });
  if (!has_one || may_be_statement(sniffing))
    sniffing[Role::amount] = amounts_out_and_in(sniffing, free);
  if (!sniffing.is_open(Role::amount)) return;
  award(Role::amount, sniffing, amount_score, [&](const auto& one, const auto& other) {
    return agree_within(0, sniffing.layout, one, other,
                        [](Index, std::string_view cell) { return any_number(cell); });
  });
}

void choose_time(Sniffing& sniffing) {
  if (!sniffing.is_open(Role::time)) return;
  const bool has_dates = std::ranges::any_of(sniffing.free_columns(), [&](Index column) {
    return sniffing.profiles[column].is_calendar() &&
           time_score(sniffing, column) >= name_fit::partial;
  });
  auto& time = sniffing[Role::time];
  if (!has_dates) time = calendar_parts(sniffing);
  if (time.size() == 3) add_clock(sniffing, true);
  if (!time.empty()) return;

  award(Role::time, sniffing, time_score, [&](const auto& one, const auto& other) {
    const auto read = [&](Index column, std::string_view cell) {
      return time_in(cell, sniffing.profiles[column].unit);
    };
    // As a date does with a timestamp, or one zone with another.
    return agree_within(day_seconds - 1, sniffing.layout, one, other, read);
  });
  if (time.empty()) return;
  const auto& values = sniffing.profiles[time[0]];
  const auto& format = sniffing.schema.time.format;
  const bool whole_days = (values.is_calendar() || !format.empty()) &&
                          sniffing.all_cells(time[0], [&](std::string_view cell) {
                            const double read = format.empty() ? time_in(cell, values.unit)
                                                               : parse_formatted_time(cell, format);
                            return !(std::abs(std::fmod(read, day_seconds)) > 0);
                          });
  const bool unix_time = values.unit >= TimeUnit::seconds && values.unit <= TimeUnit::nanoseconds;
  if (whole_days) add_clock(sniffing, format.empty() && !unix_time);
}

void choose_lesser_roles(Sniffing& sniffing) {
  for (const auto role : {Role::count, Role::currency, Role::id, Role::direction}) {
    if (!sniffing.is_open(role)) continue;
    double best = name_fit::none;
    for (const Index column : sniffing.free_columns()) {
      const double by_name = fit_of_name(role, sniffing.layout.names[column]);
      if (!fits_lesser_role(role, sniffing, column, by_name)) continue;
      const bool of_amount = role == Role::currency && starts_as_the_amount(sniffing, column);
      const double score = by_name + (of_amount ? name_fit::usual : 0);
      if (score <= best) continue;
      best = score;
      sniffing[role] = {column};
    }
  }
}

void warn_of_unused_columns(const Sniffing& sniffing) {
  const auto& layout = sniffing.layout;
  const auto warn = [&](Role role, const std::function<bool(Index)>& could_be) {
    if (!sniffing.is_open(role)) return;
    Names unused;
    for (const Index column : sniffing.free_columns()) {
      const auto& name = layout.names[column];
      if (could_be(column) && !is_id_name(name) && !is_label_name(name) &&
          end_name_of(name).identifier.empty()) {
        unused.push_back(name);
      }
    }
    if (unused.empty()) return;
    sniffing.file.warn(
        "column_unused",
        fmt::format("no column has a name that means the {0}; to use one, such as {1}, pass --{0}",
                    role_names[std::size_t(role)], in_quotes(unused)));
  };
  warn(Role::amount, [&](Index column) { return layout.mostly(column, is_number); });
  warn(Role::time, [&](Index column) {
    const auto& values = sniffing.profiles[column];
    const auto& name = layout.names[column];
    const bool counts_time = fit_of_name(Role::time, name) > name_fit::none ||
                             is_in(
                                 "block blocknumber blockno blocknum blockheight height slot "
                                 "round period hour week month year",
                                 plain_name(name));
    return values.is_calendar() || values.mostly(values.clocks) ||
           (counts_time && values.mostly(values.numbers));
  });
}

}  // namespace graphad
