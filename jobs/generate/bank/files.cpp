// The simulated bank, as its systems would export it. Ids and the order of rows are drawn at
// random, so that they say nothing of who is bad.
#include <fmt/core.h>

#include "formats/read/times.hpp"
#include "jobs/generate/answers.hpp"
#include "jobs/generate/bank/bank.hpp"
#include "jobs/generate/generate.hpp"

namespace graphad::bank {
namespace {

/// The type and the channel of each Method.
constexpr std::array<std::string_view, 12> method_cells{
    "card,shop",          "card,online",          "refund,batch",           "transfer,online",
    "transfer,branch",    "international,online", "salary,batch",           "standing_order,batch",
    "direct_debit,batch", "cash_withdrawal,atm",  "cash_withdrawal,branch", "cash_deposit,branch"};
constexpr std::array<std::string_view, 3> product_names{"current", "savings", "business"};

/// Distinct ids of one length.
std::vector<std::string> random_ids(std::string_view prefix, Index count, Random& random) {
  std::vector<std::string> ids;
  ids.reserve(count);
  for (const auto number : random.sample(90'000'000, count)) {
    ids.push_back(fmt::format("{}{}", prefix, 10'000'000 + number));
  }
  return ids;
}

class Export {
 public:
  Export(Bank& bank, std::filesystem::path folder)
      : bank_(bank),
        folder_(std::move(folder)),
        ids_(random_ids("AC", std::ssize(bank.accounts), bank.random)),
        order_(bank.random.sample(std::ssize(ids_), std::ssize(ids_))),
        active_(ids_.size()) {}

  void write_payments() {
    bank_.random.shuffle(bank_.payments);
    std::ranges::stable_sort(bank_.payments, {}, &Transfer::second);
    OutputFile payments(folder_ / "payments.csv");
    IdColumnFile truth(folder_ / "payment_truth.csv", "label");
    payments.write("payment_id,time,source,target,amount,currency,type,channel\n");
    Index number = 0;
    for (const auto& [source, target, cents, second, method, bad] : bank_.payments) {
      const auto id = fmt::format("P{:09}", ++number);
      payments.write(fmt::format("{},{},{},{},{}.{:02},EUR,{}\n", id,
                                 iso_time(double(first_second + second)), end_of(source),
                                 end_of(target), cents / 100, cents % 100,
                                 method_cells[std::size_t(method)]));
      truth.add(id, bad ? "1" : "0");
    }
    payments.commit();
    truth.commit();
  }

  void write_customers() {
    constexpr std::array<std::string_view, 5> abroad{"FR", "IT", "NL", "PL", "TR"};
    const auto owner_ids = random_ids("C", bank_.owners, bank_.random);
    OutputFile table(folder_ / "customers.csv");
    IdColumnFile owners(folder_ / "owners.csv", "owner");
    table.write("id,product,country,months_open,declared_income\n");
    for (const auto number : order_) {
      const auto& account = bank_.accounts[number];
      if (!active_[number] || account.product == Product::other_bank) continue;
      Random origin(account.owner, 0);
      table.write(fmt::format("{},{},{},{},{:.0f}\n", ids_[number],
                              product_names[std::size_t(account.product)],
                              origin.below(8) == 0 ? abroad[origin.below(5)] : "DE",
                              account.months_open, rounded(account.income, 500)));
      owners.add(ids_[number], owner_ids[account.owner]);
      if (account.joint_owner >= 0) owners.add(ids_[number], owner_ids[account.joint_owner]);
    }
    table.commit();
    owners.commit();
  }

  void write_devices() {
    const auto device_ids = random_ids("D", bank_.devices, bank_.random);
    IdColumnFile devices(folder_ / "devices.csv", "device");
    bank_.random.shuffle(bank_.logins);
    for (const auto& [account, device] : bank_.logins) {
      if (active_[account]) devices.add(ids_[account], device_ids[device]);
    }
    devices.commit();
  }

  void write_answers() {
    Answers answers(folder_);
    IdColumnFile look_alikes(folder_ / "look_alikes.csv", "kind");
    const auto is_bad = [](const Account& account) { return !account.scheme.empty(); };
    Reviews reviews(std::ssize(ids_), std::ranges::count_if(bank_.accounts, is_bad));
    // An order of their own, or the reviewed accounts would head the other files.
    std::vector<bool> reviewed(ids_.size());
    for (const auto number : bank_.random.sample(std::ssize(ids_), std::ssize(ids_))) {
      const auto& account = bank_.accounts[number];
      reviewed[number] = active_[number] && account.product != Product::other_bank &&
                         reviews.take(is_bad(account));
    }
    for (const auto number : order_) {
      if (!active_[number]) continue;
      const auto& account = bank_.accounts[number];
      answers.add(ids_[number], account.scheme, reviewed[number]);
      if (!account.resembles.empty()) look_alikes.add(ids_[number], account.resembles);
    }
    answers.commit();
    look_alikes.commit();
  }

 private:
  /// Also notes that the account has a payment: the other files name only those that do.
  std::string_view end_of(AccountNumber account) {
    if (account == cash) return "";
    active_[account] = true;
    return ids_[account];
  }

  Bank& bank_;
  std::filesystem::path folder_;
  std::vector<std::string> ids_;
  std::vector<AccountNumber> order_;
  std::vector<bool> active_;
};

}  // namespace
}  // namespace graphad::bank

namespace graphad {

void generate_bank(const GenerateOptions& options) {
  constexpr Index payments_per_person = 40;
  constexpr Index people_per_round = 800;  // About 1.5% of the accounts are then bad.
  const Index people = options.rows / payments_per_person;
  bank::Bank bank(options.seed);
  bank.payments.reserve(options.rows);
  add_daily_life(bank, people);
  add_schemes(bank, std::max<Index>(1, people / people_per_round));
  add_shopping(bank, options.rows);

  bank::Export files(bank, options.folder);
  files.write_payments();
  files.write_customers();
  files.write_devices();
  files.write_answers();
}

}  // namespace graphad
