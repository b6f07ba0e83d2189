// From a row of any source to a payment, as a Schema says. Nothing is guessed here.
#pragma once

#include "formats/read/edge_list.hpp"
#include "formats/read/row_filter.hpp"
#include "formats/read/times.hpp"

namespace graphad {

/// Its texts last until the next row is read, and no longer than the batch.
struct RowPayment {
  std::string_view payer{}, payee{};  ///< Empty for the outside.
  bool turned = false;                ///< The payer is in the target columns.
  double amount = 1, count = 1, time = 0;
  std::string_view currency{}, id{};
};

class PaymentReader {
 public:
  enum class Mode : std::uint8_t {
    file,
    /// The edges of a graph format: a program wrote the numbers, and an edge may lack its weight.
    attributes,
    /// Streams, whose model learnt from step numbers or from dates. A number or date that could be
    /// read in two ways cannot wait for later rows, so it stops the stream unless an earlier row
    /// or a flag has settled it.
    live_steps,
    live_dates,
  };

  /// Keeps a reference to `source`.
  PaymentReader(const Source& source, Schema schema, const GraphOptions& options, Mode mode);

  [[nodiscard]] const Schema& schema() const { return schema_; }
  /// If so, `read` does not name the payer and payee: each is one cell, to be taken in its type.
  [[nodiscard]] bool ends_are_cells() const { return ends_are_cells_; }

  /// False if the row is left out, or is bad and has been rejected. Such a row changes nothing of
  /// how later ones are read. Unless it is live, the figures are not final until `finish`.
  [[nodiscard]] bool read(const BatchRow& row, RowPayment& payment);

  /// Takes the place of `read` for a batch in which every row goes from its source to its target
  /// and has plain figures, and adds these to `edges`. A column at a time is several times faster.
  /// For any other batch it changes nothing, and returns false.
  [[nodiscard]] bool read_plain(const Batch& batch, EdgeList& edges);
  /// The id and currency of a row, which `read` sets too.
  void read_texts(const BatchRow& row, RowPayment& payment);

  /// Settles the figures of `edges`, which are all that `read` gave, and reports on the file.
  void finish(EdgeList& edges);

 private:
  /// What the rows so far have shown of how they are written.
  struct Notation {
    NumberReader amounts, counts;
    TimeReader times;
  };
  struct SeenDictionary {
    Index version = -1;
    bool has_blank = false;
  };
  struct OneEnded {
    Index count = 0;
    Index first_line = 0;
  };

  [[nodiscard]] bool is_live() const { return mode_ >= Mode::live_steps; }
  [[nodiscard]] const std::vector<Index>& columns(Role role) const { return schema_.columns[role]; }
  [[nodiscard]] std::string names_of(Role role) const;
  [[nodiscard]] bool is_blank_cell(const BatchRow& row, Role end);

  // Each returns false if the row is left out; a bad one has its `fault_` set.
  bool read_roles(const BatchRow& row, RowPayment& payment);
  bool read_ends(const BatchRow& row);
  bool name_party(const BatchRow& row, Role end);
  bool may_lack_end(const BatchRow& row);
  bool read_side(const BatchRow& row, RowPayment& payment);
  bool read_amount(const BatchRow& row, RowPayment& payment);
  bool read_debit_and_credit(const BatchRow& row, RowPayment& payment);
  bool read_time(const BatchRow& row, double& time);
  bool read_count(const BatchRow& row, double& count);
  bool read_number(const BatchRow& row, Index column, NumberReader& reader, double& number);
  bool fail(Index column, std::string_view text, std::string_view fault);

  void count_one_end(Index line);
  void warn_of_one_end(Role end, std::string_view payments) const;
  void report(const EdgeList& edges);

  const Source& source_;
  InputFile& file_;
  Schema schema_;
  Mode mode_;
  RowFilter filter_;
  Notation notation_;
  IdTable outside_;
  std::vector<bool> outside_found_;
  bool ends_are_cells_;
  bool may_be_plain_;
  bool one_end_allowed_;
  bool amount_optional_;

  Index position_ = 0;  ///< Of the row at hand among the figures that are not yet final.
  std::array<std::string, 2> parties_;
  std::array<bool, 2> lacks_{};
  std::array<SeenDictionary, 2> dictionaries_;
  std::string fault_, buffer_, joined_, currency_, id_;

  std::array<OneEnded, 2> one_ended_;
  Index without_amount_ = 0;
  Index directed_ = 0;
  Index undirected_ = 0;
};

}  // namespace graphad
