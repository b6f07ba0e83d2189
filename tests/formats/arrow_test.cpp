// Arrow's C interface with no library. tests/embed/test_arrow.py tries what real libraries make.
#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <cstring>

#include "formats/arrow/decimals.hpp"
#include "formats/arrow/export.hpp"
#include "formats/arrow/field.hpp"
#include "formats/arrow/source.hpp"

namespace graphad {
namespace {

/// The cells of a hand-made array, from the second on.
Names cells_after_first(const char* format, std::vector<const void*> buffers, Index length) {
  ArrowField field(ArrowSchema{.format = format});
  const ArrowArray array{.length = length - 1,
                         .null_count = -1,
                         .offset = 1,
                         .n_buffers = std::ssize(buffers),
                         .buffers = buffers.data()};
  DecodedCells decoded;
  const auto column = field.decode(array, 0, array.length, nullptr, decoded);
  Names cells(array.length);
  std::string buffer;
  for (Index row = 0; row < array.length; ++row) cells[row] = column.text(row, buffer);
  return cells;
}

}  // namespace

TEST_CASE("an exported table reads back as it was, over several batches") {
  auto table = std::make_shared<OutputTable>(OutputTable{70'001});
  const auto text_of = [](Index row) { return row % 7 == 0 ? "" : "é" + std::to_string(row); };
  table->add_text("id", text_of);
  table->add_number("score", [](Index row) { return row % 5 == 0 ? NAN : 0.1 * double(row); });
  table->add_integer("case", [](Index row) { return row % 3 == 0 ? NAN : -double(row); });
  table->add_time("time", [](Index row) { return 1.7e9 + 0.25 * double(row); }, true);
  ArrowOwner<ArrowArrayStream> stream;
  export_table(table, {.threads = 2}, &stream);

  Monitor monitor;
  InputFile file("table", ByteSource::Memory{}, {}, monitor);
  const auto source = arrow_stream_source(file, stream, false);
  CHECK(source->layout().names == Names{"id", "score", "case", "time"});
  CHECK(source->types() ==
        std::vector{ColumnType::text, ColumnType::number, ColumnType::integer, ColumnType::time});
  Index row = 0;
  Index wrong = 0;
  for (Batch batch; source->next(batch);) {
    const auto& columns = batch.columns;
    for (Index i = 0; i < batch.size(); ++i, ++row) {
      const bool right =
          batch.lines[i] == row + 1 && columns[0].texts[i] == text_of(row) &&
          (row % 5 == 0 ? columns[1].is_null(i) : columns[1].numbers[i] == 0.1 * double(row)) &&
          (row % 3 == 0 ? columns[2].is_null(i) : columns[2].integers[i] == -row) &&
          columns[3].numbers[i] == 1.7e9 + 0.25 * double(row);
      wrong += right ? 0 : 1;
    }
  }
  CHECK(row == table->rows);
  CHECK(wrong == 0);
  CHECK_THROWS_WITH(std::ignore = arrow_stream_source(file, stream, false),
                    doctest::Contains("has been read already"));
}

TEST_CASE("Arrow's cells are found by their offset and their bit of validity") {
  const std::uint8_t third_is_null = 0b1011;
  const std::array<std::int8_t, 4> bytes{9, -3, 0, 7};
  CHECK(cells_after_first("c", {&third_is_null, bytes.data()}, 4) == Names{"-3", "", "7"});
  CHECK(cells_after_first("C", {nullptr, bytes.data()}, 3) == Names{"253", "0"});
  CHECK(cells_after_first("b", {nullptr, &third_is_null}, 4) == Names{"true", "false", "true"});

  const std::array<std::uint16_t, 4> halves{0, 0xc100, 0x3555, 0x0200};
  CHECK(cells_after_first("e", {nullptr, halves.data()}, 4) ==
        Names{"-2.5", "0.333251953125", "3.0517578125e-05"});

  const std::array<std::int64_t, 3> ticks{0, -1500, 37'230'250};
  CHECK(cells_after_first("tsm:Asia/Tokyo", {nullptr, ticks.data()}, 2) ==
        Names{"1969-12-31 23:59:58.500000"});
  CHECK(cells_after_first("tDu", {nullptr, ticks.data()}, 3) == Names{"-0.0015", "37.23025"});
  CHECK(cells_after_first("L", {nullptr, ticks.data()}, 2) == Names{"18446744073709550116"});

  const std::array<std::int32_t, 5> offsets{0, 1, 3, 3, 6};
  CHECK(cells_after_first("u", {&third_is_null, offsets.data(), "abcdef"}, 4) ==
        Names{"bc", "", "def"});
  CHECK(cells_after_first("tdD", {nullptr, offsets.data()}, 2) == Names{"1970-01-02 00:00:00"});
  CHECK(cells_after_first("tts", {nullptr, offsets.data()}, 2) == Names{"00:00:01"});
}

TEST_CASE("a decimal is the double that its text gives") {
  // 1234567890123456789012345 is 0x1056e * 2^64 + 0x0f36a6443de2df79.
  const auto bytes_of = [](std::uint64_t high, std::uint64_t low) {
    std::array<char, 16> bytes{};
    std::memcpy(bytes.data(), &low, 8);
    std::memcpy(bytes.data() + 8, &high, 8);
    return bytes;
  };
  const auto large = bytes_of(0x1056e, 0x0f36a6443de2df79);
  const auto negative = bytes_of(~0x1056eULL, -0x0f36a6443de2df79ULL);
  CHECK(decimal_value(large, 18) == 1234567.890123456789012345);
  CHECK(decimal_value(negative, 18) == -1234567.890123456789012345);
  CHECK(decimal_value(bytes_of(~0ULL, -1007ULL), 2) == -10.07);
  CHECK(decimal_value(bytes_of(0, 12), -3) == 12000);
  std::string text;
  append_wide_integer(negative, text);
  append_wide_integer(bytes_of(0, 0), text += ' ');
  CHECK(text == "-1234567890123456789012345 0");
}

TEST_CASE("a dictionary's index past its end is refused") {
  ArrowSchema values{.format = "i"};
  ArrowField field(ArrowSchema{.format = "c", .dictionary = &values});
  const std::array<std::int32_t, 2> names{40, 50};
  const std::array<std::int8_t, 3> codes{1, 0, 2};
  std::array<const void*, 2> name_buffers{nullptr, names.data()};
  std::array<const void*, 2> code_buffers{nullptr, codes.data()};
  ArrowArray dictionary{.length = 2, .n_buffers = 2, .buffers = name_buffers.data()};
  const ArrowArray array{
      .length = 3, .n_buffers = 2, .buffers = code_buffers.data(), .dictionary = &dictionary};
  DecodedCells decoded;
  std::string buffer;
  CHECK(field.decode(array, 0, 2, nullptr, decoded).text(0, buffer) == "50");
  CHECK_THROWS_AS(std::ignore = field.decode(array, 0, 3, nullptr, decoded), Error);
}

}  // namespace graphad
