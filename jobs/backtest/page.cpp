#include "jobs/backtest/page.hpp"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <graphad/arrays.hpp>

#include "host/json.hpp"
#include "jobs/backtest/backtest_embedded.hpp"
#include "jobs/backtest/charts.hpp"
#include "support/wording.hpp"

namespace graphad {
namespace {

std::string html_text(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    const bool special = letter == '<' || letter == '>' || letter == '&' || letter == '"';
    safe += special ? fmt::format("&#{};", int(letter)) : std::string(1, letter);
  }
  return safe;
}

double figure_in(const Json& figure) { return figure.is_number() ? figure.get<double>() : NAN; }

std::string as_percent(const Json& share) {
  return share.is_null() ? "–" : fmt::format("{:.1f}%", 100 * figure_in(share));
}
std::string as_decimal(const Json& figure) {
  return figure.is_null() ? "–" : fmt::format("{:.3f}", figure_in(figure));
}
std::string as_count(const Json& figure) { return figure_in_words(std::round(figure_in(figure))); }

/// 2024-03-14T10:20:00Z becomes 2024-03-14 10:20, and midnight has no clock.
std::string as_moment(const Json& time) {
  auto text = time.get<std::string>();
  if (text.size() < 17 || text[10] != 'T') return text;
  text[10] = ' ';
  text.resize(16);
  if (text.ends_with(" 00:00")) text.resize(10);
  return text;
}

constexpr std::string_view measure_headings =
    "<th>Judged</th><th>Bad</th><th>Average precision</th><th>Alerts</th><th>Precision</th>"
    "<th>Recall</th><th>Money caught</th><th>Of bad money</th>";

std::string measure_cells(const Json& of) {
  return fmt::format(
      "<td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td>",
      as_count(of["rows"]), as_count(of["bad"]), as_decimal(of["average_precision"]),
      as_count(of["alerts"]), as_percent(of["precision"]), as_percent(of["recall"]),
      as_count(of["money_caught"]), as_percent(of["money_recall"]));
}

std::string heading_of(const Json& summary) {
  const bool dated = summary["budget_per"] == "day";
  const double refit = summary["refit"];
  const auto path = summary.value("/input/files/0/path"_json_pointer, std::string());
  auto text = fmt::format(
      "<header><h1>Backtest of {}</h1><p class=\"muted\">{} {} from {} to {}, each scored with "
      "only "
      "the labels that had arrived. It learnt again for each period of {}.</p></header>\n",
      html_text(std::filesystem::path(path).filename().string()),
      as_count(summary["overall"]["rows"]), summary["rank"].get<std::string>(),
      as_moment(summary["from"]), as_moment(summary["until"]),
      dated ? duration_in_words(refit) : figure_in_words(refit) + " steps");
  for (const auto& warning : summary["warnings"]) {
    text += fmt::format("<p class=\"notice\">{}</p>\n",
                        html_text(warning["message"].get<std::string>()));
  }
  return text;
}

std::string headline_of(const Json& summary) {
  const auto& ours = summary["overall"];
  const auto& baseline = summary["largest_amounts"];
  const auto budget =
      fmt::format("{} alert{} a {}", as_count(summary["budget"]), summary["budget"] == 1 ? "" : "s",
                  summary["budget_per"].get<std::string>());
  auto text = fmt::format("<h2>With {}</h2><section class=\"tiles\">", budget);
  const auto tile = [&](std::string_view name, const std::string& figure,
                        const std::string& beside) {
    text += fmt::format(
        R"(<div class="card"><p>{}</p><strong>{}</strong><p class="muted">{}</p></div>)", name,
        figure, beside);
  };
  for (const auto& [name, key] : {std::pair{"Alerts that were bad", "precision"},
                                  {"Bad ones caught", "recall"},
                                  {"Bad money caught", "money_recall"}}) {
    tile(name, as_percent(ours[key]), "Largest amounts: " + as_percent(baseline[key]));
  }
  const auto& threshold = summary["at_threshold"]["threshold"];
  tile("Threshold", threshold.is_null() ? "–" : fmt::format("{:.4g}", figure_in(threshold)),
       "Gives as many alerts on average");

  text +=
      fmt::format("</section><div class=\"card\"><table><tr><th></th>{}</tr>", measure_headings);
  const auto* untainted = summary["rank"] == "payments" ? "Of those, ends with no earlier bad label"
                                                        : "Of those, no partner with a bad label";
  const auto* queue =
      summary.contains("rules") ? "Hits, then the highest scores" : "The highest scores";
  for (const auto& [name, key] : {std::pair{queue, "overall"},
                                  {untainted, "no_earlier_bad_label"},
                                  {"Rules and the watch list alone", "rules"},
                                  {"Scores from the threshold up", "at_threshold"},
                                  {"The largest amounts", "largest_amounts"}}) {
    if (!summary.contains(key)) continue;
    text += fmt::format("<tr><th>{}</th>{}</tr>", name, measure_cells(summary[key]));
  }
  return text + "</table></div>\n";
}

std::string period_chart(const Json& periods, const char* title, const char* key) {
  LineChart chart{
      title, "Start of the period", {}, {{"Scores", "ours"}, {"Largest amounts", "baseline"}}};
  const auto count = std::ssize(periods);
  for (Index at = 0; at < count; ++at) {
    const double x = count > 1 ? double(at) / double(count - 1) : 0.5;
    const auto from = as_moment(periods[at]["from"]);
    if (at % ((count + 3) / 4) == 0) {
      chart.x_ticks.push_back({x, from.size() >= 10 && from[4] == '-' ? from.substr(5) : from});
    }
    for (auto& line : chart.lines) {
      const auto& share =
          (line.style == "ours" ? periods[at] : periods[at]["largest_amounts"])[key];
      line.points.push_back({x, figure_in(share), fmt::format("{}: {}", from, as_percent(share))});
    }
  }
  return chart.html();
}

std::string periods_of(const Json& periods) {
  auto text = fmt::format(
      "<h2>By period</h2><section class=\"charts\">{}{}{}</section><div class=\"card\"><table><tr>"
      "<th>From</th><th>Bad labels known</th>{}</tr>",
      period_chart(periods, "Precision", "precision"), period_chart(periods, "Recall", "recall"),
      period_chart(periods, "Bad money caught", "money_recall"), measure_headings);
  for (const auto& period : periods) {
    text += fmt::format("<tr><th>{}</th><td>{}</td>{}</tr>", as_moment(period["from"]),
                        as_count(period["bad_labels_known"]), measure_cells(period));
  }
  return text + "</table></div>\n";
}

std::string scores_section_of(const Json& summary) {
  const std::vector<LineChart::Tick> shares{
      {0, "0%"}, {0.25, "25%"}, {0.5, "50%"}, {0.75, "75%"}, {1, "100%"}};
  LineChart curves{"Precision at each recall",
                   "Recall",
                   shares,
                   {{"Scores", "ours"}, {"Largest amounts", "baseline"}}};
  for (auto& line : curves.lines) {
    for (const auto& point :
         summary["curves"][line.style == "ours" ? "scores" : "largest_amounts"]) {
      line.points.push_back({point[0], point[1]});
    }
  }
  auto text = "<h2>At any budget</h2><section class=\"charts\">" + curves.html();
  if (summary["calibration"].empty()) {
    return text +
           "<p class=\"muted\">Some scores are not chances, so there is no "
           "calibration.</p></section>\n";
  }
  LineChart calibration{"Calibration: the share that was bad",
                        "Mean score",
                        shares,
                        {{"Scores", "ours"}, {"True chances", "baseline", {{0, 0}, {1, 1}}}}};
  std::string rows;
  for (const auto& band : summary["calibration"]) {
    const auto range = fmt::format("{} to {}", figure_in(band["from"]), figure_in(band["to"]));
    calibration.lines[0].points.push_back({band["mean_score"], band["bad_share"], range});
    rows += fmt::format("<tr><th>{}</th><td>{}</td><td>{}</td><td>{}</td></tr>", range,
                        as_count(band["rows"]), as_percent(band["mean_score"]),
                        as_percent(band["bad_share"]));
  }
  return fmt::format(
      "{}{}<div class=\"card\"><table><tr><th>Score</th><th>Labelled</th><th>Mean</th><th>Bad</th>"
      "</tr>{}</table></div></section>\n",
      text, calibration.html(), rows);
}

}  // namespace

std::string backtest_page(const Json& summary) {
  std::string page = backtest_files::page_html;
  constexpr std::string_view slot = "<!-- findings -->";
  return page.replace(page.find(slot), slot.size(),
                      fmt::format("{}{}{}{}", heading_of(summary), headline_of(summary),
                                  periods_of(summary["periods"]), scores_section_of(summary)));
}

}  // namespace graphad
