#include "saccade/library/signs/logo.h"

#include "saccade/base/error.h"
#include "saccade/library/signs/edges.h"
#include "saccade/library/signs/fitting.h"
#include "saccade/media/opacity.h"
#include "saccade/media/video_reader.h"

namespace saccade::signs {
namespace {

/// A picture at a modest size, with a margin, without which a tightly cut logo would lack its outermost edges.
struct Layers {
  std::vector<Frame> frames;
  int margin = 0;

  void add(const Frame& picture, std::optional<float> margin_colour);
};

void Layers::add(const Frame& picture, std::optional<float> margin_colour) {
  const double zoom = std::min(1.0, 640 / std::sqrt(picture.size.area()));
  margin = std::ceil(0.15 * zoom * std::sqrt(picture.size.area()) + 2);
  const Box region = Box::of(picture.size).grown(margin / zoom);
  const Size size = scaled(region.size(), zoom);
  std::array<Image<uint8_t>, 3> planes;
  for (size_t i = 0; const Image<float>& colour : colours_of(picture, region, size, margin_colour))
    planes[i++] = (255 * colour + 0.5F).max(0).min(255).cast<uint8_t>();
  frames.push_back(frame_of(std::move(planes)));
}

/// The picture on white and, if it has one, its opacity: a white logo shows only in that.
Layers layers_of(const Path& file) {
  const Frame picture = media::VideoReader(file).next().value();
  std::optional<Frame> opacity = media::opacity_of(file);
  if (opacity) {
    opacity->size = picture.size;
    opacity->orientation = picture.orientation;
    // A screenshot has an alpha channel too, but its border is no edge of the logo.
    if (colours_of(*opacity, Box::of(picture.size), {64, 64})[0].minCoeff() > 0.99F) opacity.reset();
  }
  Layers layers;
  layers.add(picture, opacity ? std::optional(1.0F) : std::nullopt);
  if (opacity) layers.add(*opacity, 0);
  return layers;
}

/// The picture without its margins; empty if it is blank.
Box content_of(const Layers& layers) {
  const Size size = layers.frames[0].size;
  const Image<float> energy = tensor_of(layers.frames, Box::of(size), size).energy;
  const float least = std::max(0.04F * energy.maxCoeff(), 0.1F);
  Box box{1.0 * size.width, 1.0 * size.height, 0, 0};
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x)
      if (energy(y, x) > least) box = hull(box, {x + 0.5, y + 0.5, x + 0.5, y + 0.5});
  return intersection(box, Box::of(size).grown(0.5 - layers.margin));
}

/// The largest of the outlines, smallest first, that needs no more detail than the frame has in `box`.
const Outline& largest_for(std::span<const Outline> outlines, const Box& box) {
  const Outline* largest = &outlines.front();
  for (const Outline& outline : outlines)
    if (outline.width <= 1.15 * box.width()) largest = &outline;
  return *largest;
}

}  // namespace

Logo::Logo(const Path& picture) {
  const Layers layers = layers_of(picture);
  const Box content = content_of(layers);
  const double longer = std::max(content.width(), content.height()),
               shorter = std::min(content.width(), content.height());
  if (content.empty()) throw Error("{}: the logo is blank", picture.string());
  if (shorter < 6 || longer < 12)
    throw Error("{}: the logo is too small; without its margins it must be at least 12 by 6 pixels", picture.string());
  if (longer > 30 * shorter) throw Error("{}: the logo is too thin; the limit is 30 to 1", picture.string());

  constexpr double kLeastSide = 16;
  // Steps so small that the ends are never much over a pixel off.
  const int steps = std::clamp<int>(std::lround(4.5 * longer / content.scale()), 6, 12);
  for (int step = 0; step < steps; ++step)
    search_outlines_.push_back(
        outline_of(layers.frames, content, kLeastSide * std::exp2(1.0 * step / steps), 3 * kProbesInBatch));
  for (const double side : {22, 28, 36, 46, 60, 80, 110})
    fitting_outlines_.push_back(outline_of(layers.frames, content, side, 480));
  if (std::ranges::any_of(search_outlines_, [](const Outline& outline) { return outline.edges.size() < 20; }))
    throw Error("{}: too little detail for a logo", picture.string());
}

Logo::Match Logo::adjust(const Frame& frame, const Box& guess) const {
  Fitting fitting(largest_for(std::span(fitting_outlines_).first(4), guess), frame, guess);
  const float score = fitting.settle(100, {1.2F, 0.6F});
  return {fitting.box(), score};
}

Logo::Match Logo::judge(const Frame& frame, const Box& guess) const {
  Fitting fitting(largest_for(fitting_outlines_, guess), frame, guess);
  fitting.settle(200, {1.0F, 0.4F});
  return {intersection(fitting.box(), Box::of(frame.size)), fitting.score()};
}

}  // namespace saccade::signs
