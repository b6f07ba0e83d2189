#include "jobs/buckets/budget.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <fstream>

#include "formats/read/text.hpp"
#include "graph/bucket.hpp"
#include "host/json.hpp"
#include "host/processors.hpp"
#include "jobs/input/options.hpp"

namespace graphad::buckets {
namespace {

constexpr double megabyte = 1 << 20;
// In bytes, measured on generated payments and on dense graphs, and rounded up.
constexpr double any_run = 80 * megabyte;
constexpr double least_room = 20 * megabyte;
constexpr double for_each_end = 230;
constexpr double for_each_end_with_labels = 420;
constexpr double for_each_account = 1800;
constexpr double for_each_listed_id = 120;
constexpr double disk_for_each_payment = 400;
constexpr double disk_for_each_account = 1500;
constexpr double least_for_a_payment_in_memory = 100;

double bytes_of(const std::string& size) {
  double number = 0;
  const auto* end = std::from_chars(size.data(), size.data() + size.size(), number).ptr;
  const auto unit = lower_case(trimmed({end, size.data() + size.size()}));
  const auto power = unit.empty() ? std::string::npos : std::string_view("kmgt").find(unit[0]);
  const bool is_sound = number > 0 && number < 1e12;
  if (!is_sound || power == std::string::npos ||
      (unit.size() > 1 && !is_in("b ib", unit.substr(1)))) {
    refuse_config("--memory " + size, "is not a size; write it like 500M or 4G", "bad_arguments");
  }
  return number * std::pow(1024, double(power + 1));
}

std::string size_in_words(double bytes) {
  const double megabytes = std::ceil(bytes / megabyte);
  return megabytes < 4096 ? fmt::format("{}M", megabytes)
                          : fmt::format("{}G", std::ceil(megabytes / 1024));
}

/// 0 for a file that is not plain lines of text.
double estimated_lines(const std::string& path) {
  std::error_code fault;
  if (!std::filesystem::is_regular_file(path, fault)) return 0;
  std::string head(1 << 18, '\0');
  if (!std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head)) ||
      head.find_first_of(std::string_view("\0<", 2)) != std::string::npos) {
    return 0;
  }
  return double(std::ranges::count(head, '\n')) * double(std::filesystem::file_size(path, fault)) /
         double(head.size());
}

}  // namespace

Budget::Budget(const std::string& size, bool has_labels)
    : room_(bytes_of(size) - any_run), has_labels_(has_labels) {
  if (room_ >= least_room) return;
  refuse_config("--memory " + size,
                "is too little; give at least " + size_in_words(any_run + least_room),
                "bad_arguments");
}

Index Budget::piece_rows() const { return Index(std::min(room_ / 700, 1e6)); }

Index Budget::sample_rows() const { return Index(std::clamp(room_ / 12000, 8192.0, 65536.0)); }

Index Budget::extract_payments() const { return Index(std::min(room_ / 1500, 5e6)); }

double Budget::bucket_bytes(Index payments, Index accounts) const {
  return double(payments) * (has_labels_ ? for_each_end_with_labels : for_each_end) +
         double(accounts) * for_each_account;
}

Index Budget::buckets_for(Index payments, Index accounts, int lanes) const {
  constexpr double uneven = 1.25;
  constexpr double largest = 1000 * megabyte;  // Larger ones are slower, for they miss the cache.
  const double each = std::min(room_ / lanes / uneven, largest);
  // A payment lies in the buckets of both its ends.
  return Index(std::clamp(std::ceil(bucket_bytes(2 * payments, accounts) / each), 1.0,
                          double(most_buckets)));
}

Index Budget::lanes_for(Index payments, Index accounts) const {
  constexpr Index most_payments = 1 << 26;  // A bucket's nodes are numbered in 27 bits.
  return payments > most_payments ? 0 : Index(room_ / (bucket_bytes(payments, accounts) + 1));
}

void Budget::require_room_for_ids(Index accounts) const {
  if (double(accounts) * for_each_listed_id <= room_) return;
  throw Error("too_large",
              fmt::format("labels, links, owners and tables are matched with the ids of all {} in "
                          "memory; give --memory {} or more",
                          counted(accounts, "account"),
                          size_in_words(any_run + double(accounts) * for_each_listed_id)));
}

std::string Budget::size_for(Index payments, Index accounts) const {
  return size_in_words(any_run + bucket_bytes(payments, accounts) + megabyte);
}

void warn_of_small_disk(const std::filesystem::path& folder, Index payments, Index accounts,
                        Monitor& monitor) {
  const double need =
      double(payments) * disk_for_each_payment + double(accounts) * disk_for_each_account;
  std::error_code fault;
  const auto free = double(std::filesystem::space(folder, fault).available);
  if (fault || free >= need) return;
  monitor.warn(
      "disk_small",
      fmt::format(
          "{}: the run may need {} of disk, and {} is free; free more, or give another --work-dir",
          folder.parent_path().string(), size_in_words(need), size_in_words(free)));
}

void require_room_in_memory(const Json& input) {
  const auto options = InputOptions::of(input);
  if (!options.graph.where.empty()) return;
  double payments = 0;
  for (const auto& path : options.graph_paths) payments += estimated_lines(path);
  // A period is cut out only after all has been read, which takes a quarter as much.
  const bool is_cut = !options.filters.since.empty() || !options.filters.until.empty();
  const double need = payments * least_for_a_payment_in_memory / (is_cut ? 4 : 1);
  if (payments == 0 || need <= usable_memory()) return;
  throw Error(
      "too_large",
      fmt::format("about {:.3g} million payments need over {} of memory, and there is {}; give "
                  "--memory {} to work through files on disk",
                  payments / 1e6, size_in_words(need), size_in_words(usable_memory()),
                  size_in_words(std::max(usable_memory() / 2, any_run + least_room))));
}

}  // namespace graphad::buckets
