// Random graphs are written in every format and dialect, and must be read back the same.
#include <doctest/doctest.h>
#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zlib.h>

#include <cstring>

#include "formats/read/edge_list.hpp"
#include "support/random.hpp"
#include "tests/support/steps.hpp"

namespace graphad {
namespace {

struct Payment {
  std::string source, target;
  Index cents = 0;
  std::time_t time = 0;
};
using Payments = std::vector<Payment>;

template <class T>
T one_of(Random& random, std::initializer_list<T> choices) {
  return std::data(choices)[random.below(std::ssize(choices))];
}

bool by_chance(Random& random) { return random.below(2) == 0; }

/// The last payment settles the decimal mark and the order of day and month.
Payments random_payments(Random& random, bool awkward_ids, Index most = 40) {
  Names ids{"0042", "42", "NA", "8006E8270", "1e3", "Żółć", "18446744073709551617"};
  if (awkward_ids) {
    ids.insert(ids.end(), {"Lee, Ann", "a;b|c", "say \"hi\"", "two\nlines", "#7", "<&'>", "=1+1"});
  }
  for (Index i = 0; i < most / 4; ++i)
    ids.push_back(fmt::format("acct{}", random.bits() >> (i % 64)));
  Payments payments(3 + random.below(most));
  for (auto& payment : payments) {
    payment = {ids[random.below(std::ssize(ids))], ids[random.below(std::ssize(ids))],
               1 + random.below(one_of<Index>(random, {1000, 1'000'000'000})),
               1'600'000'020 + 60 * random.below(2'000'000)};
  }
  payments.back().cents = 125;
  payments.back().time = 1'711'362'000;  // 25 March 2024
  return payments;
}

std::string replaced(std::string_view text, char from, std::string_view to) {
  std::string changed;
  for (const char c : text) changed += c == from ? to : std::string_view(&c, 1);
  return changed;
}

std::string amount_text(Index cents, std::string_view decimal = ".", std::string_view marks = "") {
  auto whole = std::to_string(cents / 100);
  for (auto at = std::ssize(whole) - 3; at > 0; at -= 3) whole.insert(at, marks);
  return fmt::format("{}{}{:02}", whole, decimal, cents % 100);
}

std::string time_text(std::time_t time, Index style) {
  constexpr std::array patterns{
      "{:%Y-%m-%d %H:%M:%S}", "{:%Y-%m-%dT%H:%M:%SZ}", "{:%Y/%m/%d %H:%M}",
      "{:%d/%m/%Y %H:%M}",    "{:%m/%d/%Y %I:%M %p}",  "{:%d.%m.%Y %H:%M:%S}",
      "{:%d %b %Y %H:%M}",    "{:%B %d, %Y %H:%M}",    "{:%a, %d %b %Y %H:%M:%S} GMT"};
  if (style < std::ssize(patterns))
    return fmt::format(fmt::runtime(patterns[style]), fmt::gmtime(time));
  if (style == 9) return fmt::format("{:%Y-%m-%dT%H:%M:%S}.000+05:30", fmt::gmtime(time + 19800));
  if (style == 10) return fmt::format("{:%Y-%m-%d %H:%M:%S} -0800", fmt::gmtime(time - 28800));
  return std::to_string(style == 11 ? time : 1000 * time);
}
constexpr Index time_styles = 13;

/// As a spreadsheet or a person saves it.
std::string spreadsheet_text(const Payments& payments, Random& random) {
  const auto separator = one_of<std::string>(random, {",", ";", "\t", "|"});
  const auto* line_end = one_of(random, {"\n", "\r\n", "\r"});
  const auto* padding = one_of(random, {"", "", " "});
  const auto* decimal = one_of(random, {".", ","});
  const auto* marks = one_of(random, {"", "", *decimal == '.' ? "," : ".", "'", "\u00A0"});
  const auto* money = one_of(random, {"{}", "{}", "${}", "{} €", "USD {}"});
  const auto time_style = random.below(time_styles);
  const bool quote_all = by_chance(random);
  const bool has_header = random.below(4) > 0;
  std::vector<std::size_t> order{0, 1, 2, 3};
  if (has_header && by_chance(random)) order.push_back(4);
  if (has_header) random.shuffle(order);

  std::string text = one_of(random, {"", "\xEF\xBB\xBF"});
  const auto add_row = [&](const Names& cells) {
    Names written;
    for (const auto column : order) {
      const auto& cell = cells[column];
      const bool quoted = quote_all || cell.find_first_of(separator + "\"\n") != std::string::npos;
      written.push_back(padding + (quoted ? '"' + replaced(cell, '"', "\"\"") + '"' : cell));
    }
    text += fmt::format("{}{}", fmt::join(written, separator), line_end);
  };
  if (random.below(4) == 0) text += "sep=" + separator + line_end;
  if (has_header && by_chance(random)) {
    text += fmt::format("Payments in March{0}Exported by: Ann{0}{0}", line_end);
  }
  if (has_header) {
    add_row(one_of<Names>(random, {{"source", "target", "amount", "time", ""},
                                   {"FROM", "TO", "Value (EUR)", "Date", "Note"},
                                   {"nameOrig", "nameDest", "amt", "Timestamp", "memo"},
                                   {"Sender ID", "Receiver ID", "Weight", "created_at", ""}}));
  }
  for (const auto& payment : payments) {
    add_row({payment.source, payment.target,
             fmt::format(fmt::runtime(money), amount_text(payment.cents, decimal, marks)),
             time_text(payment.time, time_style == 12 && !has_header ? 0 : time_style), ""});
    if (random.below(20) == 0) add_row(Names(5));
  }
  if (has_header && by_chance(random)) add_row({"Total", "", "", "", ""});
  return by_chance(random) ? text : text.substr(0, text.size() - std::strlen(line_end));
}

/// SNAP, KONECT, NCOL and NetworkX.
std::string spaced_text(const Payments& payments, Random& random) {
  std::string text = one_of(random, {"", "# Directed graph\n# Nodes: 9\n", "% asym posweighted\n"});
  const auto* row = one_of(random, {"{} {} {} {}\n", "{}\t{}\t{}\t{}\n", "  {}   {}  {} {}\r\n",
                                    "{} {} {{'weight': {}, 'time': {}}}\n"});
  for (const auto& [source, target, cents, time] : payments) {
    text += fmt::format(fmt::runtime(row), source, target, amount_text(cents), time);
  }
  return text;
}

std::string graphml_text(const Payments& payments, Random& random) {
  const auto escaped = [](const std::string& id) {
    return replaced(replaced(replaced(replaced(id, '&', "&amp;"), '<', "&lt;"), '"', "&quot;"),
                    '\n', "&#10;");
  };
  const auto usual = payments[0].cents;
  const auto* type = one_of(random, {"", " attr.type='double'", " attr.type='string'"});
  const bool named = by_chance(random);
  const auto* key = named ? "d0" : "weight";
  const auto keys = fmt::format(
      "<key id='{}'{}{}><default>{}</default></key><key id='t' for='edge' attr.name='time'/>\n",
      key, named ? " for='edge' attr.name='weight'" : "", type, amount_text(usual));
  const bool late = by_chance(random);
  const bool nested = by_chance(random);
  const auto time_style = random.below(time_styles);
  auto text = fmt::format("{}<graphml{}>{}<graph edgedefault='directed'>\n",
                          one_of(random, {"", "<?xml version='1.0' encoding='UTF-8'?>\n"}),
                          one_of(random, {"", " xmlns='http://graphml.graphdrawing.org/xmlns'"}),
                          late ? "" : keys);
  if (nested) text += "<node id=\"" + escaped(payments[0].source) + "\"><graph>";
  for (const auto& [source, target, cents, time] : payments) {
    text += fmt::format("<edge source=\"{}\" target=\"{}\"><data key='t'>{}</data>",
                        escaped(source), escaped(target), time_text(time, time_style));
    if (cents != usual) text += fmt::format("<data key='{}'> {} </data>", key, amount_text(cents));
    text += "</edge>\n";
  }
  return text + (nested ? "</graph></node>" : "") + "</graph>" + (late ? keys : "") + "</graphml>";
}

std::string gzipped(std::string text) {
  z_stream stream{};
  REQUIRE(deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY) == Z_OK);
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  CHECK(deflate(&stream, Z_FINISH) == Z_STREAM_END);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

EdgeList graph_in(const std::string& bytes, int threads = 1) {
  Monitor monitor({.threads = threads});
  InputFile file("g", {bytes}, {}, monitor);
  return read_graph(file, {});
}

/// The first way in which the text does not give the payments; empty if it does.
std::string difference(const Payments& payments, const std::string& bytes, int threads = 1) {
  EdgeList read;
  if (auto error = testing::error_of([&] { read = graph_in(bytes, threads); }); !error.empty()) {
    return error;
  }
  const auto size = std::ssize(payments);
  if (read.size() != size || read.amount.size() != size || read.time.size() != size) return "sizes";
  for (Index edge = 0; edge < size; ++edge) {
    const auto& [source, target, cents, time] = payments[edge];
    if (read.ids[read.source[edge]] != source || read.ids[read.target[edge]] != target ||
        read.amount[edge] != double(cents) / 100 || read.time[edge] != double(time)) {
      return fmt::format("edge {}", edge);
    }
  }
  return read.dated ? "" : "not dated";
}

void check_round_trips(std::string (*write)(const Payments&, Random&), bool awkward_ids,
                       int count) {
  for (int seed = 0; seed < count; ++seed) {
    Random random(seed);
    const auto payments = random_payments(random, awkward_ids && by_chance(random));
    const auto text = write(payments, random);
    const auto fault = difference(payments, seed % 10 == 0 ? gzipped(text) : text);
    CHECK_MESSAGE(fault.empty(), fmt::format("seed {}: {}\n{}", seed, fault, text));
  }
}

}  // namespace

TEST_CASE("spreadsheets in every dialect") { check_round_trips(spreadsheet_text, true, 600); }

TEST_CASE("edge lists with blanks") { check_round_trips(spaced_text, false, 100); }

TEST_CASE("GraphML in every dialect") { check_round_trips(graphml_text, true, 100); }

TEST_CASE("files of many blocks, on any number of threads") {
  for (int seed = 0; seed < 6; ++seed) {
    Random random(seed, 1);
    const auto payments = random_payments(random, true, 20000);
    CHECK(difference(payments, spreadsheet_text(payments, random), 1 + seed % 3) == "");
  }
}

TEST_CASE("Matrix Market, sparse and dense") {
  for (int seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const bool dense = by_chance(random);
    const bool symmetric = by_chance(random);
    const Index nodes = 1 + random.below(9);
    std::vector<std::tuple<std::string, std::string, double>> entries;
    std::string body;
    for (Index column = 1; column <= nodes; ++column) {
      for (Index row = symmetric ? column : 1; row <= nodes; ++row) {
        const double value = by_chance(random) ? 0 : random.normal();
        if (value != 0) entries.emplace_back(std::to_string(row), std::to_string(column), value);
        if (dense) body += fmt::format("{}\n", value);
        if (!dense && value != 0) body += fmt::format("{} {} {}\n", row, column, value);
      }
    }
    const auto read =
        graph_in(fmt::format("%%MatrixMarket matrix {0} real {1}\n% made up\n{2} {2} {3}\n{4}",
                             dense ? "array" : "coordinate", symmetric ? "symmetric" : "general",
                             nodes, dense ? "" : std::to_string(entries.size()), body));
    decltype(entries) found;
    for (Index e = 0; e < read.size(); ++e) {
      found.emplace_back(read.ids[read.source[e]], read.ids[read.target[e]], read.amount[e]);
    }
    CHECK(found == entries);
    CHECK(read.ids.size() == nodes);
    CHECK(read.directed == !symmetric);
  }
}

TEST_CASE("a gzip that is cut anywhere is an error, not a shorter graph") {
  Random random(1);
  const auto packed = gzipped(spaced_text(random_payments(random, false), random));
  for (std::size_t size = 1; size < packed.size(); ++size) {
    CHECK(testing::error_of([&] { graph_in(packed.substr(0, size)); }).starts_with("bad_gzip"));
  }
}

}  // namespace graphad
