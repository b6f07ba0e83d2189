// --link and --owner: which accounts hold which keys, such as devices, cards or owners.
#pragma once

#include "formats/read/edge_list.hpp"

namespace graphad {

/// Where keys of one kind come from: a file or a column.
struct KeySource {
  std::string flag;
  std::string kind;
  std::string path{};    ///< Empty for a column.
  std::string column{};  ///< Empty for a file.

  [[nodiscard]] bool is_link() const { return flag == "--link"; }

  /// From the value of --link or --owner, in which a path is already absolute.
  [[nodiscard]] static KeySource of_link(const std::string& text);
  [[nodiscard]] static KeySource of_owner(const std::string& text);
};

/// Pairs of an account and a key, in the order of the input.
struct Holdings {
  std::string kind{};
  IdTable keys{};
  std::vector<std::int32_t> account{}, key{};
  std::vector<double> time{};  ///< Empty, or when each was seen; NaN if that is not known.

  /// Returns false, and adds nothing, for a blank or a word such as NA: those are nobody's key.
  bool add(std::int32_t holder, std::string_view text);

  /// Adds a file's rows of id, key and perhaps time. Times are kept if they are of the payments'
  /// kind, dates or steps. Ids that are not among the `accounts` are counted in a warning, and a
  /// file with no other is refused.
  void read(InputFile& file, const IdTable& accounts, const EdgeList& edges, bool with_times);
  /// Adds a column whose rows are the accounts.
  void add_column(const CodedColumn& column);
  /// Adds a further column of the payments: its key is the payer's, or a deposit's payee's.
  void add_column(const CodedColumn& column, const EdgeList& edges);

  /// A value of type `links`.
  [[nodiscard]] Value release(const std::shared_ptr<const Rows>& rows) &&;
};

}  // namespace graphad
