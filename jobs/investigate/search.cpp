#include "jobs/investigate/search.hpp"

#include <fmt/format.h>

#include <charconv>

#include "formats/read/edge_origins.hpp"
#include "formats/read/text.hpp"

namespace graphad {
namespace {

Texts in_lower_case(TextView texts) {
  Texts lower;
  for (Index i = 0; i < texts.size(); ++i) lower.push_back(lower_case(texts[i]));
  return lower;
}

/// One scan of the bytes of all the texts.
std::vector<Index> texts_containing(TextView texts, std::string_view part, std::size_t most) {
  const std::string_view bytes(texts.bytes, texts.offsets[texts.size()]);
  const std::span ends(texts.offsets + 1, texts.size());
  std::vector<Index> found;
  for (auto at = bytes.find(part); at != std::string_view::npos && found.size() < most;) {
    const Index text = std::ranges::upper_bound(ends, Index(at)) - ends.begin();
    if (Index(at + part.size()) <= ends[text]) found.push_back(text);
    at = bytes.find(part, ends[text]);
  }
  return found;
}

}  // namespace

std::int32_t require_id(TextView ids, std::string_view id, std::string_view flag) {
  if (const Index row = ids.find(id); row >= 0) return std::int32_t(row);
  const auto lower = in_lower_case(ids);
  const auto sought = lower_case(trimmed(id));
  Index like = lower.view().find(sought);
  // A hexadecimal address is the same in any case.
  if (like >= 0 && sought.starts_with("0x")) return std::int32_t(like);
  if (like < 0 && !sought.empty()) {
    for (const Index row : texts_containing(lower, sought, 1)) like = row;
  }
  std::string hint;
  if (like >= 0) {
    hint = "; did you mean " + in_quotes(ids[like]) + "?";
  } else if (!ids.empty()) {
    hint = ", whose ids look like " + in_quotes(ids[0]);
  }
  throw Error("no_such_id", fmt::format("{}: {} is not in the input{}", flag, in_quotes(id), hint));
}

Search::Search(const report::Inquiry& inquiry)
    : inquiry_(inquiry), lower_accounts_(in_lower_case(inquiry.account_ids())) {
  const auto accounts = inquiry.account_ids();
  for (Index account = 0; account < accounts.size(); ++account) accounts_.add(accounts[account]);
  if (!inquiry.ranks_accounts() && !inquiry.ranks_payments())
    lower_rows_ = in_lower_case(inquiry.rows()->ids);
  const auto* origins = inquiry.findings().origins.get();
  if (origins == nullptr || !origins->has_ids()) return;
  for (std::int32_t payment = 0; payment < origins->payments(); ++payment) {
    if (payment_ids_.add(origins->of_payment(payment).id) == std::ssize(payment_of_id_))
      payment_of_id_.push_back(payment);
  }
}

Index Search::payment(const std::string& id) const {
  const auto* origins = inquiry_.findings().origins.get();
  if (origins == nullptr) return -1;
  if (origins->has_ids()) {
    const auto number = payment_ids_.find(id);
    return number < 0 ? -1 : payment_of_id_[number];
  }
  Index line = 0;
  if (std::from_chars(id.data(), id.data() + id.size(), line).ptr != id.data() + id.size())
    return -1;
  // Lines rise through the first file.
  Index low = 0;
  for (Index high = origins->payments(); low < high;) {
    const Index middle = low + (high - low) / 2;
    const auto origin = origins->of_payment(middle);
    if (origin.file == origins->of_payment(0).file && origin.line < line) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < origins->payments() && origins->of_payment(low).line == line ? low : -1;
}

std::vector<report::Subject> Search::find(const std::string& text, std::size_t most) const {
  std::vector<report::Subject> found;
  if (text.empty()) return found;
  const Index exact_row = lower_rows_.size() > 0 ? inquiry_.find_ranked(text) : -1;
  const Index exact_account = account(text);
  if (exact_row >= 0) found.push_back(inquiry_.of_ranked(exact_row));
  if (exact_account >= 0) found.push_back(inquiry_.of_account(exact_account));
  if (const Index one = payment(text); one >= 0) found.push_back(inquiry_.of_payment(one));

  const auto lower = lower_case(text);
  for (const Index row : texts_containing(lower_rows_, lower, most - found.size())) {
    if (row != exact_row) found.push_back(inquiry_.of_ranked(row));
  }
  for (const Index row : texts_containing(lower_accounts_, lower, most - found.size())) {
    if (row != exact_account) found.push_back(inquiry_.of_account(row));
  }
  return found;
}

}  // namespace graphad
