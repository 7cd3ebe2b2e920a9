#include "saccade/server/thumbnail.h"

#include "saccade/base/text.h"
#include "saccade/image/image_ops.h"
#include "saccade/library/resources.h"
#include "saccade/media/encoder.h"
#include "saccade/media/frame_at.h"
#include "saccade/output/canvas.h"
#include "saccade/server/exchange.h"
#include "saccade/server/served_library.h"

namespace saccade::server {
namespace {

std::optional<std::string> thumbnail_from_file(const library::Location& file, Seconds time, int side,
                                               const StopFlag* stop) try {
  if (file.presence() != library::Presence::kPresent) return std::nullopt;
  const std::optional<Frame> frame = media::frame_at(file.path, time, stop);
  if (!frame) return std::nullopt;
  output::Canvas canvas(fit_within(frame->size, {std::min(side, frame->size.width), side}));
  canvas.show(*frame);
  return media::jpeg_of(canvas.pixels(), canvas.size());
} catch (const Error&) {
  return std::nullopt;  // the stored picture will do
}

std::string thumbnail_from_store(store::Database& database, const library::Location& file, Seconds time, int side) {
  const int64_t id = library::main_view_of(database, file.resource);
  const match::View view = id != 0 ? library::read_view(database, id).view : match::View();
  if (view.thumbnails.count() == 0)
    throw HttpError(404, "the file cannot be read, and the library has no picture of it");
  const Size shape{std::max(1, static_cast<int>(1000 * view.aspect)), 1000};
  const Image<uint8_t> grey =
      image::resampled(view.thumbnails.picture(view.thumbnails.nearest(time)), fit_within(shape, {side, side}));
  std::vector<uint32_t> pixels(grey.size());
  std::ranges::transform(pixels_of(grey), pixels.begin(), [](uint32_t luma) { return 0xFF000000U | luma * 0x010101U; });
  return media::jpeg_of(pixels, size_of(grey));
}

}  // namespace

net::Response get_thumbnail(const net::Request& request, library::Library& library) {
  const std::optional<int64_t> id = whole_parameter(request, "id", 1, kLargestId);
  if (!id) throw UsageError("'id' is needed");
  const auto side = static_cast<int>(whole_parameter(request, "size", 64, 1920).value_or(480));
  const std::string wanted = text_parameter(request, "time");
  const double seconds = wanted.empty() ? 0 : to_number(wanted).value_or(-1);
  if (seconds < 0) throw UsageError("time: {} is not a number of seconds", quote(wanted));

  const library::Location file = file_numbered(library, *id);
  // A video's first frame is often black.
  const Seconds time = std::min(wanted.empty() ? file.duration / 3 : Seconds(seconds), file.duration);
  if (std::optional<std::string> jpeg = thumbnail_from_file(file, time, side, library.context().stop))
    return {200, "image/jpeg", std::move(*jpeg), {{"Cache-Control", "private, max-age=300"}}};
  return {200, "image/jpeg", thumbnail_from_store(library.database(), file, time, side)};
}

}  // namespace saccade::server
