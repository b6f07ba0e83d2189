#include "formats/read/row_filter.hpp"

#include <fmt/core.h>

namespace graphad {
namespace {

Names sample_values(const Layout& layout, Index place) {
  Names values;
  for (const auto& row : layout.sample) {
    if (std::ranges::count(values, row[place]) == 0) values.push_back(row[place]);
  }
  values.resize(std::min<std::size_t>(values.size(), 8));
  return values;
}

}  // namespace

RowFilter::RowFilter(const Names& tests, const Source& source, DecimalMark mark) : source_(source) {
  tests_.reserve(tests.size());
  for (const auto& text : tests) {
    const auto test = ColumnTest::parse(text);
    const Index place = require_column(source.layout().names, test.column, "--where", source.file);
    source.require_cells(place, "--where");
    tests_.push_back({test, place, NumberReader(mark), std::vector<bool>(test.values.size())});
  }
}

bool RowFilter::passes(const BatchRow& row) {
  bool passed = true;
  for (auto& [test, place, numbers, found] : tests_) {
    if (!test.compares_size()) {
      const int value = test.find(row.text(place, buffer_));
      if (value >= 0) found[value] = true;
      passed = passed && (value >= 0) == (test.comparison == ColumnTest::Comparison::one_of);
    }
  }
  for (auto& [test, place, numbers, found] : tests_) {
    if (!passed || !test.compares_size()) continue;
    if (row.column(place).holds_numbers()) {
      passed = test.holds(row.column(place).number(row.index));
      continue;
    }
    const auto text = row.text(place, buffer_);
    double number = numbers.read(text, {0, row.line()});
    if (std::isnan(number) && !means_missing(text)) {
      source_.file.reject(
          row.line(), fmt::format("--where compares column {}, whose {} {}", in_quotes(test.column),
                                  in_quotes(text), numbers.fault(text)));
      return false;
    }
    numbers.finish({&number, 1}, source_.layout().separator, source_.file);
    passed = test.holds(number);
  }
  left_out_ += passed ? 0 : 1;
  return passed;
}

Index RowFilter::finish() const {
  for (const auto& [test, place, numbers, found] : tests_) {
    Names absent;
    for (std::size_t i = 0; i < found.size() && !test.compares_size(); ++i) {
      if (!found[i]) absent.push_back(test.values[i]);
    }
    if (absent.empty()) continue;
    const auto others = sample_values(source_.layout(), place);
    source_.file.warn("where_unmatched",
                      fmt::format("--where: no row has {} in column {}{}", in_quotes(absent),
                                  in_quotes(test.column),
                                  others.empty() ? "" : ", which holds " + in_quotes(others)));
  }
  if (left_out_ > 0) {
    source_.file.warn("where_kept", fmt::format("--where left out {}", counted(left_out_, "row")));
  }
  return left_out_;
}

}  // namespace graphad
