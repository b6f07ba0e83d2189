// Turns the credit of a payment's figures into its contributions.
#pragma once

#include "plugins/payments/catalogue.hpp"
#include "support/matrix.hpp"

namespace graphad::payments {

class Explainer {
 public:
  /// Puts the typical figures in the model, from the rows of a sample of payments.
  static void learn(WritableArrays& model, ConstMatrix sample);
  /// Refers to the layout and the model's arrays.
  Explainer(const Layout& layout, const Arrays& model);

  [[nodiscard]] const std::vector<Figure>& catalogue() const { return catalogue_; }

  /// Gives payment i the topics with the most credit, each by its leading figure; with no credit,
  /// nothing stands out. Different payments may be given concurrently.
  void explain(const Batch& batch, Index i, std::span<const float> row,
               std::span<const double> credits, const Contributions& why) const;
  /// Ends the work of `explain`: lists the causes that were used, with their phrases.
  void name_causes(const Batch& batch, const Contributions& why, WritableArrays& scores) const;

 private:
  [[nodiscard]] Contribution contribution_of(Index place, float figure) const;
  [[nodiscard]] const std::string& phrase_of(std::int32_t code) const;

  const Layout& layout_;
  std::vector<Figure> catalogue_;
  std::span<const double> typical_;
};

}  // namespace graphad::payments
