#include "formats/sniff/sniffing.hpp"

#include <fmt/core.h>

#include <set>

#include "formats/read/times.hpp"

namespace graphad {
namespace {

bool is_country_code(std::string_view cell) {
  return (cell.size() == 2 || cell.size() == 3) &&
         std::ranges::all_of(cell, [](char c) { return c >= 'A' && c <= 'Z'; });
}

}  // namespace

ColumnProfile::ColumnProfile(const Layout& layout, Index column) {
  std::set<std::string_view> seen;
  std::vector<double> values;
  for (const auto& row : layout.sample) {
    const std::string_view cell = row[column];
    blank += Index(cell.empty());
    if (means_missing(cell)) continue;
    ++filled;
    seen.insert(cell);
    digits += Index(is_digits(cell));
    country_codes += Index(is_country_code(cell));
    if (const double number = any_number(cell); !std::isnan(number)) {
      values.push_back(number);
      fractions += Index(number != std::floor(number));
      negatives += Index(number < 0);
    } else if (const double time = any_date(cell); !std::isnan(time)) {
      ++dates;
      dates_with_clock += Index(std::fmod(time, day_seconds) != 0);
    } else if (is_clock(cell)) {
      ++clocks;
    } else {
      phrases += Index(cell.find(' ') != std::string_view::npos);
    }
  }
  distinct = std::ssize(seen);
  numbers = std::ssize(values);
  const bool named_date = lower_case(layout.names[column]).find("date") != std::string::npos;
  if (mostly(numbers)) unit = time_unit_of(values, named_date);
}

Sniffing::Sniffing(const Layout& its_layout, const GraphOptions& its_options,
                   const InputFile& its_file)
    : layout(its_layout),
      options(its_options),
      file(its_file),
      schema{.names = layout.names,
             .outside = options.outside,
             .decimal = file.options.decimal,
             .time = {file.options.time_format, file.options.date_order}} {
  if (layout.types.empty()) {
    schema.encoding = file.options.encoding;
    schema.separator = layout.separator;
    schema.header = layout.has_header ? Header::present : Header::absent;
  }
  profiles.reserve(layout.names.size());
  for (Index column = 0; column < layout.width(); ++column) profiles.emplace_back(layout, column);
  for (const auto role : all_roles) {
    const auto& named = options.columns[role];
    if (role > Role::target && named == Names{"none"} && find_column(layout.names, "none") < 0) {
      continue;
    }
    for (const auto& name : named) {
      schema.columns[role].push_back(require_column(layout.names, name, flag_of(role), file));
    }
  }
}

std::vector<Index> Sniffing::free_columns() const {
  std::set<Index> labels;
  for (const auto& name : options.label_columns) labels.insert(find_column(layout.names, name));
  std::vector<Index> free;
  for (Index column = 0; column < layout.width(); ++column) {
    if (!schema.columns.uses(column) && !labels.contains(column)) free.push_back(column);
  }
  return free;
}

std::string Sniffing::quoted(const std::vector<Index>& columns) const {
  std::string list;
  for (const Index column : columns) {
    list.append(list.empty() ? "" : " and ").append(in_quotes(layout.names[column]));
  }
  return list;
}

bool Sniffing::all_cells(Index column, const std::function<bool(std::string_view)>& test) const {
  return std::ranges::all_of(layout.sample, [&](const Names& row) {
    return means_missing(row[column]) || test(row[column]);
  });
}

Candidate Sniffing::decide(Contest contest) const {
  auto& candidates = contest.candidates;
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::score);
  const auto& best = candidates.front();
  const auto rival = std::find_if(candidates.begin() + 1, candidates.end(), [&](const auto& other) {
    return best.score - other.score < contest.close && !contest.agree(best, other);
  });
  if (rival == candidates.end()) return best;

  const auto flags_for = [&](const Candidate& candidate) {
    std::string flags;
    for (std::size_t i = 0; i < candidate.columns.size(); ++i) {
      flags += fmt::format("{}{} {}", i == 0 ? "" : " ", contest.flags[i],
                           quoted({candidate.columns[i]}));
    }
    return flags;
  };
  if (rival->score == best.score) {
    file.refuse("ambiguous_column", 0,
                fmt::format("cannot tell whether to take {} or {} for {}; pass {} or {}",
                            quoted(best.columns), quoted(rival->columns), contest.prize,
                            flags_for(best), flags_for(*rival)));
  }
  file.warn(
      "rival_column",
      fmt::format("took {} for {}, but {} would also fit; to use that, pass {}",
                  quoted(best.columns), contest.prize, quoted(rival->columns), flags_for(*rival)));
  return best;
}

}  // namespace graphad
