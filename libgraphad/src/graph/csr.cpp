#include "graph/csr.hpp"

#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "support/huge_pages.hpp"

namespace graphad {
namespace {

// Entries are dealt into bands of rows, and each band is then sorted inside the cache. Dealing
// them straight into rows would miss the cache on every write.
constexpr int band_bits = 10;
constexpr Index band_rows = Index(1) << band_bits;

struct BandEntry {
  std::int32_t row;  // Within the band.
  std::int32_t column;
  double weight;
};

template <class Visit>
void for_each_entry(const GraphView& graph, Direction direction, Block edges, const Visit& visit) {
  for (Index edge = edges.begin; edge < edges.end; ++edge) {
    const std::int32_t source = graph.source[edge];
    const std::int32_t target = graph.target[edge];
    if (source == target) continue;
    if (direction != Direction::in) visit(source, target, edge);
    if (direction != Direction::out) visit(target, source, edge);
  }
}

/// One stable pass of a radix sort.
template <class Digit>
void sort_by_digit(std::vector<BandEntry>& entries, std::vector<BandEntry>& spare, Index digits,
                   const Digit& digit) {
  std::vector<Index> next(digits + 1);
  for (const auto& entry : entries) ++next[digit(entry) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  spare.resize(entries.size());
  for (const auto& entry : entries) spare[next[digit(entry)]++] = entry;
  entries.swap(spare);
}

void sort_band(std::vector<BandEntry>& entries, std::vector<BandEntry>& spare, Index nodes) {
  const int bits = std::max(1, int(std::bit_width(std::uint64_t(nodes - 1))));
  const int step = int(block_count(bits, block_count(bits, 11)));
  for (int shift = 0; shift < bits; shift += step) {
    sort_by_digit(entries, spare, Index(1) << step, [=](const BandEntry& entry) {
      return (entry.column >> shift) & ((1 << step) - 1);
    });
  }
  sort_by_digit(entries, spare, std::min(nodes, band_rows),
                [](const BandEntry& entry) { return entry.row; });
}

/// Fills `csr` and `rows` band by band, in input order, and returns where each band begins.
std::vector<Index> deal_into_bands(const GraphView& graph, Direction direction, Csr& csr,
                                   std::vector<std::uint16_t>& rows, const Workers& workers) {
  const Index bands = block_count(graph.nodes, band_rows);
  const Index part_size = std::max<Index>(1 << 16, block_count(graph.edges(), 16));
  std::vector next(block_count(graph.edges(), part_size), std::vector<Index>(bands));
  workers.for_blocks(graph.edges(), part_size, [&](Block part) {
    for_each_entry(graph, direction, part, [&](std::int32_t row, std::int32_t, Index) {
      ++next[part.index][row >> band_bits];
    });
  });

  std::vector<Index> band_start(bands + 1);
  Index total = 0;
  for (Index band = 0; band < bands; ++band) {
    for (auto& places : next) total += std::exchange(places[band], total);
    band_start[band + 1] = total;
  }

  rows = huge_vector<std::uint16_t>(total);
  csr.neighbour = huge_vector<std::int32_t>(total);
  csr.weight = huge_vector<double>(total);
  workers.for_blocks(graph.edges(), part_size, [&](Block part) {
    for_each_entry(graph, direction, part, [&](std::int32_t row, std::int32_t column, Index edge) {
      const Index place = next[part.index][row >> band_bits]++;
      rows[place] = std::uint16_t(row % band_rows);
      csr.neighbour[place] = column;
      csr.weight[place] = graph.weight_of(edge);
    });
  });
  return band_start;
}

/// Moves the merged bands together. `csr.start` comes in as each row's length.
void close_gaps(Csr& csr, std::span<const Index> band_start) {
  std::partial_sum(csr.start.begin(), csr.start.end(), csr.start.begin());
  for (Index first = 0; first < csr.nodes(); first += band_rows) {
    const Index from = band_start[first >> band_bits];
    const Index to = csr.start[first];
    const Index count = csr.start[std::min(first + band_rows, csr.nodes())] - to;
    if (from == to) continue;
    std::copy_n(csr.neighbour.begin() + from, count, csr.neighbour.begin() + to);
    std::copy_n(csr.weight.begin() + from, count, csr.weight.begin() + to);
  }
  csr.neighbour.resize(csr.entries());
  csr.weight.resize(csr.entries());
}

}  // namespace

Csr csr_of(const GraphView& graph, Direction direction, const Workers& workers) {
  Csr csr;
  csr.start.resize(graph.nodes + 1);
  std::vector<std::uint16_t> rows;
  const auto band_start = deal_into_bands(graph, direction, csr, rows, workers);

  std::vector<std::vector<BandEntry>> scratch(2 * workers.threads);
  workers.for_blocks(graph.nodes, band_rows, [&](Block band) {
    auto& entries = scratch[2 * band.worker];
    Index place = band_start[band.index];
    entries.resize(band_start[band.index + 1] - place);
    for (Index from = place; auto& entry : entries) {
      entry = {rows[from], csr.neighbour[from], csr.weight[from]};
      ++from;
    }
    sort_band(entries, scratch[2 * band.worker + 1], graph.nodes);

    for (const auto& [row, column, weight] : entries) {
      Index& length = csr.start[band.begin + row + 1];
      if (length > 0 && csr.neighbour[place - 1] == column) {
        csr.weight[place - 1] += weight;
      } else {
        csr.neighbour[place] = column;
        csr.weight[place++] = weight;
        ++length;
      }
    }
  });
  close_gaps(csr, band_start);
  return csr;
}

std::vector<double> weighted_degrees(const Csr& graph) {
  std::vector<double> degrees(graph.nodes());
  for (Index node = 0; node < graph.nodes(); ++node) {
    for (const double weight : graph.weights(node)) degrees[node] += weight;
  }
  return degrees;
}

double scale_to_unit_degree(Csr& graph) {
  double largest = 0;
  for (const double weight : graph.weight) largest = std::max(largest, weight);
  if (largest == 0) return 1;

  // Summed in units of a power of two near the largest weight, so that nothing overflows.
  const double shrink = std::ldexp(1.0, -std::clamp(std::ilogb(largest), -1000, 1000));
  double total = 0;
  for (const double weight : graph.weight) total += weight * shrink;
  const double stretch = double(graph.nodes()) / total;
  for (double& weight : graph.weight) weight = weight * shrink * stretch;
  return shrink * stretch;
}

void put_undirected(WritableArrays& value, const Csr& graph) {
  const Index edges = graph.entries() / 2;
  const auto source = value.add_vector<std::int32_t>("source", edges);
  const auto target = value.add_vector<std::int32_t>("target", edges);
  const auto weight = value.add_vector("weight", edges);
  Index edge = 0;
  for (Index node = 0; node < graph.nodes(); ++node) {
    for (Index entry = graph.start[node]; entry < graph.start[node + 1]; ++entry) {
      if (graph.neighbour[entry] < node) continue;
      source[edge] = std::int32_t(node);
      target[edge] = graph.neighbour[entry];
      weight[edge++] = graph.weight[entry];
    }
  }
}

}  // namespace graphad
