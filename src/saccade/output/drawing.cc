#include "saccade/output/drawing.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

#include "saccade/base/error.h"
#include "saccade/base/printable.h"
#include "saccade/output/font.h"

namespace saccade::output {

struct Drawing::Surface {
  std::string bytes;
  std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> target{nullptr, cairo_surface_destroy};
  std::unique_ptr<cairo_t, void (*)(cairo_t*)> pen{nullptr, cairo_destroy};
};

Drawing::Drawing(Format format, Size size, const std::string& title) : surface_(std::make_unique<Surface>()) {
  const cairo_write_func_t append = [](void* bytes, const unsigned char* more, unsigned count) {
    static_cast<std::string*>(bytes)->append(reinterpret_cast<const char*>(more), count);
    return CAIRO_STATUS_SUCCESS;
  };
  const auto create =
      format == Format::kPdf ? cairo_pdf_surface_create_for_stream : cairo_svg_surface_create_for_stream;
  surface_->target.reset(create(append, &surface_->bytes, size.width, size.height));
  if (format == Format::kPdf)
    cairo_pdf_surface_set_metadata(surface_->target.get(), CAIRO_PDF_METADATA_TITLE, printable_line(title).c_str());
  surface_->pen.reset(cairo_create(surface_->target.get()));
  cairo_set_line_join(surface_->pen.get(), CAIRO_LINE_JOIN_ROUND);
}

Drawing::~Drawing() = default;

void Drawing::trace(std::span<const Point> points, Colour colour) {
  cairo_t* pen = surface_->pen.get();
  const auto channel = [&](unsigned shift) { return (colour.rgb >> shift & 0xFFU) / 255.0; };
  cairo_set_source_rgba(pen, channel(16), channel(8), channel(0), colour.opacity);
  cairo_new_path(pen);
  for (const Point point : points) cairo_line_to(pen, point.x, point.y);
}

void Drawing::stroke(std::span<const Point> points, Colour colour, double width) {
  trace(points, colour);
  cairo_set_line_width(surface_->pen.get(), width);
  cairo_stroke(surface_->pen.get());
}

void Drawing::fill(std::span<const Point> polygon, Colour colour) {
  trace(polygon, colour);
  cairo_fill(surface_->pen.get());
}

double Drawing::width_of(const std::string& text, const TextStyle& style) {
  cairo_t* pen = surface_->pen.get();
  select_font(pen, style.bold);
  cairo_set_font_size(pen, style.size);
  cairo_text_extents_t extents{};
  cairo_text_extents(pen, printable_line(text).c_str(), &extents);
  return extents.x_advance;
}

void Drawing::text(const std::string& text, Point at, const TextStyle& style) {
  constexpr double kHalfCapital = 0.36;  // of the font's size
  std::string shown = printable_line(text);
  for (std::string kept = shown; !kept.empty() && width_of(shown, style) > style.width; shown = kept + "…") {
    while ((static_cast<unsigned char>(kept.back()) & 0xC0U) == 0x80U) kept.pop_back();
    kept.pop_back();
  }
  const std::array start{at + Point{-style.anchor * width_of(shown, style), kHalfCapital * style.size}};
  trace(start, style.colour);
  cairo_show_text(surface_->pen.get(), shown.c_str());
}

// The PDF takes the JPEG as it is, so the surface that carries it needs no pixels of its own.
void Drawing::picture(const std::string& jpeg, Size pixels, const Box& place) {
  const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> image(
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, pixels.width, pixels.height), cairo_surface_destroy);
  auto* const kept = new std::string(jpeg);
  cairo_surface_set_mime_data(
      image.get(), CAIRO_MIME_TYPE_JPEG, reinterpret_cast<const unsigned char*>(kept->data()), kept->size(),
      [](void* bytes) { delete static_cast<std::string*>(bytes); }, kept);
  transformed({place.left, place.top}, place.width() / pixels.width, [&] {
    cairo_set_source_surface(surface_->pen.get(), image.get(), 0, 0);
    cairo_paint(surface_->pen.get());
  });
}

void Drawing::transformed(Point origin, double scale, const std::function<void()>& draw) {
  cairo_t* pen = surface_->pen.get();
  cairo_save(pen);
  cairo_translate(pen, origin.x, origin.y);
  cairo_scale(pen, scale, scale);
  draw();
  cairo_restore(pen);
}

void Drawing::next_page() { cairo_show_page(surface_->pen.get()); }

std::string Drawing::finish() {
  cairo_surface_finish(surface_->target.get());
  for (const cairo_status_t status :
       {cairo_status(surface_->pen.get()), cairo_surface_status(surface_->target.get())}) {
    if (status != CAIRO_STATUS_SUCCESS) throw Error("drawing failed: {}", cairo_status_to_string(status));
  }
  return std::move(surface_->bytes);
}

}  // namespace saccade::output
