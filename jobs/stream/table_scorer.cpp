#include <fmt/core.h>

#include "formats/findings/tables.hpp"
#include "formats/read/table_encoding.hpp"
#include "jobs/stream/class_list.hpp"
#include "jobs/stream/scorer.hpp"

namespace graphad {
namespace {

Index find_label_column(const StreamParts& parts) {
  const auto name = label_column_of(parts.input, parts.model);
  const bool needed = !parts.input.label_columns.empty() || parts.options.model.empty();
  return needed ? require_column(parts.source.layout().names, name, "--label-column", parts.file)
                : find_column(parts.source.layout().names, name);
}

std::string positive_of(const StreamParts& parts) {
  const auto fitted = parts.model.fitted_option("labels", "positive");
  return parts.input.positive.empty() && fitted.is_string() ? fitted.get<std::string>()
                                                            : parts.input.positive;
}

/// With no model to say otherwise, every column that has no other role holds numbers.
TableEncoding plain_encoding(const StreamParts& parts, std::vector<Index> taken) {
  const auto& names = parts.source.layout().names;
  for (const auto& name : parts.input.table.drop)
    taken.push_back(require_column(names, name, "--drop", parts.file));
  Texts columns;
  for (Index column = 0; column < std::ssize(names); ++column) {
    if (!names[column].empty() && std::ranges::count(taken, column) == 0)
      columns.push_back(names[column]);
  }
  if (columns.size() == 0) parts.file.refuse("no_features", 0, "no column is left to be a feature");
  Value saved;
  saved.put_texts("columns", columns);
  saved.add_vector("fill", columns.size());
  saved.add_vector<std::int32_t>("category_count", columns.size());
  saved.put_texts("categories", Texts{});
  return TableEncoding::of(saved);
}

/// A step that is given batches must score each row by itself, or the result would depend on them.
void require_row_by_row(const PlannedStep& step) {
  require_scores_new_data(step);
  const auto joins_rows = [](const PortType& port) {
    return port.type == "graph" || port.type == "subgraphs";
  };
  if (std::ranges::none_of(step.type->outputs, joins_rows)) return;
  throw Error("cannot_stream",
              title_of(step) +
                  ": joins rows to one another, so it cannot score one at a time; fit with another "
                  "--method, such as online_harmonic, or use `graphad score`");
}

class TableScorer final : public StreamScorer {
 public:
  explicit TableScorer(const StreamParts& parts)
      : parts_(parts),
        id_columns_(table_id_columns(parts.source.layout(), parts.input.table, parts.file)),
        label_column_(find_label_column(parts)),
        encoding_(choose_encoding()),
        encoder_(encoding_, parts.source.layout().names, parts.file,
                 parts.source.layout().separator),
        feature_names_(encoding_.feature_names()),
        row_(feature_names_.size()),
        classes_(parts.model.training(), positive_of(parts)) {
    for (const auto& step : parts.model.plan().steps()) {
      if (step.type->streams()) {
        streams_.try_emplace(step.name, step, learnt_by(step), parts.monitor);
      } else {
        require_row_by_row(step);
      }
    }
    if (parts.model.file().header->contains("training")) return;
    for (const auto& column : encoding_.columns()) {
      needs_value_.push_back(find_column(parts.source.layout().names, column.name));
    }
  }

  void add(const BatchRow& cells, RowPlace place) override {
    std::string buffer;
    for (const Index column : needs_value_) {
      if (!means_missing(cells.text(column, buffer))) continue;
      parts_.file.reject(
          place.line, fmt::format("column {} has no value, and only a fitted model can fill one in",
                                  in_quotes(parts_.source.layout().names[column])));
    }
    encoder_.encode(cells, row_);
    std::string id = id_columns_.empty() ? std::to_string(place.row) : "";
    if (!id_columns_.empty()) cells.append_id(id, id_columns_);
    if (id.empty()) parts_.file.reject(place.line, "the row has no id");

    const auto label = label_column_ < 0 ? std::string_view{} : cells.text(label_column_, buffer);
    if (!label.empty() && !classes_.has_seen(label)) {
      if (classes_.is_full())
        parts_.file.reject(place.line, "there are over 1,000 different labels");
      seal();  // Earlier rows must not see a class that came after them.
    }
    held_.labels.push_back(classes_.class_of(label));
    held_.numbers.push_back(place.row);
    held_.ids.push_back(id);
    held_.values.insert(held_.values.end(), row_.begin(), row_.end());
  }

  void drop_held() override {
    held_ = {};
    sealed_.clear();
  }

  void flush() override {
    seal();
    for (auto& [inputs, numbers] : std::exchange(sealed_, {}))
      write(scores_of(std::move(inputs)), numbers);
  }

  void save(Values& parts) override {
    for (auto& [name, stream] : streams_) parts[name] = stream.save();
    parts["input"] = encoding_.save();
  }

 private:
  struct Batch {
    std::vector<Index> numbers;
    Texts ids;
    std::vector<double> values;
    std::vector<std::int32_t> labels;
  };

  /// Makes the rows that are held a batch of their own.
  void seal() {
    if (held_.numbers.empty()) return;
    auto batch = std::exchange(held_, {});
    const auto rows = std::make_shared<const Rows>(Rows{"rows", std::move(batch.ids)});
    Value features("features", rows);
    features.adopt("values", std::move(batch.values), feature_names_.size());
    features.put_texts("columns", feature_names_);
    sealed_.emplace_back(
        Values{{"input.features", features}, {"input.labels", classes_.labels(batch.labels, rows)}},
        std::move(batch.numbers));
  }

  [[nodiscard]] TableEncoding choose_encoding() const {
    if (const auto* saved = parts_.model.replay().encoding) return TableEncoding::of(*saved);
    auto taken = id_columns_;
    taken.push_back(label_column_);
    return plain_encoding(parts_, taken);
  }

  [[nodiscard]] const Value* learnt_by(const Step& step) const {
    const auto found = parts_.model.parts().find(step.name);
    return found == parts_.model.parts().end() ? nullptr : &found->second;
  }

  Value scores_of(Values values) {
    const auto& plan = parts_.model.plan();
    const Value nothing_learnt;
    for (const auto& step : plan.steps()) {
      auto inputs = inputs_of(step, values, false);
      const auto stream = streams_.find(step.name);
      const auto* model = learnt_by(step);
      auto done =
          stream != streams_.end()
              ? stream->second.push(inputs)
              : run_step(step, inputs, model != nullptr ? model : &nothing_learnt, parts_.monitor);
      for (auto& [port, value] : done.outputs) values[step.name + "." + port] = std::move(value);
    }
    return final_scores(values, plan.last("scores")->name);
  }

  void write(const Value& scores, std::span<const Index> numbers) const {
    const Reasons reasons(scores);
    OutputTable table{std::ssize(numbers)};
    table.add_integer("row", [&](Index i) { return double(numbers[i]); });
    table.add_text("id", [&](Index i) { return scores.rows->ids[i]; });
    table.add_number("score", [score = scores.vector("score")](Index i) { return score[i]; });
    add_further_columns(table, scores, std::identity{});
    table.add_text("reason", [&](Index i) { return reasons.of(i); });
    parts_.results.add(table);
  }

  StreamParts parts_;
  std::vector<Index> id_columns_;
  Index label_column_;
  TableEncoding encoding_;
  RowEncoder encoder_;
  Texts feature_names_;
  std::vector<Index> needs_value_;
  std::vector<double> row_;
  ClassList classes_;
  std::map<std::string, StepStream> streams_;
  Batch held_;
  std::vector<std::pair<Values, std::vector<Index>>> sealed_;
};

}  // namespace

std::string label_column_of(const InputOptions& input, const Model& model) {
  if (!input.label_columns.empty()) return input.label_columns[0];
  const auto fitted = model.fitted_option("labels", "column");
  return fitted.is_array() && fitted.size() == 1 && fitted[0].is_string() ? fitted[0] : "label";
}

std::unique_ptr<StreamScorer> table_scorer(const StreamParts& parts) {
  return std::make_unique<TableScorer>(parts);
}

}  // namespace graphad
