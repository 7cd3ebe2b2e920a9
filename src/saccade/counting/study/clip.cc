#include "saccade/counting/study/clip.h"

#include <unistd.h>

#include <cstring>
#include <map>

#include "saccade/base/error.h"
#include "saccade/base/temporary_folder.h"
#include "saccade/counting/site_overlay.h"
#include "saccade/media/encoder.h"

namespace saccade::study {
namespace {

constexpr Size kLargestClip{720, 720};
constexpr Seconds kLongestPlay = 10s;
constexpr double kClipRate = 12.5;

using ClipTrack = std::vector<tracking::Observation>;

std::optional<Box> box_in(const ClipTrack& track, Seconds time) {
  constexpr Seconds kLingering = 0.15s;
  if (time < track.front().at.time - kLingering || time > track.back().at.time + kLingering) return std::nullopt;
  const auto after = std::ranges::lower_bound(track, time, {}, [](const auto& seen) { return seen.at.time; });
  if (after == track.begin() || after == track.end())
    return (after == track.begin() ? track.front() : track.back()).box;
  const tracking::Observation& before = *std::prev(after);
  return lerp(before.box, after->box, (time - before.at.time) / (after->at.time - before.at.time));
}

}  // namespace

TimeSpan clip_span(const Passage& passage, Seconds duration) {
  constexpr Seconds kMargin = 2s, kLongestShown = 56s;
  const bool lasts = passage.flow.kind <= Flow::Kind::kUnassigned;
  const Seconds length = lasts ? std::clamp<Seconds>(Seconds(passage.amount), 1s, kLongestShown) : 0s;
  const bool left_only = lasts && passage.amount == 0 && passage.basis != Passage::Basis::kAdded;
  return common_span({passage.time - (left_only ? 2.5 : 1) * kMargin, passage.time + length + kMargin}, {0s, duration});
}

std::string clip_of(const Recording& recording, TimeSpan span, const events::Site& site,
                    const std::optional<Sighting>& subject) {
  constexpr Seconds kAround = 3s;
  std::map<tracking::TrackId, ClipTrack> tracks;
  recording.replay({span.start - kAround, span.end + kAround}, [&](const tracking::TrackUpdate& update) {
    for (const tracking::Observation& seen : update.observations) {
      if (seen.at.time > span.start - kAround && seen.at.time < span.end + kAround) tracks[seen.track].push_back(seen);
    }
  });
  const auto fit = [&](const auto& entry) {
    return subject ? overlap(box_in(entry.second, subject->time).value_or(Box()), subject->box) : 0;
  };
  const auto best = std::ranges::max_element(tracks, {}, fit);
  const tracking::TrackId chosen = best != tracks.end() && fit(*best) > 0 ? best->first : 0;

  const Size size = recording.facts().frame;
  output::Canvas canvas(counting::canvas_size(fit_within(size, kLargestClip), 0));
  const TemporaryFolder folder;
  media::VideoWriter writer(folder / "clip.mp4", canvas.size(), kClipRate);
  const double pace = std::max(1.0, span.length() / kLongestPlay);
  int64_t written = -1;
  recording.play(span, [&](const Frame& frame) {
    const int64_t slot = written < 0 ? 0 : std::llround((frame.time - span.start).count() / pace * kClipRate);
    if (slot <= written) return;
    written = slot;
    canvas.show(frame);
    counting::draw_site(canvas, site, std::vector<counting::GateStyle>(site.gates()));
    for (const auto& [id, track] : tracks) {
      const std::optional<Box> box = box_in(track, frame.time);
      if (!box) continue;
      const Polygon corners = output::corners_of(
          box->stretched(1.0 * canvas.size().width / size.width, 1.0 * canvas.size().height / size.height));
      if (id == chosen) canvas.outline(corners, output::kBlack, 7);
      canvas.outline(corners, id == chosen ? output::Colour{0xFF3B30} : output::kWhite.faded(0.7),
                     id == chosen ? 4 : 1);
    }
    writer.write(canvas.pixels(), slot * 1s / kClipRate, 1s / kClipRate);
  });
  if (written < 0) throw Error("there is no video of this moment");
  writer.finish();
  return read_file(folder / "clip.mp4", size_t{1} << 28U);
}

}  // namespace saccade::study
