// A table on its way out. Whoever makes one names its columns once, and every sink can write it.
#pragma once

#include <functional>
#include <graphad/arrays.hpp>
#include <memory>
#include <string>
#include <vector>

namespace graphad {

/// Cells are made when a sink asks for them, from any thread, so a table costs no memory. What the
/// functions refer to must outlive it, or be held by its `owner`.
struct OutputTable {
  enum class Type : std::uint8_t {
    text,
    number,
    integer,
    time,  ///< Unix seconds.
  };
  /// Appends the row's text.
  using TextOf = std::function<void(Index row, std::string& text)>;
  /// NaN is blank.
  using NumberOf = std::function<double(Index row)>;

  struct Column {
    std::string name;
    Type type = Type::text;
    TextOf text{};      ///< If the type is `text`.
    NumberOf number{};  ///< Otherwise.
  };

  Index rows = 0;
  std::vector<Column> columns{};
  std::shared_ptr<const void> owner{};

  /// `text_of(row)` returns a string or a view.
  template <class Function>
  void add_text(std::string name, const Function& text_of) {
    columns.push_back({std::move(name), Type::text,
                       [text_of](Index row, std::string& text) { text += text_of(row); }});
  }
  void add_number(std::string name, NumberOf number_of, Type type = Type::number) {
    columns.push_back({std::move(name), type, {}, std::move(number_of)});
  }
  void add_integer(std::string name, NumberOf number_of) {
    add_number(std::move(name), std::move(number_of), Type::integer);
  }
  /// Unix seconds if they are `dated`, else step numbers.
  void add_time(std::string name, NumberOf time_of, bool dated) {
    add_number(std::move(name), std::move(time_of), dated ? Type::time : Type::number);
  }
};

}  // namespace graphad
