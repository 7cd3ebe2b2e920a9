#include "saccade/counting/preview.h"

#include "saccade/counting/site_overlay.h"
#include "saccade/media/encoder.h"

namespace saccade::counting {

Frame read_to(media::VideoReader& reader, Seconds at) {
  Frame frame = reader.next().value();
  while (frame.time + frame.duration / 2 < at) {
    reader.set_demand({.frames_per_second = at - frame.time > 3s ? std::optional(1.0) : std::nullopt});
    std::optional<Frame> later = reader.next();
    if (!later) break;
    frame = std::move(*later);
  }
  return frame;
}

Seconds write_preview(media::VideoReader& reader, Seconds at, const events::Site& site, const Path& path) {
  const Frame frame = read_to(reader, at);
  output::Canvas canvas(canvas_size(frame.size, 1024));
  canvas.show(frame);
  draw_grid(canvas);
  draw_site(canvas, site, std::vector<GateStyle>(site.gates()));
  media::write_image(path, canvas.pixels(), canvas.size());
  return frame.time;
}

}  // namespace saccade::counting
