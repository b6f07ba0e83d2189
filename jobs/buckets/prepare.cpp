#include "jobs/buckets/prepare.hpp"

#include <fmt/core.h>

#include "formats/read/text.hpp"
#include "formats/sniff/schema_json.hpp"
#include "jobs/buckets/limits.hpp"
#include "jobs/buckets/pieces.hpp"
#include "jobs/buckets/rounds.hpp"
#include "jobs/buckets/run.hpp"
#include "jobs/buckets/take.hpp"
#include "jobs/input/describe.hpp"
#include "jobs/input/links.hpp"
#include "jobs/input/options.hpp"
#include "jobs/model.hpp"

namespace graphad::buckets {
namespace {

/// The centre has only the first rows, from which it settles how every worker is to read.
std::vector<Index> read_on_cluster(Centre& centre, const Config& config, Json& read) {
  const Index partitions = centre.request.cluster({{"kind", "read"},
                                                   {"folder", centre.folder.path().string()},
                                                   {"input", config.input},
                                                   {"schema", read["schema"]},
                                                   {"piece_rows", centre.budget.piece_rows()}});
  const auto settled = schema_of(read["schema"], "");
  std::vector<Index> pieces(partitions);
  std::set<std::string> warned;
  for (const auto& warning : centre.monitor.warnings()) warned.insert(warning.code);
  Index rows = 0;
  for (Index partition = 0; partition < partitions; ++partition) {
    if (!centre.folder.has("partition", partition)) continue;
    const auto told = centre.folder.read("partition", partition);
    const auto about = json_in(told, "about");
    if (schema_of(about["schema"], "").prefixes_if_shared != settled.prefixes_if_shared)
      refuse_late_kinds();
    pieces[partition] = about["pieces"];
    rows += about["files"][0]["rows"].get<Index>();
    for (auto& [code, message] : warnings_in(told)) {
      if (warned.insert(code).second)
        centre.monitor.warn(std::move(code), fmt::format("partition {}: {}", partition, message));
    }
  }
  read["files"][0]["rows"] = rows;
  return pieces;
}

/// Adds to the survey's `about` what `read_pieces` told, and the number of "buckets".
Value read_and_survey(Centre& centre, const Config& config) {
  const auto& request = centre.request;
  auto read = json_in(
      read_pieces(config.input, request.model ? request.model->replay() : Replay{}, request.memory,
                  centre.budget.piece_rows(), request.cluster ? nullptr : &centre.folder, 0,
                  request.context, centre.monitor),
      "about");
  auto survey =
      survey_pieces(centre.folder, request.cluster ? read_on_cluster(centre, config, read)
                                                   : std::vector{read["pieces"].get<Index>()});
  auto about = json_in(survey, "about");
  about["read"] = read;
  warn_of_small_disk(centre.folder.path(), survey.scalar<Index>("whole.payments"),
                     about["accounts"], centre.monitor);
  about["buckets"] =
      request.count("buckets") > 0
          ? std::min(request.count("buckets"), most_buckets)
          : centre.budget.buckets_for(survey.scalar<Index>("whole.payments"), about["accounts"],
                                      request.cluster ? 1 : centre.monitor.threads());
  put_json(survey, "about", about);
  return survey;
}

/// From the reports of the dealing: how many of the largest bucket fit at once.
Index lanes_that_fit(const Centre& centre, std::span<const Value> reports, Index accounts) {
  std::vector<Index> sizes(centre.buckets);
  std::map<std::string_view, Index> loads;
  for (const auto& report : reports) {
    std::ranges::transform(sizes, report.vector<Index>("whole.sizes"), sizes.begin(), std::plus{});
    loads[report.texts("whole.busiest")[0]] += report.scalar<Index>("whole.load");
  }
  const Index largest = std::ranges::max(sizes);
  const Index share = accounts / centre.buckets;
  if (const Index lanes = centre.budget.lanes_for(largest, share); lanes > 0) return lanes;
  const auto& [busiest, load] =
      *std::ranges::max_element(loads, {}, [](const auto& one) { return one.second; });
  const auto size = centre.budget.size_for(largest, share);
  if (4 * load < largest) {
    throw Error(
        "too_large",
        fmt::format("a bucket of {} does not fit in memory; give more --buckets, or --memory {}",
                    counted(largest, "payment"), size));
  }
  throw Error("account_too_busy",
              fmt::format("the account {} has at least {}, too many for one bucket; list it in a "
                          "file for --ignore, or give --memory {}",
                          in_quotes(busiest), counted(load, "payment"), size));
}

Value joined_sample(std::vector<Value> reports) {
  std::vector<Index> counts;
  for (auto& report : reports) {
    counts.push_back(std::ssize(report.vector<Index>("position")));
    for (const auto& name : report.names()) {
      if (name.starts_with("whole.")) report.remove(name);
    }
  }
  return join_rows(reports, counts);
}

void deal_to_buckets(Centre& centre, const Json& about) {
  centre.begin_stage("dealing", 0.1);
  centre.lanes = std::min(centre.monitor.threads(), 2);  // A piece is sized so that two fit.
  centre.exchange({{"kind", "deal"}, {"tasks", about["pieces"].size()}});
  const auto fit = centre.once("lanes", [&] {
    Value value;
    value.put_scalar("lanes", lanes_that_fit(centre, centre.reports(), about["accounts"]));
    return value;
  });
  centre.lanes =
      int(std::min({fit.scalar<Index>("lanes"), centre.buckets, Index(centre.monitor.threads())}));
  centre.once("sample", [&] { return joined_sample(centre.reports()); });
  for (const auto& piece : about["pieces"])
    std::remove(centre.folder.file(piece_name(piece["partition"]), piece["number"]).c_str());
}

bool has_account_files(const InputOptions& options, const Names& payment_columns) {
  std::vector<KeySource> sources;
  std::ranges::transform(options.links, std::back_inserter(sources), KeySource::of_link);
  if (!options.owner.empty()) sources.push_back(KeySource::of_owner(options.owner));
  for (const auto& source : sources) {
    if (source.column.empty() || find_column(payment_columns, source.column) < 0) continue;
    refuse_with_memory(source.flag + " with a column of the payments", "give a file of id and key");
  }
  return !sources.empty() || !options.table_path.empty() || !options.label_paths.empty() ||
         !options.label_columns.empty() || !options.only_path.empty();
}

Json description_of(const Dataset& outline, const Json& about, const Json& of_files,
                    Index accounts) {
  auto description = *describe_input(
      {.rows = outline.rows, .values = {{"input.graph", *outline.find("graph")}}}, {});
  description["rows"] = description["nodes"] = accounts;
  for (const char* key : {"edges", "total_weight", "one_ended", "time", "buckets"}) {
    if (about.contains(key)) description[key] = about[key];
  }
  for (const char* key : {"features", "labels"}) {
    if (of_files.contains(key)) description[key] = of_files[key];
  }
  description["schema"] = about["read"]["schema"];
  description["files"] = about["read"]["files"];
  const auto beside = of_files.value("files", Json::array());
  // The first only stood for the payments.
  for (std::size_t k = 1; k < beside.size(); ++k) description["files"].push_back(beside[k]);
  return description;
}

}  // namespace

Prepared prepare_buckets(Centre& centre, const Config& config) {
  centre.begin_stage("reading", 0.1);
  auto whole = centre.once("survey", [&] { return read_and_survey(centre, config); });
  const auto about = json_in(whole, "about");
  const bool has_files =
      has_account_files(InputOptions::of(config.input), about["read"]["columns"]);
  centre.buckets = about["buckets"];
  deal_to_buckets(centre, about);

  centre.begin_stage("gathering", 0.15);
  auto accounts = Index(centre.exchange({{"kind", "gather"}}).scalar("total.accounts"));
  Prepared prepared;
  auto& outline = prepared.outline;
  auto files = Json::object();
  if (has_files) {
    outline.encoding = centre.once("account_files", [&] {
      return read_account_files(centre, config, about["read"], accounts);
    });
    prepared.account_files = files = json_in(outline.encoding, "about");
    outline.encoding.remove("about");
    accounts = files["accounts"];
  }
  centre.exchange({{"kind", "settle"}});
  for (const char* name : {"gathered", "met", "listed"}) centre.folder.remove(name, centre.buckets);
  centre.once("whole", [&] {
    whole.remove("about");
    whole.put_scalar("whole.accounts", accounts);
    const auto sample = centre.folder.read("sample");
    for (const std::string name : {"weight", "count", "time", "currency"}) {
      if (sample.has(name)) whole.put_array("whole.sample." + name, *sample.find(name));
    }
    return whole;
  });

  const auto selection = sample_accounts(centre, true);
  outline.rows = centre.rows_of(selection);
  outline.set("graph", sample_graph(centre.folder, outline.rows));
  const auto types = files.value("values", Json::object());
  for (const auto& [name, type] : types.items()) {
    const bool is_read = type == "labels" || type == "features";
    (outline.values[name] = is_read ? centre.collect(name, selection) : Value(type, nullptr)).rows =
        outline.rows;
  }
  if (const auto* labels = outline.find("labels"))
    outline.label_columns.push_back({"label", *labels});
  outline.origins = std::make_shared<const EdgeOrigins>();
  outline.description = std::make_shared<const Json>(
      description_of(outline, about, files.value("description", Json::object()), accounts));
  return prepared;
}

void read_partition(const Json& order, Index partition, const Data& rows, const Context& context) {
  const WorkFolder folder(order.at("folder").get<std::string>());
  const InMemory memory{{InputOptions::of(order.at("input")).graph_paths.front(), &rows}};
  Monitor monitor({.threads = context.threads});
  auto told = read_pieces(order.at("input"), {.schema = &order.at("schema")}, memory,
                          order.at("piece_rows"), &folder, partition, context, monitor);
  put_warnings(told, monitor.warnings());
  folder.write("partition", partition, told);
}

}  // namespace graphad::buckets
