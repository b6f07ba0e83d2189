// Deals a piece's payments to the buckets of their two ends.
#include "formats/read/id_table.hpp"
#include "graph/payment_sample.hpp"
#include "jobs/buckets/pieces.hpp"
#include "jobs/buckets/take.hpp"
#include "jobs/buckets/task.hpp"

namespace graphad::buckets {
namespace {

/// From a piece's own categories to those of the whole input. A column that it lacks is blank.
void add_codes(Value& payments, const Value& piece, const std::string& name,
               const std::string& texts, TextView whole) {
  const auto codes =
      payments.add_vector<std::int32_t>(name, std::ssize(piece.vector<std::int32_t>("source")));
  std::ranges::fill(codes, -1);
  if (!piece.has(name)) return;
  IdTable numbers;
  for (Index code = 0; code < whole.size(); ++code) numbers.add(whole[code]);
  const auto own = piece.texts(texts);
  std::vector<std::int32_t> number(own.size());
  for (Index code = 0; code < own.size(); ++code) number[code] = numbers.find(own[code]);
  std::ranges::transform(piece.vector<std::int32_t>(name), codes.begin(),
                         [&](auto code) { return code < 0 ? code : number[code]; });
}

/// All that there is of each payment but its ends.
Value figures_of(const Value& piece, const Value& survey, Index first, Index size) {
  Value payments;
  for (const char* name : {"weight", "count", "time"}) share_all(payments, piece, name);
  if (survey.has("currencies"))
    add_codes(payments, piece, "currency", "currencies", survey.texts("currencies"));
  constexpr std::string_view prefix = "categories.";
  for (const auto& name : survey.names()) {
    if (name.starts_with(prefix))
      add_codes(payments, piece, "column." + name.substr(prefix.size()), name, survey.texts(name));
  }
  for (Index position = first; auto& cell : payments.add_vector<Index>("position", size))
    cell = position++;
  return payments;
}

std::vector<std::int32_t> sampled_rows(Index first, Index size, Index all) {
  std::vector<std::int32_t> rows;
  const Index sampled = std::min(all, PaymentSample::most);
  for (Index k = first * sampled / all; k < sampled; ++k) {
    const Index position = PaymentSample::position(k, all);
    if (position >= first + size) break;
    if (position >= first) rows.push_back(std::int32_t(position - first));
  }
  return rows;
}

}  // namespace

void deal_piece(Task& task) {
  const auto survey = task.folder.read("survey");
  const auto about = json_in(survey, "about")["pieces"][task.index];
  const auto piece = task.folder.read(piece_name(about["partition"]), about["number"]);
  const std::array ends{piece.vector<std::int32_t>("source"), piece.vector<std::int32_t>("target")};
  const Index size = std::ssize(ends[0]);
  const auto payments = figures_of(piece, survey, about["first"], size);
  task.report = take_rows(
      payments, size, sampled_rows(about["first"], size, survey.scalar<Index>("whole.payments")));

  const auto ids = piece.texts("ids");
  const Index buckets = task.buckets();
  std::vector<std::int32_t> home(ids.size()), load(ids.size());
  for (Index node = 0; node < ids.size(); ++node) home[node] = home_of(ids[node], buckets);
  std::vector<std::vector<std::int32_t>> dealt(buckets);
  for (std::int32_t p = 0; p < size; ++p) {
    for (const auto end : {ends[0][p], ends[1][p]}) {
      if (end < 0) continue;
      ++load[end];
      if (auto& own = dealt[home[end]]; own.empty() || own.back() != p) own.push_back(p);
    }
  }

  std::vector<std::int32_t> parties;
  const auto sizes = task.report.add_vector<Index>("whole.sizes", buckets);
  for (Index to = 0; to < buckets; ++to) {
    if (dealt[to].empty()) continue;
    task.monitor.progress();
    auto letter = take_rows(payments, size, dealt[to]);
    parties.clear();
    for (const auto p : dealt[to]) parties.insert(parties.end(), {ends[0][p], ends[1][p]});
    take_array(letter, "whole.ends", *piece.find("ids"), parties);
    task.post(to, letter);
    sizes[to] = std::ssize(dealt[to]);
  }
  const auto busiest = std::ranges::max_element(load);
  task.report.put_texts("whole.busiest", {ids[busiest - load.begin()]});
  task.report.put_scalar<Index>("whole.load", *busiest);
}

}  // namespace graphad::buckets
