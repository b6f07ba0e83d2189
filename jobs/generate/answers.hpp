// The files that say what was planted in an example.
#pragma once

#include <graphad/arrays.hpp>

#include "formats/sink/output_file.hpp"

namespace graphad {

/// A file of "id,COLUMN" whose cells need no quotes.
class IdColumnFile : public OutputFile {
 public:
  IdColumnFile(const std::filesystem::path& path, std::string_view column);
  void add(std::string_view id, std::string_view cell);
};

/// truth.csv has every row's label, labels.csv those that a run may know, and schemes.csv the kind
/// of each bad row.
class Answers {
 public:
  explicit Answers(const std::filesystem::path& folder);

  /// `scheme` is empty for a good row.
  void add(std::string_view id, std::string_view scheme, bool known);
  void commit();

 private:
  IdColumnFile truth_, labels_, schemes_;
};

/// Picks the accounts that have been reviewed. Reviews favour suspects: a tenth of them are bad, as
/// far as half the bad accounts reach.
class Reviews {
 public:
  Reviews(Index accounts, Index bad_accounts);

  /// Whether the next account, of a random order, is among them.
  bool take(bool bad) { return (bad ? bad_left_ : good_left_)-- > 0; }

 private:
  Index bad_left_ = 0;
  Index good_left_ = 0;
};

}  // namespace graphad
