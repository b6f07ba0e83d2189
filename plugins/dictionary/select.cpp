#include "plugins/dictionary/steps.hpp"

namespace graphad::dictionary {
namespace {

/// Copies the kept rows of an array, if `from` has it.
template <class T>
void pass_rows(const Port& from, Port& to, const char* name, std::span<const std::int32_t> kept) {
  if (!from.has(name)) return;
  const auto all = from.matrix<T>(name, from.rows());
  const auto some = to.add_matrix<T>(name, std::ssize(kept), all.columns);
  for (Index i = 0; i < some.rows; ++i) std::ranges::copy(all.row(kept[i]), some.row(i).begin());
}

}  // namespace

void run_select(const Call& call) {
  const auto features = call.input("features");
  const auto selected = call.input("selection").vector<std::uint8_t>("selected", features.rows());
  const auto all_ids = features.ids();
  std::vector<std::int32_t> kept;
  Texts ids;
  for (std::int32_t row = 0; row < features.rows(); ++row) {
    if (selected[row] == 0) continue;
    kept.push_back(row);
    ids.push_back(all_ids[row]);
  }
  call.note("selected", double(kept.size()));

  auto kept_features = call.output("features");
  kept_features.put_texts("ids", ids);
  kept_features.put_vector("parent", kept);
  for (const char* name : {"values", "raw"}) pass_rows<double>(features, kept_features, name, kept);
  for (const char* name : {"columns", "phrases"}) kept_features.put_all(features, name);

  if (!call.has("labels")) return;
  const auto labels = call.input("labels");
  auto kept_labels = call.output("labels");
  pass_rows<std::int32_t>(labels, kept_labels, "label", kept);
  pass_rows<std::uint8_t>(labels, kept_labels, "trusted", kept);
  for (const char* name : {"classes", "positive"}) kept_labels.put_all(labels, name);
}

}  // namespace graphad::dictionary
