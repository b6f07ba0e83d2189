// A weighted mean of several kinds of evidence, which favours those that best predict the labels.
#include <fmt/core.h>

#include <array>
#include <cmath>

#include "plugins/connectivity/shares.hpp"
#include "plugins/connectivity/steps.hpp"
#include "support/classes.hpp"

namespace graphad::connectivity {
namespace {

/// The mean squared distance from the labelled rows' shares to their one-hot labels: the least,
/// with the shares raised to the powers 1, 2 and 4. A source that is right but timid then loses
/// nothing.
double brier_score(ConstMatrix shares, std::span<const std::int32_t> label) {
  const auto rows = labelled_rows(label);
  std::array<double, 3> sums{};
  std::vector<double> powers(shares.columns);
  for (const auto row : rows) {
    std::ranges::copy(shares.row(row), powers.begin());
    for (double& sum : sums) {
      const double total = std::accumulate(powers.begin(), powers.end(), 0.0);
      for (Index c = 0; c < shares.columns; ++c) {
        sum += std::pow(powers[c] / total - (c == label[row] ? 1 : 0), 2);
        powers[c] *= powers[c];
      }
    }
  }
  return std::ranges::min(sums) / double(rows.size());
}

/// In proportion to exp(-selectivity (error / least error - 1)).
std::vector<double> blend_weights(std::vector<double> errors, double selectivity) {
  constexpr double rounding = 1e-12;  // The least error may be 0.
  const double least = std::ranges::min(errors) + rounding;
  for (double& error : errors) {
    // Never 0: where the others are undecided, even the worst source has the say.
    error = std::exp(-std::min(selectivity * ((error + rounding) / least - 1), 600.0));
  }
  const double total = std::accumulate(errors.begin(), errors.end(), 0.0);
  for (double& weight : errors) weight /= total;
  return errors;
}

Shares shares_for(const Port& source, TextView classes) {
  const auto theirs = source.texts("classes", classes.size());
  for (Index c = 0; c < classes.size(); ++c) {
    if (theirs[c] == classes[c]) continue;
    throw Error("different_classes", fmt::format("the evidence {} is for other classes than the "
                                                 "rest; give every step the same labels",
                                                 source.name()));
  }
  return Shares(source.matrix("values", source.rows(), classes.size()));
}

void learn_blend(const Call& call, const std::vector<Port>& sources) {
  const auto labels = call.input("labels").labels();
  require_classes(labels);
  std::vector<double> errors(sources.size());
  std::ranges::transform(sources, errors.begin(), [&](const Port& source) {
    return brier_score(shares_for(source, labels.classes).share, labels.label);
  });
  const auto weights = blend_weights(errors, call.number("selectivity"));
  auto model = call.model();
  put_classes(model, labels);
  model.put_vector("weights", weights);
  call.note("errors", errors);
  call.note("weights", weights);
}

/// A given link counts as 1, whatever its amount. A new row of a table counts only its links to
/// the rows that were learnt from, so that its batch has no say.
void add_degrees(const Port& input, std::span<double> degrees) {
  if (input.has("link.weight")) {
    const auto links = input.matrix("link.weight", input.rows());
    for (Index i = 0; i < links.rows; ++i) {
      degrees[i] = std::accumulate(links.row(i).begin(), links.row(i).end(), degrees[i]);
    }
    return;
  }
  const auto graph = input.graph();
  const bool weighted = input.has("similarity");
  for (Index edge = 0; edge < graph.edges(); ++edge) {
    if (graph.source[edge] == graph.target[edge]) continue;
    for (const auto end : {graph.source[edge], graph.target[edge]}) {
      degrees[end] += weighted ? graph.weight_of(edge) : 1;
    }
  }
}

/// Near 1 for a row among others, and near 0 for a row far from everything.
std::vector<double> support_of(const Call& call, Index rows) {
  if (!call.has("support")) return std::vector(rows, 1.0);
  std::vector<double> support(rows);
  for (const auto& graph : call.inputs("support")) add_degrees(graph, support);
  const double half = call.number("half_support");
  for (double& degree : support) degree = degree > 0 ? 1 / (1 + half / degree) : 0;
  return support;
}

/// Passes on the sources' contributions, each at its source's weight.
void blend_reasons(const std::vector<Port>& sources, std::span<const double> weights, Port& output,
                   Index rows) {
  Texts causes;
  Texts phrases;
  for (const auto& source : sources) {
    const auto theirs = source.contributions();
    for (Index c = 0; c < theirs.causes.size(); ++c) {
      causes.push_back(theirs.causes[c]);
      phrases.push_back(theirs.phrases.empty() ? "" : theirs.phrases[c]);
    }
  }
  if (causes.size() == 0) return;
  const auto why = add_contributions(output, rows, causes, phrases);
  std::int32_t first_cause = 0;
  for (std::size_t s = 0; s < sources.size(); ++s) {
    const auto theirs = sources[s].contributions();
    for (Index i = 0; i < rows; ++i) {
      for (Index place = 0; place < theirs.width(); ++place) {
        auto item = theirs.at(i, place);
        item.cause += first_cause;
        item.share *= weights[s];
        why.offer(i, item);
      }
    }
    first_cause += std::int32_t(theirs.causes.size());
  }
}

}  // namespace

void run_blend(const Call& call) {
  const auto sources = call.inputs("evidence");
  const Index rows = call.input("evidence").rows();
  if (call.learning()) learn_blend(call, sources);
  const auto model = call.model();
  const auto weights = model.vector("weights", std::ssize(sources));

  auto output = call.output("evidence");
  const auto blended = add_evidence(output, rows, model);
  std::vector<double> total(rows);
  for (std::size_t s = 0; s < sources.size(); ++s) {
    call.progress();
    const auto shares = shares_for(sources[s], model.texts("classes"));
    for (Index i = 0; i < rows; ++i) {
      if (shares.support[i] == 0) continue;
      total[i] += weights[s];
      for (Index c = 0; c < blended.columns; ++c) blended(i, c) += weights[s] * shares.share(i, c);
    }
  }
  const auto support = support_of(call, rows);
  for (Index i = 0; i < rows; ++i) {
    for (double& part : blended.row(i)) part = total[i] > 0 ? support[i] * (part / total[i]) : 0;
  }
  blend_reasons(sources, weights, output, rows);
}

}  // namespace graphad::connectivity
