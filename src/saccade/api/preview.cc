#include "saccade/preview.h"

#include "saccade/api/controlled_work.h"
#include "saccade/api/conversions.h"
#include "saccade/counting/preview.h"
#include "saccade/counting/site_overlay.h"
#include "saccade/media/encoder.h"
#include "saccade/media/frame_at.h"

namespace saccade {

std::string preview_jpeg(const std::string& video, const PreviewSettings& settings, const Control& control) {
  return ControlledWork::run(control, [&](const Context& context) {
    const int side = settings.longer_side;
    if (side < 16 || side > 8192) throw UsageError("a picture's longer side, {}, is not from 16 to 8192", side);
    if (!(settings.time.count() >= 0)) throw UsageError("the time, {} s, is not 0 or more", settings.time.count());
    const Seconds time = std::min<Seconds>(settings.time, 24h * 366);  // so that it can be counted in a file's ticks
    const events::Site site = api::site_of(settings.site);
    std::error_code is_a_url;
    std::optional<Frame> frame;
    if (std::filesystem::is_regular_file(video, is_a_url)) frame = media::frame_at(video, time, context.stop);
    if (!frame) {
      media::VideoReader reader(video, {.threads = context.threads, .stop = context.stop});
      frame = counting::read_to(reader, time);
    }
    throw_if_stopped(context);
    output::Canvas canvas(fit_within(frame->size, {side, side}));
    canvas.show(*frame);
    if (settings.grid) counting::draw_grid(canvas);
    counting::draw_site(canvas, site, std::vector<counting::GateStyle>(site.gates()));
    return media::fine_jpeg_of(canvas.pixels(), canvas.size());
  });
}

}  // namespace saccade
