#include "saccade/output/canvas.h"

#include <cairo.h>

#include <array>

#include "saccade/output/font.h"
#include "saccade/output/json.h"

namespace saccade::output {

namespace {

std::string valid_utf8(const std::string& text) { return Json::parse(json_line(text)); }

}  // namespace

Colour palette(int64_t index) {
  constexpr std::array<uint32_t, 8> kColours{0xFFD60A, 0x4CC9F0, 0xFF8FAB, 0x80ED99,
                                             0xFF9F1C, 0xC8B6FF, 0x2EE6D6, 0xE9FF70};
  return {kColours[static_cast<uint64_t>(index) % kColours.size()]};
}

Polygon corners_of(const Box& box) {
  return {{box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}};
}

struct Canvas::Pen {
  std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface;
  std::unique_ptr<cairo_t, void (*)(cairo_t*)> context{cairo_create(surface.get()), cairo_destroy};
};

Canvas::Canvas(Size size) : size_(size), unit_(std::max(std::sqrt(size.area()) / 900, 0.75)), pixels_(size.area()) {
  cairo_surface_t* surface = cairo_image_surface_create_for_data(
      reinterpret_cast<unsigned char*>(pixels_.data()), CAIRO_FORMAT_RGB24, size.width, size.height, 4 * size.width);
  pen_ = std::make_unique<Pen>(Pen{{surface, cairo_surface_destroy}});
  cairo_t* pen = pen_->context.get();
  select_font(pen, false);
  cairo_set_line_cap(pen, CAIRO_LINE_CAP_ROUND);
  cairo_font_options_t* font = cairo_font_options_create();
  cairo_font_options_set_antialias(font, CAIRO_ANTIALIAS_GRAY);  // coloured fringes suit one monitor, not a video
  cairo_set_font_options(pen, font);
  cairo_font_options_destroy(font);
}

Canvas::~Canvas() = default;

void Canvas::show(const Frame& frame, const std::optional<Box>& region) {
  cairo_surface_flush(pen_->surface.get());
  scaler_.render(frame, size_, pixels_, region);
  cairo_surface_mark_dirty(pen_->surface.get());
}

void Canvas::trace(std::span<const Point> points, Colour colour) {
  cairo_t* pen = pen_->context.get();
  const auto channel = [&](unsigned shift) { return (colour.rgb >> shift & 0xFFU) / 255.0; };
  cairo_set_source_rgba(pen, channel(16), channel(8), channel(0), colour.opacity);
  cairo_new_path(pen);
  for (const Point point : points) cairo_line_to(pen, point.x, point.y);
}

void Canvas::stroke(std::span<const Point> points, Colour colour, double width) {
  trace(points, colour);
  cairo_set_line_width(pen_->context.get(), width * unit_);
  cairo_stroke(pen_->context.get());
}

void Canvas::outline(std::span<const Point> polygon, Colour colour, double width) {
  Polygon closed(polygon.begin(), polygon.end());
  closed.push_back(polygon.front());
  stroke(closed, colour, width);
}

void Canvas::fill(std::span<const Point> polygon, Colour colour) {
  trace(polygon, colour);
  cairo_fill(pen_->context.get());
}

void Canvas::label(const std::string& text, Point at, UnitPoint anchor, Colour plate, double text_size) {
  cairo_t* pen = pen_->context.get();
  const double height = std::round(14 * unit_ * text_size);
  cairo_set_font_size(pen, height);
  const std::string shown = valid_utf8(text);  // other text would make Cairo stop drawing for good

  cairo_text_extents_t extents;
  cairo_text_extents(pen, shown.c_str(), &extents);
  const Point plate_size{extents.x_advance + 0.6 * height, std::round(1.4 * height)};
  const auto place = [](double wanted, double room) { return std::round(std::max(std::min(wanted, room), 0.0)); };
  const Point corner{place(at.x - anchor.x * plate_size.x, size_.width - plate_size.x),
                     place(at.y - anchor.y * plate_size.y, size_.height - plate_size.y)};
  fill(corners_of(Box{0, 0, plate_size.x, plate_size.y}.moved(corner)), plate);
  const double ink = (plate.rgb >> 8U & 0xFFU) > 0x80 ? 0 : 1;
  cairo_set_source_rgb(pen, ink, ink, ink);
  cairo_move_to(pen, corner.x + 0.3 * height, corner.y + std::round(1.05 * height));
  cairo_show_text(pen, shown.c_str());
}

}  // namespace saccade::output
