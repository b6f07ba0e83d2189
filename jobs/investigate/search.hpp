#pragma once

#include "formats/report/inquiry.hpp"

namespace graphad {

/// The row of an account. Throws Error, which names `flag` and an id that is like it, if there is
/// none.
[[nodiscard]] std::int32_t require_id(TextView ids, std::string_view id, std::string_view flag);

/// Finds any account, payment or ranked row. The inquiry must outlive this.
class Search {
 public:
  explicit Search(const report::Inquiry& inquiry);

  /// Those that have this id, then accounts and ranked rows whose ids contain it in any case. A
  /// payment is found by the whole of its own id, or else of its line.
  [[nodiscard]] std::vector<report::Subject> find(const std::string& text, std::size_t most) const;
  /// -1 if there is none.
  [[nodiscard]] Index account(std::string_view id) const { return accounts_.find(id); }

 private:
  [[nodiscard]] Index payment(const std::string& id) const;

  const report::Inquiry& inquiry_;
  IdTable accounts_;
  IdTable payment_ids_;
  std::vector<std::int32_t> payment_of_id_;
  Texts lower_accounts_;
  Texts lower_rows_;  // Where neither accounts nor payments are ranked.
};

}  // namespace graphad
