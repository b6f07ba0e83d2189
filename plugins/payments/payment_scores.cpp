#include <map>

#include "plugins/payments/learner.hpp"
#include "plugins/payments/steps.hpp"

namespace graphad::payments {
namespace {

using Unlabelled = FigureState::Unlabelled;

/// What ordinary payments look like, from a random sample of them.
class Reference {
 public:
  Reference(const Layout& layout, Index payments, std::uint64_t seed)
      : layout_(layout), seed_(seed), share_(most_views / double(payments)) {}

  void collect(const FigureBlock& block) {
    for (Index r = 0; r < block.rows.rows; ++r) {
      const double draw = block.first + r == 0 ? 0 : Random(seed_, block.first + r).uniform();
      if (draw >= share_) continue;
      const auto figures = block.rows.row(r);
      append(views_, Views::of(layout_, figures).value);
      if (draw < share_ * most_rows / most_views) append(rows_, figures);
    }
  }
  void save(WritableArrays& model, const Workers& workers) const {
    Surprise::learn(model, views_, workers);
    Explainer::learn(model, rows_);
  }

 private:
  static constexpr double most_views = 100'000;
  static constexpr double most_rows = 4000;

  template <class Row>
  static void append(Matrix& matrix, const Row& row) {
    matrix.values.insert(matrix.values.end(), row.begin(), row.end());
    matrix.columns = std::ssize(row);
    ++matrix.rows;
  }

  const Layout& layout_;
  std::uint64_t seed_;
  double share_;
  Matrix views_, rows_;
};

/// Two passes, so that only the figures of samples are ever held: one to learn, one to score.
void learn_and_score(const Call& call) {
  auto model = call.model();
  auto labels = Input::prepare_to_learn(call);
  const Layout layout(model);
  Input input(call, layout, std::move(labels), Input::Order::by_time);
  Reference reference(layout, input.batch.size(), call.seed());
  std::optional<Learner> learner;
  if (call.has("labels")) learner.emplace(call, layout, input);
  {
    const bool goes_on = layout.later == Layout::absent;
    FigureState state(layout);
    state.pass(call, input, goes_on ? Unlabelled::awaited : Unlabelled::dropped,
               [&](const FigureBlock& block) {
                 reference.collect(block);
                 if (learner) learner->collect(block);
               });
    if (goes_on) state.save(model);
  }
  reference.save(model, workers_of(call));
  if (learner) learner->fit();
  if (!input.needs_scores()) {
    std::ranges::fill(call.output("scores").add_vector("score", input.batch.size()), NAN);
    return;
  }

  const Judge judge(model);
  FigureState state(layout);
  if (!learner) {
    judge.score(call, input, state, Unlabelled::dropped);
    return;
  }
  learner->note_reliance(judge.explainer().catalogue());
  learner->release_rows();
  judge.score(call, input, state, Unlabelled::dropped, [&](Index position, auto figures) {
    learner->test(judge, position, figures);
    return learner->held_out_trees(position);
  });
  learner->note_validation();
}

/// All that a model has learnt, without its state. The host's arrays last only for one call.
class LearntArrays final : public Arrays {
 public:
  explicit LearntArrays(const Arrays& model) {
    for (const auto& name : model.names()) {
      if (name.starts_with("state.")) continue;
      auto& [array, data, offsets] = copies_[name];
      array = *model.find(name);
      constexpr std::array<Index, 5> element_size{0, 8, 4, 8, 1};
      const bool is_text = array.type == GRAPHAD_TEXT;
      if (is_text) offsets.assign(array.offsets, array.offsets + array.rows + 1);
      const Index bytes =
          is_text ? offsets.back() : array.rows * array.columns * element_size.at(array.type);
      data.resize(bytes + 1);
      std::copy_n(static_cast<const char*>(array.data), bytes, data.begin());
      array.data = data.data();
      array.offsets = offsets.data();
    }
  }
  [[nodiscard]] const graphad_array* find(const std::string& name) const override {
    const auto found = copies_.find(name);
    return found == copies_.end() ? nullptr : &found->second.array;
  }
  [[nodiscard]] std::vector<std::string> names() const override {
    std::vector<std::string> all;
    all.reserve(copies_.size());
    for (const auto& [name, copy] : copies_) all.push_back(name);
    return all;
  }

 private:
  struct Copy {
    graphad_array array;
    std::vector<char> data;
    std::vector<Index> offsets;
  };
  std::map<std::string, Copy> copies_;
};

}  // namespace

void run_payment_scores(const Call& call) {
  if (call.learning()) {
    learn_and_score(call);
    return;
  }
  const Judge judge(call.model());
  Input input(call, judge.layout(), PaymentLabels::of(call), Input::Order::by_time);
  FigureState state(judge.layout());
  state.restore(call.model());
  state.rewind_for(input, call);
  judge.score(call, input, state, Unlabelled::dropped);
}

struct PaymentStream::Parts {
  explicit Parts(const Arrays& model)
      : learnt(model),
        judge(learnt),
        state(judge.layout()),
        under_way(model.has("state.streamed")) {
    state.restore(model);
  }

  LearntArrays learnt;
  Judge judge;
  FigureState state;
  bool under_way;  ///< Only a stream's first payment can show that it replays the model's data.
};

PaymentStream::PaymentStream(const Call& call) {
  if (call.learning()) {
    throw Error("cannot_stream", "needs a model; save one with `graphad fit --rank payments`");
  }
  parts_ = std::make_unique<Parts>(call.model());
}

PaymentStream::~PaymentStream() = default;

void PaymentStream::push(const Call& call) {
  auto& [learnt, judge, state, under_way] = *parts_;
  Input input(call, judge.layout(), PaymentLabels::of(call), Input::Order::as_given);
  if (!under_way) state.rewind_for(input, call);
  under_way = under_way || input.batch.size() > 0;
  judge.score(call, input, state, Unlabelled::awaited);
  if (!state.unmatched_labels().empty()) call.note("unmatched_labels", state.unmatched_labels());
}

void PaymentStream::save(const Call& call) const {
  auto model = call.model();
  model.put_all(parts_->learnt);
  parts_->state.save(model);
  if (parts_->under_way) model.put_scalar<std::uint8_t>("state.streamed", 1);
}

}  // namespace graphad::payments
