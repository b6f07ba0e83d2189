#include <fmt/core.h>

#include "formats/read/graph_formats.hpp"
#include "formats/read/numbers.hpp"
#include "formats/source/records.hpp"

namespace graphad {
namespace {

class MatrixMarket {
 public:
  MatrixMarket(InputFile& file, std::optional<bool> directed) : file_(file), directed_(directed) {
    edges_.origins.begin_file(file.report.path);
  }

  EdgeList read() && {
    for_each_line(file_, ' ', [&](Cells cells, Index line) {
      if (!has_banner_) return read_banner(cells, line);
      if (cells[0].starts_with('%')) return;
      if (declared_ < 0) return read_size(cells, line);
      ++entries_;
      dense_ ? read_dense_entry(cells, line) : read_entry(cells, line);
    });
    if (entries_ != declared_) {
      file_.refuse("wrong_size", 0,
                   fmt::format("the file declares {} entries and holds {}; export it again",
                               std::max<Index>(declared_, 0), entries_));
    }
    name_nodes();
    file_.report.format = "Matrix Market";
    file_.report.rows = edges_.size();
    return std::move(edges_);
  }

 private:
  void read_banner(Cells cells, Index line) {
    const auto word = [&](std::size_t i) { return i < cells.size() ? lower_case(cells[i]) : ""; };
    if (word(1) != "matrix" || !is_in("coordinate array", word(2)) ||
        !is_in("real double integer unsigned-integer pattern", word(3)) ||
        !is_in("general symmetric skew-symmetric", word(4))) {
      file_.refuse("unknown_format", line,
                   "only a real, integer or pattern matrix can be a graph; the first line should "
                   "be like \"%%MatrixMarket matrix coordinate real general\"");
    }
    has_banner_ = true;
    dense_ = word(2) == "array";
    weighted_ = word(3) != "pattern";
    triangle_ = word(4) != "general";
    skew_ = word(4) == "skew-symmetric";
    edges_.directed = word(4) != "symmetric";
    mirrored_ = triangle_ && directed_.value_or(skew_);
  }

  /// -1 unless it is a whole number up to `most`.
  static Index whole_number(std::string_view cell, double most) {
    const double number = parse_plain_number(cell);
    return number >= 0 && number <= most && number == std::floor(number) ? Index(number) : -1;
  }

  void read_size(Cells cells, Index line) {
    if (cells.size() == (dense_ ? 2 : 3)) {
      rows_ = whole_number(cells[0], 0x1p62);
      columns_ = whole_number(cells[1], 0x1p62);
      declared_ = dense_ ? 0 : whole_number(cells[2], 0x1p62);
    }
    if (std::min({rows_, columns_, declared_}) < 0) {
      file_.refuse("wrong_size", line,
                   "this line should give the numbers of rows, columns and entries");
    }
    if (triangle_ && rows_ != columns_) {
      file_.refuse("wrong_size", line, "a symmetric matrix has as many rows as columns");
    }
    if (double(rows_) + (rows_ == columns_ ? 0 : double(columns_)) >= 0x1p31) {
      file_.refuse("too_large", line, "the matrix declares more than 2^31 - 1 nodes, the limit");
    }
    if (dense_) declared_ = triangle_ ? rows_ * (rows_ + (skew_ ? -1 : 1)) / 2 : rows_ * columns_;
    next_row_ = skew_ ? 1 : 0;
  }

  void read_entry(Cells cells, Index line) {
    if (cells.size() != (weighted_ ? 3 : 2)) {
      return file_.reject(
          line, fmt::format("the entry has {}, not {}", counted(std::ssize(cells), "field"),
                            weighted_ ? 3 : 2));
    }
    const Index row = whole_number(cells[0], double(rows_));
    const Index column = whole_number(cells[1], double(columns_));
    if (row < 1 || column < 1) {
      return file_.reject(line,
                          fmt::format("row {} and column {} are not in a matrix of {} by {}",
                                      in_quotes(cells[0]), in_quotes(cells[1]), rows_, columns_));
    }
    add(row - 1, column - 1, cells.back(), line);
  }

  /// Dense entries go down each column in turn.
  void read_dense_entry(Cells cells, Index line) {
    if (entries_ > declared_ || next_column_ >= columns_) return;
    if (cells.size() != 1) {
      file_.reject(line, "a dense matrix has one value on each line");
    } else if (parse_plain_number(cells[0]) != 0) {
      add(next_row_, next_column_, cells[0], line);
    }
    if (++next_row_ < rows_) return;
    ++next_column_;
    next_row_ = triangle_ ? next_column_ + (skew_ ? 1 : 0) : 0;
  }

  void add(Index row, Index column, std::string_view value, Index line) {
    const double weight = weighted_ ? parse_plain_number(value) : 1;
    if (std::isnan(weight)) return file_.reject(line, in_quotes(value) + " is not a number");
    add_edge(row, column, weight, line);
    if (mirrored_ && row != column) add_edge(column, row, skew_ ? -weight : weight, line);
  }

  void add_edge(Index from, Index to, double weight, Index line) {
    if (weighted_) edges_.amount.push_back(weight);
    edges_.source.push_back(std::int32_t(from));
    edges_.target.push_back(std::int32_t(rows_ == columns_ ? to : rows_ + to));
    edges_.origins.add(line);
  }

  void name_nodes() {
    // Nodes with no entry cost memory but no bytes, so a short file could ask for any amount.
    constexpr Index most_unused = 1 << 22;
    if (std::max(rows_, columns_) > most_unused + 2 * entries_) {
      file_.refuse("too_large", 0,
                   fmt::format("the matrix declares {} nodes for only {} entries, far more than "
                               "the file holds; correct its size line",
                               std::max(rows_, columns_), entries_));
    }
    const bool square = rows_ == columns_;
    for (Index row = 1; row <= rows_; ++row)
      edges_.ids.add(fmt::format("{}{}", square ? "" : "row_", row));
    if (square) return;
    for (Index column = 1; column <= columns_; ++column)
      edges_.ids.add(fmt::format("column_{}", column));
    file_.warn("two_node_sets",
               "the matrix is not square, so its nodes are row_1... and column_1...");
  }

  InputFile& file_;
  std::optional<bool> directed_;  ///< As the user says.
  bool mirrored_ = false;         ///< One triangle is stored, and a directed graph needs both.
  EdgeList edges_;
  bool has_banner_ = false;
  bool dense_ = false;
  bool weighted_ = false;
  bool triangle_ = false;
  bool skew_ = false;
  Index rows_ = 0;
  Index columns_ = 0;
  Index declared_ = -1;
  Index entries_ = 0;
  Index next_row_ = 0;
  Index next_column_ = 0;
};

}  // namespace

bool starts_like_matrix_market(std::string_view head) {
  // A script that prints the banner with printf loses a %.
  const auto start = lower_case(head);
  return start.starts_with("%%matrixmarket") || start.starts_with("%matrixmarket matrix");
}

EdgeList read_matrix_market(InputFile& file, const GraphOptions& options) {
  if (!options.where.empty()) {
    file.refuse("no_such_column", 0, "a matrix has no columns with names for --where to test");
  }
  return MatrixMarket(file, options.directed).read();
}

}  // namespace graphad
