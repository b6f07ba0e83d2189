// One set of payments from every kind of source, and what the reader does with a schema.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <graphad/frame.hpp>

#include "formats/read/graph_value.hpp"
#include "formats/read/payment_reader.hpp"
#include "graph/payments_view.hpp"
#include "support/random.hpp"
#include "tests/support/steps.hpp"

namespace graphad {
namespace {

/// The ids in their order, and then a line for each payment with all that it holds.
Names listing_of(EdgeList edges) {
  const auto rows = std::make_shared<const Rows>(Rows{"accounts", std::move(edges.ids).release()});
  const auto graph = graph_value(edges, rows, {});
  const auto payments = PaymentsView::of(graph, rows->ids.size());
  Names lines(1);
  for (Index row = 0; row < rows->ids.size(); ++row) (lines[0] += rows->ids[row]) += ' ';
  const auto id = [&](Index end) { return end < 0 ? "-" : rows->ids[end]; };
  for (Index i = 0; i < payments.size(); ++i) {
    auto& line = lines.emplace_back(fmt::format("{}>{} {} at {}", id(payments.source[i]),
                                                id(payments.target[i]), payments.amount_of(i),
                                                payments.time[i]));
    for (const auto& column : payments.columns) {
      if (column.codes.empty()) {
        line += fmt::format(" {}={}", column.name, column.numbers[i]);
      } else if (column.codes[i] >= 0) {
        line += fmt::format(" {}:{}", column.name, column.categories[column.codes[i]]);
      }
    }
  }
  return lines;
}

EdgeList payments_in(const Names& texts, const GraphOptions& options = {}, int threads = 1) {
  Monitor monitor({.threads = threads});
  std::vector<EdgeList> files;
  files.reserve(texts.size());
  for (const auto& text : texts) {
    InputFile file("p", {text}, {}, monitor);
    files.push_back(read_edge_file(file, options));
  }
  return join_edge_files(std::move(files), monitor);
}

EdgeList payments_in(Frame frame) {
  Monitor monitor({.threads = 2});
  const Data data(std::move(frame));
  InputFile file("p", ByteSource::Memory{}, {}, monitor);
  file.data = &data;
  return read_graph(file, {});
}

/// Reads rows of source, target, amount and time as a stream does.
Names live_listing(const std::string& text, Flow flow = Flow::as_written) {
  Monitor monitor;
  InputFile file("p", {text}, {.skip_invalid = true}, monitor);
  const auto source = open_source(file, {.live = true});
  Schema schema{.names = source->layout().names, .flow = flow};
  Index next = 0;
  for (const auto role : {Role::source, Role::target, Role::amount, Role::time}) {
    schema.columns[role] = {next++};
  }
  PaymentReader reader(*source, schema, {}, PaymentReader::Mode::live_dates);
  Names lines;
  for (Batch batch; source->next(batch);) {
    visit_rows(
        batch,
        [&](const BatchRow& row) {
          RowPayment paid;
          lines.push_back(reader.read(row, paid) ? fmt::format("{}>{} {} at {}", paid.payer,
                                                               paid.payee, paid.amount, paid.time)
                                                 : "none");
        },
        [&](const BadRow& row) { lines.push_back(fmt::format("bad line {}", row.line)); });
  }
  return lines;
}

}  // namespace

TEST_CASE("text, JSON Lines and frames of every type give the same payments in the same order") {
  constexpr Index size = 9000;  // Several batches.
  constexpr Index accounts = 700;
  const auto number_of = [](Index account) { return 40'000'000'000 + 97 * account; };
  Random random(5);
  std::string csv = "payer,payee,amount,time,channel,fee\n";
  std::string json;
  Names expected(1);
  std::vector<bool> seen(accounts);
  std::vector<Index> payers;
  std::vector<double> payees, amounts, times, fees;
  std::vector<std::int32_t> payee_codes;
  Names payer_texts, channels;
  for (Index row = 0; row < size; ++row) {
    const Index from = random.below(accounts);
    const Index to = random.below(10) == 0 ? -1 : random.below(accounts);
    for (const Index end : {from, to}) {
      if (end < 0 || seen[end]) continue;
      seen[end] = true;
      expected[0] += fmt::format("{} ", number_of(end));
    }
    const Index payer = payers.emplace_back(number_of(from));
    const auto payee = to < 0 ? "" : std::to_string(number_of(to));
    payer_texts.push_back(std::to_string(payer));
    payees.push_back(to < 0 ? std::nan("") : double(number_of(to)));
    payee_codes.push_back(std::int32_t(to));
    const double amount = amounts.emplace_back(double(1 + random.below(99999)) / 100);
    const double time = times.emplace_back(1.7e9 + double(61 * row));
    const double fee = fees.emplace_back(double(random.below(9)) / 4);
    const auto& channel = channels.emplace_back(random.below(3) == 0 ? "web" : "branch");
    csv += fmt::format("{},{},{},{},{},{}\n", payer, payee, amount, iso_time(time), channel, fee);
    json += fmt::format(R"({{"payer":{},"payee":{},"amount":{},"time":{},"channel":"{}","fee":{}}})"
                        "\n",
                        payer, to < 0 ? "null" : payee, amount, time, channel, fee);
    expected.push_back(fmt::format("{}>{} {} at {} channel:{} fee={}", payer, to < 0 ? "-" : payee,
                                   amount, time, channel, fee));
  }
  CHECK(listing_of(payments_in({csv})) == expected);
  CHECK(listing_of(payments_in({csv}, {}, 4)) == expected);
  CHECK(listing_of(payments_in({json}, {}, 2)) == expected);

  Frame frame;
  frame.add("payer", payers).add("payee", payees).add("amount", amounts);
  frame.columns.push_back({"time", Frame::Dates{times}});
  frame.add("channel", channels).add("fee", fees);
  CHECK(listing_of(payments_in(frame)) == expected);

  Texts names;
  for (Index account = 0; account < accounts; ++account) {
    names.push_back(std::to_string(number_of(account)));
  }
  frame.columns[1].cells = Frame::Categories{payee_codes, names};
  CHECK(listing_of(payments_in(frame)) == expected);
  names.push_back("");  // A category with no name is a blank too.
  std::ranges::replace(payee_codes, -1, std::int32_t(accounts));
  frame.columns[1].cells = Frame::Categories{payee_codes, names};
  CHECK(listing_of(payments_in(frame)) == expected);
  frame.columns[0] = Frame().add("payer", payer_texts).columns[0];
  CHECK(listing_of(payments_in(frame)) == expected);
}

TEST_CASE("payments with one end are no edges, and keep their lines and ids") {
  auto edges = payments_in({"tx_id,from,to,amount,step\nt1,CASH,a,5.5,1\nt2,a,b,2.5,2\n\n"
                            "t3,b,,1.5,3\nt4,b,a,0.5,4\n"},
                           {.outside = {"CASH"}});
  const auto rows = std::make_shared<const Rows>(Rows{"accounts", std::move(edges.ids).release()});
  const auto value = graph_value(edges, rows, {});
  const auto payments = PaymentsView::of(value, 2);
  CHECK(rows->ids.size() == 2);
  CHECK(std::ranges::equal(payments.source, std::array{-1, 0, 1, 1}));
  CHECK(std::ranges::equal(payments.target, std::array{0, 1, -1, 0}));
  CHECK(std::ranges::equal(value.graph().weight, std::array{2.5, 0.5}));
  CHECK(std::ranges::equal(payments.of_edge, std::array{1, 3}));
  CHECK(edges.origins.at(1).id == "t4");
  CHECK(edges.origins.of_payment(2).id == "t3");
  CHECK(edges.origins.of_payment(2).line == 5);
}

TEST_CASE("a further column holds numbers until a cell is none, also across files") {
  const std::string header = "from,to,amount,step,branch,rate,is_fraud\n";
  CHECK(listing_of(payments_in({header + "a,b,1,1,12,NA,0\n", header + "b,c,2,2,007,0.25,1\n"})) ==
        Names{"a b c ", "a>b 1 at 1 branch:12 rate=nan", "b>c 2 at 2 branch:007 rate=0.25"});

  std::string late = header;
  for (int row = 0; row < 300; ++row) late += "a,b,1,1,12,1,0\n";
  const auto lines = listing_of(payments_in({late + "a,b,1,1,HQ,1,0\n"}));
  CHECK(lines[1] == "a>b 1 at 1 branch:12 rate=1");
  CHECK(lines.back() == "a>b 1 at 1 branch:HQ rate=1");
}

TEST_CASE("a large column of free text is given up") {
  std::string text = "from,to,memo,kind\n";
  for (int row = 0; row < 100'100; ++row) text += fmt::format("a,b,m{},k{}\n", row, row % 7);
  const auto edges = payments_in({text});
  REQUIRE(edges.columns.size() == 1);
  CHECK(edges.columns[0].name == "kind");
  CHECK(edges.columns_left_out == Names{"memo"});
}

TEST_CASE("an address is one id in any letter case, and other ids are not") {
  IdTable ids;
  for (const char* id :
       {"0xAbCdEf0123456789aB", "0xabcdef0123456789Ab", "0xF", "0xf", "0xG", "0xg", "Ab", "ab"}) {
    ids.add(id);
  }
  CHECK(ids.size() == 6);
  CHECK(ids[ids.find("0xABCDEF0123456789AB")] == "0xAbCdEf0123456789aB");
}

TEST_CASE("in a stream a bad row stands in its place, and decides nothing") {
  CHECK(live_listing("from,to,amount,time\n"
                     "a,b,\"1,5\",never\n"
                     "a,b,2.5,1970-01-02\n"
                     "a,b\n"
                     "Total,,4,\n"
                     "b,,3.25,1970-01-03\n") ==
        Names{"none", "a>b 2.5 at 86400", "bad line 4", "none", "b> 3.25 at 172800"});
  CHECK(live_listing("account,other,amount,time\na,b,-2.5,1970-01-02\na,c,4,1970-01-02\n",
                     Flow::by_sign) == Names{"a>b 2.5 at 86400", "c>a 4 at 86400"});
  CHECK(testing::error_of([] {
          live_listing("from,to,amount,time\na,b,1,03/04/2024\na,b,1,25/04/2024\n");
        }).starts_with("ambiguous_date"));
}

}  // namespace graphad
