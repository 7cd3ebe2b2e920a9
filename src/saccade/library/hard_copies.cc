#include "saccade/library/hard_copies.h"

#include "saccade/image/pixel_frame.h"
#include "saccade/library/insets.h"
#include "saccade/library/match/graphics.h"

namespace saccade::library {
namespace {

Frame cut_to(const Frame& frame, const Box& part) {
  constexpr double kMostArea = 320 * 240;
  const Box region = part.stretched(frame.size.width, frame.size.height);
  const Size size = scaled(region.size(), std::min(1.0, std::sqrt(kMostArea / region.area())));
  const Image<uint32_t> colour = image::rendered(frame, size, region);
  Frame result = image::frame_of_pixels(pixels_of(colour), size);
  result.time = frame.time;
  return result;
}

}  // namespace

std::vector<Hit> retrieve_hard_copies(Library& library, const std::string& query, std::span<const Frame> samples,
                                      const RetrievalOptions& options, std::vector<std::string>& warnings) {
  ReadingOptions reading{.colour = library.descriptor().traits().colour, .query = true};
  const std::optional<match::Graphics> graphics = match::Graphics::find(samples);
  if (graphics) reading.retouchings.emplace_back([&](const Frame& frame) { return graphics->painted_out(frame); });
  for (const Box& part : find_insets(library, samples, options.among))
    reading.retouchings.emplace_back([part](const Frame& frame) { return cut_to(frame, part); });
  if (reading.retouchings.empty()) return {};

  std::vector<match::ExtractedView> views = read_whole(query, reading, library.context()).views;
  std::vector<Hit> hits;
  for (match::ExtractedView& extracted : views) {
    const bool overlaid = graphics && &extracted == views.data();
    if (overlaid)
      extracted.view.hidden =
          image::resampled(255 * graphics->broad_parts(), extracted.view.thumbnails.size(), extracted.window);
    match::describe(extracted, library.descriptor());
    for (Hit& hit : retrieve(library, {&extracted, 1}, options, warnings)) {
      if (hit.comparison.misleading ||
          std::ranges::count(hits, hit.resource.id, [](const Hit& other) { return other.resource.id; }) > 0)
        continue;
      hit.comparison.duplicate = false;
      hit.comparison.flags.emplace_back(overlaid ? "overlaid" : "inset");
      hits.push_back(std::move(hit));
    }
  }
  return hits;
}

}  // namespace saccade::library
