#include "saccade/output/chart.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include "saccade/base/text.h"
#include "saccade/output/html.h"

namespace saccade::output {
namespace {

constexpr int kWidth = 900;
constexpr Box kPlot{52, 12, kWidth - 24, 142};
constexpr int kLegendRow = 18;
// Okabe and Ito's, which colour-blind readers can tell apart.
constexpr std::array kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};

/// A round step of which at most four reach `top`.
double value_step(double top) {
  const double unit = std::pow(10, std::floor(std::log10(top / 4)));
  for (const int multiple : {1, 2, 5}) {
    if (4 * multiple * unit >= top) return multiple * unit;
  }
  return 10 * unit;
}

Seconds time_step(Seconds duration) {
  for (const int seconds : {1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600}) {
    if (duration <= 10s * seconds) return 1s * seconds;
  }
  return 24h * std::ceil(duration / 240h);
}

}  // namespace

std::string step_chart(std::span<const Series> series, Seconds step, Seconds duration) {
  double top = 4;
  for (const Series& one : series) {
    for (const double value : one.values) top = std::fmax(top, value);
  }
  const double tick = value_step(top);
  const int ticks = static_cast<int>(std::ceil(top / tick - 1e-9));
  const auto x = [&](Seconds time) {
    return std::lerp(kPlot.left, kPlot.right, std::min(1.0, time / std::max<Seconds>(duration, 1ms)));
  };
  const auto y = [&](double value) { return std::lerp(kPlot.bottom, kPlot.top, value / (ticks * tick)); };

  std::string svg;
  for (int i = 0; i <= ticks; ++i) {
    svg += std::format(
        "<path d=\"M{} {:.1f}H{}\" stroke=\"#dde2e8\"/><text x=\"{}\" y=\"{:.1f}\" text-anchor=\"end\">{:.0f}</text>\n",
        kPlot.left, y(i * tick), kPlot.right, kPlot.left - 6, y(i * tick) + 4, i * tick);
  }
  for (Seconds time{}; time <= duration; time += time_step(duration)) {
    svg += std::format("<text x=\"{:.1f}\" y=\"{}\" text-anchor=\"middle\">{}</text>\n", x(time), kPlot.bottom + 17,
                       clock_text(time));
  }
  Point legend{kPlot.left, kPlot.bottom + 17 + kLegendRow};
  for (size_t s = 0; s < series.size(); ++s) {
    std::string path;
    const std::vector<double>& values = series[s].values;
    for (size_t i = 0; i < values.size(); ++i) {
      if (std::isnan(values[i])) continue;
      const bool joined = i > 0 && !std::isnan(values[i - 1]);
      path += std::format("{}{:.1f} {:.1f}H{:.1f}", joined ? 'L' : 'M', x(i * step), y(values[i]), x((i + 1) * step));
    }
    const double length = 24 + 7.0 * series[s].name.size();
    if (legend.x > kPlot.left && legend.x + length > kWidth) legend = {kPlot.left, legend.y + kLegendRow};
    svg += std::format(
        "<path d=\"{0}\" fill=\"none\" stroke=\"{1}\" stroke-width=\"1.8\"/><text x=\"{2}\" y=\"{3}\" "
        "fill=\"{1}\">{4}</text>\n",
        path, kColours[s % kColours.size()], legend.x, legend.y, escape_markup(series[s].name));
    legend.x += length;
  }
  return std::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {} {}\" role=\"img\" font-family=\"sans-serif\" "
      "font-size=\"12\" fill=\"#556070\">\n{}</svg>\n",
      kWidth, legend.y + 6, svg);
}

}  // namespace saccade::output
