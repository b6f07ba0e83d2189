#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "jobs/generate/answers.hpp"
#include "jobs/generate/generate.hpp"
#include "support/random.hpp"

namespace graphad {
namespace {

constexpr double day = 86400;
constexpr double month = 30 * day;
constexpr Index month_start = 1735689600;  // 2025-01-01

struct Payment {
  std::int32_t source = 0;
  std::int32_t target = 0;
  float amount = 0;
  std::int32_t time = 0;
};

/// Accounts are numbered from the busiest down.
class Economy {
 public:
  Economy(Index rows, std::uint64_t seed)
      : accounts_(rows / 10),
        random_(seed),
        id_offset_(Random(seed, 1).bits()),
        scheme_(accounts_) {
    payments_.reserve(rows);
    // Schemes run through ordinary accounts, which go on with their own payments.
    recruits_ = random_.sample(accounts_ - accounts_ / 10, accounts_ / 100 + 30);
    for (Index round = 0; round == 0 || std::ssize(recruits_) > 20; ++round) {
      plant_ring();
      plant_fan(round % 2 == 0);
      plant_clique();
      plant_fan(round % 2 != 0);
    }
    while (std::ssize(payments_) < rows) {
      const auto source = by_activity();
      const auto target = by_activity();
      if (source != target) pay(source, target, usual_amount(), random_.uniform(0, month));
    }
    std::ranges::stable_sort(payments_, {}, &Payment::time);
  }

  void write(const std::filesystem::path& folder) {
    OutputFile payments(folder / "payments.csv");
    payments.write("source,target,amount,timestamp\n");
    std::vector<bool> active(accounts_);
    for (const auto& [source, target, amount, time] : payments_) {
      payments.write(
          fmt::format("{},{},{:.2f},{}\n", id(source), id(target), amount, month_start + time));
      active[source] = active[target] = true;
    }

    Answers answers(folder);
    Reviews reviews(accounts_, accounts_ - std::ranges::count(scheme_, std::string_view()));
    for (const auto account : random_.sample(accounts_, accounts_)) {
      if (!active[account]) continue;
      answers.add(id(account), scheme_[account], reviews.take(!scheme_[account].empty()));
    }
    payments.commit();
    answers.commit();
  }

 private:
  /// Distinct for each account, and says nothing about it: the multiplier is coprime to the
  /// modulus.
  [[nodiscard]] std::string id(std::uint64_t account) const {
    constexpr std::uint64_t modulus = 10'000'000'000;
    return fmt::format("AC{:010}", (account * 6'180'339'887 + id_offset_ % modulus) % modulus);
  }
  /// With probability near rank^-0.75.
  std::int32_t by_activity() {
    const double root = random_.uniform(1, std::pow(double(accounts_) + 1, 0.25));
    return std::int32_t(std::min(std::pow(root, 4) - 1, double(accounts_ - 1)));
  }
  double usual_amount() { return 0.01 + 80 * std::exp(1.2 * random_.normal()); }
  void pay(std::int32_t source, std::int32_t target, double amount, double time) {
    payments_.push_back({source, target, float(amount), std::int32_t(time)});
  }
  std::vector<std::int32_t> recruit(Index count, const char* kind) {
    std::vector<std::int32_t> members(count);
    for (auto& member : members) {
      member = recruits_.back() + std::int32_t(accounts_ / 10);
      recruits_.pop_back();
      scheme_[member] = kind;
    }
    return members;
  }

  void plant_ring() {
    const auto ring = recruit(3 + random_.below(5), "ring");
    double amount = random_.uniform(2000, 9500);
    double time = random_.uniform(0, month - 4 * day);
    for (std::size_t i = 0; i < ring.size(); ++i) {
      pay(ring[i], ring[(i + 1) % ring.size()], amount, time);
      amount *= random_.uniform(0.95, 1);
      time += random_.uniform(600, day / 2);
    }
  }
  /// Only the hub is bad.
  void plant_fan(bool inward) {
    const auto hub = recruit(1, inward ? "fan-in" : "fan-out")[0];
    const double start = random_.uniform(0, month - day);
    for (const auto other : random_.sample(accounts_, 15 + random_.below(25))) {
      if (other == hub) continue;
      const double amount = random_.uniform(200, 990);
      pay(inward ? other : hub, inward ? hub : other, amount, start + random_.uniform(0, day / 2));
    }
  }
  void plant_clique() {
    const auto clique = recruit(5 + random_.below(3), "clique");
    const double start = random_.uniform(0, month - 5 * day);
    for (std::size_t i = 0; i < clique.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const bool forward = random_.below(2) == 0;
        const double amount = usual_amount();
        pay(clique[forward ? i : j], clique[forward ? j : i], amount,
            start + random_.uniform(0, 5 * day));
      }
    }
  }

  Index accounts_;
  Random random_;
  std::uint64_t id_offset_;
  std::vector<std::string_view> scheme_;
  std::vector<std::int32_t> recruits_;
  std::vector<Payment> payments_;
};

}  // namespace

void generate_transactions(const GenerateOptions& options) {
  Economy(options.rows, options.seed).write(options.folder);
}

}  // namespace graphad
