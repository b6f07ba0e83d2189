// Six typologies of laundering, each followed by honest dealings that look like it. Most run
// through customers who go on with their daily life.
#include "jobs/generate/bank/bank.hpp"

namespace graphad::bank {
namespace {

constexpr bool planted = true;

class Schemes {
 public:
  explicit Schemes(Bank& bank) : bank_(bank) {
    for (const auto& person : bank.people) {
      if (person.first_day == 0) unused_.push_back(person.account);
    }
    bank.random.shuffle(unused_);
  }

  void add_round() {
    structuring();
    cash_businesses();
    mules();
    house_purchases();
    round_trip();
    company_group();
    funnel();
    collections();
    device_farm();
    shared_computers();
    dormant_takeover();
    inheritances();
  }

 private:
  static AccountNumber take_last(std::vector<AccountNumber>& pool) {
    const auto account = pool.back();
    pool.pop_back();
    return account;
  }
  AccountNumber customer() { return take_last(unused_); }
  /// Someone who joins the bank around that day, and may shop a little.
  AccountNumber newcomer(int day) {
    auto person = bank_.enrol(std::max(1, day));
    person.appetite /= 3;
    return bank_.people.emplace_back(person).account;
  }
  AccountNumber guilty(AccountNumber account, std::string_view scheme) {
    bank_.accounts[account].scheme = scheme;
    return account;
  }
  AccountNumber innocent(AccountNumber account, std::string_view scheme) {
    bank_.accounts[account].resembles = scheme;
    return account;
  }
  AccountNumber stranger() { return bank_.any(bank_.strangers); }

  /// Out of the bank's sight: as cash, as coins, or abroad.
  void cash_out(AccountNumber account, double amount, double time) {
    const int way = bank_.between(0, 2);
    if (way == 0 && amount < 9000) {
      const bool small = amount <= 2000;
      bank_.pay(account, cash, rounded(amount, 50), small ? time : bank_.at_work(time + 1),
                small ? Method::atm : Method::branch_withdrawal, planted);
    } else if (way == 1) {
      bank_.pay(account, bank_.exchange, rounded(amount, 10), time, Method::transfer, planted);
    } else {
      bank_.pay(account, bank_.remitter, rounded(amount, 10), time, Method::international, planted);
    }
  }

  /// Cash goes in below the 10,000 at which it is reported, perhaps also through helpers.
  void structuring() {
    const auto head = guilty(customer(), "structuring");
    const int start = bank_.between(0, days - 30);
    const double floor = bank_.random.uniform(7000, 9200);
    double total = 0;
    double last = 0;
    const int helpers = bank_.between(0, 2);
    for (int i = 0; i <= helpers; ++i) {
      const auto depositor = i == 0 ? head : guilty(customer(), "structuring");
      double sum = 0;
      double time = start;
      for (int deposits = bank_.between(i == 0 ? 3 : 2, 6); deposits > 0; --deposits) {
        const double amount = rounded(bank_.random.uniform(floor, 9940), 10);
        time = bank_.at_work(time + bank_.between(1, 3));
        bank_.pay(cash, depositor, amount, time, Method::deposit, planted);
        sum += amount;
      }
      time = bank_.after(time, 24);
      bank_.pay(depositor, head, rounded(0.97 * sum, 100), time, Method::transfer, planted);
      total += sum;
      last = std::max(last, time);
    }
    cash_out(head, total * bank_.random.uniform(0.7, 0.95), bank_.after(last, 40));
  }

  /// A restaurant whose weekly takings happen to be near the limit, and a car sold for cash.
  void cash_businesses() {
    const double takings = bank_.random.uniform(7000, 9500);
    const auto restaurant = innocent(bank_.found_firm(60 * takings), "structuring");
    bank_.shops.push_back({restaurant, 40});
    const auto supplier = bank_.any(bank_.wholesalers);
    for (int day = 2; day < days; day += 7) {
      bank_.pay(cash, restaurant, rounded(bank_.around(takings, 0.15), 5), bank_.at_work(day),
                Method::deposit);
      bank_.pay(restaurant, supplier, bank_.around(0.7 * takings, 0.25),
                bank_.at_work(day + bank_.between(1, 4)), Method::transfer);
    }
    bank_.pay(cash, innocent(customer(), "structuring"),
              rounded(bank_.random.uniform(8000, 9900), 100),
              bank_.at_work(bank_.between(0, days - 4)), Method::deposit);
  }

  /// Victims of fraud pay a first mule. Each keeps a cut and sends the rest on within hours.
  void mules() {
    const int start = bank_.between(1, days - 22);
    std::vector<AccountNumber> chain(bank_.between(2, 4));
    for (auto& mule : chain) {
      mule = guilty(bank_.chance(0.3) ? newcomer(start - 5) : customer(), "pass-through");
    }
    const double usual = bank_.around(3000, 0.6);
    for (int victims = bank_.between(2, 5); victims > 0; --victims) {
      double amount = rounded(bank_.around(usual, 0.5), 10);
      double time = bank_.during(start + bank_.between(0, 16));
      auto holder = stranger();
      for (const auto mule : chain) {
        bank_.pay(holder, mule, amount, time, Method::transfer, planted);
        amount = rounded(amount * bank_.random.uniform(0.88, 0.98), 10);
        time = bank_.after(time, 4);
        holder = mule;
      }
      cash_out(holder, amount, time);
    }
  }

  /// Parents give a deposit, which goes on to the notary and then to the seller.
  void house_purchases() {
    for (int i = 0; i < 2; ++i) {
      const auto buyer = innocent(customer(), "pass-through");
      const auto notary = innocent(bank_.any(bank_.notaries), "pass-through");
      const double gift = rounded(bank_.around(25'000, 0.6), 1000);
      const double deposit = gift + rounded(bank_.around(2000, 1), 500);
      const double time = bank_.during(bank_.between(0, days - 12));
      const double paid = bank_.at_work(time + bank_.between(1, 4));
      bank_.pay(stranger(), buyer, gift, time, Method::transfer);
      bank_.pay(buyer, notary, deposit, paid, Method::branch_transfer);
      bank_.pay(notary, stranger(), 0.985 * deposit, bank_.at_work(paid + bank_.between(1, 5)),
                Method::transfer);
    }
  }

  void go_round(std::span<const AccountNumber> ring, double amount, double time, bool bad) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      bank_.pay(ring[i], ring[(i + 1) % ring.size()], amount, time, Method::transfer, bad);
      amount *= bad ? bank_.random.uniform(0.96, 1) : bank_.random.uniform(0.8, 1.1);
      time = bank_.at_work(time + bank_.between(1, 2));
    }
  }
  /// A company with a little real trade.
  AccountNumber small_firm(std::int32_t owner = -1) {
    const auto firm = bank_.found_firm(bank_.around(150'000, 0.7), owner);
    for (int i = bank_.between(1, 8); i > 0; --i) {
      const bool sale = bank_.chance(0.5);
      bank_.pay(sale ? stranger() : firm, sale ? firm : bank_.any(bank_.wholesalers),
                bank_.around(1500, 0.9), bank_.at_work(bank_.between(0, days - 1)),
                Method::transfer);
    }
    return firm;
  }

  /// False invoices take money through companies of different owners and back.
  void round_trip() {
    std::vector<AccountNumber> ring(bank_.between(3, 5));
    for (auto& member : ring) {
      member = guilty(bank_.chance(0.7) ? small_firm() : customer(), "round trip");
    }
    const double usual = bank_.around(30'000, 0.6);
    for (int turns = bank_.between(1, 3); turns > 0; --turns) {
      go_round(ring, bank_.around(usual, 0.3), bank_.at_work(bank_.between(0, days - 18)), planted);
    }
  }

  /// One owner's companies lend to each other each month.
  void company_group() {
    const auto owner = bank_.owners++;
    std::array<AccountNumber, 3> group{};
    for (auto& firm : group) firm = innocent(small_firm(owner), "round trip");
    const double usual = rounded(bank_.around(20'000, 0.6), 1000);
    const int day = bank_.between(0, 20);
    for (const int start : month_starts) go_round(group, usual, bank_.at_work(start + day), false);
  }

  /// Many people pay one account for a false investment, and it is emptied every few days.
  void funnel() {
    const int start = bank_.between(1, days - 26);
    const auto collector = guilty(bank_.chance(0.4) ? newcomer(start - 5) : customer(), "funnel");
    const auto boss = bank_.chance(0.5) ? guilty(customer(), "funnel") : collector;
    const double usual = bank_.around(600, 0.5);
    for (int wave = bank_.between(2, 5) - 1; wave >= 0; --wave) {
      double sum = 0;
      for (int payers = bank_.between(4, 9); payers > 0; --payers) {
        const double amount = rounded(bank_.around(usual, 0.6), 10);
        const auto victim = bank_.chance(0.7) ? stranger() : bank_.any(unused_);
        bank_.pay(victim, collector, amount, bank_.during(start + 4 * wave + bank_.between(0, 2)),
                  Method::transfer, planted);
        sum += amount;
      }
      const double time = bank_.during(start + 4 * wave + 3);
      bank_.pay(collector, boss, rounded(0.95 * sum, 10), time, Method::transfer, planted);
      cash_out(boss, 0.9 * sum, bank_.after(time, 8));
    }
  }

  /// A club's treasurer collects for a trip, and a couple get wedding gifts.
  void collections() {
    for (const bool trip : {true, false}) {
      const auto collector = innocent(customer(), "funnel");
      const int start = bank_.between(0, days - 20);
      const double share = rounded(bank_.around(trip ? 350 : 120, 0.4), 10);
      double sum = 0;
      for (int payers = bank_.between(12, 35); payers > 0; --payers) {
        const double amount = trip ? share : rounded(bank_.around(share, 0.7), 10);
        bank_.pay(bank_.chance(0.5) ? stranger() : bank_.any(unused_), collector, amount,
                  bank_.during(start + bank_.between(0, trip ? 12 : 5)), Method::transfer);
        sum += amount;
      }
      bank_.pay(collector, bank_.travel_agent, sum * (trip ? 1 : 0.6),
                bank_.during(start + bank_.between(13, 16)), Method::transfer);
    }
  }

  /// One person runs accounts in several names, sells goods that do not exist, and pools the money.
  void device_farm() {
    const int start = bank_.between(1, days - 25);
    const std::array phones{bank_.devices++, bank_.devices++};
    std::vector<AccountNumber> farm(bank_.between(4, 6));
    for (auto& account : farm) {
      account = guilty(bank_.chance(0.7) ? newcomer(start) : customer(), "shared device");
      bank_.logins.emplace_back(account, phones[0]);
      if (bank_.chance(0.4)) bank_.logins.emplace_back(account, phones[1]);
    }
    for (const auto account : farm) {
      double sum = 0;
      double time = bank_.during(start + bank_.between(0, 10));
      for (int buyers = bank_.between(2, 6); buyers > 0; --buyers) {
        const double price = rounded(bank_.around(350, 0.6), 5);
        bank_.pay(stranger(), account, price, time, Method::transfer, planted);
        sum += price;
        time = bank_.after(time, 20);
      }
      const auto last = bank_.chance(0.5) ? farm[0] : account;
      bank_.pay(account, last, sum, time, Method::transfer, planted);
      cash_out(last, 0.97 * sum, bank_.after(time, 6));
    }
  }

  /// A family has one tablet, and a bookkeeper signs in for several firms.
  void shared_computers() {
    const auto tablet = bank_.devices++;
    const auto parent = innocent(customer(), "shared device");
    bank_.logins.emplace_back(parent, tablet);
    for (int relatives = bank_.between(3, 5); relatives > 0; --relatives) {
      const auto relative = innocent(customer(), "shared device");
      bank_.logins.emplace_back(relative, tablet);
      bank_.pay(parent, relative, rounded(bank_.around(150, 0.8), 10),
                bank_.during(bank_.between(0, days - 1)), Method::transfer);
    }
    const auto office = bank_.devices++;
    for (const auto place : bank_.random.sample(std::ssize(bank_.firms), bank_.between(3, 6))) {
      bank_.logins.emplace_back(innocent(bank_.firms[place], "shared device"), office);
    }
  }

  /// A forgotten account is bought or stolen, used from a new phone, and emptied.
  void dormant_takeover() {
    for (int accounts = bank_.between(1, 2); accounts > 0; --accounts) {
      const auto account = guilty(take_last(bank_.sleepers), "dormant");
      bank_.logins.emplace_back(account, bank_.devices++);
      double time = bank_.during(bank_.between(days / 2, days - 12));
      for (int receipts = bank_.between(2, 4); receipts > 0; --receipts) {
        const double amount = bank_.around(7000, 0.6);
        bank_.pay(stranger(), account, amount, time,
                  bank_.chance(0.4) ? Method::international : Method::transfer, planted);
        for (const double share : {0.6, 0.38}) {
          time = bank_.after(time, 10);
          cash_out(account, share * amount, time);
        }
      }
    }
  }

  /// An heir's old account gets the estate, and a returning traveller picks up daily life again.
  void inheritances() {
    const auto heir = innocent(take_last(bank_.sleepers), "dormant");
    const double estate = bank_.around(30'000, 0.7);
    const double time = bank_.at_work(bank_.between(days / 2, days - 10));
    bank_.logins.emplace_back(heir, bank_.devices++);
    bank_.pay(bank_.any(bank_.notaries), heir, estate, time, Method::transfer);
    for (int gifts = bank_.between(1, 3); gifts > 0; --gifts) {
      bank_.pay(heir, stranger(), rounded(estate * bank_.random.uniform(0.1, 0.3), 500),
                bank_.after(time, 90), Method::transfer);
    }

    const auto traveller = innocent(take_last(bank_.sleepers), "dormant");
    const int back = bank_.between(days / 2, days - 10);
    bank_.pay(stranger(), traveller, bank_.around(6000, 0.6), bank_.at_work(back - 3),
              Method::international);
    bank_.people.push_back({traveller, -1, 0.8, back});
  }

  Bank& bank_;
  std::vector<AccountNumber> unused_;  // Established customers who have no part yet.
};

}  // namespace

void add_schemes(Bank& bank, Index rounds) {
  Schemes schemes(bank);
  for (Index round = 0; round < rounds; ++round) schemes.add_round();
}

}  // namespace graphad::bank
