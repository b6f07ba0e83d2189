#include "plugins/queue/profile.hpp"

#include <set>

#include "support/scaling.hpp"
#include "support/time_bulk.hpp"

namespace graphad::queue {
namespace {

bool is_quantity(ConstMatrix table, Index column) {
  constexpr std::size_t most_codes = 256;
  constexpr std::size_t fewest_values = 32;
  std::set<double> values;
  bool whole = true;
  for (Index i = 0; i < table.rows && values.size() <= most_codes; ++i) {
    values.insert(table(i, column));
    whole = whole && table(i, column) == std::floor(table(i, column)) && table(i, column) < 1000;
  }
  return values.size() > (whole ? most_codes : fewest_values);
}

}  // namespace

std::span<const double> opening_dates(const Call& call) {
  if (!call.has("dates")) return {};
  const auto table = call.input("dates");
  for (const auto& array : table.names()) {
    if (!array.starts_with("date.")) continue;
    auto name = array;
    for (char& letter : name) letter = letter >= 'A' && letter <= 'Z' ? char(letter + 32) : letter;
    for (const char* word :
         {"open", "creat", "since", "regist", "join", "onboard", "signup", "sign_up", "start"}) {
      if (name.find(word) != std::string::npos) return table.vector(array, table.rows());
    }
  }
  return {};
}

double last_time_of(std::span<const double> times, bool of_payments) {
  double last = -HUGE_VAL;
  const auto bulk = of_payments ? bulk_of_times(times, true) : TimeBulk{};
  for (const double time : times) {
    if (time > last && bulk.holds(time)) last = time;
  }
  return last;
}

void measure_newness(std::span<const double> opened, double now, MatrixView<double> figure) {
  constexpr double year = 365 * 86400;
  for (Index i = 0; i < std::ssize(opened); ++i) {
    if (std::isnan(opened[i])) continue;
    figure(i, new_account) = 1 / (1 + std::max(now - opened[i], 0.0) / year);
  }
}

void learn_profile(const Call& call) {
  const auto table = call.input("table").features().raw;
  auto model = call.model();
  Scaling scaling{std::vector<double>(table.columns), std::vector<double>(table.columns)};
  workers_of(call).for_each(table.columns, [&](Index j) {
    if (!is_quantity(table, j)) return;
    auto values = take_column(table, j);
    for (double& value : values) value = signed_log(value);
    const auto own = Scaling::fit(ConstMatrix{values.data(), table.rows, 1});
    scaling.mean[j] = own.mean[0];
    scaling.deviation[j] = own.deviation[0];
  });
  scaling.save(model, "profile");
}

void measure_profile(const Call& call, MatrixView<double> figure,
                     MatrixView<std::int32_t> witness) {
  constexpr double far = 3;
  const auto table = call.input("table").features().raw;
  const auto scaling = Scaling::load(call.model(), table.columns, "profile");
  for (Index i = 0; i < table.rows; ++i) {
    for (std::int32_t j = 0; j < table.columns; ++j) {
      if (scaling.deviation[j] == 0) continue;
      const double z = std::abs(signed_log(table(i, j)) - scaling.mean[j]) / scaling.deviation[j];
      if (!(z > std::max(far, figure(i, odd_profile)))) continue;
      figure(i, odd_profile) = z;
      witness(i, odd_column) = j;
    }
  }
}

}  // namespace graphad::queue
