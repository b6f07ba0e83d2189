#include <fmt/core.h>

#include <charconv>

#include "cli/command.hpp"
#include "host/json.hpp"

namespace graphad::cli {
namespace {

FlagGroup file_flags() {
  return {"Input",
          {{"GRAPH", "/input/graph/path", Flag::texts, "",
            "Edge lists or GraphML; several are joined, and - is standard input"},
           {"--table", "/input/table/path", Flag::text, "FILE", "Rows of features, keyed by id"},
           {"--graphs", "/input/graphs/path", Flag::text, "DIR", "A collection of small graphs"},
           {"--labels", "/input/labels/path", Flag::texts, "FILE",
            "id,label; a bare list of known bad ids; or scores with verdicts"},
           {"--label-column", "/input/labels/column", Flag::texts, "NAME",
            "Take labels from this column"},
           {"--positive", "/input/labels/positive", Flag::text, "CLASS",
            "The bad class, where that is not plain"},
           {"--trusted", "/input/labels/trusted", Flag::text, "FILE",
            "Ids whose labels are beyond doubt"}}};
}

FlagGroup edge_flags() {
  return {
      "Edges (a COLUMN is a name, or a position from 1)",
      {{"--source", "/input/graph/source", Flag::texts, "COLUMN",
        "Who pays; repeat it to build an id from several columns"},
       {"--target", "/input/graph/target", Flag::texts, "COLUMN", "Who is paid"},
       {"--amount", "/input/graph/amount", Flag::texts, "COLUMN", "The amount or weight, or none"},
       {"--time", "/input/graph/time", Flag::texts, "COLUMN", "The date or step number, or none"},
       {"--count", "/input/graph/count", Flag::text, "COLUMN",
        "How many payments a row stands for"},
       {"--currency", "/input/graph/currency", Flag::text, "COLUMN", "The amount's currency"},
       {"--edge-id", "/input/graph/id", Flag::text, "COLUMN", "Each payment's own id"},
       {"--directed", "/input/graph/directed", Flag::on, "", "Edges have a direction"},
       {"--undirected", "/input/graph/directed", Flag::off, "", "Edges have none"},
       {"--since", "/input/graph/since", Flag::text, "TIME", "Keep edges from this date or step"},
       {"--until", "/input/graph/until", Flag::text, "TIME", "Keep edges up to and including it"},
       {"--ignore", "/input/graph/ignore", Flag::text, "FILE",
        "Ids to leave out, such as known hubs"},
       {"--rates", "/input/graph/rates", Flag::text, "FILE",
        "currency,rate: converts the amounts"}}};
}

FlagGroup table_flags() {
  return {
      "Tables and node attributes",
      {{"--id", "/input/table/id", Flag::texts, "COLUMN", "The table's ids; none numbers the rows"},
       {"--drop", "/input/drop", Flag::texts, "COLUMN", "Not a feature"},
       {"--keep", "/input/keep", Flag::texts, "COLUMN", "A feature, whatever it looks like"},
       {"--category", "/input/categories", Flag::texts, "COLUMN", "Holds codes, not quantities"}}};
}

FlagGroup dialect_flags() {
  return {
      "How the files are written (found from the files, where they tell)",
      {{"--separator", "/input/separator", Flag::text, "CHAR", "One character, tab or space"},
       {"--header", "/input/header", Flag::text, "yes|no",
        "Whether a first row with no known names is a header"},
       {"--decimal", "/input/decimal", Flag::text, "MARK", "point or comma"},
       {"--date-order", "/input/date_order", Flag::text, "ORDER", "day-first or month-first"},
       {"--encoding", "/input/encoding", Flag::text, "NAME",
        "Such as windows-1252 or utf-16 (default: UTF-8)"},
       {"--skip-invalid", "/input/skip_invalid", Flag::on, "", "Skip bad rows, and count them"}}};
}

}  // namespace

std::uint64_t count_in(const Flag& flag, const std::string& text) {
  std::uint64_t number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault != std::errc() || end != text.data() + text.size()) {
    refuse_config(flag.names, fmt::format("takes a whole number, not \"{}\"", text),
                  "bad_arguments");
  }
  return number;
}

std::vector<FlagGroup> input_flags() {
  return {file_flags(), edge_flags(), table_flags(), dialect_flags()};
}

}  // namespace graphad::cli
