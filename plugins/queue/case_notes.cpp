// Rewords the reasons of the highest scores from the payments behind them.
#include <map>
#include <numeric>

#include "plugins/queue/narrator.hpp"
#include "plugins/queue/steps.hpp"
#include "support/wording.hpp"

namespace graphad::queue {
namespace {

constexpr Index most_clauses = 3;

/// How a cause is told.
struct Telling {
  enum class Kind : std::uint8_t { as_it_is, never, figure, ring, triangles, partner, known_case };
  Kind kind = Kind::as_it_is;
  Figure figure = figure_count;
};

/// A figure of account_features leaves out payments with one end, so its like is told instead.
Telling telling_of(std::string_view cause, TextView shape_columns) {
  using Kind = Telling::Kind;
  if (cause == "round_trip") return {Kind::ring};
  for (int f = 0; f < figure_count; ++f) {
    if (cause == figures[f].name) return {Kind::figure, Figure(f)};
  }
  if (cause == "suspect_partner") return {Kind::partner};
  if (cause == "linked_to_known_case") return {Kind::known_case};
  if (cause == "nothing" || cause == "prior" || cause.ends_with("_shape") ||
      cause.starts_with("support for ") || cause.starts_with("neighbours' mean ")) {
    return {Kind::never};
  }
  if (shape_columns.find(cause) < 0) return {};
  if (cause.find("ring") != std::string_view::npos && cause != "clustering") return {Kind::ring};
  if (cause == "triangles") return {Kind::triangles};
  static const std::map<std::string_view, Figure> like{
      {"burst_receivers", fan_out}, {"burst_senders", fan_in},   {"receivers", sent},
      {"count_out", sent},          {"total_out", sent},         {"mean_out", sent},
      {"senders", received},        {"count_in", received},      {"total_in", received},
      {"mean_in", received},        {"greatest_out", new_money}, {"greatest_in", new_money},
      {"forwarded", relay},         {"forwarded_share", relay},  {"repeats_out", spell},
      {"repeats_in", spell}};
  const auto found = like.find(cause);
  return found == like.end() ? Telling{Kind::never} : Telling{Kind::figure, found->second};
}

/// How far a clause is moved up. A typology says more than the circumstances that come with it.
double prominence_of(std::string_view typology, double value) {
  if (typology == "close-knit group") return value >= 3 ? 4 : 1;  // One triangle is no group.
  if (typology == "structuring" || typology == "round trip") return 4;
  if (typology == "pass-through" || typology == "funnel" || typology == "fan-out" ||
      typology == "layering" || typology == "known case" || typology == "dormant") {
    return 2.5;
  }
  if (typology.starts_with("shared ")) return 1.25;
  if (typology.starts_with("many ") || typology == "new account") return 0.6;
  return typology == "unusual activity" || typology == "suspect partner" ? 0.4 : 1;
}

struct Note {
  Contribution item;
  Clause clause;  ///< With no text, the cause keeps its phrase.
  bool cites_ring = false;
};

/// The ring that account_features kept for each account.
struct KeptRings {
  KeptRings(const Port& shape, const GraphView& graph)
      : of_account(shape.optional<std::int32_t>("ring.of", graph.nodes)),
        start(shape.optional<Index>("ring.start")),
        edge(shape.optional<Index>("ring.edge")) {}

  [[nodiscard]] std::span<const Index> edges_of(Index ring) const {
    return edge.subspan(start[ring], start[ring + 1] - start[ring]);
  }

  std::span<const std::int32_t> of_account;
  std::span<const Index> start;
  std::span<const Index> edge;
};

class CaseNotes {
 public:
  explicit CaseNotes(const Call& call)
      : records_(call),
        why_(call.input("scores").contributions()),
        rings_(call.input("shape"), records_.graph) {
    for (Index c = 0; c < why_.causes.size(); ++c) {
      tellings_.push_back(telling_of(why_.causes[c], call.input("shape").texts("columns")));
    }
  }

  [[nodiscard]] std::vector<std::vector<Note>> of(std::span<const std::int32_t> accounts,
                                                  const Workers& workers) const {
    const auto histories = records_.histories(accounts);
    std::vector<std::vector<Note>> notes(accounts.size());
    workers.for_blocks(std::ssize(accounts), 32, [&](Block block) {
      for (Index k = block.begin; k < block.end; ++k)
        notes[k] = notes_of(accounts[k], histories[k]);
    });
    return notes;
  }

  [[nodiscard]] const KeptRings& rings() const { return rings_; }

 private:
  [[nodiscard]] MaybeClause clause_of(const Narrator& narrator, std::int32_t account,
                                      const Contribution& item) const {
    switch (const auto [kind, figure] = tellings_[item.cause]; kind) {
      case Telling::Kind::as_it_is:
        return Clause{};
      case Telling::Kind::figure:
        return narrator.of_figure(figure);
      case Telling::Kind::ring:
        if (rings_.of_account.empty() || rings_.of_account[account] < 0) return {};
        return narrator.of_ring(rings_.edges_of(rings_.of_account[account]));
      case Telling::Kind::triangles:
        return why_.phrases[item.cause].ends_with(")") && item.value <= item.typical
                   ? MaybeClause()
                   : Clause{"close-knit group", ""};
      case Telling::Kind::partner:
        return narrator.of_partner(item.other, "suspect partner",
                                   ", an account that stands out too");
      case Telling::Kind::known_case:
        return item.other < 0 ? MaybeClause() : narrator.of_known_case(item.other);
      case Telling::Kind::never:
        break;
    }
    return {};
  }

  [[nodiscard]] std::vector<Note> notes_of(std::int32_t account, const History& history) const {
    const Narrator narrator(records_, account, history);
    std::vector<Note> all;
    for (Index place = 0; place < why_.width() && why_.cause(account, place) >= 0; ++place) {
      const auto item = why_.at(account, place);
      if (auto clause = clause_of(narrator, account, item)) {
        all.push_back(
            {item, std::move(*clause), tellings_[item.cause].kind == Telling::Kind::ring});
      }
    }
    std::ranges::stable_sort(all, std::greater{}, [](const Note& note) {
      return note.item.share * prominence_of(note.clause.typology, note.item.value);
    });
    // Every note cites some payments, whatever raised the score.
    for (const auto figure : {new_money, sent, received}) {
      const auto cites = [](const Note& note) {
        if (note.clause.typology == "suspect partner") return false;
        return note.clause.partner >= 0 || note.clause.text.find(" in all") != std::string::npos ||
               note.cites_ring;
      };
      if (std::ranges::any_of(all, cites) || why_.width() == 0) break;
      if (auto clause = narrator.of_figure(figure)) {
        clause->typology = "unusual activity";
        const auto own = std::ranges::find(all, "suspect partner", [](const Note& note) {
          return std::string_view(note.clause.typology);
        });
        all.insert(all.begin() + std::min(own - all.begin(), most_clauses - 1),
                   {{.cause = -1}, std::move(*clause)});
        break;
      }
    }
    return without_repeats(std::move(all));
  }

  [[nodiscard]] static std::vector<Note> without_repeats(std::vector<Note> all) {
    std::vector<Note> kept;
    for (auto& note : all) {
      const auto same = std::ranges::find_if(kept, [&](const Note& earlier) {
        const auto partner = note.clause.partner;
        return (partner >= 0 &&
                (earlier.clause.partner == partner || earlier.clause.origin == partner)) ||
               (!note.clause.text.empty() && earlier.clause.text == note.clause.text);
      });
      if (same != kept.end()) {
        same->item.share = std::min(same->item.share + note.item.share, 1.0);
      } else if (std::ssize(kept) < most_clauses) {
        kept.push_back(std::move(note));
      }
    }
    return kept;
  }

  Records records_;
  ContributionsView why_;
  KeptRings rings_;
  std::vector<Telling> tellings_;
};

std::vector<std::int32_t> highest_rows(std::span<const double> score, Index most, Index all_rows) {
  constexpr Index fewest = 100;
  std::vector<std::int32_t> rows(score.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::erase_if(rows, [&](auto row) { return std::isnan(score[row]); });
  const auto count = std::min({most, std::ssize(rows), std::max(all_rows / 10, fewest)});
  std::ranges::partial_sort(rows, rows.begin() + count, {},
                            [&](auto row) { return std::pair(-score[row], row); });
  rows.resize(count);
  return rows;
}

/// Each new clause becomes a cause of its own, under the name of the one that it tells.
void write_notes(const Port& input, Port& output, std::span<const std::int32_t> accounts,
                 std::span<std::vector<Note>> notes) {
  const auto before = input.contributions();
  Texts causes, phrases;
  for (Index c = 0; c < before.causes.size(); ++c) {
    causes.push_back(before.causes[c]);
    phrases.push_back(before.phrases.empty() ? "" : before.phrases[c]);
  }
  for (auto& own : notes) {
    for (auto& [item, clause, cites_ring] : own) {
      if (clause.text.empty()) continue;
      causes.push_back(item.cause < 0 ? "payments" : before.causes[item.cause]);
      phrases.push_back(literal_phrase(clause.text));
      item.cause = std::int32_t(causes.size() - 1);
    }
  }
  std::vector<const std::vector<Note>*> of_row(input.rows());
  for (std::size_t k = 0; k < accounts.size(); ++k) of_row[accounts[k]] = &notes[k];

  const auto after = add_contributions(output, input.rows(), causes, phrases, most_clauses);
  Texts typologies;
  for (Index row = 0; row < input.rows(); ++row) {
    const bool noted = of_row[row] != nullptr && !of_row[row]->empty();
    const Index count = noted ? std::ssize(*of_row[row]) : std::min(before.width(), most_clauses);
    std::string_view typology;
    for (Index place = 0; place < count; ++place) {
      auto item = noted ? (*of_row[row])[place].item : before.at(row, place);
      if (noted && typology.empty()) typology = (*of_row[row])[place].clause.typology;
      after.cause(row, place) = item.cause;
      after.share(row, place) = item.share;
      after.value(row, place) = item.value;
      after.typical(row, place) = item.typical;
      after.other(row, place) = item.other;
    }
    typologies.push_back(typology);
  }
  output.put_texts("column.typology", typologies);
}

void write_cited_rings(Port output, const KeptRings& rings, std::span<const std::int32_t> accounts,
                       std::span<const std::vector<Note>> notes) {
  std::vector<std::int32_t> cited;
  for (std::size_t k = 0; k < accounts.size(); ++k) {
    if (std::ranges::any_of(notes[k], &Note::cites_ring)) {
      cited.push_back(rings.of_account[accounts[k]]);
    }
  }
  std::ranges::sort(cited);
  cited.erase(std::ranges::unique(cited).begin(), cited.end());
  std::vector<Index> start{0}, edge;
  for (const auto ring : cited) {
    std::ranges::copy(rings.edges_of(ring), std::back_inserter(edge));
    start.push_back(std::ssize(edge));
  }
  output.put_vector("start", start);
  output.put_vector("edge", edge);
}

}  // namespace

void run_case_notes(const Call& call) {
  const auto input = call.input("scores");
  auto output = call.output("scores");
  for (const auto& name : input.names()) {
    if (!name.starts_with("why.")) output.put_array(name, *input.find(name));
  }
  // Without a direction nobody sends or receives.
  const Index most = call.input("graph").graph().directed ? call.integer("rows") : 0;
  const auto whole = call.input("graph").optional<Index>("whole.accounts");
  const auto accounts =
      highest_rows(input.vector("score"), most, whole.empty() ? input.rows() : whole[0]);
  const CaseNotes writer(call);
  auto notes = writer.of(accounts, workers_of(call));
  write_notes(input, output, accounts, notes);
  write_cited_rings(call.output("cited"), writer.rings(), accounts, notes);
}

}  // namespace graphad::queue
