#include "jobs/buckets/run.hpp"

#include <fmt/core.h>

#include "jobs/buckets/extract.hpp"
#include "jobs/buckets/limits.hpp"
#include "jobs/buckets/listing.hpp"
#include "jobs/buckets/prepare.hpp"
#include "jobs/buckets/rounds.hpp"
#include "jobs/buckets/workplace.hpp"
#include "jobs/model.hpp"

namespace graphad::buckets {
namespace {

Way way_of_planned(const PlannedStep& step) { return way_of(*step.type, *step.parameters); }

std::string maker_of(const std::string& value) { return value.substr(0, value.find('.')); }

/// From the first step that changes only the top rows, the rest of a plan runs on the extract.
struct PartedPlan {
  PartedPlan(const Plan& plan, const std::set<std::string>& wanted) {
    std::map<std::string, std::string> stands_for;
    const auto source_of = [&](const std::string& name) {
      return stands_for.contains(name) ? stands_for[name] : name;
    };
    const auto extract = [&](const std::string& name) {
      if (maker_of(name) != "input" && !on_extract.contains(maker_of(name))) extracted.insert(name);
    };
    for (auto step : plan.steps_needed_for(wanted)) {
      const auto way = way_of_planned(step);
      if (way == Way::top || !on_extract.empty()) {
        if (way == Way::rounds)
          refuse_with_memory(step.name + " after a step that words the top rows", "put it before");
        on_extract.insert(step.name);
        for (std::size_t port = 0; port < step.from.size(); ++port) {
          for (auto& name : step.from[port]) {
            extract(name);
            name = source_of(name);
            if (way == Way::top && step.type->inputs[port].name == "scores")
              stands_for[step.name + ".scores"] = name;
          }
        }
      }
      if (way != Way::top) by_buckets.push_back(std::move(step));
    }
    extract(plan.last("scores")->name);
    scores = source_of(plan.last("scores")->name);
  }

  std::vector<PlannedStep> by_buckets;  ///< They read past the steps that change only the top.
  std::set<std::string> on_extract;
  std::set<std::string> extracted;  ///< What those read of the others.
  std::string scores;               ///< The last that the buckets make.
};

class BucketRun {
 public:
  BucketRun(const Job& job, Centre& centre)
      : job_(job),
        config_(job.config()),
        centre_(centre),
        prepared_(prepare_buckets(centre, config_)),
        steps_(job.checked_steps(prepared_.outline, centre.monitor)) {}

  Findings run() && {
    const auto& plan = steps_.plan;
    if (plan.last("scores") == nullptr)
      refuse_with_memory("a run with no scores", "add a step that gives them");
    std::set wanted{plan.last("scores")->name};
    if (config_.shows_patterns() && plan.last("patterns") != nullptr)
      wanted.insert(plan.last("patterns")->name);
    const PartedPlan parted(plan, wanted);
    run_steps(parted);

    centre_.begin_stage("ranking", 0.15);
    std::optional<AccountFiles> files;
    if (prepared_.account_files) files.emplace(centre_.folder, *prepared_.account_files);
    const auto extract =
        extract_top(centre_, parted.scores, parted.extracted, files ? &*files : nullptr);
    files.reset();
    auto findings = finish_on(extract, parted, wanted);
    if (job_.request().keeps_model) add_model(findings, parted.scores);
    if (!job_.request().keeps_model || config_.output.contains("scores")) {
      findings.table = list_accounts(centre_, parted.scores, findings, extract.alerts,
                                     config_.top(), job_.request().parts_folder);
    }
    auto summary = *findings.summary;
    summary["bytes_shuffled"] = Index(centre_.mail_bytes);
    findings.summary = std::make_shared<const Json>(std::move(summary));
    return findings;
  }

 private:
  void run_steps(const PartedPlan& parted) {
    const auto weight_of = [](const PlannedStep& step) {
      return way_of_planned(step) == Way::rounds ? 10.0 : 1.0;
    };
    double all = 0;
    for (const auto& step : parted.by_buckets) all += weight_of(step);
    const auto& given = job_.request().model;
    if (given) models_ = given->parts();
    std::set<std::string> held;
    for (std::span rest = parted.by_buckets; !rest.empty(); rest = rest.subspan(1)) {
      const auto& step = rest.front();
      const auto is_needed = [&](const std::string& name) {
        return name == parted.scores || parted.extracted.contains(name) ||
               std::ranges::any_of(rest.subspan(1),
                                   [&](const auto& later) { return later.reads(name); });
      };
      std::set<std::string> wanted;
      for (const auto& port : step.type->outputs) {
        if (is_needed(step.name + "." + port.name)) wanted.insert(step.name + "." + port.name);
      }
      centre_.begin_stage(step.name, 0.5 * weight_of(step) / all);
      const Stopwatch watch;
      auto [model, notes] =
          run_by_buckets(centre_, step, given ? &models_[step.name] : nullptr, wanted);
      models_[step.name] = std::move(model);
      records_.push_back(step_summary(step, watch.seconds(), std::move(notes)));
      held.merge(wanted);
      std::erase_if(held, [&](const std::string& name) {
        if (!is_needed(name)) centre_.folder.remove(name, centre_.buckets);
        return !is_needed(name);
      });
    }
  }

  Findings finish_on(const Extract& extract, const PartedPlan& parted,
                     const std::set<std::string>& wanted) {
    const auto& plan = steps_.plan;
    auto earlier = plan.values();
    std::erase_if(earlier, [&](const auto& value) {
      return maker_of(value.name) != "input" && !parted.extracted.contains(value.name);
    });
    Plan ending(earlier, config_.seed);
    const auto& request = job_.request();
    for (const auto& step : plan.to_json()) {
      if (parted.on_extract.contains(step["as"]))
        ending.add(step, request.model ? request.model->registry() : *request.registry, "");
    }
    auto findings = execute(config_, ending, extract.dataset, {.keep = wanted, .models = &models_},
                            centre_.monitor)
                        .findings;

    // The partners that only the extract has are no alerts.
    auto& ranking = findings.ranking.value();
    const auto is_alert = [&](Index row) { return row < std::ssize(extract.alerts); };
    ranking.listable =
        std::ranges::count_if(std::span(ranking.order).first(ranking.listable), is_alert);
    ranking.top = std::min(ranking.top, ranking.listable);

    auto summary = *findings.summary;
    for (const auto& record : summary["steps"]) {
      if (std::ranges::count(parted.by_buckets, record["name"].get<std::string>(), &Step::name) ==
          0)
        records_.push_back(record);
    }
    summary["steps"] = records_;
    summary["input"] = *prepared_.outline.description;
    summary["rows"] = summary["input"]["rows"];
    findings.summary = std::make_shared<const Json>(std::move(summary));
    findings.configuration = std::make_shared<const Json>(config_.to_json(plan));
    return findings;
  }

  /// What a model records of its data and its scores is taken from the samples.
  void add_model(Findings& findings, const std::string& scores) {
    const auto& outline = prepared_.outline;
    const auto selection = sample_accounts(centre_, false);
    auto sampled = centre_.collect(scores, selection);
    sampled.rows = centre_.rows_of(selection);
    Findings learnt_from{.ranking = Ranking(sampled, nullptr, 0),
                         .graph = *outline.find("graph"),
                         .labels = findings.labels,
                         .values = outline.values,
                         .summary = findings.summary,
                         .configuration = findings.configuration};
    models_["input"] = outline.encoding;
    findings.model = std::make_shared<const ModelFile>(
        model_of(learnt_from, steps_.plan, steps_.ending, std::move(models_)));
  }

  const Job& job_;
  const Config& config_;
  Centre& centre_;
  Prepared prepared_;
  Job::Steps steps_;
  Values models_;
  Json records_ = Json::array();
};

}  // namespace

Findings run_in_buckets(const Job& job, Outputs& outputs, Monitor& monitor) {
  const auto& request = job.request();
  const bool has_labels = job.config().input.contains("labels") ||
                          (request.model && request.model->reads("input.labels"));
  const Budget budget(request.text("memory"), has_labels);
  require_run_by_buckets(job);
  const Workplace workplace(job, monitor);
  try {
    Centre centre(request, WorkFolder(workplace.path()), budget, monitor);
    auto findings = BucketRun(job, centre).run();
    outputs.write(findings, monitor);
    workplace.leave(false);
    return findings;
  } catch (const Error& error) {
    workplace.leave(error.kind() != Error::Kind::input);
    throw;
  } catch (...) {
    workplace.leave(true);
    throw;
  }
}

}  // namespace graphad::buckets
