#include "plugins/features/catalogue.hpp"

#include <fmt/core.h>

namespace graphad::features {
namespace {

enum Trait : std::uint8_t { directed = 1, undirected = 2, amounts = 4, times = 8 };

struct Entry {
  Figure figure;
  int needs;
  const char* name;
  const char* phrase;
};

constexpr int money = directed | amounts;
constexpr int timed = directed | times;

// clang-format off
constexpr std::array<Entry, figure_count> entries{{
  {partners, 0, "partners", "linked to {value} account{s} (typical: {typical})"},
  {partner_activity, 0, "partner_activity", "its partners have about {value} link{s} each (typical: {typical})"},
  {total_weight, undirected | amounts, "total_weight", "its links weigh {value} in all (typical: {typical})"},
  {receivers, directed, "receivers", "paid {value} account{s} (typical: {typical})"},
  {senders, directed, "senders", "paid by {value} account{s} (typical: {typical})"},
  {count_out, directed, "count_out", "made {value} payment{s} (typical: {typical})"},
  {count_in, directed, "count_in", "received {value} payment{s} (typical: {typical})"},
  {total_out, money, "total_out", "paid out {value} in all (typical: {typical})"},
  {total_in, money, "total_in", "received {value} in all (typical: {typical})"},
  {mean_out, money, "mean_out", "its payments average {value} (typical: {typical})"},
  {mean_in, money, "mean_in", "its receipts average {value} (typical: {typical})"},
  {least_out, money, "least_out", "its smallest payment is {value} (typical: {typical})"},
  {least_in, money, "least_in", "its smallest receipt is {value} (typical: {typical})"},
  {greatest_out, money, "greatest_out", "its largest payment is {value} (typical: {typical})"},
  {greatest_in, money, "greatest_in", "its largest receipt is {value} (typical: {typical})"},
  {repeats_out, directed, "repeats_out", "paid one account {value} time{s} (typical: {typical})"},
  {repeats_in, directed, "repeats_in", "paid {value} time{s} by one account (typical: {typical})"},
  {triangles, 0, "triangles", "in {value} triangle{s} of accounts that all deal with each other (typical: {typical})"},
  {clustering, 0, "clustering", "{value:percent} of the pairs of its partners deal with each other (typical: {typical:percent})"},
  {egonet_amount, amounts, "egonet_amount", "{value} moved among it and its partners (typical: {typical})"},
  {knit_partners, undirected, "knit_partners", "in a close-knit group with {value} account{s} (typical: {typical})"},
  {knit_receivers, directed, "knit_receivers", "paid {value} account{s} within a close-knit group (typical: {typical})"},
  {knit_senders, directed, "knit_senders", "paid by {value} account{s} within a close-knit group (typical: {typical})"},
  {knit_total_out, money, "knit_total_out", "paid out {value} within a close-knit group (typical: {typical})"},
  {knit_total_in, money, "knit_total_in", "received {value} within a close-knit group (typical: {typical})"},
  {knit_mean_out, money, "knit_mean_out", "paid {value} per account within a close-knit group (typical: {typical})"},
  {knit_mean_in, money, "knit_mean_in", "received {value} per account within a close-knit group (typical: {typical})"},
  {two_way, directed, "two_way", "both paid and was paid by {value} account{s} (typical: {typical})"},
  {directed_triangles, directed, "directed_triangles", "in {value} circle{s} of three accounts that each pay the next (typical: {typical})"},
  {rings, timed, "rings", "on {value} ring{s} of payments that came back to the start (typical: {typical})"},
  {ring_amount, timed | amounts, "ring_amount", "{value} went round a ring of payments through it (typical: {typical})"},
  {matched_rings, timed | amounts, "matched_rings", "on {value} ring{s} of payments of nearly one amount (typical: {typical})"},
  {matched_ring_amount, timed | amounts, "matched_ring_amount", "about {value} went round a ring through it almost unchanged (typical: {typical})"},
  {throughput, money, "throughput", "both received and paid out at least {value} (typical: {typical})"},
  {balance, money, "balance", "money in and money out match to {value:percent} (typical: {typical:percent})"},
  {largest_share, amounts, "largest_share", "one partner accounts for {value:percent} of its money (typical: {typical:percent})"},
  {burst_receivers, timed, "burst_receivers", "paid {value} account{s} within {burst} (typical: {typical})"},
  {burst_senders, timed, "burst_senders", "paid by {value} account{s} within {burst} (typical: {typical})"},
  {forwarded, timed | amounts, "forwarded", "passed on {value} soon after receiving it (typical: {typical})"},
  {forwarded_share, timed | amounts, "forwarded_share", "quickly passed on {value:percent} of what it received (typical: {typical:percent})"},
  {lifetime, times, "lifetime", "active for {value:percent} of the period (typical: {typical:percent})"},
}};
// clang-format on

std::string with_burst(std::string phrase, double burst, bool dated) {
  constexpr std::string_view slot = "{burst}";
  const auto place = phrase.find(slot);
  if (place == std::string::npos) return phrase;
  const auto [unit, name] = !dated            ? std::pair(1, "time steps")
                            : burst >= 172800 ? std::pair(86400, "days")
                            : burst >= 7200   ? std::pair(3600, "hours")
                            : burst >= 120    ? std::pair(60, "minutes")
                                              : std::pair(1, "seconds");
  return phrase.replace(place, slot.size(), fmt::format("{:.3g} {}", burst / unit, name));
}

}  // namespace

Catalogue::Catalogue(const GraphView& graph, double burst) {
  const int traits = (graph.directed ? directed : undirected) |
                     (graph.weight.empty() ? 0 : amounts) | (graph.time.empty() ? 0 : times);
  for (const auto& entry : entries) {
    const bool present = (entry.needs & traits) == entry.needs;
    column_[entry.figure] = present ? size() : -1;
    if (!present) continue;
    names_.push_back(entry.name);
    phrases_.push_back(with_burst(entry.phrase, burst, graph.dated));
  }
}

}  // namespace graphad::features
