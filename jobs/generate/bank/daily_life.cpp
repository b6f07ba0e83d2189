// What honest customers do: wages, rent, bills, savings, cash, friends, trade and shopping.
#include "jobs/generate/bank/bank.hpp"

namespace graphad::bank {
namespace {

class DailyLife {
 public:
  DailyLife(Bank& bank, Index people) : bank_(bank) {
    found_institutions(people);
    while (std::ssize(bank.people) < people) add_household();
    for (Index i = 0; i < people / 20 + 6; ++i) add_sleeper();
    for (const auto& employer : employers_) run_payroll(employer);
    for (const auto firm : bank.firms) trade(firm);
    for (const auto& shop : bank.shops) keep_shop(shop);
    for (Index i = 0; i < people; ++i) spend_privately(i);
  }

 private:
  struct Employer {
    AccountNumber account = 0;
    std::vector<AccountNumber> staff{};
  };

  std::vector<AccountNumber> elsewhere(Index count) {
    std::vector<AccountNumber> opened(count);
    for (auto& account : opened) account = bank_.open(Product::other_bank);
    return opened;
  }

  void found_institutions(Index people) {
    for (auto* one : {&bank_.state, &bank_.exchange, &bank_.remitter, &bank_.travel_agent}) {
      *one = bank_.open(Product::other_bank);
    }
    utilities_ = elsewhere(6 + people / 2000);
    lenders_ = elsewhere(2 + people / 2000);
    bank_.wholesalers = elsewhere(3 + people / 300);
    bank_.strangers = elsewhere(60 + people / 5);
    for (Index i = 0; i < 2 + people / 1000; ++i) bank_.notaries.push_back(bank_.found_firm(9e5));
    for (Index i = 0; i < 2 + people / 400; ++i) housing_.push_back(bank_.found_firm(6e5));
    for (Index i = 0; i < 4 + people / 40; ++i) {
      bank_.firms.push_back(bank_.found_firm(bank_.around(90'000, 0.7)));
      employers_.push_back({bank_.firms.back()});
    }
    for (Index i = 0; i < 6 + people / 25; ++i) {
      const bool online = bank_.chance(0.2);
      const auto shop =
          online ? bank_.open(Product::other_bank) : bank_.found_firm(bank_.around(120'000, 0.6));
      bank_.shops.push_back({shop, bank_.around(online ? 45 : 22, 0.7), online});
      if (!online && bank_.chance(0.4)) employers_.push_back({shop});
    }
    pensions_ = employers_.size();
    employers_.push_back({bank_.state});
    kiosk_ = bank_.devices++;
  }

  void monthly(AccountNumber source, AccountNumber target, double amount, int day, Method method,
               double spread = 0) {
    for (const int start : month_starts) {
      // Standing orders and direct debits are booked before dawn.
      const double time = std::floor(bank_.at_work(start + day)) + bank_.random.uniform(0.1, 0.25);
      if (time < first_day_) continue;
      bank_.pay(source, target, bank_.around(amount, spread), time, method);
    }
  }

  [[nodiscard]] double monthly_income(AccountNumber account) const {
    return bank_.accounts[account].income / 12;
  }

  void add_household() {
    first_day_ = bank_.chance(0.04) ? bank_.between(1, days - 8) : 0;
    const auto head = add_adult();
    auto payer = head.account;
    if (bank_.chance(0.4)) {
      const auto partner = add_adult();
      if (head.device >= 0 && bank_.chance(0.35)) {
        bank_.logins.emplace_back(partner.account, head.device);
      }
      if (bank_.chance(0.3)) payer = open_joint_account(head, partner);
    }
    pay_for_home(payer, monthly_income(head.account));
  }

  Person add_adult() {
    const auto person = bank_.people.emplace_back(bank_.enrol(first_day_));
    if (bank_.chance(0.03)) bank_.logins.emplace_back(person.account, kiosk_);
    earn(person.account);
    if (bank_.chance(0.25)) save(person);
    if (bank_.chance(0.6)) {
      monthly(person.account, utilities_[bank_.between(0, 2)], bank_.between(2, 9) * 5 - 0.01,
              bank_.between(0, 27), Method::direct_debit);
    }
    return person;
  }

  void earn(AccountNumber account) {
    const double lot = bank_.random.uniform();
    if (lot < 0.68 && first_day_ == 0) {
      const double place = std::pow(bank_.random.uniform(), 2.5) * double(pensions_);
      auto& employer = employers_[std::size_t(place)];
      employer.staff.push_back(account);
      bank_.accounts[employer.account].income += 1.5 * bank_.accounts[account].income;
    } else if (lot < 0.84 && first_day_ == 0) {
      bank_.accounts[account].income *= 0.6;
      employers_[pensions_].staff.push_back(account);
    } else if (lot < 0.94) {  // Self-employed, and sometimes paid in cash.
      const int jobs = bank_.between(2, 9);
      for (int i = 0; i < jobs; ++i) {
        const double fee = rounded(bank_.around(2 * monthly_income(account) / jobs, 0.6), 10);
        const double time = bank_.at_work(bank_.between(first_day_, days - 1));
        const auto client = bank_.any(bank_.chance(0.5) ? bank_.firms : bank_.strangers);
        const bool in_cash = bank_.chance(0.2);
        bank_.pay(in_cash ? cash : client, account, fee, time,
                  in_cash ? Method::deposit : Method::transfer);
      }
    } else {  // A student, kept by parents.
      bank_.accounts[account].income *= 0.3;
      monthly(bank_.any(bank_.strangers), account, rounded(monthly_income(account), 50), 0,
              Method::standing_order);
    }
  }

  void save(const Person& person) {
    const auto own = bank_.accounts[person.account];
    const auto savings = bank_.open(Product::savings, own.income, own.owner);
    bank_.accounts[savings].months_open = bank_.between(0, own.months_open);
    if (person.device >= 0) bank_.logins.emplace_back(savings, person.device);
    monthly(person.account, savings, rounded(bank_.around(own.income / 120, 0.5), 25),
            bank_.between(0, 2), Method::standing_order);
    if (!bank_.chance(0.2)) return;
    // Dips into the savings for something large, such as a holiday or a used car.
    const double price = bank_.around(2200, 0.9);
    const double time = bank_.during(bank_.between(first_day_, days - 1));
    const auto seller = bank_.chance(0.4) ? bank_.travel_agent : bank_.any(bank_.strangers);
    bank_.pay(savings, person.account, rounded(price, 100), time, Method::transfer);
    bank_.pay(person.account, seller, rounded(price, 10), bank_.after(time, 5), Method::transfer);
  }

  AccountNumber open_joint_account(const Person& head, const Person& partner) {
    const auto first = bank_.accounts[head.account];
    const auto joint = bank_.open(Product::current, first.income, first.owner);
    bank_.accounts[joint].joint_owner = bank_.accounts[partner.account].owner;
    bank_.accounts[joint].months_open = bank_.between(0, first.months_open);
    for (const auto& one : {head, partner}) {
      if (one.device >= 0) bank_.logins.emplace_back(joint, one.device);
      monthly(one.account, joint, rounded(0.3 * monthly_income(one.account), 50), 0,
              Method::standing_order);
    }
    return joint;
  }

  void pay_for_home(AccountNumber payer, double income) {
    const double cost = 250 + bank_.around(0.22 * income, 0.25);
    const double lot = bank_.random.uniform();
    if (lot < 0.55) {
      const auto private_landlord = bank_.people[bank_.random.below(std::ssize(bank_.people)) / 8];
      const bool is_private = lot < 0.25 && private_landlord.first_day == 0;
      monthly(payer, is_private ? private_landlord.account : bank_.popular(housing_),
              rounded(cost, 5), bank_.between(0, 2), Method::standing_order);
    } else if (lot < 0.8) {
      monthly(payer, bank_.popular(lenders_), cost, 0, Method::direct_debit);
    }
    for (int bills = bank_.between(1, 2); bills > 0; --bills) {
      monthly(payer, bank_.any(utilities_), bank_.around(75, 0.5), bank_.between(0, 27),
              Method::direct_debit, bank_.chance(0.5) ? 0.15 : 0);
    }
  }

  void add_sleeper() {
    const auto account = bank_.enrol(0).account;
    bank_.accounts[account].months_open += 24;
    bank_.sleepers.push_back(account);
    if (bank_.chance(0.7)) {
      bank_.pay(account, bank_.any(utilities_), bank_.around(15, 0.6),
                bank_.at_work(bank_.between(0, days - 1)), Method::direct_debit);
    }
  }

  void run_payroll(const Employer& employer) {
    const bool weekly = employer.account != bank_.state && bank_.chance(0.12);
    const int payday = bank_.between(23, 27);
    for (int run = 0; run < (weekly ? 8 : 2); ++run) {
      double time = bank_.at_work(weekly ? 6 + 7 * run : month_starts[run] + payday);
      double total = 0;
      for (const auto account : employer.staff) {
        const double wage = bank_.around(monthly_income(account) * (weekly ? 0.18 : 0.78), 0.02);
        bank_.pay(employer.account, account, wage, time, Method::salary);
        time += 0.2 / 86400;
        total += wage;
      }
      if (total == 0) continue;
      bank_.pay(employer.account, bank_.state, 0.28 * total, bank_.at_work(time + 2),
                Method::transfer);
    }
  }

  /// Invoices from a few regular clients and suppliers, and now and then a new one.
  void trade(AccountNumber firm) {
    const int invoices = bank_.between(4, 16);
    const double usual = 2 * monthly_income(firm) / invoices;
    const std::array clients{bank_.any(bank_.firms), bank_.any(bank_.strangers),
                             bank_.any(bank_.strangers)};
    const auto supplier = bank_.any(bank_.wholesalers);
    for (int i = 0; i < invoices; ++i) {
      const auto client = bank_.chance(0.75) ? bank_.any(clients) : bank_.any(bank_.strangers);
      const double amount = bank_.around(client == clients[0] ? 2500 : 0.8 * usual, 0.7);
      const bool abroad = client != clients[0] && bank_.chance(0.1);
      bank_.pay(client, firm, amount, bank_.at_work(bank_.between(0, days - 1)),
                abroad ? Method::international : Method::transfer);
      if (i % 2 != 0) continue;
      bank_.pay(firm, bank_.chance(0.7) ? supplier : bank_.any(bank_.firms),
                bank_.around(std::min(0.4 * usual, 4000.0), 0.8),
                bank_.at_work(bank_.between(0, days - 1)), Method::transfer);
    }
  }

  void keep_shop(const Shop& shop) {
    if (shop.online) return;
    first_day_ = 0;
    const double takings = bank_.accounts[shop.account].income / 52;
    const auto supplier = bank_.any(bank_.wholesalers);
    const bool takes_cash = bank_.chance(0.6);
    monthly(shop.account, bank_.any(housing_), rounded(0.4 * takings, 50), 0,
            Method::standing_order);
    for (int day = bank_.between(2, 6); day < days; day += 7) {
      if (takes_cash) {
        bank_.pay(cash, shop.account, rounded(bank_.around(0.5 * takings, 0.3), 5),
                  bank_.at_work(day), Method::deposit);
      }
      bank_.pay(shop.account, supplier, bank_.around(0.4 * takings, 0.4),
                bank_.at_work(day + bank_.between(0, 3)), Method::transfer);
    }
  }

  void spend_privately(Index place) {
    const auto person = bank_.people[place];
    const auto some_time = [&] { return bank_.during(bank_.between(person.first_day, days - 1)); };
    while (bank_.chance(0.66)) {
      bank_.pay(person.account, cash, rounded(bank_.around(80, 0.8), 10), some_time(), Method::atm);
    }
    // Friends are near each other in the list, so that they form circles.
    while (bank_.chance(0.62)) {
      const Index near = place + bank_.between(-5, 5);
      const auto other = bank_.people[std::clamp<Index>(near, 0, std::ssize(bank_.people) - 1)];
      const double amount = bank_.around(30, 1.1);
      const double time = some_time();
      const auto payee =
          bank_.chance(0.8) && time >= other.first_day ? other.account : bank_.any(bank_.strangers);
      bank_.pay(person.account, payee, bank_.chance(0.6) ? rounded(amount, 5) : amount, time,
                person.device < 0 ? Method::branch_transfer : Method::transfer);
    }
    if (bank_.chance(0.08)) {
      bank_.pay(cash, person.account, rounded(bank_.around(250, 1), 10), some_time(),
                Method::deposit);
    }
    if (bank_.chance(0.06)) {
      bank_.pay(bank_.state, person.account, bank_.around(600, 0.9), some_time(), Method::transfer);
    }
    for (const auto service : {bank_.remitter, bank_.exchange}) {
      for (int times = bank_.chance(0.04) ? bank_.between(1, 4) : 0; times > 0; --times) {
        bank_.pay(person.account, service, rounded(bank_.around(300, 1), 10), some_time(),
                  service == bank_.remitter ? Method::international : Method::transfer);
      }
    }
  }

  Bank& bank_;
  std::vector<Employer> employers_;
  std::size_t pensions_ = 0;  // The state's place among the employers: the last.
  std::vector<AccountNumber> utilities_, lenders_, housing_;
  std::int32_t kiosk_ = 0;  // A terminal in the branch, which anyone may use.
  int first_day_ = 0;       // Of the household that is being added.
};

}  // namespace

void add_daily_life(Bank& bank, Index people) { const DailyLife life(bank, people); }

void add_shopping(Bank& bank, Index rows) {
  while (std::ssize(bank.payments) < rows) {
    const auto person = bank.any(bank.people);
    const double time = bank.during(bank.between(0, days - 1));
    if (!bank.chance(person.appetite) || time < person.first_day) continue;
    // Most visits go to the same four shops.
    Random habit(person.account, bank.random.below(4));
    const double place = std::pow(bank.chance(0.75) ? habit.uniform() : bank.random.uniform(), 2.5);
    const auto shop = bank.shops[std::size_t(place * double(bank.shops.size()))];
    const double price = bank.around(shop.ticket, 0.7);
    bank.pay(person.account, shop.account, price, time,
             shop.online ? Method::online_card : Method::card);
    if (bank.chance(shop.online ? 0.06 : 0.004) && std::ssize(bank.payments) < rows) {
      bank.pay(shop.account, person.account, price, bank.at_work(time + bank.between(2, 12)),
               Method::refund);
    }
  }
}

}  // namespace graphad::bank
