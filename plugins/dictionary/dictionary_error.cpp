#include <fmt/core.h>

#include "plugins/dictionary/checks.hpp"
#include "plugins/dictionary/steps.hpp"
#include "plugins/dictionary/trimming.hpp"

namespace graphad::dictionary {
namespace {

TrimmingOptions trimming_options(const Call& call, Index rows, Index columns) {
  const bool paper = in_paper_form(call);
  // An atom for every few rows would learn the anomalies by heart.
  const Index atoms =
      integer_or(call, "atoms", std::clamp<Index>(rows / 10, 1, paper && columns > 8 ? 16 : 8));
  const Index sparsity =
      inexact_sparsity_of(call, std::clamp<Index>(columns / 3, 1, paper ? 3 : 2), atoms, columns);
  if (rows > 1 && atoms >= rows) {
    call.warn("few_rows",
              fmt::format("{} atoms can learn {} rows by heart, anomalies included", atoms, rows));
  }
  return {.atoms = atoms,
          .iterations = call.integer("iterations"),
          .score = ErrorScore::of(call, sparsity),
          .trim = call.number("trim"),
          .by_score = call.is("trim_by", "error")};
}

std::string member_name(Index dictionary) { return fmt::format("atoms.{}", dictionary); }

void learn_error_model(const Call& call, const Signals& signals) {
  const bool paper = in_paper_form(call);
  const Index sample = std::min(integer_or(call, "sample", paper ? 2000 : 1000), signals.size());
  const auto options = trimming_options(call, sample, signals.varying_columns());
  const auto workers = workers_of(call);
  const auto order = call.input("features").optional<std::int32_t>("order", signals.size());
  if (!std::ranges::all_of(order, [&](auto row) { return row >= 0 && row < signals.size(); })) {
    throw Error("bad_array", "array \"order\" names a row that is missing");
  }
  std::vector<Matrix> learnt(integer_or(call, "dictionaries", paper ? 3 : 6));
  workers.for_each(std::ssize(learnt), [&](Index d) {
    Random random(call.seed(), d);
    auto rows = random.sample(signals.size(), sample);
    if (!order.empty()) {
      for (auto& row : rows) row = order[row];
    }
    learnt[d] = learn_trimmed(signals.take(rows), options, random, workers.serial());
  });

  auto model = call.model();
  for (Index d = 0; d < std::ssize(learnt); ++d) model.put_matrix(member_name(d), learnt[d].view());
  options.score.save(model);
  call.note("atoms", double(options.atoms));
  call.note("sparsity", double(options.score.sparsity));
}

}  // namespace

void run_dictionary_error(const Call& call) {
  const auto signals = Signals::of(call);
  if (call.learning()) learn_error_model(call, signals);

  const auto model = call.model();
  Index saved = 1;
  while (model.has(member_name(saved))) ++saved;
  std::vector<ConstMatrix> dictionaries(integer_or(call, "dictionaries", saved));
  for (Index d = 0; d < std::ssize(dictionaries); ++d) {
    dictionaries[d] = model_matrix(model, member_name(d), Arrays::any, signals.dimension());
  }
  write_error_scores(call, signals, dictionaries, ErrorScore::load(model));
}

}  // namespace graphad::dictionary
