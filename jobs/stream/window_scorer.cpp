// An account's features depend on its neighbours' payments, and its score on theirs, so the window
// is scored as a whole. Doing that once for each 32nd of it keeps the cost of a payment constant.
#include <fmt/core.h>

#include "formats/read/times.hpp"
#include "jobs/presets.hpp"
#include "jobs/stream/time_jumps.hpp"

namespace graphad {
namespace {

constexpr Index scorings_per_window = 32;
constexpr Index most_payments = 20'000'000;

EdgeKind learnt_edges(const Model& model) {
  if (model.reads("input.features") || !model.training().edges) {
    throw Error("cannot_stream",
                "a stream of payments needs a model that was fitted on payments "
                "alone, with no table; use `graphad score` with this one");
  }
  return *model.training().edges;
}

/// What a checkpoint was running with, or else the default.
double earlier_setting(const Model& model, const char* name, double otherwise) {
  const auto saved = model.parts().find(stream_part);
  return saved == model.parts().end() ? otherwise : saved->second.scalar(name);
}

double window_length(const StreamParts& parts, const EdgeKind& kind) {
  if (const auto& text = parts.options.choice.window; !text.empty())
    return parse_duration(text, kind.dates, "--window");
  const double length = earlier_setting(parts.model, "length", parts.model.training().span);
  if (length > 0) return length;
  throw Error("bad_arguments", "the model's payments span no time; give the length with --window");
}

/// A model of 0.1 holds the ending too, which adds nothing to an alert's score.
std::span<const PlannedStep> scoring_steps(const Model& model) {
  const Presets presets(model.registry());
  std::span steps = model.plan().steps();
  while (steps.size() > 1 && presets.ending_uses(steps.back().type->name)) {
    steps = steps.first(steps.size() - 1);
  }
  return steps;
}

std::string last_scores(std::span<const PlannedStep> steps) {
  std::string name;
  for (const auto& step : steps) {
    for (const auto& port : step.type->outputs) {
      if (port.type == "scores") name = step.name + "." + port.name;
    }
  }
  return name;
}

class WindowScorer final : public StreamScorer {
 public:
  explicit WindowScorer(const StreamParts& parts)
      : parts_(parts),
        kind_(learnt_edges(parts.model)),
        reader_(parts),
        window_(window_length(parts, kind_), kind_, reader_.further_columns()),
        threshold_(parts.options.threshold.value_or(
            earlier_setting(parts.model, "threshold", parts.model.training().alert_score))),
        steps_(scoring_steps(parts.model)),
        scores_name_(last_scores(steps_)) {
    write_alerts(0, {}, {});  // The header, even if no alert follows.
    const auto saved = parts.model.parts().find(stream_part);
    if (saved == parts.model.parts().end()) return;
    window_.restore(saved->second);
    jumps_.restore(saved->second);
    if (saved->second.has("late")) late_ = saved->second.scalar<Index>("late");
    unscored_ = std::clamp<Index>(saved->second.scalar<Index>("unscored"), 0, window_.size());
  }

  void add(const BatchRow& cells, RowPlace place) override {
    if (auto row = reader_.read(cells, place)) held_.push_back(std::move(*row));
  }

  void drop_held() override { held_.clear(); }

  void flush() override {
    for (auto& row : std::exchange(held_, {})) take(row);
  }

  void finish(Index row) override {
    follow_jump();
    if (unscored_ > 0) score(row);
  }

  void save(Values& parts) override {
    auto& saved = parts[stream_part] = window_.save();
    saved.put_scalar("length", window_.length());
    saved.put_scalar("threshold", threshold_);
    saved.put_scalar("unscored", unscored_);
    saved.put_scalar("late", late_);
    jumps_.save(saved);
  }

 private:
  [[nodiscard]] bool is_far_ahead(double time) const {
    return window_.size() > 0 && time - window_.newest() >= window_.length();
  }

  void take(StreamPayments::Row& row) {
    if (!kind_.times) {
      row.payment.time = window_.size() == 0 ? 1 : window_.newest() + 1;
      return admit(row);
    }
    if (is_far_ahead(row.payment.time)) {
      jumps_.hold(std::move(row));
      if (jumps_.is_confirmed()) follow_jump();
      return;
    }
    for (const auto& stray : jumps_.release()) {
      parts_.warn_of_row("far_off_time", stray.place.line,
                         fmt::format("left out a payment at {}, since those around it are at {}",
                                     time_text(stray.payment.time), time_text(window_.newest())));
    }
    // If the first payments were the ones that lay far ahead, the later ones outnumber them.
    late_ = window_.has_passed(row.payment.time) ? late_ + 1 : 0;
    if (late_ >= TimeJumps::witnesses && window_.size() < late_) {
      warn_of_jump(row);
      window_ = PaymentWindow(window_.length(), kind_, reader_.further_columns());
      unscored_ = 0;
    }
    admit(row);
  }

  void follow_jump() {
    for (const auto& row : jumps_.release()) {
      if (is_far_ahead(row.payment.time)) warn_of_jump(row);
      admit(row);
    }
  }

  void warn_of_jump(const StreamPayments::Row& row) const {
    parts_.warn_of_row("time_jumps", row.place.line,
                       fmt::format("the time jumps from {} to {}, which empties the window",
                                   time_text(window_.newest()), time_text(row.payment.time)));
  }

  void admit(const StreamPayments::Row& row) {
    const double time = row.payment.time;
    if (window_.has_passed(time)) {
      return parts_.warn_of_row(
          "late_row", row.place.line,
          fmt::format("left out a late payment: the window has moved on to {}",
                      time_text(window_.newest())));
    }
    // When payments thin out, time calls for a scoring before their number does.
    if (unscored_ > 0 && time - first_unscored() >= window_.length() / scorings_per_window)
      score(row.place.row);
    if (window_.size() >= most_payments) {
      throw Error("window_too_large",
                  "the window holds 20 million payments; shorten it with --window");
    }
    window_.add(row.source, row.target, row.payment, row.currency, row.further);
    const Index due =
        parts_.options.every > 0 ? parts_.options.every : window_.size() / scorings_per_window;
    if (++unscored_ >= due) score(row.place.row);
  }

  [[nodiscard]] double first_unscored() const {
    return window_.time_of(window_.size() - unscored_);
  }

  void score(Index row) {
    unscored_ = 0;
    const auto graph = window_.slide();
    if (graph.graph().edges() == 0) return;  // Nothing but cash so far.
    const auto done =
        run_pipeline(steps_, {{"input.graph", graph}},
                     {.keep = {scores_name_}, .models = &parts_.model.parts()}, parts_.monitor);
    const auto scores = final_scores(done.values, scores_name_);
    const auto score = scores.vector("score");
    std::vector<Index> alerts;
    for (Index account = 0; account < std::ssize(score); ++account) {
      if (score[account] > threshold_ && window_.claim_alert(account)) alerts.push_back(account);
    }
    std::ranges::stable_sort(alerts, std::greater{}, [&](Index account) { return score[account]; });
    write_alerts(row, scores, alerts);
    parts_.results.send();
  }

  void write_alerts(Index row, const Value& scores, std::span<const Index> alerts) const {
    const Reasons reasons(scores);
    OutputTable table{std::ssize(alerts)};
    table.add_integer("row", [&](Index) { return double(row); });
    table.add_text("id", [&](Index i) { return scores.rows->ids[alerts[i]]; });
    table.add_number("score", [&](Index i) { return scores.vector("score")[alerts[i]]; });
    table.add_time(
        "time", [&](Index) { return kind_.times ? window_.newest() : no_number; }, kind_.dates);
    table.add_text("reason", [&](Index i) { return reasons.of(alerts[i]); });
    parts_.results.add(table);
  }

  [[nodiscard]] std::string time_text(double time) const {
    return kind_.dates ? iso_time(time) : fmt::format("{}", time);
  }

  StreamParts parts_;
  EdgeKind kind_;
  StreamPayments reader_;
  PaymentWindow window_;
  double threshold_;
  std::span<const PlannedStep> steps_;
  std::string scores_name_;
  std::vector<StreamPayments::Row> held_;
  TimeJumps jumps_;
  Index late_ = 0;      ///< How many payments in a row have been late.
  Index unscored_ = 0;  ///< The last payments of the window.
};

}  // namespace

std::unique_ptr<StreamScorer> window_scorer(const StreamParts& parts) {
  return std::make_unique<WindowScorer>(parts);
}

}  // namespace graphad
