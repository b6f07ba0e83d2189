#include "plugins/queue/ranker.hpp"

#include <numeric>

#include "plugins/features/schemes.hpp"

namespace graphad::queue {
namespace {

using ensemble::Causes;
using ensemble::Inherited;
using ensemble::Surprisals;
using ensemble::Tally;

// Round numbers, shaped on four institutions and five sets of bare payments.
constexpr double view_floor = 2;       // A view counts in its top seventh only.
constexpr double money_floor = 2;      // One mild view is no reason to reorder the ordinary.
constexpr double fan_weight = 5;       // Of log(1 + surprise).
constexpr double knit_ceiling = 1.25;  // Times the surprisal of its rank.
constexpr double flow_ceiling = 3;     // Times the figure, which is discounted many ways.
constexpr double partner_share = 0.5;
constexpr double lane_handicap = 0.7;  // The second lane gets about a third of the head at most.

}  // namespace

ViewFigures::ViewFigures(const Call& call)
    : money(MoneyView::of(call.input("money"))),
      shapes_{call.input("unusual").vector("score", money.figure.rows),
              call.input("schemes").vector("score", money.figure.rows)} {}

double ViewFigures::operator()(Index account, Index view) const {
  if (view < figure_count) return money.figure(account, view);
  const double score = shapes_[view - figure_count][account];
  return std::isnan(score) ? 0 : double(float(std::clamp(score, -1e38, 1e38)));
}

std::vector<double> ViewFigures::column(Index view) const {
  std::vector<double> values(money.figure.rows);
  for (Index i = 0; i < money.figure.rows; ++i) values[i] = (*this)(i, view);
  return values;
}

std::vector<double> ViewFigures::one_offs() const {
  auto positive = column(one_off);
  std::erase(positive, 0.0);
  return positive;
}

std::vector<float> Company::shown(std::span<const double> sum, std::span<const double> obscurity) {
  std::vector<float> shown(sum.size());
  for (std::size_t i = 0; i < sum.size(); ++i) shown[i] = float(sum[i] * std::sqrt(obscurity[i]));
  return shown;
}

Company Company::join(const GraphView& graph, std::span<const float> shown, std::span<double> sum,
                      std::span<const double> obscurity) {
  struct Entry {
    float own;
    float best;
    std::int32_t partner;
  };
  std::vector<Entry> entries(graph.nodes);
  for (Index i = 0; i < graph.nodes; ++i) entries[i] = {shown[i], 0, -1};
  for (Index e = 0; e < graph.edges(); ++e) {
    if (graph.source[e] == graph.target[e]) continue;
    auto& source = entries[graph.source[e]];
    auto& target = entries[graph.target[e]];
    if (target.own > source.best) source = {source.own, target.own, graph.target[e]};
    if (source.own > target.best) target = {target.own, source.own, graph.source[e]};
  }
  Company company{std::vector<double>(sum.size()), std::vector<std::int32_t>(sum.size())};
  for (std::size_t i = 0; i < sum.size(); ++i) {
    // Being paid by a suspect cannot make one of an account that shows nothing itself.
    company.suspicion[i] =
        partner_share * std::min(sum[i], entries[i].best * std::sqrt(obscurity[i]));
    company.partner[i] = entries[i].partner;
    sum[i] += company.suspicion[i];
  }
  return company;
}

Ranker::Ranker(const Call& call)
    : call_(call),
      workers_(workers_of(call)),
      figures_(call),
      shape_(call.input("shape").features()),
      scheme_surprise_(call.input("shape").matrix("surprise", rows(), features::scheme_count)),
      surprisals_(call.model(), view_count),
      peers_(call, money_.figure, shape_.raw),
      peers_surprisal_(peers_.of_anchors().rows, figure_count),
      usual_one_off_(call.model().scalar("one_off")) {
  for (Index a = 0; a < peers_surprisal_.rows; ++a) {
    for (Index j = 0; j < figure_count; ++j)
      peers_surprisal_(a, j) = surprisals_(j, peers_.of_anchors()(a, j));
  }
  for (int view = first_identity_view; view < figure_count; ++view) {
    identity_views_ += double(surprisals_.varies(view));
  }
}

double Ranker::Parts::sum() const { return std::accumulate(of.begin(), of.end(), 0.0); }

/// The figures before `first_view` count by their size, and their surprisals are left at 0.
Ranker::Row Ranker::row_of(Index account) const {
  Row row{account, {}, {}};
  for (Index j = 0; j < view_count; ++j) row.raw[j] = figures_(account, j);
  for (Index j = first_view; j < view_count; ++j) row.surprisal[j] = surprisals_(j, row.raw[j]);
  return row;
}

/// Some account tops a view even where all payments are random. So a view that is measured against
/// chance counts for no more than its own evidence allows.
double Ranker::ceiling_of(const Row& row, int view) const {
  switch (view) {
    case relay:
    case chain:
    case route:
      return flow_ceiling * row.raw[view];
    case under_limit:
      return row.raw[view];
    case round_trip:
      return std::max(scheme_surprise_(row.account, features::round_trip), 0.0);
    default:
      return HUGE_VAL;
  }
}

/// The shape counts an owner's own transfers, and the money does not. This share of it is others'.
double Ranker::outward_share(const Row& row) const {
  const Index account = row.account;
  if (counts_[0] < 0 || counts_[1] < 0) return 1;
  const double all = shape_.raw(account, counts_[0]) + shape_.raw(account, counts_[1]);
  const double outward = row.raw[payments_out] + row.raw[payments_in];
  return outward < all ? outward / all : 1;
}

Ranker::Parts Ranker::parts_of(const Row& row) const {
  const auto& [account, raw, surprisal] = row;
  // Ranks give every view a top, even where it is noise. So money counts where amounts vary
  // widely, or else for the accounts that move far more than the rest.
  const double varied = std::clamp(money_.spread - 1.5, 0.0, 1.0);
  const double stake = usual_one_off_ > 0 ? std::log1p(raw[one_off] / usual_one_off_) : 0;
  const double gate = std::max(varied, std::clamp(stake - 1, 0.0, 1.0));

  Parts parts;
  const double obscurity = std::sqrt(money_.obscurity[account]);
  for (int view = first_view; view < figure_count; ++view) {
    const double usual = std::max(view_floor, peers_surprisal_(peers_.anchor(account), view));
    const double excess = std::clamp(surprisal[view] - usual, 0.0, ceiling_of(row, view));
    parts.of[view] =
        figures[view].weight * excess * obscurity * (view < first_customer_view ? gate : 1);
  }
  const double money = parts.sum();
  for (double& part : parts.of) part *= money > money_floor ? 1 - money_floor / money : 0;

  // A shape that is made of trifles, or has little at stake, counts for less.
  double weight = 1 - varied * std::max(0.5 - stake / 4, 0.0);
  if (const double count = raw[payments_out] + raw[payments_in]; money_.unit > 0) {
    weight *= std::min(1.0, 2 * (raw[sent] + raw[received]) / std::max(count, 1.0) / money_.unit);
  }
  // A hub fits no usual kind of account, and that says little about it.
  parts.of[unusual_shape] = weight * obscurity * outward_share(row) * surprisal[unusual_shape];
  const std::array fans{fan_weight * std::log1p(raw[fan_out]),
                        fan_weight * std::log1p(raw[fan_in])};
  // Where many accounts have triangles, one is no surprise.
  const double knit = std::clamp(raw[knit_shape], 0.0, knit_ceiling * surprisal[knit_shape]);
  if (fans[0] + fans[1] > knit) {
    parts.of[fan_out] = weight * fans[0];
    parts.of[fan_in] = weight * fans[1];
  } else {
    parts.of[knit_shape] = weight * knit;
  }
  return parts;
}

/// New money in a doubtful hand shows in two views only, and a sum of many would bury it under
/// busy accounts. Returns the surprisal of both together, by Fisher's method, and the second view.
std::pair<double, int> Ranker::second_lane(const Row& row) const {
  const std::span<const double> surprisal = row.surprisal;
  const auto identity = std::ranges::max_element(
      surprisal.subspan(first_identity_view, figure_count - first_identity_view));
  if (!(identity_views_ >= 1) || *identity <= view_floor || surprisal[new_money] <= view_floor) {
    return {0, 0};
  }
  const double both = surprisal[new_money] + *identity;
  return {both - std::log1p(both) - std::log(identity_views_) - lane_handicap,
          int(&*identity - surprisal.data())};
}

/// Passes on the causes in which the account exceeds its peers, and the others only as `plain`
/// ones.
void Ranker::explain_shape(const Inherited& source, std::span<const Index> column,
                           std::span<const std::int32_t> plain, Index account, double share,
                           Tally& tally) const {
  for (Index place = 0; place < source.why.width() && share > 0; ++place) {
    auto item = source.why.at(account, place);
    if (item.cause < 0) break;
    if (column[item.cause] >= 0) {
      item.typical = peers_.typical(account)[figure_count + column[item.cause]];
    }
    const bool above = column[item.cause] < 0 || item.value > 1.25 * item.typical;
    if (!above && plain.empty()) continue;
    item.cause = above ? source.place[item.cause] : plain[item.cause];
    item.share *= share;
    tally.add(item);
  }
}

std::vector<double> Ranker::sums() const {
  std::vector<double> sum(rows());
  workers_.for_blocks(rows(), 4096, [&](Block block) {
    for (Index i = block.begin; i < block.end; ++i) sum[i] = parts_of(row_of(i)).sum();
  });
  return sum;
}

void Ranker::write_scores(std::span<const double> sum, const Company& company) const {
  const Surprisals surprisal(call_.model(), 1, "sum");
  Causes causes;
  std::array<std::int32_t, figure_count> cause{};
  for (int f = 0; f < figure_count; ++f) cause[f] = causes.add(figures[f].name, figures[f].phrase);
  const auto by_company = causes.add("suspect_partner", "deals with {other}, which stands out too");
  const std::array shapes{Inherited(call_.input("unusual"), causes),
                          Inherited(call_.input("schemes"), causes)};
  std::array<std::vector<Index>, 2> columns;
  for (const int s : {0, 1}) {
    for (Index c = 0; c < shapes[s].why.causes.size(); ++c) {
      columns[s].push_back(shape_.columns.find(shapes[s].why.causes[c]));
    }
  }
  // A scheme is one even if the account's peers are its accomplices, but then they go unmentioned.
  std::array<std::vector<std::int32_t>, 2> plain;
  for (Index c = 0; c < shapes[1].why.phrases.size(); ++c) {
    const auto phrase = shapes[1].why.phrases[c];
    plain[1].push_back(
        causes.add(shapes[1].why.causes[c], phrase.substr(0, phrase.find(" (typical"))));
  }

  auto output = call_.output("scores");
  const auto score = output.add_vector("score", rows());
  const auto why = causes.attach_to(output, rows(), causes_kept);
  workers_.for_blocks(rows(), 2048, [&](Block block) {
    Tally tally;
    for (Index i = block.begin; i < block.end; ++i) {
      const auto row = row_of(i);
      auto parts = parts_of(row);
      score[i] = surprisal(0, sum[i]);
      if (const auto [lane, view] = second_lane(row); lane > score[i]) {
        score[i] = lane;
        parts.of[new_money] = row.surprisal[new_money];
        parts.of[view] = row.surprisal[view];
      }
      const double total = parts.sum() + company.suspicion[i] + 1e-300;
      for (int f = 0; f < figure_count; ++f) {
        if (parts.of[f] > 0)
          tally.add({cause[f], parts.of[f] / total, row.raw[f], peers_.typical(i)[f]});
      }
      for (const int s : {0, 1}) {
        explain_shape(shapes[s], columns[s], plain[s], i, parts.of[figure_count + s] / total,
                      tally);
      }
      // What the account did itself comes first, and only a partner that stands out is named.
      const auto partner = company.partner[i];
      if (partner >= 0 && company.suspicion[i] > sum[i] / 4 &&
          surprisal(0, sum[partner]) > 2 * view_floor) {
        const double share = std::min(company.suspicion[i], std::ranges::max(parts.of) / 4) / total;
        tally.add({by_company, share, 1, 0, partner});
      }
      tally.write(why, i);
    }
  });
}

void Ranker::write_views() const {
  auto output = call_.output("views");
  Texts names, phrases;
  for (const auto& entry : figures) {
    names.push_back(entry.name);
    phrases.push_back(entry.phrase);
  }
  names.push_back("unusual_shape");
  phrases.push_back("its dealings fit no usual kind of account (strength {value})");
  names.push_back("knit_shape");
  phrases.push_back("in triangles or rings that chance would not give it (strength {value})");
  output.put_texts("columns", names);
  output.put_texts("phrases", phrases);

  const auto raw = output.add_matrix("raw", rows(), view_count);
  const auto values = output.add_matrix("values", rows(), view_count);
  const auto typical = output.add_matrix("typical", rows(), view_count);
  workers_.for_blocks(rows(), 2048, [&](Block block) {
    for (Index i = block.begin; i < block.end; ++i) {
      for (Index j = 0; j < view_count; ++j) {
        raw(i, j) = figures_(i, j);
        values(i, j) = surprisals_(j, raw(i, j));
      }
      std::ranges::copy(peers_.typical(i).first(figure_count), typical.row(i).begin());
    }
  });
}

void Ranker::write_outputs(std::span<const double> sum, const Company& company) const {
  write_scores(sum, company);
  if (call_.wanted("views")) write_views();
  auto peers = call_.output("peers");
  peers.put_vector("anchor", peers_.anchors());
  peers.put_matrix("whole.typical", peers_.of_anchors());
}

}  // namespace graphad::queue
