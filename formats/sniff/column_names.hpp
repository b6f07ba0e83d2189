// What the names in a header mean. Case, spaces, punctuation and a unit in brackets do not count.
#pragma once

#include <array>
#include <graphad/arrays.hpp>
#include <optional>
#include <string>
#include <vector>

namespace graphad {

class InputFile;
using Names = std::vector<std::string>;

enum class Role : std::uint8_t {
  source,
  target,
  amount,
  count,
  time,
  currency,
  id,
  direction,
  side
};
constexpr std::array<const char*, 9> role_names{"source",   "target", "amount",    "count", "time",
                                                "currency", "id",     "direction", "side"};
constexpr std::array<Role, 9> all_roles{Role::source, Role::target,    Role::amount,
                                        Role::count,  Role::time,      Role::currency,
                                        Role::id,     Role::direction, Role::side};

/// For each role its columns. Several make one id or one time together, or add up to one amount.
template <class Column>
struct ByRole : std::array<std::vector<Column>, all_roles.size()> {
  [[nodiscard]] auto& operator[](Role role) { return this->at(std::size_t(role)); }
  [[nodiscard]] const auto& operator[](Role role) const { return this->at(std::size_t(role)); }
};

struct EdgeColumns : ByRole<Index> {
  std::string_view layout;  ///< The name of a known layout, if it is one.
  Index other_target = -1;  ///< Stands in for a blank target.

  [[nodiscard]] bool uses(Index column) const;
};

/// Whether a column of this name could get a role.
[[nodiscard]] bool has_role(std::string_view name);
/// The flag that names a role's columns.
[[nodiscard]] std::string flag_of(Role role);
/// For a message from which the user is to pick one.
[[nodiscard]] std::string listed_columns(const Names& names);

/// By name, else by position from 1; -1 if there is none.
[[nodiscard]] Index find_column(const Names& names, std::string_view wanted);
/// Refuses the file if there is none. `flag` is how the user asked.
[[nodiscard]] Index require_column(const Names& names, std::string_view wanted,
                                   std::string_view flag, const InputFile& file);
/// The column that holds the rows' own ids, by its name; -1 if none is plain.
[[nodiscard]] Index id_column_of(const Names& names);

/// In lower case. Splits at punctuation, and where a capital follows a small letter.
[[nodiscard]] Names words_of(std::string_view name);
/// Lower-case letters and digits only.
[[nodiscard]] std::string plain_name(std::string_view name);
[[nodiscard]] bool is_id_name(std::string_view name);
[[nodiscard]] bool is_label_name(std::string_view name);
/// Of free text for people: a name, a comment, a date.
[[nodiscard]] bool is_remark_name(std::string_view name);
/// Such as date_of_birth or opened_on.
[[nodiscard]] bool is_date_name(std::string_view name);
/// Of a position, colour or other matter of how a node is drawn.
[[nodiscard]] bool is_drawing_name(std::string_view name);

}  // namespace graphad
