// The online harmonic solution (Valko et al. 2010), with soft labels and forgetting.
#pragma once

#include "plugins/harmonic/k_centres.hpp"

namespace graphad::harmonic {

constexpr Index most_online_centres = 2000;

struct OnlineOptions {
  KCentresOptions centres;
  double label_weight;
  double gamma;
  double fading;      ///< What a count keeps at each row; 1 forgets nothing.
  Index solve_every;  ///< In rows.
  bool solve_on_label;
};

struct Prediction {
  std::vector<double> evidence;  ///< For each class; zeros while there are fewer than two centres.
  double familiarity = 1;        ///< Falls from 1 towards 0 for a point far from every centre.
  std::vector<NearCentre> nearest;
};

class OnlineSolution {
 public:
  OnlineSolution(Index columns, Index classes, const OnlineOptions& options);
  /// Goes on exactly where `save` stopped. Throws Error if the model is not sound.
  [[nodiscard]] static OnlineSolution load(const Arrays& model, Index columns, Index classes,
                                           const OnlineOptions& options);
  void save(WritableArrays& model) const;

  [[nodiscard]] Index rows_seen() const { return rows_seen_; }
  [[nodiscard]] const KCentres& summary() const { return summary_; }

  void add_class();
  [[nodiscard]] Prediction predict(std::span<const double> point) const;
  /// `prediction` is the one just made for this point. The label may be unknown.
  void learn(std::span<const double> point, std::int32_t label, Prediction prediction);
  /// Brings the centres' evidence up to date.
  void solve();

 private:
  OnlineOptions options_;
  KCentres summary_;
  std::vector<std::vector<double>> evidence_;  ///< For each centre, as of the last solve.
  double typical_reach_ = 0;  ///< The median squared distance to a centre's last neighbour.
  Index rows_seen_ = 0;
  std::optional<Csr> similarity_;  ///< Kept while no centre comes or goes.
};

}  // namespace graphad::harmonic
