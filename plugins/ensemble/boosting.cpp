#include "plugins/ensemble/boosting.hpp"

#include <fmt/core.h>
#include <xgboost/c_api.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "linalg/logistic.hpp"

namespace graphad::ensemble {
namespace {

using Handle = std::unique_ptr<void, int (*)(void*)>;

void check(int status) {
  if (status == 0) return;
  const std::string_view message = XGBGetLastError();  // A stack trace follows the first line.
  throw Error("boosting_failed", fmt::format("XGBoost: {}", message.substr(0, message.find('\n'))),
              Error::Kind::failure);
}

Handle matrix_of(const Examples& examples) {
  const auto floats = [](const auto& all) { return std::vector<float>(all.begin(), all.end()); };
  const auto rows = examples.rows.rows;
  DMatrixHandle made = nullptr;
  check(XGDMatrixCreateFromMat_omp(floats(examples.rows.values).data(), rows, examples.rows.columns,
                                   NAN, &made, 1));
  Handle matrix(made, XGDMatrixFree);
  check(XGDMatrixSetFloatInfo(made, "label", floats(examples.inside).data(), rows));
  check(XGDMatrixSetFloatInfo(made, "weight", floats(examples.weight).data(), rows));
  return matrix;
}

Handle booster_of(DMatrixHandle matrix, double base_rate, const BoostingOptions& options) {
  BoosterHandle made = nullptr;
  check(XGBoosterCreate(&matrix, 1, &made));
  Handle booster(made, XGBoosterFree);
  const auto set = [&](const char* name, const auto& setting) {
    check(XGBoosterSetParam(made, name, fmt::format("{}", setting).c_str()));
  };
  set("objective", "binary:logistic");
  set("tree_method", "hist");
  set("nthread", 1);
  set("max_bin", 64);
  set("max_depth", options.depth);
  set("eta", options.rate);
  set("subsample", 0.7);
  set("colsample_bynode", 0.3);
  set("min_child_weight", 0.3);  // The usual 1 allows no split where a class has a few rows.
  set("base_score", base_rate);
  set("seed", options.seed % 0x7fffffff);
  return booster;
}

/// Copies the subtree at XGBoost's node `from`, and returns its mean value.
double copy_subtree(const nlohmann::json& grown, int from, double offset, Trees& trees, Index tree,
                    Index node) {
  const int left = grown.at("left_children").at(from);
  const double condition = grown.at("split_conditions").at(from).get<float>();
  if (left < 0 || node >= trees.splits()) {
    trees.set_leaf(tree, node, condition + offset);
    return condition + offset;
  }
  const int right = grown.at("right_children").at(from);
  const double left_mass = grown.at("sum_hessian").at(left);
  const double right_mass = grown.at("sum_hessian").at(right);
  const double mean = std::lerp(copy_subtree(grown, left, offset, trees, tree, 2 * node + 1),
                                copy_subtree(grown, right, offset, trees, tree, 2 * node + 2),
                                right_mass / (left_mass + right_mass));
  trees.set_split(tree, node, grown.at("split_indices").at(from), condition, mean);
  return mean;
}

}  // namespace

Trees fit_boosted_trees(const Examples& examples, const BoostingOptions& options,
                        const Workers& workers) {
  const double base_rate = examples.base_rate();
  const auto inside = std::ranges::count(examples.inside, 1);
  if (inside == 0 || inside == examples.rows.rows) {
    Trees constant(1, 1);
    constant.set_leaf(0, 0, log_odds_of(base_rate));
    return constant;
  }

  check(XGBSetGlobalConfig(R"({"verbosity": 0})"));  // It holds for this thread only.
  const auto matrix = matrix_of(examples);
  const auto booster = booster_of(matrix.get(), base_rate, options);
  for (int round = 0; round < options.trees; ++round) {
    workers.poll();
    check(XGBoosterUpdateOneIter(booster.get(), round, matrix.get()));
  }

  bst_ulong length = 0;
  const char* text = nullptr;
  check(XGBoosterSaveModelToBuffer(booster.get(), R"({"format": "json"})", &length, &text));
  const auto saved = nlohmann::json::parse(text, text + length);
  const auto& grown = saved.at("learner").at("gradient_booster").at("model").at("trees");
  Trees trees(options.trees, options.depth);
  for (Index t = 0; t < trees.count; ++t) {
    copy_subtree(grown.at(t), 0, t == 0 ? log_odds_of(base_rate) : 0, trees, t, 0);
  }
  return trees;
}

std::string xgboost_version() {
  int major = 0;
  int minor = 0;
  int patch = 0;
  XGBoostVersion(&major, &minor, &patch);
  return fmt::format("{}.{}.{}", major, minor, patch);
}

}  // namespace graphad::ensemble
