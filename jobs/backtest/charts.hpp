#pragma once

#include <string>
#include <vector>

namespace graphad {

/// Lines in a square from (0, 0) to (1, 1), drawn as SVG. None of its texts is escaped.
struct LineChart {
  struct Point {
    double x, y;  ///< A y of NaN leaves a gap.
    std::string tip{};
  };
  struct Line {
    std::string name;
    std::string style;  ///< A class of the page's style sheet.
    std::vector<Point> points{};
  };
  struct Tick {
    double x;
    std::string text;
  };

  std::string title;
  std::string x_title;
  std::vector<Tick> x_ticks;
  std::vector<Line> lines;

  /// A <figure>. The y axis is in per cent, up to a round figure above the highest point.
  [[nodiscard]] std::string html() const;
};

}  // namespace graphad
