#pragma once

#include "formats/read/edge_list.hpp"
#include "jobs/model.hpp"

namespace graphad {

/// The classes of a stream, in the order in which they turn up. A class keeps its place and its
/// name, and the bad class, once there is one, stays so.
class ClassList {
 public:
  static constexpr Index most_spellings = 1000;

  /// `positive` names the bad class, or is empty.
  ClassList(const Training& training, const std::string& positive);

  [[nodiscard]] bool has_seen(std::string_view text) const { return spellings_.find(text) >= 0; }
  [[nodiscard]] bool is_full() const { return spellings_.size() >= most_spellings; }
  /// -1 if the text means that the label is unknown.
  std::int32_t class_of(std::string_view text);

  [[nodiscard]] Value labels(std::span<const std::int32_t> of_rows,
                             std::shared_ptr<const Rows> rows) const;

 private:
  std::int32_t place(std::string_view text);

  Texts names_;
  std::int32_t positive_ = -1;
  IdTable spellings_;
  std::vector<std::int32_t> class_of_spelling_;
};

}  // namespace graphad
