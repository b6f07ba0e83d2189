#include <doctest/doctest.h>

#include "formats/read/table_encoding.hpp"
#include "formats/read/times.hpp"
#include "support/random.hpp"
#include "tests/support/steps.hpp"

namespace graphad {

TEST_CASE("an id table numbers texts as a map does") {
  Random random(3);
  IdTable table;
  std::map<std::string, std::int32_t> numbers;
  Names texts(5000);
  std::vector<std::int32_t> expected;
  for (auto& text : texts) {
    for (Index size = random.below(16); size > 0; --size) text += "a\0\xFF"[random.below(3)];
    expected.push_back(numbers.emplace(text, numbers.size()).first->second);
  }
  std::vector<std::int32_t> found(texts.size());
  table.add_all(std::vector<std::string_view>(texts.begin(), texts.end()), found);
  CHECK(found == expected);
  CHECK(table[expected.back()] == texts.back());
  CHECK(table.find("b") == -1);
}

TEST_CASE("an edge's origin is its physical line") {
  Monitor monitor;
  InputFile file("p.csv", {"tx_id,from,to,note\r\nt1,a,b,\"x\r\ny\"\r\n\r\nt2,b,c,\r\n,c,a,\r\n"},
                 {}, monitor);
  const auto origins = read_graph(file, {}).origins;
  REQUIRE(origins.size() == 3);
  CHECK(origins.at(0).line == 2);
  CHECK(origins.at(1).line == 5);
  CHECK(origins.at(1).id == "t2");
  CHECK(origins.at(2).line == 6);
  CHECK(origins.at(2).id.empty());
  CHECK(origins.at(2).file == "p.csv");
}

TEST_CASE("numbers as people write them") {
  CHECK(parse_written_number("(1,234.50)").reading.first == -1234.5);
  CHECK(parse_written_number("1.234,5- €").reading.second == -1234.5);
  CHECK(parse_written_number("12,34,567.25").reading.first == 1234567.25);
  CHECK(parse_written_number("12.5%").reading.first == 0.125);
  CHECK(parse_plain_number("0x1.8p+1") == 3);
  for (const char* text : {"1,23,4", "1.2.3", "12a", "inf", "nan", "1e999", "--1", "0x1F", ""}) {
    CHECK_MESSAGE(!is_number(text), text);
  }
}

TEST_CASE("unusual dates, and some that do not exist") {
  CHECK(parse_date("20240314T102030+01").reading.first == 1710408030);
  CHECK(parse_date("2024-03-14 09:20:30.500000000000").reading.first == 1710408030.5);
  CHECK(parse_date("29 Feb 2024").reading.first == 1709164800);
  CHECK(parse_date("2024-03-14 12:05 am EST").reading.first == 1710392700);
  for (const char* text : {"29 Feb 2023", "2024-13-01", "31/04/2024", "2024-03-14 25:00",
                           "2024-03-14 10:00 IST", "24-03-14"}) {
    CHECK_MESSAGE(!is_date(text), text);
  }
}

TEST_CASE("a saved encoding treats one row as it treated the table") {
  const std::string text =
      "id,size,colour\na,1.5,red\nb,,Blue\nc,4.25,RED\nd,2,\ne,9,blue\nf,1,red\n";
  Monitor monitor;
  InputFile file("t.csv", {text}, {}, monitor);
  auto table = read_table(file, {});
  const auto learnt = TableEncoding::learn(table.columns, 6, {}, {}, monitor);
  const auto rows = std::make_shared<const Rows>(Rows{"rows", std::move(table.ids).release()});
  const auto features = learnt.encode(table.columns, rows, monitor);
  const std::vector<double> expected{1.5, 0, 1, 2, 1, 0, 4.25, 0, 1, 2, 0, 0, 9, 1, 0, 1, 0, 1};
  CHECK(std::ranges::equal(features.features().values.flat(), expected));

  const auto saved = TableEncoding::of(learnt.save());
  InputFile again("t.csv", {text}, {}, monitor);
  const auto source = open_source(again, {.content = Expected::Content::table, .live = true});
  RowEncoder encoder(saved, source->layout().names, again);
  std::vector<double> one_by_one;
  for_each_row(*source, [&](const BatchRow& row) {
    one_by_one.resize(one_by_one.size() + 3);
    CHECK(encoder.encode(row, std::span(one_by_one).last(3)));
  });
  CHECK(one_by_one == expected);

  auto damaged = learnt.save();
  damaged.put_vector("category_count", std::vector<std::int32_t>{0, 3});
  CHECK(testing::error_of([&] {
          std::ignore = TableEncoding::of(damaged);
        }).starts_with("bad_model"));
}

}  // namespace graphad
