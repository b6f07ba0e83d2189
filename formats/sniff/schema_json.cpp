#include "formats/sniff/schema_json.hpp"

#include <fmt/core.h>

#include "formats/read/text.hpp"
#include "host/json.hpp"

namespace graphad {
namespace {

// Each list is in the order of its enum.
constexpr std::string_view header_choices = "auto yes no";
constexpr std::string_view flow_choices = "as-written sign-unused by-side by-sign by-column";
constexpr std::string_view decimal_choices = "auto point comma";
constexpr std::string_view date_order_choices = "auto day-first month-first year-first";
constexpr std::string_view time_unit_choices =
    "steps seconds milliseconds microseconds nanoseconds digits spreadsheet-days auto";

template <class Choice>
std::string word_of(Choice choice, std::string_view choices) {
  return std::string(pieces_of(choices)[std::size_t(choice)]);
}

std::string separator_word(char separator) {
  if (separator == 0) return "auto";
  return separator == '\t' ? "tab" : separator == ' ' ? "space" : std::string(1, separator);
}

/// Reads the keys of a schema, all of which are known to be there.
struct SchemaKeys {
  const Json& json;
  const std::string& place;

  [[nodiscard]] std::string at(const char* key) const { return fmt::format("{}/{}", place, key); }
  [[nodiscard]] std::string text(const char* key) const { return require_text(json[key], at(key)); }
  [[nodiscard]] Names texts(const char* key) const { return require_texts(json[key], at(key)); }

  [[nodiscard]] Names lower_texts(const char* key) const {
    auto words = texts(key);
    for (auto& word : words) word = lower_case(word);
    return words;
  }

  [[nodiscard]] bool truth(const char* key) const {
    if (!json[key].is_boolean()) refuse_config(at(key), "must be true or false");
    return json[key].get<bool>();
  }

  template <class Choice>
  [[nodiscard]] Choice choice(const char* key, std::string_view choices) const {
    const auto word = text(key);
    if (const auto position = position_in(choices, word); position >= 0) return Choice(position);
    const auto words = pieces_of(choices);
    refuse_config(at(key), "unknown choice; " + suggest(word, {words.begin(), words.end()}));
  }

  [[nodiscard]] char separator() const {
    const auto word = text("separator");
    for (int c = 0; c < 0x80; ++c) {
      if (c != '"' && c != '\r' && c != '\n' && separator_word(char(c)) == word) return char(c);
    }
    refuse_config(at("separator"),
                  "must be one ASCII character other than a quote, or tab, or space");
  }
};

void read_columns(const Json& columns, const std::string& place, Schema& schema) {
  Names keys(role_names.begin(), role_names.end());
  keys.emplace_back("other_target");
  require_keys(columns, keys, place);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (!columns.contains(keys[i])) continue;
    for (auto& name : require_texts(columns[keys[i]], fmt::format("{}/{}", place, keys[i]))) {
      if (i < all_roles.size()) {
        schema.columns[all_roles[i]].push_back(std::ssize(schema.names));
      } else {
        schema.columns.other_target = std::ssize(schema.names);
      }
      schema.names.push_back(std::move(name));
    }
  }
}

void require_whole(const Schema& schema, const std::string& place) {
  const auto require = [&](bool holds, const char* fault) {
    if (!holds) refuse_config(place, fault);
  };
  const auto& columns = schema.columns;
  require(!columns[Role::source].empty() && !columns[Role::target].empty(),
          "needs a source and a target among its columns");
  const bool marks_removals = schema.flow == Flow::as_written && schema.words_in.empty();
  require(marks_removals || columns[Role::side].size() == (schema.flow == Flow::by_side ? 1 : 0),
          "the flow by-side needs one side column, and other flows none");
  require(schema.flow != Flow::by_side || !schema.words_in.empty() || !schema.words_out.empty(),
          "the flow by-side needs words_in and words_out");
  require(schema.flow != Flow::by_sign || !columns[Role::amount].empty(),
          "the flow by-sign needs an amount");
  require(schema.flow != Flow::by_column || columns[Role::amount].size() == 2,
          "the flow by-column needs two amounts: money out, then money in");
}

}  // namespace

std::string schema_in_words(const Schema& schema) {
  const auto& columns = schema.columns;
  const auto quoted = [&](Role role) {
    std::string list;
    for (const Index column : columns[role]) {
      list.append(list.empty() ? "" : " + ").append(in_quotes(schema.names[column]));
    }
    return list;
  };
  const bool paid = !columns[Role::amount].empty() || !columns[Role::time].empty();
  auto line =
      schema.flow >= Flow::by_side
          ? fmt::format("a statement of {} with {}", quoted(Role::source), quoted(Role::target))
          : fmt::format("{} from {} to {}", paid ? "payments" : "edges", quoted(Role::source),
                        quoted(Role::target));
  if (schema.flow == Flow::by_column) {
    line += fmt::format(", money out {}, money in {}",
                        in_quotes(schema.names[columns[Role::amount][0]]),
                        in_quotes(schema.names[columns[Role::amount][1]]));
  }
  for (const auto role : {Role::side, Role::amount, Role::currency, Role::count, Role::time}) {
    if (columns[role].empty() || (role == Role::amount && schema.flow == Flow::by_column)) continue;
    line += fmt::format(", {} {}", role_names[std::size_t(role)], quoted(role));
    if (role == Role::amount && schema.flow == Flow::by_sign) line += " (above 0 is money in)";
    if (role == Role::amount && schema.decimal == DecimalMark::comma) line += " (decimal comma)";
  }
  if (columns[Role::time].empty()) return line;
  const auto& time = schema.time;
  const auto how = !time.format.empty()               ? in_quotes(time.format)
                   : time.unit != TimeUnit::unknown   ? word_of(time.unit, time_unit_choices)
                   : time.order != DateOrder::unknown ? word_of(time.order, date_order_choices)
                                                      : "";
  return how.empty() ? line : fmt::format("{} ({})", line, how);
}

Json schema_json(const Schema& schema) {
  // A column with no name is known by its position.
  const auto name_of = [&](Index column) {
    return schema.names[column].empty() ? std::to_string(column + 1) : schema.names[column];
  };
  auto columns = Json::object();
  for (const auto role : all_roles) {
    for (const Index column : schema.columns[role]) {
      columns[role_names[std::size_t(role)]].push_back(name_of(column));
    }
  }
  if (schema.columns.other_target >= 0)
    columns["other_target"] = name_of(schema.columns.other_target);
  return {{"encoding", schema.encoding},
          {"separator", separator_word(schema.separator)},
          {"header", word_of(schema.header, header_choices)},
          {"columns", columns},
          {"flow", word_of(schema.flow, flow_choices)},
          {"words_in", schema.words_in},
          {"words_out", schema.words_out},
          {"prefixes", schema.prefixes},
          {"prefixes_if_shared", schema.prefixes_if_shared},
          {"outside", schema.outside},
          {"decimal", word_of(schema.decimal, decimal_choices)},
          {"date_order", word_of(schema.time.order, date_order_choices)},
          {"time_format", schema.time.format},
          {"time_unit", word_of(schema.time.unit, time_unit_choices)},
          {"clock_digits", schema.time.clock_digits},
          {"directed", schema.directed ? Json(*schema.directed) : Json("auto")}};
}

Schema schema_of(const Json& json, const std::string& place) {
  if (json.is_object() && json.contains("schema"))
    return schema_of(json["schema"], place + "/schema");
  auto whole = schema_json({});
  require_keys(json, keys_of(whole), place);
  whole.update(json);
  const SchemaKeys keys{whole, place};

  Schema schema{
      .encoding = keys.text("encoding"),
      .separator = keys.separator(),
      .header = keys.choice<Header>("header", header_choices),
      .flow = keys.choice<Flow>("flow", flow_choices),
      .words_in = keys.lower_texts("words_in"),
      .words_out = keys.lower_texts("words_out"),
      .prefixes_if_shared = keys.truth("prefixes_if_shared"),
      .outside = keys.texts("outside"),
      .decimal = keys.choice<DecimalMark>("decimal", decimal_choices),
      .time = {keys.text("time_format"), keys.choice<DateOrder>("date_order", date_order_choices),
               keys.choice<TimeUnit>("time_unit", time_unit_choices)}};
  read_columns(whole["columns"], keys.at("columns"), schema);
  const auto prefixes = keys.texts("prefixes");
  if (prefixes.size() != 2) refuse_config(keys.at("prefixes"), "must be a list of two strings");
  schema.prefixes = {prefixes[0], prefixes[1]};
  const auto& digits = whole["clock_digits"];
  if (!digits.is_number() || !is_in("0 2 4 6", digits.dump())) {
    refuse_config(keys.at("clock_digits"), "must be 0, 2, 4 or 6");
  }
  schema.time.clock_digits = digits.get<int>();
  if (whole["directed"] != "auto") schema.directed = keys.truth("directed");
  require_whole(schema, place);
  return schema;
}

}  // namespace graphad
