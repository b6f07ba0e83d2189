// Times that are written as bare digits, and so could be taken for step numbers.
#include <fmt/core.h>

#include "formats/read/times.hpp"
#include "formats/sniff/sniffing.hpp"

namespace graphad {
namespace {

/// The formats in which every value of the column is a date of our age.
Names packed_formats(const Sniffing& sniffing, Index column) {
  constexpr double year_2100 = 4102444800;
  constexpr std::array<std::pair<std::string_view, std::size_t>, 5> known{
      {{"%d%m%Y", 8}, {"%m%d%Y", 8}, {"%y%m%d", 6}, {"%d%m%y", 6}, {"%m%d%y", 6}}};
  Names fitting;
  for (const auto& packed : known) {
    const std::string format(packed.first);
    const bool fits = sniffing.all_cells(column, [&](std::string_view cell) {
      const double time = parse_formatted_time(cell, format);
      return cell.size() + 1 >= packed.second && time >= 0 && time < year_2100;
    });
    if (fits) fitting.push_back(format);
  }
  return fitting;
}

void find_packed_dates(Sniffing& sniffing, Index column) {
  const auto& values = sniffing.profiles[column];
  if (values.unit != TimeUnit::steps || !values.all(values.digits)) return;
  const auto formats = packed_formats(sniffing, column);
  const bool named_date =
      std::ranges::any_of(terms_of(sniffing.layout.names[column]),
                          [](const auto& term) { return is_in("date dt datum fecha", term); });
  // A few six-digit steps fit some format by chance.
  if (formats.empty() || (!named_date && formats[0].back() != 'Y' && values.distinct < 3)) return;

  const auto& sample = sniffing.layout.sample;
  const auto& example = (*std::ranges::find_if(
      sample, [&](const Names& row) { return is_digits(row[column]); }))[column];
  if (named_date && formats.size() == 1 && formats[0].back() == 'Y') {
    sniffing.schema.time.format = formats[0];
    return sniffing.file.warn(
        "packed_dates",
        fmt::format(
            "took the numbers in column {}, such as {}, for dates, as with --time-format {}",
            sniffing.quoted({column}), example, formats[0]));
  }
  std::string flags;
  for (const auto& format : formats) flags.append(flags.empty() ? "" : " or ").append(format);
  sniffing.file.warn(
      "packed_dates",
      fmt::format("took column {} for step numbers, but its first {}, such as {}, could all be "
                  "dates; if they are, pass --time-format {}",
                  sniffing.quoted({column}), counted(values.filled, "value"), example, flags));
}

}  // namespace

int bare_clock_digits(const Sniffing& sniffing, Index column) {
  const auto all = [&](const auto& test) { return sniffing.all_cells(column, test); };
  const auto fits = [&](int digits) {
    return all([&](std::string_view cell) { return is_clock(spelt_clock(cell, digits)); });
  };
  if (sniffing.profiles[column].filled == 0) return 0;
  if (is_in("hour hr", plain_name(sniffing.layout.names[column]))) return fits(2) ? 2 : 0;
  // Without its zeros, 506 could be either of 05:06 and 00:05:06.
  if (all([](std::string_view cell) { return cell.size() == 4; })) return fits(4) ? 4 : 0;
  return !all([](std::string_view cell) { return cell.size() <= 4; }) && fits(6) ? 6 : 0;
}

void find_time_notation(Sniffing& sniffing) {
  const auto& columns = sniffing[Role::time];
  auto& notation = sniffing.schema.time;
  if (columns.empty() || !notation.format.empty()) return;
  if (columns.size() == 1) return find_packed_dates(sniffing, columns[0]);
  constexpr std::string_view all_parts = "%Y %m %d %H %M %S";
  if (columns.size() > 4) {
    notation.format = all_parts.substr(0, 3 * columns.size() - 1);
  } else if (columns.size() != 3) {
    notation.clock_digits = bare_clock_digits(sniffing, columns.back());
  }
}

}  // namespace graphad
