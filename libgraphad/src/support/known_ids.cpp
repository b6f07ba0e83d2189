#include "support/known_ids.hpp"

#include <unordered_map>

namespace graphad {

void save_labelled_ids(const LabelsView& labels, TextView ids, WritableArrays& model) {
  Texts known;
  RowLabels theirs;
  for (Index i = 0; i < ids.size(); ++i) {
    if (labels.label[i] < 0) continue;
    known.push_back(ids[i]);
    theirs.label.push_back(labels.label[i]);
    theirs.trusted.push_back(labels.trusted.empty() ? 0 : labels.trusted[i]);
  }
  model.put_texts("known.ids", known);
  model.put_vector("known.label", theirs.label);
  model.put_vector("known.trusted", theirs.trusted);
}

RowLabels recall_labels(const Arrays& model, TextView ids, Index classes) {
  const TextView known = model.texts("known.ids");
  const auto label = model.vector<std::int32_t>("known.label", known.size());
  const auto trusted = model.vector<std::uint8_t>("known.trusted", known.size());
  std::unordered_map<std::string_view, Index> places;
  for (Index i = 0; i < known.size(); ++i) {
    if (label[i] < 0 || label[i] >= classes) {
      throw Error("bad_model",
                  "the model has a label that is not one of its classes; fit it again");
    }
    places.emplace(known[i], i);
  }

  RowLabels recalled{std::vector(ids.size(), LabelsView::unknown),
                     std::vector<std::uint8_t>(ids.size())};
  for (Index i = 0; i < ids.size(); ++i) {
    const auto found = places.find(ids[i]);
    if (found == places.end()) continue;
    recalled.label[i] = label[found->second];
    recalled.trusted[i] = trusted[found->second];
  }
  return recalled;
}

}  // namespace graphad
