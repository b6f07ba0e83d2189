#include "jobs/input/edge_filters.hpp"

#include <fmt/core.h>

#include "formats/read/id_rows.hpp"
#include "formats/read/labels.hpp"
#include "formats/read/times.hpp"
#include "formats/sniff/schema_json.hpp"
#include "formats/sniff/warnings.hpp"

namespace graphad {
namespace {

double period_bound(const std::string& text, bool is_end, const EdgeList& edges, DateOrder order) {
  if (text.empty()) return is_end ? HUGE_VAL : -HUGE_VAL;
  const auto* flag = is_end ? "--until" : "--since";
  if (edges.time.empty()) {
    throw Error("bad_period",
                fmt::format("{} {}: the input has no times; name their column with --time", flag,
                            in_quotes(text)));
  }
  const auto [time, is_day] = parse_moment(text, flag, edges.dated, order);
  constexpr double day = 86400;
  return is_end && is_day ? std::nextafter(time + day, time) : time;
}

void filter_edges(EdgeList& edges, const EdgeFilters& filters, const IdTable& ignored,
                  DateOrder date_order, bool is_whole, Monitor& monitor) {
  if (filters.since.empty() && filters.until.empty() && ignored.size() == 0) return;
  const double since = period_bound(filters.since, false, edges, date_order);
  const double until = period_bound(filters.until, true, edges, date_order);
  std::vector<bool> is_ignored(edges.ids.size());
  for (Index i = 0; i < ignored.size(); ++i) {
    if (const auto node = edges.ids.find(ignored[i]); node >= 0) is_ignored[node] = true;
  }

  std::vector<bool> kept(edges.size());
  auto alone = edges.isolated_nodes();
  for (std::size_t node = 0; node < alone.size(); ++node)
    alone[node] = alone[node] && !is_ignored[node];
  const auto ignores = [&](std::int32_t end) {
    return end != EdgeList::outside && is_ignored[end];
  };
  Index outside = 0;
  Index of_ignored = 0;
  for (Index edge = 0; edge < edges.size(); ++edge) {
    if (!edges.time.empty() && (edges.time[edge] < since || edges.time[edge] > until)) {
      ++outside;
    } else if (ignores(edges.source[edge]) || ignores(edges.target[edge])) {
      ++of_ignored;
    } else {
      kept[edge] = true;
    }
  }
  if (is_whole && outside > 0 && outside == edges.size()) {
    const auto [first, last] = std::ranges::minmax(edges.time.span());
    const auto shown = [&](double t) { return edges.dated ? iso_time(t) : fmt::format("{}", t); };
    throw Error("bad_period", fmt::format("no edge lies between --since and --until; the times run "
                                          "from {} to {}",
                                          shown(first), shown(last)));
  }
  if (outside > 0) {
    monitor.warn("period_kept", "left out " + counted(outside, "edge") + " outside the period");
  }
  if (ignored.size() > 0) {
    monitor.warn("ids_ignored",
                 fmt::format("left out {} of the {} to ignore, and {}",
                             std::count(is_ignored.begin(), is_ignored.end(), true),
                             counted(ignored.size(), "id"), counted(of_ignored, "edge")));
  }
  edges.keep(kept, alone);
}

struct RatesFile {
  std::string name;
  std::map<std::string, double> rate_of;

  [[noreturn]] void refuse(std::string_view fault) const {
    throw Error("bad_rates", fmt::format("{}: {}", name, fault));
  }
};

void convert_currencies(EdgeList& edges, const RatesFile& rates) {
  const auto& rate_of = rates.rate_of;
  if (edges.amount.empty() || edges.currency.codes.empty()) {
    rates.refuse(
        "the input has no amounts in a currency; name the columns with --amount and "
        "--currency");
  }
  std::vector<double> by_code;
  for (Index code = 0; code < edges.currency.values.size(); ++code) {
    const auto found = rate_of.find(lower_case(edges.currency.values[code]));
    by_code.push_back(found == rate_of.end() ? no_number : found->second);
  }
  for (Index edge = 0; edge < edges.size(); ++edge) {
    const auto currency = edges.currency[edge];
    edges.amount[edge] *= currency.empty() ? no_number : by_code[edges.currency.codes[edge]];
    if (std::isfinite(edges.amount[edge])) continue;
    const auto origin = edges.origins.of_payment(edge);
    rates.refuse(fmt::format("has no usable rate for {}, the currency at {}:{}; add one",
                             in_quotes(currency), origin.file, origin.line));
  }
  // The amounts are no longer in these currencies, but which one was used still tells something.
  auto name = std::string("currency");
  while (std::ranges::count(edges.columns, name, &TableColumn::name) > 0) name += ".1";
  edges.columns.push_back(
      {name, TableColumn::Kind::categories, {}, std::exchange(edges.currency, {})});
}

void read_each_edge_file(const InputOptions& options, const ReadFile& read,
                         const std::function<void(InputFile&)>& reader) {
  std::map<std::string, std::string> path_of_checksum;
  for (const auto& path : options.graph_paths) {
    read(path, [&](InputFile& file) {
      reader(file);
      if (file.data != nullptr) return;
      const auto& own = file.report.checksum;
      const auto [same, is_new] =
          path_of_checksum.emplace(own.empty() ? file.bytes.checksum() : own, path);
      if (is_new) return;
      file.warn("file_repeated",
                fmt::format("has the same bytes as {}, so its edges count twice", same->second));
    });
  }
}

/// Filters and converts, and warns of what is odd. The ids to ignore and the rates are read once.
void settle_edges(EdgeList& edges, const InputOptions& options, const ReadFile& read,
                  IdTable& ignored, std::optional<RatesFile>& rates, bool is_whole,
                  Monitor& monitor) {
  const auto& filters = options.filters;
  if (!filters.ignore.empty() && ignored.size() == 0) {
    read(filters.ignore, [&](InputFile& file) { ignored = read_id_list(file, edges.ids); });
  }
  filter_edges(edges, filters, ignored, options.reading.date_order, is_whole, monitor);
  if (!filters.rates.empty() && (is_whole || edges.size() > 0)) {
    if (!rates)
      read(filters.rates, [&](InputFile& file) { rates = {file.bytes.name(), read_rates(file)}; });
    convert_currencies(edges, rates.value());
  }
  if (edges.schema) monitor.note("read " + schema_in_words(*edges.schema));
  warn_of_odd_ids(edges, monitor);
  warn_of_odd_payments(edges, monitor);
  if (!options.graph.saved && options.graph.columns[Role::side].empty())
    warn_of_unused_side(edges, monitor);
}

}  // namespace

FileReport read_input_file(const std::string& path, const InputOptions& options,
                           const InMemory& memory, Monitor& monitor,
                           const std::function<void(InputFile&)>& reader) {
  monitor.begin("reading " + std::filesystem::path(path).filename().string());
  const bool is_frame = memory.contains(path);
  const bool of_edges = std::ranges::count(options.graph_paths, path) > 0;
  const auto reading =
      of_edges ? with_saved_dialect(options.reading, options.graph) : options.reading;
  auto file = is_frame ? InputFile(path, ByteSource::Memory{}, reading, monitor)
                       : InputFile(path, reading, monitor);
  if (is_frame) file.data = memory.at(path);
  reader(file);
  return file.finish();
}

Moment parse_moment(const std::string& text, std::string_view flag, bool dated, DateOrder order) {
  const auto refusal = [&](std::string_view fault) {
    return Error("bad_period", fmt::format("{} {}: {}", flag, in_quotes(text), fault));
  };
  const double number = parse_plain_number(text);
  if (!dated) {
    if (std::isnan(number)) throw refusal("the times are step numbers, so give a number");
    return {number, false};
  }
  auto date = parse_date(text, order);
  if (const auto unit = time_unit_of({&number, 1}, false);
      !std::isnan(number) && unit != TimeUnit::steps) {
    const double time = time_from(number, unit);
    date = {{time, time}, unit != TimeUnit::digits || text.size() > 8};
  }
  Convention convention(order);
  const double time = convention.choose(date.reading, text, {});
  if (std::isnan(time) || convention.undecided()) throw refusal("write the date as in 2024-03-14");
  return {time, !date.has_clock};
}

EdgeList read_edges(const InputOptions& options, const ReadFile& read, IdTable& ignored,
                    Monitor& monitor) {
  std::vector<EdgeList> files;
  read_each_edge_file(options, read, [&](InputFile& file) {
    files.push_back(read_edge_file(file, options.graph));
  });
  auto edges = join_edge_files(std::move(files), monitor);
  std::optional<RatesFile> rates;
  settle_edges(edges, options, read, ignored, rates, true, monitor);
  return edges;
}

void refuse_late_kinds() {
  throw Error(
      "cannot_run_by_buckets",
      "payers and payees are numbered apart, but not every part of the input shows it, which "
      "--memory needs; give each kind's ids a prefix of its own");
}

void read_edges_in_parts(const InputOptions& options, Index rows, const ReadFile& read,
                         Monitor& monitor, const OnEdges& on_part) {
  IdTable ignored;
  std::optional<RatesFile> rates;
  std::optional<Schema> first;
  const auto settle = [&](EdgeList& edges, bool is_whole_file) {
    if (!edges.entry.empty()) {
      throw Error(
          "cannot_run_by_buckets",
          edges.file +
              ": holds statements, in which one payment may stand twice, and --memory cannot "
              "pair them; export each payment once, with its payer and payee");
    }
    keep_kinds_apart({&edges, 1}, monitor);
    if (!first) first = *edges.schema;
    if (first->prefixes != edges.schema->prefixes ||
        first->prefixes_if_shared != edges.schema->prefixes_if_shared)
      refuse_late_kinds();
    if (edges.size() > 0) settle_edges(edges, options, read, ignored, rates, false, monitor);
    on_part(edges, is_whole_file);
  };
  read_each_edge_file(options, read, [&](InputFile& file) {
    read_edge_file_in_parts(file, options.graph, rows, settle);
  });
}

void require_flagged_columns(const InputOptions& options, std::span<const FileReport> files,
                             Monitor& monitor) {
  const auto check = [&](const char* flag, const Names& wanted, bool must_exist) {
    for (const auto& name : wanted) {
      const auto has_it = [&](const FileReport& file) {
        return find_column(file.columns, name) >= 0;
      };
      if (std::ranges::any_of(files, has_it)) continue;
      const auto table = std::ranges::find(files, options.table_path, &FileReport::path);
      const auto& file = table == files.end() ? files.front() : *table;
      const auto message =
          fmt::format("{}: there is no column {} for {}{}", file.path, in_quotes(name), flag,
                      file.columns.empty() ? "" : "; choose from " + in_quotes(file.columns));
      if (must_exist && table != files.end()) throw Error("no_such_column", message);
      monitor.warn("no_such_column", message);
    }
  };
  // A model reads only the columns that it learnt from.
  if (options.table.encoding != nullptr) return;
  check("--drop", options.table.drop, true);
  check("--category", options.table.categories, true);
  check("--keep", options.table.keep, false);
}

std::map<std::string, double> read_rates(InputFile& file) {
  IdRows rows(file, nullptr);
  if (rows.names().size() < 2) file.refuse("bad_rates", 0, "needs two columns: currency,rate");
  const auto named = find_column(rows.names(), "rate");
  const Index column = named >= 0 ? named : rows.id_column() == 0 ? 1 : 0;
  NumberReader numbers(file.options.decimal);
  Names currencies;
  std::vector<double> values;
  rows.for_each([&](std::string_view currency, Cells cells, Index line) {
    values.push_back(numbers.read(cells[column], {std::ssize(values), line}));
    currencies.push_back(lower_case(currency));
    if (values.back() > 0) return;
    file.refuse("bad_rates", line,
                fmt::format("the rate {} is not a number above 0", in_quotes(cells[column])));
  });
  numbers.finish(values, rows.separator(), file);
  std::map<std::string, double> rates;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (rates.emplace(currencies[i], values[i]).first->second == values[i]) continue;
    file.refuse("bad_rates", 0, in_quotes(currencies[i]) + " has two rates; keep one");
  }
  return rates;
}

}  // namespace graphad
