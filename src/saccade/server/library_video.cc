#include "saccade/server/library_video.h"

#include "saccade/base/temporary_folder.h"
#include "saccade/base/text.h"
#include "saccade/media/encoder.h"
#include "saccade/media/frame_at.h"
#include "saccade/output/canvas.h"
#include "saccade/server/exchange.h"
#include "saccade/server/served_library.h"

namespace saccade::server {
namespace {

library::Location video_asked_for(const net::Request& request, library::Library& library) {
  const std::optional<int64_t> id = whole_parameter(request, "id", 1, kLargestId);
  if (!id) throw UsageError("'id' is needed");
  library::Location file = file_numbered(library, *id);
  if (file.duration == 0s || file.presence() != library::Presence::kPresent)
    throw HttpError(404, "the file is no video, is away or has changed");
  return file;
}

}  // namespace

net::Response get_library_video(const net::Request& request, library::Library& library) {
  // Browsers go by the content. A fixed type keeps them from taking any file for a page.
  return {.type = "video/mp4", .headers = {{"Accept-Ranges", "bytes"}}, .file = video_asked_for(request, library).path};
}

net::Response get_library_preview(const net::Request& request, library::Library& library) {
  constexpr Seconds kLength = 10s;
  constexpr Size kLargest{640, 640};
  constexpr double kUsualRate = 25;
  const library::Location file = video_asked_for(request, library);
  const std::string wanted = text_parameter(request, "time", "0");
  const Seconds start(to_number(wanted).value_or(-1));
  if (start < 0s) throw UsageError("time: {} is not a number of seconds", quote(wanted));

  const TemporaryFolder folder;
  std::optional<output::Canvas> canvas;
  std::optional<media::VideoWriter> writer;
  const auto add = [&](const Frame& frame) {
    if (!canvas) {
      const Size size = fit_within(frame.size, kLargest);
      canvas.emplace(Size{std::max(16, size.width / 2 * 2), std::max(16, size.height / 2 * 2)});
      writer.emplace(folder / "preview.mp4", canvas->size(), kUsualRate);
    }
    canvas->show(frame);
    writer->write(canvas->pixels(), std::max<Seconds>(0s, frame.time - start), frame.duration);
  };
  media::play_span(file.path, {start, start + kLength}, add, library.context().stop);
  if (!writer) throw HttpError(404, "there is no video of this moment");
  writer->finish();
  return net::with_ranges({200,
                           "video/mp4",
                           read_file(folder / "preview.mp4", size_t{1} << 28U),
                           {{"Cache-Control", "private, max-age=300"}}});
}

}  // namespace saccade::server
