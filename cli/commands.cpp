#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/command.hpp"
#include "jobs/generate/generate.hpp"

namespace graphad::cli {
namespace {

using Groups = std::vector<FlagGroup>;

Groups operator+(Groups groups, const FlagGroup& more) {
  groups.push_back(more);
  return groups;
}

FlagGroup choosing_flags() {
  return {"Method",
          {{"--preset", "/preset", Flag::text, "NAME",
            "Use this preset, not the one that fits the input"},
           {"--method", "/method", Flag::text, "NAME",
            "Run one detector; `graphad plugins` lists them"},
           {"--set", "/set", Flag::texts, "STEP.PARAM=VALUE", "Change a parameter; may repeat"},
           {"--window", "/window", Flag::text, "5d",
            "How long a scheme may take (default: a quarter of the time span)"},
           {"--seed", "/seed", Flag::count, "N", "Seed of all random choices (default: 0)"},
           {"--print-config", "/print_config", Flag::on, "",
            "Print the run as JSON for `graphad run`, and stop"}}};
}

FlagGroup output_flags() {
  return {"Output",
          {{"-o,--output", "/output/scores", Flag::texts, "FILE",
            "Write the scores: .csv, .jsonl or .graphml; may repeat"},
           {"--top", "/output/top", Flag::count, "N",
            "List only the N most suspicious rows, and those with a verdict"},
           {"--report", "/output/report", Flag::text, "FILE.html",
            "Write a page to work through the alerts"},
           {"--truth", "/output/truth", Flag::text, "FILE",
            "True labels, for precision-recall curves in the report"},
           {"--patterns", "/output/patterns", Flag::text, "FILE",
            "Write the cycles, fans and other schemes, with their transactions"},
           {"--summary", "/output/summary", Flag::text, "FILE.json",
            "Record checksums, versions, warnings and timings"}}};
}

FlagGroup plugin_flags() {
  return {"Plugins",
          {{"--registry", "/registry", Flag::texts, "FILE",
            "Apply a registry file: modules, aliases, disabled steps"},
           {"--plugin", "/plugin", Flag::texts, "FILE", "Load a module of steps"}}};
}

FlagGroup running_flags() {
  return {"Running",
          {{"--threads", "/threads", Flag::count, "N",
            "Threads to use (default: all; 1 for a stream); results do not depend on it"},
           {"-q,--quiet", "/quiet", Flag::on, "", "Print no progress and no warnings"}}};
}

Flag json_flag() { return {"--json", "/json", Flag::on, "", "Print JSON"}; }

std::string generator_kinds() {
  std::string kinds = "One of:";
  for (const auto& generator : generators())
    kinds += fmt::format("\n  {}: {}", generator.name, generator.summary);
  return kinds;
}

/// Those of the input flags that apply to rows as they arrive.
FlagGroup stream_input_flags() {
  FlagGroup kept{"Input", {}};
  for (const auto& group : input_flags()) {
    std::ranges::copy_if(group.flags, std::back_inserter(kept.flags), [](const Flag& flag) {
      const auto ends = [&](const char* key) { return flag.pointer.ends_with(key); };
      return std::ranges::none_of(std::array{"/path", "/directed", "/since", "/until", "/graph/id",
                                             "/trusted", "/keep", "/categories"},
                                  ends);
    });
  }
  return kept;
}

Command stream_command() {
  return {"stream",
          "Score CSV or JSON Lines from standard input, row by row",
          {"graphad stream --label-column outcome < readings.csv",
           "graphad stream --model model.gad --window 30d --checkpoint state.gad --resume < "
           "payments.csv"},
          {{"Model",
            {{"--model", "/model", Flag::text, "FILE",
              "What `graphad fit` saved, or the checkpoint of an earlier stream"},
             {"--method", "/method", Flag::text, "NAME",
              "With no model: the step that learns (default: online_harmonic)"},
             {"--set", "/set", Flag::texts, "STEP.PARAM=VALUE", "Change a parameter; may repeat"},
             {"--seed", "/seed", Flag::count, "N", "With no model: the seed (default: 0)"}}},
           {"Alerts on payments",
            {{"--window", "/window", Flag::text, "30d",
              "How long a payment counts (default: the span that the model learnt from)"},
             {"--threshold", "/threshold", Flag::text, "SCORE",
              "Alert above this (default: what 1% of accounts passed at fitting)"},
             {"--every", "/every", Flag::count, "N",
              "Score the window after N payments (default: a 32nd of it)"}}},
           {"Output",
            {{"--format", "/format", Flag::text, "csv|jsonl",
              "Of the results (default: that of the input)"},
             {"--checkpoint", "/checkpoint", Flag::text, "FILE",
              "Save the state here, every few seconds and on stopping"},
             {"--checkpoint-every", "/checkpoint_every", Flag::count, "N",
              "Save after every N rows instead"},
             {"--resume", "/resume", Flag::on, "",
              "Pass over the rows that the checkpoint covers, if it exists"}}},
           stream_input_flags(),
           plugin_flags(),
           running_flags()},
          run_stream};
}

std::vector<Command> scoring_commands() {
  const auto detecting =
      input_flags() + output_flags() + choosing_flags() + plugin_flags() + running_flags();
  return {
      {"detect",
       "Rank accounts, rows or graphs by how suspicious they look",
       {"graphad detect payments.csv",
        "graphad detect payments.csv --labels cases.csv -o scores.csv --report report.html",
        "graphad detect --table customers.csv --top 50"},
       detecting,
       run_detect},
      {"audit",
       "Rank the given labels by how wrong they look",
       {"graphad audit --table patients.csv --label-column treatment",
        "graphad audit payments.csv --labels reviewed.csv"},
       detecting,
       run_audit},
      {"run",
       "Run a pipeline that is written as JSON",
       {"graphad detect payments.csv --print-config > run.json", "graphad run run.json"},
       {{"Input",
         {{"CONFIG", "/config", Flag::text, "",
           "The configuration; flags take the place of its outputs", true},
          {"--set", "/set", Flag::texts, "STEP.PARAM=VALUE", "Change a parameter; may repeat"},
          {"--seed", "/seed", Flag::count, "N", "Take the place of the configuration's seed"},
          {"--print-config", "/print_config", Flag::on, "",
           "Check it, print it with every default, and stop"}}},
        output_flags(),
        plugin_flags(),
        running_flags()},
       run_config},
      {"fit",
       "Learn as `detect` does, and save the model",
       {"graphad fit january.csv --labels cases.csv --model model.gad"},
       Groups(detecting) +
           FlagGroup{"Model",
                     {{"--model", "/output/model", Flag::text, "FILE", "Where to save it", true}}},
       run_detect},
      {"score",
       "Score new data with a saved model",
       {"graphad score february.csv --model model.gad -o scores.csv"},
       input_flags() +
           FlagGroup{
               "Model",
               {{"--model", "/model", Flag::text, "FILE", "What `graphad fit` saved", true}}} +
           output_flags() + plugin_flags() + running_flags(),
       run_score},
      stream_command(),
  };
}

std::vector<Command> helping_commands() {
  return {
      {"inspect",
       "Show how a file is understood, or what a model or checkpoint holds",
       {"graphad inspect payments.csv"},
       input_flags() + FlagGroup{"Output", {json_flag()}} + running_flags(),
       run_inspect},
      {"evaluate",
       "Measure scores against the truth",
       {"graphad evaluate scores.csv --truth truth.csv"},
       {{"Options",
         {{"SCORES", "/scores", Flag::text, "", "A CSV or JSON Lines file with id and score", true},
          {"--truth", "/truth", Flag::text, "FILE", "id,label; or a bare list of the bad ids",
           true},
          {"--positive", "/positive", Flag::text, "CLASS",
           "The bad class, where that is not plain"},
          {"--top", "/top", Flag::count, "K", "Also give the precision among the first K"},
          json_flag()}}},
       run_evaluate},
      {"plugins",
       "List the steps and presets, or describe one step",
       {"graphad plugins", "graphad plugins soft_harmonic"},
       {{"Options", {{"NAME", "/name", Flag::text, "", "A step"}, json_flag()}}, plugin_flags()},
       run_plugins},
      {"generate",
       "Write seeded example data with planted anomalies",
       {"graphad generate transactions --rows 100000 -o example"},
       {{"Options",
         {{"KIND", "/kind", Flag::text, "", generator_kinds(), true},
          {"-o,--output", "/folder", Flag::text, "DIR", "The folder to write to", true},
          {"--rows", "/rows", Flag::count, "N", "How much data"},
          {"--seed", "/seed", Flag::count, "N", "Another seed gives other data"}}}},
       run_generate},
  };
}

}  // namespace

const std::vector<Command>& commands() {
  static const auto all = [] {
    auto listed = scoring_commands();
    for (auto& command : helping_commands()) listed.push_back(std::move(command));
    return listed;
  }();
  return all;
}

}  // namespace graphad::cli
