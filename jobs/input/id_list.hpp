// --watch and --only: files that pick rows by their ids.
#pragma once

#include "formats/read/id_table.hpp"
#include "formats/read/input_file.hpp"
#include "jobs/input/load.hpp"

namespace graphad {

/// With --rank owners, an account's id also names its owner's row.
struct OtherIds {
  IdTable ids{};
  std::vector<std::int32_t> rows{};
};

class IdList {
 public:
  IdList(InputFile& file, const IdTable& ids, const OtherIds& others);

  /// A value of type `watch_list`. Most of such a list are strangers, so only a list that matches
  /// nobody gets a warning.
  [[nodiscard]] Value watch_list(const Dataset& dataset, Monitor& monitor) const;

  /// A value of type `shortlist`. If payments are ranked, it is about those: the file names either
  /// them or the accounts whose payments are listed. Refuses a file that matches nothing.
  [[nodiscard]] Value shortlist(const Dataset& dataset, Monitor& monitor) const;

 private:
  struct Marks {
    std::vector<std::uint8_t> rows{};
    Index matched = 0;  ///< Of the listed ids.
  };

  [[nodiscard]] Marks payment_marks(const Value& graph, const Rows& ranked) const;
  [[nodiscard]] std::string none_matched(const Rows& rows) const;

  std::string file_;
  IdTable listed_;
  Marks marks_;
};

}  // namespace graphad
