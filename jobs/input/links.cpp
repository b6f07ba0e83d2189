#include "jobs/input/links.hpp"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>

#include "formats/read/id_rows.hpp"
#include "formats/read/times.hpp"
#include "formats/sniff/warnings.hpp"

namespace graphad {
namespace {

bool names_a_file(std::string_view text) { return text.starts_with('/') || text.starts_with('<'); }

/// A kind becomes the name of a value: "Home address" is input.home_address.
std::string kind_named(std::string_view name, const std::string& given) {
  auto kind = lower_case(trimmed(name));
  std::ranges::replace_if(kind, [](char c) { return c == ' ' || c == '.'; }, '_');
  if (kind.empty() ||
      is_in("graph features labels subgraphs table owners payments rules watch only", kind)) {
    throw Error("bad_arguments",
                fmt::format("--link {}: {} cannot name a kind of link; write it as in "
                            "--link device=FILE",
                            given, in_quotes(kind)));
  }
  return kind;
}

bool is_time_column(const Layout& layout, Index column) {
  const auto name = plain_name(layout.names[column]);
  return is_in("step day ts when seen firstseen lastseen since createdat", name) ||
         name.starts_with("time") || name.ends_with("time") || name.ends_with("timestamp") ||
         name.starts_with("date") || name.ends_with("date") || layout.mostly(column, is_date);
}

struct KeyColumns {
  Index key = -1;
  Index time = -1;
};

/// The key is the column that is named after its kind, or "key", or else the only one left.
KeyColumns key_columns_of(const IdRows& rows, const std::string& kind, const InputFile& file) {
  const auto& names = rows.names();
  if (!rows.has_header() && names.size() > 1 && names.size() < 4)
    return {1, names.size() == 3 ? 2 : -1};
  KeyColumns found;
  std::vector<Index> others;
  for (Index column = 0; column < std::ssize(names); ++column) {
    if (column == rows.id_column() || names[column].empty()) continue;
    if (!is_time_column(rows.layout(), column) || plain_name(names[column]) == plain_name(kind)) {
      others.push_back(column);
    } else if (found.time < 0) {
      found.time = column;
    }
  }
  const auto plain = plain_name(kind);
  const auto words = kind == "owner" ? "owner key customer client holder party" : plain + " key";
  for (const auto word : pieces_of(words)) {
    for (const char* ending : {"", "id", "number"}) {
      const auto named = std::ranges::find(others, fmt::format("{}{}", word, ending),
                                           [&](Index column) { return plain_name(names[column]); });
      if (found.key < 0 && named != others.end()) found.key = *named;
    }
  }
  if (found.key < 0 && others.size() == 1) found.key = others[0];
  if (found.key < 0) {
    file.refuse(
        "no_key_column", 0,
        fmt::format("which column holds the {0}? It has {1}; give it the columns id and {0}", kind,
                    in_quotes(names)));
  }
  return found;
}

}  // namespace

KeySource KeySource::of_link(const std::string& text) {
  if (text.starts_with('/')) {
    const auto name = std::filesystem::path(text).filename().string();
    return {"--link", kind_named(name.substr(0, name.find('.')), text), text};
  }
  const auto equals = text.find('=');
  const auto kind = kind_named(text.substr(0, equals), text);
  if (equals == std::string::npos) return {"--link", kind, "", text};
  if (equals + 1 == text.size()) {
    throw Error("bad_arguments",
                fmt::format("--link {0}: names no file; write --link {0}FILE", text));
  }
  return {"--link", kind, text.substr(equals + 1)};
}

KeySource KeySource::of_owner(const std::string& text) {
  if (names_a_file(text) || text == "-") return {"--owner", "owner", text};
  return {"--owner", "owner", "", text};
}

bool Holdings::add(std::int32_t holder, std::string_view text) {
  if (means_missing(text)) return false;
  account.push_back(holder);
  // Addresses that were pasted from a page have no-break spaces.
  constexpr std::string_view no_break = "\u00a0";
  std::string plain(text);
  for (auto at = plain.find(no_break); at != std::string::npos; at = plain.find(no_break, at)) {
    plain.replace(at, no_break.size(), " ");
  }
  key.push_back(keys.add(plain));
  return true;
}

void Holdings::read(InputFile& file, const IdTable& accounts, const EdgeList& edges,
                    bool with_times) {
  IdRows rows(file, &accounts);
  auto columns = key_columns_of(rows, kind, file);
  if (!with_times || edges.time.empty()) columns.time = -1;
  const auto& names = rows.names();
  file.report.roles.emplace_back(kind, Names{names[columns.key]});
  if (columns.time >= 0) file.report.roles.emplace_back("time", Names{names[columns.time]});

  // --time-format is for the payments, and applies here only to what could not be read without it.
  auto reading = file.options;
  if (columns.time >= 0 && rows.layout().mostly(columns.time, is_date)) reading.time_format.clear();
  TimeReader clock(reading);
  std::vector<double> times;
  std::vector<std::size_t> timed;  // The positions of the pairs that have those times.
  IdTable unknown;
  Index matched = 0;
  rows.for_each([&](std::string_view id, Cells cells, Index line) {
    const auto holder = accounts.find(id);
    if (holder < 0) {
      unknown.add(id);
      return;
    }
    ++matched;
    if (means_missing(cells[columns.key]))
      return file.tally("keys_missing", "left out a row with no key", line);
    if (columns.time >= 0 && !means_missing(cells[columns.time])) {
      const auto text = cells[columns.time];
      const double when = clock.read(text, {std::ssize(times), line});
      if (std::isnan(when)) {
        return file.reject(
            line, fmt::format("column {} holds {}, which {}", in_quotes(names[columns.time]),
                              in_quotes(text), clock.fault(text)));
      }
      times.push_back(when);
      timed.push_back(account.size());
    }
    add(holder, cells[columns.key]);
  });

  if (file.report.rows == 0) {
    file.refuse("empty_file", 0, fmt::format("has no rows; give it rows of id and {}", kind));
  }
  if (matched == 0 && accounts.size() > 0) {
    file.refuse(
        "links_unmatched", 0,
        fmt::format("none of the ids in its column {}, such as {}, is an account of the input, "
                    "whose ids look like {}; put the accounts in a column named id",
                    in_quotes(names[rows.id_column()]), in_quotes(unknown[0]),
                    in_quotes(accounts[0])));
  }
  if (unknown.size() > 0) {
    file.warn("links_unmatched",
              fmt::format("left out {} that the input does not have, such as {}",
                          counted(unknown.size(), "id"), unmatched_id(unknown[0], accounts)));
  }
  if (times.empty()) return;
  if (clock.finish(times, names[columns.time], rows.separator(), file) != edges.dated) {
    file.warn("link_times_unused",
              "its times are not used, since only one of it and the payments has dates");
    return;
  }
  time.resize(account.size(), no_number);
  for (std::size_t i = 0; i < times.size(); ++i) time[timed[i]] = times[i];
}

void Holdings::add_column(const CodedColumn& column) {
  for (std::int32_t row = 0; row < column.codes.size(); ++row) add(row, column[row]);
}

void Holdings::add_column(const CodedColumn& column, const EdgeList& edges) {
  if (!edges.time.empty()) time.resize(account.size(), no_number);
  for (Index edge = 0; edge < edges.size(); ++edge) {
    const auto payer = edges.source[edge];
    const auto holder = payer == EdgeList::outside ? edges.target[edge] : payer;
    if (holder != EdgeList::outside && add(holder, column[edge]) && !edges.time.empty()) {
      time.push_back(edges.time[edge]);
    }
  }
}

Value Holdings::release(const std::shared_ptr<const Rows>& rows) && {
  Value links("links", rows);
  links.put_texts("kind", Texts{kind});
  links.put_texts("keys", keys.texts());
  if (!time.empty()) {
    time.resize(account.size(), no_number);
    links.adopt("time", std::move(time));
  }
  links.adopt("account", std::move(account));
  links.adopt("key", std::move(key));
  return links;
}

}  // namespace graphad
