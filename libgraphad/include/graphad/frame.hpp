// Data for a run: files, or named columns in memory that are understood as a file's would be.
#pragma once

#include <graphad/arrow.h>

#include <filesystem>
#include <graphad/arrays.hpp>
#include <initializer_list>
#include <memory>
#include <optional>
#include <ranges>
#include <variant>

namespace graphad {

/// Named columns of one length. Text is UTF-8. NaN, "" and a negative code are blank cells.
struct Frame {
  using Numbers = std::span<const double>;
  using Integers = std::span<const std::int64_t>;
  struct Dates {
    Numbers unix_seconds;
  };
  struct Categories {
    std::span<const std::int32_t> codes;  ///< Positions in `names`.
    TextView names;
  };
  struct Column {
    std::string name;
    std::variant<Numbers, Integers, TextView, Dates, Categories> cells;
    /// Keeps the cells alive. Without one, they must outlive the call that reads them.
    std::shared_ptr<const void> owner{};
  };

  std::vector<Column> columns{};
  /// The ids of a table's rows. Without them, or if they have no name, a column that plainly holds
  /// ids comes first. The last resort is 0, 1, 2 and so on.
  std::optional<Column> ids{};

  /// Adds a copy of a range of numbers or strings.
  template <std::ranges::input_range Range>
  Frame& add(std::string name, const Range& cells) {
    using Cell = std::ranges::range_value_t<Range>;
    if constexpr (std::is_arithmetic_v<Cell>) {
      using Wide = std::conditional_t<std::is_integral_v<Cell>, std::int64_t, double>;
      const auto copy = std::make_shared<std::vector<Wide>>();
      for (const auto cell : cells) copy->push_back(Wide(cell));
      columns.push_back({std::move(name), std::span<const Wide>(*copy), copy});
    } else {
      const auto copy = std::make_shared<Texts>();
      for (const auto& cell : cells) copy->push_back(cell);
      columns.push_back({std::move(name), copy->view(), copy});
    }
    return *this;
  }
  template <class Cell>
  Frame& add(std::string name, std::initializer_list<Cell> cells) {
    return add(std::move(name), std::span(cells));
  }
};

/// No columns yet, and the ids 0, 1, 2 and so on.
[[nodiscard]] inline Frame numbered_frame(Index rows) {
  return {.ids = Frame().add("id", std::views::iota(Index{0}, rows)).columns.front()};
}

/// A copy of a matrix, with the columns x0, x1 and so on.
[[nodiscard]] inline Frame frame_of(MatrixView<const double> matrix) {
  auto frame = numbered_frame(matrix.rows);
  std::vector<double> column(matrix.rows);
  for (Index j = 0; j < matrix.columns; ++j) {
    for (Index i = 0; i < matrix.rows; ++i) column[i] = matrix(i, j);
    frame.add("x" + std::to_string(j), column);
  }
  return frame;
}

/// One input of a run. It converts from a path, a list of paths, a Frame or an Arrow stream.
struct Data {
  Data() = default;
  Data(const char* file) : files{file} {}
  Data(const std::string& file) : files{file} {}
  Data(const std::filesystem::path& file) : files{file} {}
  Data(std::vector<std::filesystem::path> several) : files(std::move(several)) {}
  Data(Frame rows) : frame(std::move(rows)) {}
  /// A graph that lists its nodes, as GraphML does: their order, isolated ones, and attributes.
  /// The first two columns of `edges` are the ends, and an edge with a blank weight counts as 1.
  Data(Frame edges, Frame its_nodes, bool is_directed)
      : frame(std::move(edges)), nodes(std::move(its_nodes)), directed(is_directed) {}
  /// Takes over a stream of record batches. It is read batch by batch, and so by one run only.
  Data(ArrowArrayStream* batches)
      : stream(std::make_shared<ArrowOwner<ArrowArrayStream>>(batches)) {}

  [[nodiscard]] bool in_memory() const { return frame || stream; }

  std::vector<std::filesystem::path> files;
  std::optional<Frame> frame;
  std::optional<Frame> nodes;  ///< With `ids` set.
  bool directed = false;       ///< Counts only with `nodes`.
  std::shared_ptr<ArrowArrayStream> stream;
};

}  // namespace graphad
