// The built-in types of port, as plain views. docs/values.md describes their arrays.
#pragma once

#include <graphad/arrays.hpp>

namespace graphad {

/// A list of edges or payments. Parallel edges and self-loops may occur.
struct GraphView {
  Index nodes = 0;
  bool directed = false;
  std::span<const std::int32_t> source{};
  std::span<const std::int32_t> target{};
  std::span<const double> weight{};  ///< The amount of a payment. Empty: all are 1.
  std::span<const double> count{};   ///< How many payments an edge stands for. Empty: all are 1.
  std::span<const double> time{};    ///< Empty if the edges have none.
  bool dated = false;                ///< Times are Unix seconds, not step numbers.

  [[nodiscard]] Index edges() const { return Index(source.size()); }
  [[nodiscard]] double weight_of(Index edge) const { return weight.empty() ? 1.0 : weight[edge]; }

  [[nodiscard]] static GraphView of(const Arrays& value, Index nodes) {
    const auto source = value.vector<std::int32_t>("source");
    const auto edges = Index(source.size());
    const auto flag = [&](const char* name) {
      return value.has(name) && value.scalar<std::uint8_t>(name) != 0;
    };
    return {nodes,
            flag("directed"),
            source,
            value.vector<std::int32_t>("target", edges),
            value.optional("weight", edges),
            value.optional("count", edges),
            value.optional("time", edges),
            flag("dated")};
  }
};

struct FeaturesView {
  MatrixView<const double> values{};  ///< Finite; what detectors compute with.
  MatrixView<const double> raw{};     ///< The same in the user's units.
  TextView columns{};
  TextView phrases{};  ///< Empty, or for each column its wording in a reason.

  [[nodiscard]] static FeaturesView of(const Arrays& value, Index rows) {
    const auto values = value.matrix("values", rows);
    return {values, value.has("raw") ? value.matrix("raw", rows, values.columns) : values,
            value.texts("columns", values.columns),
            value.has("phrases") ? value.texts("phrases", values.columns) : TextView{}};
  }
};

struct LabelsView {
  static constexpr std::int32_t unknown = -1;

  std::span<const std::int32_t> label{};  ///< For each row a position in `classes`, or `unknown`.
  TextView classes{};
  std::int32_t positive = unknown;          ///< The class that means "bad", if any does.
  std::span<const std::uint8_t> trusted{};  ///< Empty, or 1 where a label is beyond doubt.

  [[nodiscard]] static LabelsView of(const Arrays& value, Index rows) {
    return {value.vector<std::int32_t>("label", rows), value.texts("classes"),
            value.has("positive") ? value.scalar<std::int32_t>("positive") : unknown,
            value.optional<std::uint8_t>("trusted", rows)};
  }
};

/// One thing that drove a row's score.
struct Contribution {
  std::int32_t cause = -1;  ///< A position in the list of causes; -1 is an empty place.
  double share = 0;         ///< Of the row's score, from 0 to 1.
  double value = 0;         ///< The row's figure, in the user's units.
  double typical = 0;       ///< What it is compared with.
  std::int32_t other = -1;  ///< Another row that is involved, or -1.
};

/// For each row the few largest contributions, largest first.
template <bool Writable>
struct BasicContributions {
  template <class T>
  using Cells = MatrixView<std::conditional_t<Writable, T, const T>>;

  TextView causes{};
  TextView phrases{};  ///< For each cause, words around {value}, {typical} and {other}; or "".
  Cells<std::int32_t> cause{}, other{};
  Cells<double> share{}, value{}, typical{};

  /// Places per row; 0 if the value carries no contributions.
  [[nodiscard]] Index width() const { return cause.columns; }
  [[nodiscard]] Contribution at(Index row, Index place) const {
    return {cause(row, place), share(row, place), value(row, place), typical(row, place),
            other(row, place)};
  }

  /// Keeps `item` if it is among the row's largest. Different rows may be filled concurrently.
  void offer(Index row, const Contribution& item) const
    requires Writable
  {
    Index place = width();
    if (!(item.share > 0) || item.share <= share(row, place - 1)) return;
    for (--place; place > 0 && item.share > share(row, place - 1); --place) {
      set(row, place, at(row, place - 1));
    }
    set(row, place, item);
  }

 private:
  void set(Index row, Index place, const Contribution& item) const {
    cause(row, place) = item.cause;
    share(row, place) = item.share;
    value(row, place) = item.value;
    typical(row, place) = item.typical;
    other(row, place) = item.other;
  }
};
using ContributionsView = BasicContributions<false>;
using Contributions = BasicContributions<true>;

[[nodiscard]] inline ContributionsView contributions_of(const Arrays& value, Index rows) {
  if (!value.has("why.cause")) return {};
  const auto causes = value.texts("why.causes");
  const auto cause = value.matrix<std::int32_t>("why.cause", rows);
  return {causes,
          value.has("why.phrases") ? value.texts("why.phrases", causes.size()) : TextView{},
          cause,
          value.matrix<std::int32_t>("why.other", rows, cause.columns),
          value.matrix("why.share", rows, cause.columns),
          value.matrix("why.value", rows, cause.columns),
          value.matrix("why.typical", rows, cause.columns)};
}

/// Adds empty contributions to scores or evidence. `phrases` may be empty.
inline Contributions add_contributions(WritableArrays& value, Index rows, TextView causes,
                                       TextView phrases, Index width = 3) {
  value.put_texts("why.causes", causes);
  if (!phrases.empty()) value.put_texts("why.phrases", phrases);
  const Contributions added{value.texts("why.causes"),
                            phrases.empty() ? TextView{} : value.texts("why.phrases"),
                            value.add_matrix<std::int32_t>("why.cause", rows, width),
                            value.add_matrix<std::int32_t>("why.other", rows, width),
                            value.add_matrix("why.share", rows, width),
                            value.add_matrix("why.value", rows, width),
                            value.add_matrix("why.typical", rows, width)};
  std::fill_n(added.cause.data, rows * width, -1);
  std::fill_n(added.other.data, rows * width, -1);
  return added;
}

// The same for lists that are written in place. Without these, {"a"} would be a TextView of no
// texts.
inline Contributions add_contributions(WritableArrays& value, Index rows,
                                       std::initializer_list<std::string_view> causes,
                                       std::initializer_list<std::string_view> phrases,
                                       Index width = 3) {
  return add_contributions(value, rows, Texts(causes).view(), Texts(phrases).view(), width);
}
inline Contributions add_contributions(WritableArrays& value, Index rows, TextView causes,
                                       std::initializer_list<std::string_view> phrases,
                                       Index width = 3) {
  return add_contributions(value, rows, causes, Texts(phrases).view(), width);
}
inline Contributions add_contributions(WritableArrays& value, Index rows,
                                       std::initializer_list<std::string_view> causes,
                                       TextView phrases, Index width = 3) {
  return add_contributions(value, rows, Texts(causes).view(), phrases, width);
}

}  // namespace graphad
