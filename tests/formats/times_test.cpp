#include "formats/read/times.hpp"

#include <doctest/doctest.h>

#include "support/random.hpp"
#include "support/time_bulk.hpp"

namespace graphad {
namespace {

constexpr double pi_day = 1710374400;  // 14 March 2024

}  // namespace

TEST_CASE("times as databases and languages write them") {
  for (const char* text :
       {"14-MAR-24 02.15.00.000000 PM", "14MAR2024:14:15:00", "14MAR24:14:15:00",
        "2024-03-14-14.15.00.000000", "Mar 14 2024  2:15:00:000PM", "14/Mar/2024:15:15:00 +0100",
        "20240314 14:15:00", "20240314T1415Z", "20240314 141500", "2024 3 14 14:15",
        "2024-03-14 22:15:00 +0800 PST", "2024-03-14 22:15:00 +0800 CST",
        "2024-03-14T15:15+01:00[Europe/Paris]", "Thu Mar 14 14:15:00 2024",
        "Thu Mar 14 2024 15:15:00 GMT+0100 (Central European Standard Time)",
        "3/14/2024, 2:15\u202FPM", "2024-03-14 2:15 p.m.", "2024-03-14 00:00:00 14:15:00"}) {
    CHECK_MESSAGE(any_date(text) == pi_day + 14 * 3600 + 15 * 60, std::string(text));
  }
  CHECK(any_date("2024-03-14T10") == pi_day + 36000);
  CHECK(parse_date("24-03-14", DateOrder::year_first).reading.first == pi_day);
  for (const char* text : {"2024-03-14 10", "2024-03-14 10:00 11:00", "1.2.3.4", "12345678 9",
                           "2024-03-14 10:00 (Paris)", "10:20:30", "2024-03-14 Mar 5 6"}) {
    CHECK_MESSAGE(!is_date(text), std::string(text));
  }
}

TEST_CASE("times by a format") {
  CHECK(parse_formatted_time("3142024", "%m%d%Y") == pi_day);
  CHECK(parse_formatted_time("2024/074", "%Y/%j") == pi_day);
  CHECK(parse_formatted_time("14|03|24 01h30m02.25 PM", "%d|%m|%y %Ih%Mm%S.%f %p") ==
        pi_day + 48602.25);
  CHECK(parse_formatted_time("240314 02 +0200", "%y%m%d %H %z") == pi_day);
  CHECK(parse_formatted_time("240314 01 CET", "%y%m%d %H %Z") == pi_day);
  CHECK(std::isnan(parse_formatted_time("240314 01 IST", "%y%m%d %H %Z")));
  CHECK(std::isnan(parse_formatted_time("02302024", "%m%d%Y")));
  CHECK(std::isnan(parse_formatted_time("2024-03-14 and more", "%Y-%m-%d")));
}

TEST_CASE("far-off dates lie outside the bulk, however many share one value") {
  for (const Index every : {100, 10, 2}) {
    Random random(every);
    std::vector<double> times(5000);
    for (Index i = 0; i < std::ssize(times); ++i) {
      times[i] = i % every == 0 ? 0 : pi_day + double(random.below(Index(30) * 86400));
    }
    const auto bulk = bulk_of_times(times, true);
    CHECK(std::ranges::count_if(times, [&](double time) { return !bulk.holds(time); }) ==
          5000 / every);
    CHECK(!bulk.holds(pi_day + 400 * day_seconds));
  }
}

TEST_CASE("a long tail, a pause and two like periods have no far-off dates") {
  const auto holds_all = [](const auto& day_of) {
    std::vector<double> times(1000);
    for (int i = 0; i < 1000; ++i) times[i] = pi_day + day_seconds * day_of(i);
    const auto bulk = bulk_of_times(times, true);
    return std::ranges::all_of(times, [&](double time) { return bulk.holds(time); });
  };
  CHECK(holds_all([](int i) { return -std::pow(1.008, i); }));
  CHECK(holds_all([](int i) { return i < 990 ? i % 3 : 200; }));
  CHECK(holds_all([](int i) { return i % 30 + (i < 550 ? 0 : 730); }));
}

}  // namespace graphad
