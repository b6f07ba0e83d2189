// One set of payments is written as many banks would export it, among decoy columns in any order.
// It must be read back the same, or refused with a message that names the column in doubt.
#include <doctest/doctest.h>
#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>

#include "formats/read/edge_list.hpp"
#include "formats/sniff/schema_json.hpp"
#include "host/json.hpp"
#include "support/random.hpp"
#include "tests/support/steps.hpp"

namespace graphad {
namespace {

struct Transfer {
  Index payer = 0, payee = 0;
  Index cents = 0;
  std::time_t time = 0;
};

struct ExportColumn {
  std::string name;
  std::function<std::string(const Transfer&, Index row)> cell;
};

class Export {
 public:
  explicit Export(int seed) : random_(seed, 2), account_style_(random_.below(3)) {
    transfers.resize(6 + random_.below(40));
    for (auto& transfer : transfers) {
      transfer.payer = random_.below(12);
      transfer.payee = (transfer.payer + 1 + random_.below(11)) % 12;
      transfer.cents = 101 + random_.below(500000);
      transfer.time = 1'709'251'200 + random_.below(Index(28) * 86400);  // March 2024
    }
    transfers[0].time = 1'711'362'030;  // The 25th settles the order of day and month.
    if (random_.below(3) == 0) {
      add_statement();
    } else {
      add_payments();
    }
    add_time();
    add_decoys();
    random_.shuffle(columns_);
  }

  [[nodiscard]] std::string account(Index number) const {
    constexpr std::array styles{"1000{:02}", "GB29NWBK6016{:04}", "acct-{}"};
    return fmt::format(fmt::runtime(styles[account_style_]), number);
  }

  [[nodiscard]] std::string text() {
    const auto separator = pick({",", ";", "\t", "|"});
    Names cells;
    for (const auto& column : columns_) cells.push_back(column.name);
    auto text = fmt::format("{}\n", fmt::join(cells, separator));
    for (Index row = 0; row < std::ssize(transfers); ++row) {
      for (std::size_t i = 0; i < cells.size(); ++i)
        cells[i] = columns_[i].cell(transfers[row], row);
      text += fmt::format("{}\n", fmt::join(cells, separator));
    }
    return text;
  }

  std::vector<Transfer> transfers;
  std::string twin;  ///< A column that nothing tells from the amount, if there is one.

 private:
  static std::string money(Index cents) {
    return fmt::format("{}.{:02}", cents / 100, cents % 100);
  }

  std::string pick(const Names& choices) { return choices[random_.below(std::ssize(choices))]; }

  /// "sender account" as sender_account, SENDER_ACCOUNT, Sender Account, senderAccount or run
  /// together.
  void add(std::string_view words, decltype(ExportColumn::cell) cell) {
    std::string name;
    bool starts_word = name_style_ == 2;
    for (const char c : words) {
      if (c == ' ') {
        name += std::array{"_", "_", " ", "", ""}[name_style_];
      } else {
        const bool capital = name_style_ == 1 || (starts_word && name_style_ % 4 != 0);
        name += capital && c >= 'a' ? char(c - 'a' + 'A') : c;
      }
      starts_word = c == ' ';
    }
    columns_.push_back({name, std::move(cell)});
  }

  void add_amount(decltype(ExportColumn::cell) cell) {
    const auto name = pick({"amount", "amt", "transaction amount", "transfer amount", "value",
                            "payment value", "amount eur"});
    add(name, std::move(cell));
    if (name != "amount eur" || random_.below(2) == 0) return;
    add("amount usd", [](const Transfer& t, Index) { return money(t.cents + 77); });
    twin = columns_.back().name;
  }

  void add_payments() {
    const auto words =
        pick({"sender receiver", "from to", "payer payee", "originator beneficiary",
              "debtor creditor", "source destination", "remitter beneficiary", "dr cr"});
    const auto identifier = pick({" account", " acct no", " id", " iban", " account number"});
    const auto blank = words.find(' ');
    for (const bool pays : {true, false}) {
      const auto party = pays ? words.substr(0, blank) : words.substr(blank + 1);
      const auto who = [pays](const Transfer& t) { return pays ? t.payer : t.payee; };
      add(party + identifier, [this, who](const Transfer& t, Index) { return account(who(t)); });
      maybe(party + " name",
            [who](const Transfer& t, Index) { return fmt::format("Firm {}", who(t) / 2); });
      maybe(party + " country",
            [who](const Transfer& t, Index) { return who(t) % 2 == 0 ? "NL" : "DE"; });
      maybe(party + " bank",
            [who](const Transfer& t, Index) { return std::to_string(who(t) % 3); });
      maybe(party + " address",
            [who](const Transfer& t, Index) { return fmt::format("{} Mill Lane", who(t) / 3); });
      maybe(party + " birth date",
            [who](const Transfer& t, Index) { return fmt::format("19{}-05-20", 70 + who(t)); });
      maybe(party + " wallet", [](const Transfer&, Index) { return ""; });
    }
    add_amount([](const Transfer& t, Index) { return money(t.cents); });
  }

  /// Every third payment stands on the statement of its payee.
  void add_statement() {
    const auto in = [](Index row) { return row % 3 == 0; };
    add(pick({"account", "account id", "account number", "iban"}),
        [=, this](const Transfer& t, Index row) { return account(in(row) ? t.payee : t.payer); });
    add(pick({"counterparty", "counterparty account", "counter party iban", "contra account"}),
        [=, this](const Transfer& t, Index row) { return account(in(row) ? t.payer : t.payee); });
    maybe("counterparty name",
          [](const Transfer&, Index row) { return fmt::format("Firm {}", row % 4); });
    const auto either = [&](const Names& pairs) {
      const auto pair = pick(pairs);
      return std::array{pair.substr(0, pair.find('/')), pair.substr(pair.find('/') + 1)};
    };
    const auto way = random_.below(3);
    if (way == 0) {
      const auto words = either({"D/C", "DR/CR", "Debit/Credit", "DBIT/CRDT", "out/in"});
      add(pick({"dr cr", "direction", "debit credit indicator", "type"}),
          [=](const Transfer&, Index row) { return words[in(row) ? 1 : 0]; });
      add_amount([](const Transfer& t, Index) { return money(t.cents); });
    } else if (way == 1) {
      const auto forms = either({"-{}/{}", "({})/{}", "{} DR/{} CR", "- {}/+ {}"});
      add_amount([=](const Transfer& t, Index row) {
        return fmt::format(fmt::runtime(forms[in(row) ? 1 : 0]), money(t.cents));
      });
    } else {
      const auto names = either({"debit/credit", "paid out/paid in", "withdrawal amt/deposit amt"});
      const auto nothing = pick({"", "0.00"});
      add(names[0],
          [=](const Transfer& t, Index row) { return in(row) ? nothing : money(t.cents); });
      add(names[1],
          [=](const Transfer& t, Index row) { return in(row) ? money(t.cents) : nothing; });
    }
  }

  void add_time() {
    const auto add_part = [&](const std::string& name, const std::string& pattern) {
      add(name, [pattern](const Transfer& t, Index) {
        return fmt::format(fmt::runtime("{:" + pattern + "}"), fmt::gmtime(t.time));
      });
    };
    const auto way = random_.below(4);
    const auto name =
        pick({"timestamp", "created at", "event time", "txn date", "booking date time"});
    if (way == 0) {
      add_part(name, pick({"%Y-%m-%d %H:%M:%S", "%d-%b-%y %I.%M.%S.000000 %p", "%d%b%Y:%H:%M:%S",
                           "%Y%m%d %H:%M:%S", "%Y-%m-%d-%H.%M.%S", "%m/%d/%Y %I:%M:%S %p",
                           "%Y%m%d%H%M%S"}));
    } else if (way == 1) {
      add(name, [scale = pick({"", "000"})](const Transfer& t, Index) {
        return std::to_string(t.time) + scale;
      });
    } else if (way == 2) {
      const auto stem = pick({"", "txn ", "posting "});
      add_part(stem + "date", pick({"%Y-%m-%d", "%d/%m/%Y", "%Y%m%d"}));
      add_part(stem + "time", pick({"%H:%M:%S", "%H%M%S"}));
    } else {
      add_part("year", "%Y");
      add_part("month", "%m");
      add_part("day", "%d");
      add_part("time", "%H:%M:%S");
    }
  }

  void maybe(const std::string& words, decltype(ExportColumn::cell) cell) {
    if (random_.below(3) == 0) add(words, std::move(cell));
  }

  void add_decoys() {
    for (const auto* name : {"fee amount", "balance", "tax amount", "exchange rate"}) {
      maybe(name, [](const Transfer& t, Index row) { return money(t.cents / 7 + row); });
    }
    for (const auto* name : {"date of birth", "account open date", "card expiry date"}) {
      maybe(name, [](const Transfer& t, Index) { return fmt::format("20{:02}-01-17", t.payer); });
    }
    maybe("source", [](const Transfer&, Index row) { return row % 2 == 0 ? "mobile" : "branch"; });
    maybe("source ip", [](const Transfer&, Index row) { return fmt::format("192.0.2.{}", row); });
    maybe("card type",
          [](const Transfer&, Index row) { return row % 2 == 0 ? "debit" : "credit"; });
    maybe("customer id", [](const Transfer&, Index row) { return fmt::format("C{}", row % 5); });
    maybe("transaction id", [](const Transfer&, Index row) { return std::to_string(900 + row); });
  }

  Random random_;
  Index account_style_;
  Index name_style_ = random_.below(5);
  std::vector<ExportColumn> columns_;
};

/// The first way in which what was read is not what was written; empty if there is none.
std::string misreading(const Export& written, const EdgeList& read) {
  const auto size = std::ssize(written.transfers);
  if (read.size() != size || read.amount.size() != size || read.time.size() != size) return "sizes";
  for (Index row = 0; row < size; ++row) {
    const auto& [payer, payee, cents, time] = written.transfers[row];
    if (!read.has_two_ends(row) || read.ids[read.source[row]] != written.account(payer) ||
        read.ids[read.target[row]] != written.account(payee) ||
        read.amount[row] != double(cents) / 100 || read.time[row] != double(time)) {
      return fmt::format("row {} of {}", row, schema_in_words(*read.schema));
    }
  }
  return {};
}

EdgeList read_export(const std::string& text, const GraphOptions& options) {
  Monitor monitor({.threads = 1});
  InputFile file("export", {text}, with_saved_dialect({}, options), monitor);
  return read_graph(file, options);
}

}  // namespace

TEST_CASE("payments come back from every layout, and again by the schema that was found") {
  int refused = 0;
  for (int seed = 0; seed < 400; ++seed) {
    Export written(seed);
    const auto text = written.text();
    INFO("seed ", seed, "\n", text.substr(0, 900));
    EdgeList read;
    const auto error = testing::error_of([&] { read = read_export(text, {}); });
    if (!written.twin.empty()) {
      CHECK(error.find(written.twin) != std::string::npos);
      ++refused;
      continue;
    }
    CHECK(error == "");
    if (!error.empty()) continue;
    CHECK(misreading(written, read) == "");
    const auto saved =
        std::make_shared<const Schema>(schema_of(schema_json(*read.schema), "saved"));
    CHECK(misreading(written,
                     read_export(text, {.saved = saved, .saved_by_model = seed % 2 == 0})) == "");
  }
  CHECK(refused > 0);
}

}  // namespace graphad
