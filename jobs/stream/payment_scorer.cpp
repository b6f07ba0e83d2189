// One answer for each payment, from steps that keep the history themselves.
#include <fmt/core.h>

#include "formats/findings/tables.hpp"
#include "formats/read/graph_value.hpp"
#include "formats/read/labels.hpp"
#include "jobs/input/payment_rows.hpp"
#include "jobs/stream/class_list.hpp"
#include "jobs/stream/stream_payments.hpp"

namespace graphad {
namespace {

/// A further column that a step has learnt from.
struct LearntColumn {
  std::string name;
  bool is_text;
  Index place;  ///< -1 if the input lacks it.
};

std::vector<LearntColumn> learnt_columns(const Model& model, const Names& given) {
  std::vector<LearntColumn> columns;
  for (const auto& [step, learnt] : model.parts()) {
    for (const bool is_text : {true, false}) {
      const auto* list = is_text ? "text_columns" : "number_columns";
      const auto names = learnt.has(list) ? learnt.texts(list) : TextView{};
      for (Index i = 0; i < names.size(); ++i) {
        if (std::ranges::count(columns, names[i], &LearntColumn::name) > 0) continue;
        columns.push_back({std::string(names[i]), is_text, find_column(given, names[i])});
      }
    }
  }
  return columns;
}

class PaymentScorer final : public StreamScorer {
 public:
  explicit PaymentScorer(const StreamParts& parts)
      : parts_(parts),
        reader_(parts),
        dated_(parts.model.training().edges->dates),
        label_delay_(label_delay_of(parts.input, dated_)),
        label_place_(find_label_place()),
        columns_(learnt_columns(parts.model, parts.source.layout().names)),
        classes_(parts.model.training(), parts.input.positive) {
    if (!parts.options.choice.window.empty() || parts.options.every > 0) {
      throw Error("bad_arguments",
                  "--window and --every are for alerts on accounts, and this model scores each "
                  "payment");
    }
    for (const auto& step : parts.model.plan().steps()) {
      const auto learnt = parts.model.parts().find(step.name);
      streams_.try_emplace(step.name, step,
                           learnt == parts.model.parts().end() ? nullptr : &learnt->second,
                           parts.monitor);
    }
    // The currency is a column like any other once --rates has converted the amounts.
    if (const auto& role = reader_.schema().columns[Role::currency]; !role.empty()) {
      keeps_currency_ = parts.input.filters.rates.empty();
      const auto named = std::ranges::find(columns_, "currency", &LearntColumn::name);
      if (named != columns_.end()) named->place = keeps_currency_ ? -1 : role[0];
    }
    std::erase_if(columns_, [](const LearntColumn& column) { return column.place < 0; });
    drop_held();
  }

  void add(const BatchRow& row, RowPlace place) override {
    const bool late = is_late_label(row);
    if (late && totals_column(row) >= 0) return count_totals(parts_.file, place.line);
    const auto label = label_in(row, place);
    if (label >= 0 && late) {
      held_->late_ids.push_back(row.text(reader_.schema().columns[Role::id][0], buffer_));
      held_->late_labels.push_back(label);
      held_->late_before.push_back(std::int32_t(held_->rows.size()));
      held_->late_lines.push_back(place.line);
    } else if (const auto paid = reader_.read(row, place)) {
      hold(*paid, label, row);
    }
  }

  void drop_held() override {
    held_ = std::make_unique<Held>();
    held_->columns.resize(columns_.size());
  }

  void flush() override {
    if (held_->rows.empty() && held_->late_labels.empty()) return;
    const auto held = std::move(held_);
    drop_held();
    auto values = values_of(*held);
    const auto& plan = parts_.model.plan();
    for (const auto& step : plan.steps()) {
      std::vector<StepInput> inputs;
      for (std::size_t port = 0; port < step.from.size(); ++port) {
        for (const auto& name : step.from[port]) {
          // Links are not in a stream: a step keeps those that it was fitted with.
          if (values.contains(name))
            inputs.push_back({step.type->inputs[port].name, name, values[name]});
        }
      }
      auto done = streams_.at(step.name).push(inputs);
      for (auto& [port, value] : done.outputs) {
        values[fmt::format("{}.{}", step.name, port)] = std::move(value);
      }
      for (const auto& [key, json] : done.notes) {
        if (key == "unmatched_labels") warn_of_unmatched(*held, parse_json(json, key));
      }
    }
    write(values.at(plan.last("scores")->name), values.at("input.graph"), held->rows);
  }

  void save(Values& parts) override {
    for (auto& [name, stream] : streams_) parts[name] = stream.save();
  }

 private:
  struct Held {
    std::vector<Index> rows, lines;
    Texts ids;
    IdTable accounts;
    std::vector<std::int32_t> source, target, labels;
    std::vector<double> amount, time, arrival;
    CodedColumn currency;
    std::vector<TableColumn> columns;
    Texts late_ids;
    std::vector<std::int32_t> late_labels, late_before;
    std::vector<Index> late_lines;
  };

  [[nodiscard]] Index find_label_place() const {
    const auto& names = parts_.source.layout().names;
    const auto name = label_column_of(parts_.input, parts_.model);
    return parts_.input.label_columns.empty()
               ? find_column(names, name)
               : require_column(names, name, "--label-column", parts_.file);
  }

  std::int32_t label_in(const BatchRow& row, RowPlace place) {
    if (label_place_ < 0 || row.is_null(label_place_)) return LabelsView::unknown;
    const auto text = row.text(label_place_, buffer_);
    if (!classes_.has_seen(text) && classes_.is_full()) {
      parts_.file.reject(place.line, "there are over 1,000 different labels");
    }
    return classes_.class_of(text);
  }

  [[nodiscard]] bool is_late_label(const BatchRow& row) const {
    const auto& roles = reader_.schema().columns;
    const auto is_blank = [&](Role role) {
      return std::ranges::all_of(roles[role], [&](Index column) { return row.is_null(column); });
    };
    return !is_blank(Role::id) && is_blank(Role::source) && is_blank(Role::target);
  }

  void hold(const StreamPayments::Row& paid, std::int32_t label, const BatchRow& row) {
    auto& held = *held_;
    const auto position = std::ssize(held.rows);
    const auto account = [&](const std::string& id) {
      return id.empty() ? EdgeList::outside : held.accounts.add(id);
    };
    held.rows.push_back(paid.place.row);
    held.lines.push_back(paid.place.line);
    held.ids.push_back(paid.id.empty() ? std::to_string(paid.place.line) : paid.id);
    held.source.push_back(account(paid.source));
    held.target.push_back(account(paid.target));
    held.amount.push_back(paid.payment.amount);
    held.time.push_back(paid.payment.time);
    held.labels.push_back(label);
    held.arrival.push_back(paid.payment.time + label_delay_);
    if (keeps_currency_) held.currency.set(position, paid.currency);
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      if (columns_[c].is_text) {
        held.columns[c].categories.set(position, row.text(columns_[c].place, buffer_));
      } else {
        held.columns[c].numbers.push_back(number_in(row, columns_[c].place));
      }
    }
  }

  /// As in a file: where a number could have either decimal mark, the separator decides.
  double number_in(const BatchRow& row, Index place) {
    if (row.column(place).holds_numbers()) return row.column(place).number(row.index);
    auto mark = reader_.schema().decimal;
    if (mark == DecimalMark::unknown) {
      mark = parts_.source.layout().separator == ';' ? DecimalMark::comma : DecimalMark::point;
    }
    return NumberReader(mark).read(row.text(place, buffer_), {});
  }

  [[nodiscard]] Values values_of(Held& held) const {
    const auto size = std::ssize(held.rows);
    Value graph("graph",
                std::make_shared<const Rows>(Rows{"accounts", std::move(held.accounts).release()}));
    graph.put_scalar<std::uint8_t>("directed", 1);
    graph.put_scalar("dated", std::uint8_t(dated_));
    graph.adopt("source", std::move(held.source));
    graph.adopt("target", std::move(held.target));
    if (parts_.model.training().edges->amounts) graph.adopt("weight", std::move(held.amount));
    graph.adopt("time", std::move(held.time));
    separate_one_ended(graph);
    if (keeps_currency_) held.currency.move_to(graph, "currency", "currencies", size);
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      auto& column = held.columns[c];
      column.name = columns_[c].name;
      column.kind =
          columns_[c].is_text ? TableColumn::Kind::categories : TableColumn::Kind::numbers;
      column.move_to(graph, size);
    }

    Value payments("payments", std::make_shared<const Rows>(Rows{"payments", std::move(held.ids)}));
    payments.adopt("line", std::move(held.lines));
    auto labels = classes_.labels(held.labels, payments.rows);
    labels.adopt("time", std::move(held.arrival));
    if (!held.late_labels.empty()) {
      labels.put_texts("late.id", held.late_ids);
      labels.put_vector("late.label", held.late_labels);
      labels.put_vector("late.before", held.late_before);
    }
    return {{"input.graph", graph}, {"input.payments", payments}, {"input.labels", labels}};
  }

  void warn_of_unmatched(const Held& held, const Json& positions) const {
    for (const Index late : positions) {
      parts_.warn_of_row("labels_unmatched", held.late_lines.at(late),
                         fmt::format("no payment {} is waiting for a label: it has one, was never "
                                     "seen, or has been forgotten",
                                     in_quotes(held.late_ids[late])));
    }
  }

  void write(const Value& scores, const Value& graph, std::span<const Index> rows) const {
    const auto score = scores.vector("score");
    std::vector<Index> listed;
    for (Index i = 0; i < std::ssize(rows); ++i) {
      if (!parts_.options.threshold || score[i] >= *parts_.options.threshold) listed.push_back(i);
    }
    const auto payment_of = [&](Index item) { return listed[item]; };
    const Reasons reasons(scores);
    OutputTable table{std::ssize(listed)};
    table.add_integer("row", [&](Index item) { return double(rows[listed[item]]); });
    table.add_text("id", [&](Index item) { return scores.rows->ids[listed[item]]; });
    table.add_number("score", [&](Index item) { return score[listed[item]]; });
    add_payment_columns(table, graph, payment_of);
    add_further_columns(table, scores, payment_of);
    table.columns.push_back({"reason", OutputTable::Type::text, [&](Index item, std::string& text) {
                               reasons.append(text, listed[item]);
                             }});
    parts_.results.add(table);
  }

  StreamParts parts_;
  StreamPayments reader_;
  bool dated_;
  double label_delay_;
  Index label_place_;
  std::vector<LearntColumn> columns_;
  ClassList classes_;
  bool keeps_currency_ = false;
  std::map<std::string, StepStream> streams_;
  std::unique_ptr<Held> held_;
  std::string buffer_;
};

}  // namespace

std::unique_ptr<StreamScorer> payment_scorer(const StreamParts& parts) {
  return std::make_unique<PaymentScorer>(parts);
}

}  // namespace graphad
