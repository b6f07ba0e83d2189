#include "jobs/backtest/charts.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iterator>

namespace graphad {
namespace {

// The plot's edges within a view box of 440 by 250.
constexpr double plot_left = 44;
constexpr double plot_right = 404;
constexpr double plot_top = 10;
constexpr double plot_bottom = 205;

double axis_top_of(const std::vector<LineChart::Line>& lines) {
  double highest = 0;
  for (const auto& line : lines) {
    for (const auto& point : line.points) highest = std::fmax(highest, point.y);
  }
  for (const double top : {0.04, 0.1, 0.2, 0.4, 0.6, 0.8}) {
    if (highest <= top) return top;
  }
  return 1;
}

}  // namespace

std::string LineChart::html() const {
  const double top = axis_top_of(lines);
  const auto x_at = [](double x) { return std::lerp(plot_left, plot_right, x); };
  const auto y_at = [&](double y) { return std::lerp(plot_bottom, plot_top, y / top); };
  std::string text;
  const auto out = std::back_inserter(text);
  fmt::format_to(out, R"(<figure class="card"><figcaption>{}</figcaption><p class="legend">)",
                 title);
  for (const auto& line : lines)
    fmt::format_to(out, R"(<span class="{}">{}</span>)", line.style, line.name);
  fmt::format_to(out, R"(</p><svg viewBox="0 0 440 250" role="img" aria-label="{}">)", title);

  for (const double part : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    fmt::format_to(out,
                   R"(<path class="grid" d="M{0} {1:.1f}H{2}"/>)"
                   R"(<text x="{3}" y="{1:.1f}" dy="4" text-anchor="end">{4:.3g}%</text>)",
                   plot_left, y_at(part * top), plot_right, plot_left - 6, 100 * part * top);
  }
  constexpr std::string_view label = R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)";
  for (const auto& tick : x_ticks)
    fmt::format_to(out, label, x_at(tick.x), plot_bottom + 18, tick.text);
  fmt::format_to(out, label, x_at(0.5), plot_bottom + 38, x_title);

  for (const auto& line : lines) {
    fmt::format_to(out, R"(<g class="{}"><path d=")", line.style);
    char command = 'M';
    for (const auto& point : line.points) {
      if (!std::isnan(point.y)) {
        fmt::format_to(out, "{}{:.1f} {:.1f}", command, x_at(point.x), y_at(point.y));
      }
      command = std::isnan(point.y) ? 'M' : 'L';
    }
    text += R"("/>)";
    for (const auto& point : line.points) {
      if (std::isnan(point.y) || point.tip.empty()) continue;
      fmt::format_to(out, R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"><title>{}</title></circle>)",
                     x_at(point.x), y_at(point.y), point.tip);
    }
    text += "</g>";
  }
  return text + "</svg></figure>\n";
}

}  // namespace graphad
