#include "formats/read/labels.hpp"

#include <fmt/core.h>

#include <set>

#include "formats/read/id_rows.hpp"
#include "formats/read/numbers.hpp"
#include "formats/sniff/warnings.hpp"

namespace graphad {
namespace {

constexpr Index most_classes = 1000;

constexpr std::string_view yes_words = "1 true yes y t x bad";
constexpr std::string_view no_words = "0 -1 false no n f good";
constexpr std::string_view bad_words =
    "fraud fraudulent fraudster anomaly anomalous abnormal outlier suspicious illicit illegal "
    "laundering sar phishing scam spam malicious malware attack mule positive confirmed "
    "truepositive";
constexpr std::string_view good_words =
    "normal ok legit legitimate licit legal genuine benign clean inlier ham negative cleared "
    "nonfraud notfraud nofraud falsepositive";

/// Equal for two spellings of one label; empty for an unknown label.
std::string label_key(std::string_view text) {
  auto key = lower_case(trimmed(text));
  // Python's None is a blank, but "none" may be a class.
  if ((means_missing(key) && key != "none") || text == "None" ||
      is_in("unlabeled unlabelled escalated", key)) {
    return {};
  }
  const double number = parse_plain_number(key);
  return std::abs(number) < 1e15 ? fmt::format("{}", number + 0.0) : key;
}

enum class Sense : std::uint8_t { neither, good, bad };

bool is_yes_or_no(const std::string& key) { return is_in(yes_words, key) || is_in(no_words, key); }

Sense sense_of(const std::string& key) {
  if (is_in(yes_words, key) || is_in(bad_words, plain_name(key))) return Sense::bad;
  return is_in(no_words, key) || is_in(good_words, plain_name(key)) ? Sense::good : Sense::neither;
}

bool labels_agree(std::string_view a, std::string_view b) {
  const auto first = label_key(a);
  const auto second = label_key(b);
  return first == second ||
         (sense_of(first) != Sense::neither && sense_of(first) == sense_of(second) &&
          (is_yes_or_no(first) || is_yes_or_no(second)));
}

struct Classes {
  Names names;
  std::vector<std::int32_t> of_text;
  std::int32_t positive = -1;
};

/// Whether the keys are only ways to say good and bad. With both 0 and -1, one means something
/// else.
bool are_good_and_bad(const Names& keys) {
  const auto words = [&](Sense sense) {
    return std::ranges::count_if(
        keys, [&](const auto& key) { return sense_of(key) == sense && !is_yes_or_no(key); });
  };
  const auto has = [&](const char* key) { return std::ranges::count(keys, key) > 0; };
  return words(Sense::neither) == 0 && words(Sense::good) <= 1 && words(Sense::bad) <= 1 &&
         !(has("0") && has("-1")) && !(has("x") && has("y"));
}

/// Numbers by size, then words.
Names sorted_keys(const Names& keys) {
  std::set<std::pair<double, std::string>> sorted;
  for (const auto& key : keys) {
    const double number = parse_plain_number(key);
    if (!key.empty()) sorted.emplace(std::isnan(number) ? HUGE_VAL : number, key);
  }
  Names distinct;
  for (const auto& entry : sorted) distinct.push_back(entry.second);
  return distinct;
}

/// Of two classes, one that has a word for bad, or whose other has a word for good.
std::int32_t plainly_bad(const Names& keys) {
  for (const int i : {0, 1}) {
    const auto says = [&](int k, Sense sense) {
      return !is_yes_or_no(keys[k]) && sense_of(keys[k]) == sense;
    };
    if (sense_of(keys[0]) != sense_of(keys[1]) &&
        (says(i, Sense::bad) || says(1 - i, Sense::good))) {
      return i;
    }
  }
  return -1;
}

void choose_positive(Classes& classes, const std::string& positive, const std::string& column) {
  auto& names = classes.names;
  auto found =
      std::ranges::find_if(names, [&](auto& name) { return labels_agree(name, positive); });
  if (found == names.end() && names.size() < 2) found = names.insert(found, positive);
  if (found == names.end()) {
    throw Error("no_such_class",
                fmt::format("--positive: no label in {} is {}; choose from {}", in_quotes(column),
                            in_quotes(positive), in_quotes(names)));
  }
  classes.positive = std::int32_t(found - names.begin());
}

/// Two classes that only punctuation tells apart are likelier one, mistyped.
void warn_of_like_classes(const Names& keys, const std::string& column, Monitor& monitor) {
  IdTable plain;
  Names first_keys;
  for (const auto& key : keys) {
    const auto letters = plain_name(key);
    const bool is_code =
        letters.size() < 3 || key.find_first_of("0123456789([:") != std::string::npos;
    const Index place = is_code ? -1 : plain.add(letters);
    if (place == std::ssize(first_keys)) {
      first_keys.push_back(key);
    } else if (place >= 0) {
      monitor.warn("labels_alike",
                   fmt::format("column {} has the two classes {} and {}; if they are one, spell "
                               "them alike",
                               in_quotes(column), in_quotes(first_keys[place]), in_quotes(key)));
      return;
    }
  }
}

Classes classes_of(const CodedColumn& column, const std::string& positive, Monitor& monitor) {
  Names keys(column.values.size());
  std::vector<bool> used(keys.size());
  for (const auto code : column.codes.span()) {
    if (code >= 0) used[code] = true;
  }
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (used[i]) keys[i] = label_key(column.values[Index(i)]);
  }
  const auto distinct = sorted_keys(keys);
  if (std::ssize(distinct) > most_classes) {
    throw Error("too_large", fmt::format("column {} has more than 1000 different labels, the "
                                         "limit; name the column of classes with --label-column",
                                         in_quotes(column.name)));
  }
  if (distinct.empty())
    monitor.warn("no_labels", fmt::format("column {} labels no row", in_quotes(column.name)));
  const bool two_senses = are_good_and_bad(distinct);
  warn_of_like_classes(distinct, column.name, monitor);
  IdTable places;
  for (const auto& key : distinct) places.add(key);

  Classes classes{two_senses ? Names{"good", "bad"} : distinct,
                  std::vector<std::int32_t>(keys.size(), -1), two_senses ? 1 : -1};
  // Backwards, so that each class is named as it was first spelt.
  for (Index i = std::ssize(keys) - 1; i >= 0; --i) {
    if (keys[i].empty()) continue;
    const auto place = two_senses ? int(sense_of(keys[i]) == Sense::bad) : places.find(keys[i]);
    classes.of_text[i] = place;
    classes.names[place] = column.values[i];
  }
  if (!positive.empty()) {
    choose_positive(classes, positive, column.name);
  } else if (!two_senses && distinct.size() == 2) {
    classes.positive = plainly_bad(distinct);
  } else if (two_senses && places.find("-1") >= 0) {
    monitor.warn("positive_assumed",
                 "took the label 1 for bad and -1 for good; --positive=-1 says the opposite");
  }
  if (classes.names.size() < 2)
    classes.names.emplace_back(classes.names[0] == "other" ? "rest" : "other");
  return classes;
}

/// A verdict of bad or good in the terms of the user's own classes.
std::string_view verdict_as_label(std::string_view verdict, const std::string& positive) {
  if (positive.empty()) return verdict;
  const auto key = label_key(verdict);
  if (key == "bad") return positive;
  return key == "good" && labels_agree(positive, "good") ? "bad" : verdict;
}

/// Without the apostrophe that our own files put before what a spreadsheet would take for a
/// formula.
std::string_view unguarded(std::string_view cell) {
  const bool guarded = cell.starts_with('\'') && cell.find_first_of("=+-@") == 1;
  return cell.substr(guarded ? 1 : 0);
}

bool is_trust_name(std::string_view name) { return is_in("trusted istrusted", plain_name(name)); }

/// The column that says when labels arrived, or -1. In a ranking, a time is the payment's.
Index find_arrival_column(const IdRows& rows) {
  const auto is_arrival = [](const std::string& name) {
    return is_in(
        "time date timestamp datetime step labeltime labeldate labelledat labeledat reportedat "
        "arrival",
        plain_name(name));
  };
  const auto found = std::ranges::find_if(rows.names(), is_arrival);
  return found == rows.names().end() || rows.is_ranking() ? -1 : found - rows.names().begin();
}

std::vector<Index> find_label_columns(const IdRows& rows, const InputFile& file) {
  const auto& names = rows.names();
  if (rows.is_ranking()) return {require_column(names, "verdict", "--labels", file)};
  std::vector<Index> columns;
  Names others;
  for (Index column = 0; column < std::ssize(names); ++column) {
    const auto& name = names[column];
    if (column == rows.id_column() || is_trust_name(name) || name.empty()) continue;
    if (column == find_arrival_column(rows)) continue;
    if (is_label_name(name) || !(is_remark_name(name) || is_id_name(name))) {
      columns.push_back(column);
    } else {
      others.push_back(name);
    }
  }
  const auto is_plain = [&](Index column) { return is_label_name(names[column]); };
  if (std::ranges::count_if(columns, is_plain) == 1) {
    std::erase_if(columns, [&](Index column) {
      if (!is_plain(column)) others.push_back(names[column]);
      return !is_plain(column);
    });
  }
  if (!others.empty()) {
    file.warn("columns_left_out",
              fmt::format("took {}, and left out {}; --label-column names the labels",
                          columns.empty() ? "every id for bad"
                                          : "the labels from " + in_quotes(names[columns[0]]),
                          in_quotes(others)));
  }
  return columns;
}

/// Empty columns for the file's labels, which lie at `places`. A bare list has no place.
std::vector<CodedColumn> label_columns_in(const IdRows& rows, const Names& wanted,
                                          const LabelTexts& earlier, std::vector<Index>& places,
                                          const InputFile& file) {
  std::vector<CodedColumn> columns;
  for (const auto& name : wanted) {
    const auto place = find_column(rows.names(), name);
    if (place < 0) continue;
    places.push_back(place);
    columns.emplace_back(name);
  }
  if (!places.empty()) return columns;
  places = find_label_columns(rows, file);
  if (std::ssize(places) > most_classes) {
    file.refuse("too_large", 0,
                "has more than 1000 columns of labels, the limit; name some with --label-column");
  }
  for (const Index place : places) columns.emplace_back(rows.names()[place]);
  if (places.size() > 1) return columns;
  // Files of one column each speak of the same thing, whatever they call it.
  columns.resize(1);
  if (places.empty() || !rows.has_header()) columns[0].name = "label";
  if (earlier.columns.size() == 1) columns[0].name = earlier.columns[0].name;
  return columns;
}

}  // namespace

Index LabelTexts::add(const CodedColumn& more) {
  auto same = std::ranges::find(columns, more.name, &CodedColumn::name);
  auto& column = same == columns.end() ? columns.emplace_back(more.name) : *same;
  std::vector<bool> known(more.values.size());
  for (Index i = 0; i < more.values.size(); ++i) known[i] = !label_key(more.values[i]).empty();
  Index replaced = 0;
  for (Index row = 0; row < more.codes.size(); ++row) {
    if (more.codes[row] < 0 || !known[more.codes[row]]) continue;
    if (!column[row].empty() && !labels_agree(column[row], more[row])) ++replaced;
    column.set(row, more[row]);
  }
  return replaced;
}

void read_labels(InputFile& file, const Names& wanted, IdTable& ids, bool add_ids,
                 LabelTexts& labels) {
  IdRows rows(file, &ids);
  const auto& names = rows.names();
  std::vector<Index> places;
  auto columns = label_columns_in(rows, wanted, labels, places, file);
  for (const Index place : places) file.report.roles.emplace_back("label", Names{names[place]});
  const auto trust = std::ranges::find_if(names, is_trust_name) - names.begin();

  const Index arrival = find_arrival_column(rows);
  const bool has_verdicts = places.empty() || plain_name(names[places[0]]) == "verdict";

  Index absent = 0;
  std::string first_absent;
  rows.for_each([&](std::string_view id, Cells cells, Index line) {
    const auto text_of = [&](std::size_t i) {
      const auto text = places.empty() ? "bad" : unguarded(cells[places[i]]);
      return has_verdicts ? verdict_as_label(text, labels.positive) : text;
    };
    if (places.size() == 1 && text_of(0).empty()) return;
    auto row = add_ids ? ids.add(id) : ids.find(id);
    if (row < 0 && id.starts_with('\'')) row = ids.find(id.substr(1));
    if (row < 0) {
      if (absent++ == 0) first_absent = id;
      return;
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const auto before = columns[i][row];
      if (before.empty() || label_key(before).empty()) {
        columns[i].set(row, text_of(i));
      } else if (!label_key(text_of(i)).empty() && !labels_agree(before, text_of(i))) {
        return file.reject(line, fmt::format("{} is labelled {} here and {} above", in_quotes(id),
                                             in_quotes(text_of(i)), in_quotes(before)));
      }
    }
    if (arrival >= 0 && !means_missing(cells[arrival])) labels.arrivals.set(row, cells[arrival]);
    if (trust < std::ssize(names) && is_in(yes_words, label_key(cells[trust]))) {
      labels.trusted.resize(ids.size());
      labels.trusted[row] = 1;
    }
  });

  if (absent > 0 && !rows.is_ranking() &&
      std::ranges::all_of(columns, [](auto& of) { return of.codes.empty(); })) {
    file.refuse("labels_unmatched", 0,
                fmt::format("none of its ids, such as {}, is in the input{}; ids must match letter "
                            "for letter",
                            unmatched_id(first_absent, ids),
                            ids.size() > 0 ? ", whose ids look like " + in_quotes(ids[0]) : ""));
  }
  if (absent > 0) {
    file.warn("labels_unmatched",
              fmt::format("left out {} that the input does not have, such as {}",
                          counted(absent, "id"), unmatched_id(first_absent, ids)));
  }
  for (const auto& column : columns) {
    if (const auto replaced = labels.add(column); replaced > 0) {
      file.warn("labels_replaced",
                fmt::format("replaced {} given earlier", counted(replaced, "different label")));
    }
  }
}

IdTable read_id_list(InputFile& file, const IdTable& known) {
  IdTable listed;
  IdRows(file, &known).for_each([&](std::string_view id, Cells, Index) { listed.add(id); });
  return listed;
}

Value labels_of(const CodedColumn& texts, const std::string& positive,
                std::shared_ptr<const Rows> rows, Monitor& monitor) {
  const auto classes = classes_of(texts, positive, monitor);
  Value labels("labels", std::move(rows));
  const auto label = labels.add_vector<std::int32_t>("label", labels.row_count());
  for (Index row = 0; row < std::ssize(label); ++row) {
    label[row] = texts[row].empty() ? LabelsView::unknown : classes.of_text[texts.codes[row]];
  }
  Texts names;
  for (const auto& name : classes.names) names.push_back(name);
  labels.put_texts("classes", names);
  labels.put_scalar("positive", classes.positive);
  return labels;
}

bool is_unknown_label(std::string_view text) { return label_key(text).empty(); }

CodedColumn labels_of_ends(const CodedColumn& of_edges, const EdgeList& edges,
                           const std::string& positive, Monitor& monitor) {
  const auto classes = classes_of(of_edges, positive, monitor);
  if (classes.positive < 0) {
    throw Error("no_positive_class",
                fmt::format("column {} has the labels {}; name the bad one with --positive",
                            in_quotes(of_edges.name), in_quotes(classes.names)));
  }
  CodedColumn ends{of_edges.name};
  const auto bad = ends.values.add(classes.names[classes.positive]);
  const auto good =
      ends.values.add(classes.names.size() == 2 ? classes.names[1 - classes.positive] : "other");
  ends.codes.resize(edges.ids.size(), -1);
  for (Index edge = 0; edge < of_edges.codes.size(); ++edge) {
    const auto label = of_edges.codes[edge] < 0 ? -1 : classes.of_text[of_edges.codes[edge]];
    if (label < 0) continue;
    for (const auto end : {edges.source[edge], edges.target[edge]}) {
      if (end == EdgeList::outside) continue;
      if (ends.codes[end] != bad) ends.codes[end] = label == classes.positive ? bad : good;
    }
  }
  return ends;
}

}  // namespace graphad
