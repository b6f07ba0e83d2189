#include "jobs/generate/bank/bank.hpp"

namespace graphad::bank {

AccountNumber Bank::open(Product product, double income, std::int32_t owner) {
  if (owner < 0 && product != Product::other_bank) owner = owners++;
  const int months_open = 2 + int(std::min(around(70, 0.9), random.uniform(300, 500)));
  accounts.push_back({product, owner, -1, months_open, income});
  return AccountNumber(accounts.size() - 1);
}

Person Bank::enrol(int first_day) {
  Person person{open(Product::current, around(30'000, 0.45))};
  person.appetite = std::min(1.0, around(0.3, 0.6));
  person.first_day = first_day;
  if (first_day > 0) accounts[person.account].months_open = 0;
  if (chance(0.9)) {
    person.device = devices++;
    logins.emplace_back(person.account, person.device);
    while (chance(0.25)) logins.emplace_back(person.account, devices++);
  }
  return person;
}

AccountNumber Bank::found_firm(double turnover, std::int32_t owner) {
  const auto firm = open(Product::business, turnover, owner);
  for (int i = between(1, 3); i > 0; --i) logins.emplace_back(firm, devices++);
  return firm;
}

void Bank::pay(AccountNumber source, AccountNumber target, double amount, double time,
               Method method, bool bad) {
  if (time < 0 || time >= days || source == target) return;
  const auto cents = std::int32_t(std::lround(std::clamp(100 * amount, 50.0, 2e9)));
  payments.push_back({source, target, cents, std::int32_t(time * 86400), method, bad});
}

double Bank::during(double day) {
  const double hour = chance(0.03) ? random.uniform(0, 24) : 7 + 8 * random.uniform();
  return std::floor(day) + (hour >= 7 && hour < 15 ? hour + 8 * random.uniform() : hour) / 24;
}

double Bank::at_work(double day) {
  const int weekday = int(day) % 7;
  return std::floor(day) + std::max(0, 2 - weekday) + random.uniform(8.5, 17) / 24;
}

double Bank::after(double time, double hours) {
  const double then = time + around(hours, 0.8) / 24;
  const double day = std::floor(then);
  return then - day < 7.0 / 24 ? day + random.uniform(7, 11) / 24 : then;
}

}  // namespace graphad::bank
