#include "saccade/counting/site_overlay.h"

#include <array>
#include <format>

namespace saccade::counting {
namespace {

using output::Canvas;
using output::Colour;

constexpr Colour kPlate = {0x000000, 0.65};

void draw_ground(Canvas& canvas, const events::Ground& ground) {
  const Polygon corners = in_pixels(ground.corners, canvas.size());
  canvas.outline(corners, output::kWhite.faded(0.8), 1.5);
  canvas.label(std::format("{:.3g} m", ground.first_side_m), lerp(corners[0], corners[1], 0.5), {0.5, 0.5}, kPlate,
               0.9);
  canvas.label(std::format("{:.3g} m", ground.second_side_m), lerp(corners[1], corners[2], 0.5), {0.5, 0.5}, kPlate,
               0.9);
}

void draw_zone(Canvas& canvas, const events::Zone& zone, const GateStyle& style, Colour colour) {
  const Polygon corners = in_pixels(zone.corners, canvas.size());
  canvas.fill(corners, colour.faded(style.lit ? 0.3 : 0.15));
  canvas.outline(corners, colour, 2);
  canvas.label(zone.name + style.note, *std::ranges::min_element(corners, {}, [](Point p) { return p.x + 4 * p.y; }),
               {0, 1}, colour, 1.1);
}

void draw_line(Canvas& canvas, const events::Line& line, const GateStyle& style, Colour colour) {
  const std::array ends{line.from.in(canvas.size()), line.to.in(canvas.size())};
  const Point along = (ends[1] - ends[0]) / length(ends[1] - ends[0]) * canvas.unit();
  const Point forward{-along.y, along.x};
  const Point middle = lerp(ends[0], ends[1], 0.5);
  const std::array arrow{middle - along * 10, middle + forward * 18, middle + along * 10};
  canvas.stroke(ends, output::kBlack.faded(0.6), style.lit ? 7 : 5);
  canvas.outline(arrow, output::kBlack.faded(0.6), 2);
  canvas.stroke(ends, style.lit ? output::kWhite : colour, style.lit ? 5 : 3);
  canvas.fill(arrow, colour);
  canvas.label(line.name + style.note, ends[0], {along.x >= 0 ? 0.0 : 1.0, along.y > 0 ? 1.0 : 1.15}, colour, 1.2);
}

}  // namespace

void draw_site(Canvas& canvas, const events::Site& site, const std::vector<GateStyle>& gates) {
  if (site.ground) draw_ground(canvas, *site.ground);
  for (size_t gate = site.lines.size(); gate < site.gates(); ++gate) {
    draw_zone(canvas, site.zones[gate - site.lines.size()], gates[gate], output::palette(gate));
  }
  for (size_t gate = 0; gate < site.lines.size(); ++gate)
    draw_line(canvas, site.lines[gate], gates[gate], output::palette(gate));
}

void draw_grid(Canvas& canvas) {
  const Size size = canvas.size();
  for (int tenth = 1; tenth < 10; ++tenth) {
    const double at = tenth / 10.0;
    const std::array down{UnitPoint{at, 0}.in(size), UnitPoint{at, 1}.in(size)};
    const std::array across{UnitPoint{0, at}.in(size), UnitPoint{1, at}.in(size)};
    for (const auto& ends : {down, across}) {
      canvas.stroke(ends, output::kBlack.faded(0.3), 2.5);
      canvas.stroke(ends, output::kWhite.faded(0.7), 1);
    }
  }
  for (int tenth = 1; tenth < 10; ++tenth) {
    const double at = tenth / 10.0;
    canvas.label(std::format("x {}", at), UnitPoint{at, 0}.in(size), {0.5, 0}, kPlate);
    canvas.label(std::format("y {}", at), UnitPoint{1, at}.in(size), {1, 0.5}, kPlate);
  }
}

Size canvas_size(Size frame, int least_longer_side) {
  const double longer = std::max(frame.width, frame.height);
  const double largest = std::min(1920 / longer, 1080.0 / frame.shorter());
  const Size size = scaled(frame, std::min(std::max(1.0, least_longer_side / longer), largest));
  constexpr int kSmallestSide = 16;  // for H.264
  return {std::max(size.width / 2 * 2, kSmallestSide), std::max(size.height / 2 * 2, kSmallestSide)};
}

}  // namespace saccade::counting
