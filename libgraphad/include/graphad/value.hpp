#pragma once

#include <graphad/arrays.hpp>
#include <graphad/views.hpp>
#include <memory>
#include <utility>

namespace graphad {

/// What the rows of a value stand for. Two values have the same rows if they share this object.
struct Rows {
  std::string name;  ///< Plural, for messages: "accounts", "rows", "subgraphs".
  Texts ids;
  std::shared_ptr<const Rows> parent{};   ///< Set if these rows were picked from others.
  std::vector<std::int32_t> in_parent{};  ///< Then, the position of each among those.
};

/// Named arrays of one type of port. Copies share their arrays, which never change once filled.
class GRAPHAD_EXPORT Value final : public WritableArrays {
 public:
  std::string type;                  ///< "graph", "features", ...; empty for a model.
  std::shared_ptr<const Rows> rows;  ///< Null for a value that is not about rows.

  Value() = default;
  Value(std::string type_name, std::shared_ptr<const Rows> its_rows)
      : type(std::move(type_name)), rows(std::move(its_rows)) {}

  [[nodiscard]] Index row_count() const { return rows ? rows->ids.size() : 0; }
  [[nodiscard]] bool empty() const { return arrays_.empty(); }

  [[nodiscard]] GraphView graph() const { return GraphView::of(*this, row_count()); }
  [[nodiscard]] FeaturesView features() const { return FeaturesView::of(*this, row_count()); }
  [[nodiscard]] LabelsView labels() const { return LabelsView::of(*this, row_count()); }
  [[nodiscard]] ContributionsView contributions() const {
    return contributions_of(*this, row_count());
  }

  /// Adds an array without copying it. `owner` keeps its memory alive.
  void adopt(const std::string& name, const graphad_array& array,
             std::shared_ptr<const void> owner);
  template <class T>
  void adopt(const std::string& name, std::vector<T> numbers, Index columns = 1) {
    const auto owner = std::make_shared<const std::vector<T>>(std::move(numbers));
    adopt(name,
          {sizeof(graphad_array), element_type<T>(), Index(owner->size()) / columns, columns,
           owner->data(), nullptr},
          owner);
  }
  /// Adds `array` without a copy and returns true, if it is one of `source`'s.
  bool share(const std::string& name, const graphad_array& array, const Value& source);
  void remove(const std::string& name);

  [[nodiscard]] const graphad_array* find(const std::string& name) const override;
  [[nodiscard]] std::vector<std::string> names() const override;
  /// The name of the index-th array, in the order of adding; null past the last.
  [[nodiscard]] const char* name_at(Index index) const;
  void put_array(const std::string& name, const graphad_array& array) override;
  void* allocate(const std::string& name, std::int32_t element, Index height, Index width) override;

 private:
  struct Entry {
    std::string name;
    graphad_array array;
    std::shared_ptr<const void> owner;
  };
  std::vector<std::shared_ptr<const Entry>> arrays_;
};

}  // namespace graphad
