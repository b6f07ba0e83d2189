#include "jobs/input/id_list.hpp"

#include <fmt/core.h>

#include "formats/read/labels.hpp"
#include "formats/read/text.hpp"
#include "graph/payments_view.hpp"

namespace graphad {

IdList::IdList(InputFile& file, const IdTable& ids, const OtherIds& others)
    : file_(file.bytes.name()),
      listed_(read_id_list(file, ids)),
      marks_{std::vector<std::uint8_t>(ids.size())} {
  for (Index i = 0; i < listed_.size(); ++i) {
    const auto row = ids.find(listed_[i]);
    const auto other = others.ids.find(listed_[i]);
    if (row < 0 && other < 0) continue;
    marks_.rows[row >= 0 ? row : others.rows[other]] = 1;
    ++marks_.matched;
  }
}

IdList::Marks IdList::payment_marks(const Value& graph, const Rows& ranked) const {
  Marks marks{std::vector<std::uint8_t>(ranked.ids.size())};
  for (Index row = 0; row < ranked.ids.size(); ++row) {
    marks.rows[row] = std::uint8_t(listed_.find(ranked.ids[row]) >= 0);
    marks.matched += marks.rows[row];
  }
  if (marks.matched > marks_.matched) return marks;
  const auto payments = PaymentsView::of(graph, graph.row_count());
  const auto is_listed = [&](auto end) {
    return end != PaymentsView::outside && marks_.rows[end] != 0;
  };
  for (Index row = 0; row < ranked.ids.size(); ++row) {
    marks.rows[row] =
        std::uint8_t(is_listed(payments.source[row]) || is_listed(payments.target[row]));
  }
  marks.matched = marks_.matched;
  return marks;
}

std::string IdList::none_matched(const Rows& rows) const {
  if (listed_.size() == 0 || rows.ids.size() == 0) return file_ + ": names no id of the input";
  return fmt::format("{}: none of its ids, such as {}, is in the input, whose ids look like {}",
                     file_, in_quotes(listed_[0]), in_quotes(rows.ids[0]));
}

Value IdList::watch_list(const Dataset& dataset, Monitor& monitor) const {
  if (marks_.matched == 0) monitor.warn("watch_unmatched", none_matched(*dataset.rows));
  Value watch("watch_list", dataset.rows);
  watch.put_vector("watched", marks_.rows);
  return watch;
}

Value IdList::shortlist(const Dataset& dataset, Monitor& monitor) const {
  const auto* payments = dataset.find("payments");
  Value only("shortlist", payments != nullptr ? payments->rows : dataset.rows);
  auto marks = payments != nullptr ? payment_marks(*dataset.find("graph"), *only.rows) : marks_;
  if (marks.matched == 0) {
    throw Error("only_unmatched",
                none_matched(*only.rows) + "; put the ids to list in a column named id");
  }
  if (marks.matched < listed_.size()) {
    monitor.warn("only_unmatched",
                 fmt::format("{}: left out {} that the input does not have", file_,
                             counted(listed_.size() - marks.matched, "id")));
  }
  only.adopt("listed", std::move(marks.rows));
  return only;
}

}  // namespace graphad
