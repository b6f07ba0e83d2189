// A simulated retail bank: its accounts, and the payments of two months.
#pragma once

#include <array>
#include <cmath>

#include "support/random.hpp"

namespace graphad::bank {

using AccountNumber = std::int32_t;

/// The far end of a deposit or a withdrawal.
inline constexpr AccountNumber cash = -1;
/// March and April 2025. A time is a number of days since the start, a Saturday.
inline constexpr int days = 61;
inline constexpr Index first_second = 1740787200;
inline constexpr std::array<int, 2> month_starts{0, 31};

enum class Product : std::uint8_t { current, savings, business, other_bank };

enum class Method : std::uint8_t {
  card,
  online_card,
  refund,
  transfer,
  branch_transfer,
  international,
  salary,
  standing_order,
  direct_debit,
  atm,
  branch_withdrawal,
  deposit,
};

struct Account {
  Product product = Product::current;
  std::int32_t owner = -1;
  std::int32_t joint_owner = -1;
  int months_open = 0;
  double income = 0;  ///< Declared, for a year.
  std::string_view scheme{};
  std::string_view resembles{};  ///< The scheme of which it is an innocent look-alike.
};

struct Transfer {
  AccountNumber source = cash;
  AccountNumber target = cash;
  std::int32_t cents = 0;
  std::int32_t second = 0;
  Method method = Method::transfer;
  bool bad = false;
};

struct Person {
  AccountNumber account = 0;
  std::int32_t device = -1;  ///< -1: banks at the branch.
  double appetite = 1;       ///< For shopping, from 0 to 1.
  int first_day = 0;
};

struct Shop {
  AccountNumber account = 0;
  double ticket = 0;
  bool online = false;
};

struct Bank {
  explicit Bank(std::uint64_t seed) : random(seed) {}

  Random random;
  std::vector<Account> accounts{};
  std::vector<Transfer> payments{};
  std::vector<std::pair<AccountNumber, std::int32_t>> logins{};  ///< Account and device.
  std::int32_t owners = 0;
  std::int32_t devices = 0;

  std::vector<Person> people{};
  std::vector<Shop> shops{};
  std::vector<AccountNumber> firms{}, wholesalers{}, notaries{}, strangers{};
  /// Customers who have stopped using their account.
  std::vector<AccountNumber> sleepers{};
  AccountNumber state = 0, exchange = 0, remitter = 0, travel_agent = 0;

  /// With a new owner, unless one is given.
  AccountNumber open(Product product, double income = 0, std::int32_t owner = -1);
  /// A customer with a current account and, mostly, a phone.
  Person enrol(int first_day);
  AccountNumber found_firm(double turnover, std::int32_t owner = -1);
  /// What falls outside the two months is not seen.
  void pay(AccountNumber source, AccountNumber target, double amount, double time, Method method,
           bool bad = false);

  bool chance(double probability) { return random.uniform() < probability; }
  /// From `low` to `high`, both included.
  int between(int low, int high) { return low + int(random.below(high - low + 1)); }
  /// Log-normal.
  double around(double median, double spread) {
    return median * std::exp(spread * random.normal());
  }
  template <class Range>
  auto any(const Range& items) {
    return items[random.below(std::ssize(items))];
  }
  /// Early items are picked far more often.
  template <class Range>
  auto popular(const Range& items) {
    return items[Index(std::pow(random.uniform(), 2.5) * double(items.size()))];
  }
  /// A waking hour of that day.
  double during(double day);
  /// Office hours of that day, or of the Monday after a weekend.
  double at_work(double day);
  /// About `hours` later, but not at night.
  double after(double time, double hours);
};

[[nodiscard]] inline double rounded(double amount, double unit) {
  return unit * std::max(1.0, std::round(amount / unit));
}

/// Households and firms, with all their payments but the shopping.
void add_daily_life(Bank& bank, Index people);
/// In each round, one scheme of every kind and its innocent look-alikes.
void add_schemes(Bank& bank, Index rounds);
/// Adds card payments until there are `rows` payments.
void add_shopping(Bank& bank, Index rows);

}  // namespace graphad::bank
