#include "saccade/shots/pictures.h"

#include <format>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/image/frame_scaler.h"
#include "saccade/media/clips.h"
#include "saccade/media/encoder.h"
#include "saccade/media/scan.h"
#include "saccade/output/html.h"
#include "saccade/shots/exports.h"
#include "saccade/shots/timecode.h"

namespace saccade::shots {
namespace {

struct Still {
  Seconds time{};
  std::string full, small;  ///< JPEGs.
};

class StillDigest final : public media::Digest {
 public:
  StillDigest(bool full, bool small, std::function<void(Still&)> take)
      : full_(full), small_(small), take_(std::move(take)) {}

  void add(const Frame& frame) override {
    constexpr Size kCard{400, 400};
    const auto jpeg = [&](Size size, auto encode) {
      std::vector<uint32_t> pixels(size.area());
      scaler_.render(frame, size, pixels);
      return encode(pixels, size);
    };
    stills_.push_back({frame.time, full_ ? jpeg(frame.size, media::fine_jpeg_of) : "",
                       small_ ? jpeg(fit_within(frame.size, kCard), media::jpeg_of) : ""});
  }
  void deliver() override { std::ranges::for_each(stills_, take_); }

 private:
  bool full_, small_;
  std::function<void(Still&)> take_;
  image::FrameScaler scaler_;
  std::vector<Still> stills_;
};

output::HtmlPage::Card card_of(const Shot& shot, size_t number, std::string jpeg) {
  const std::string how = transition_text(shot);
  return {std::move(jpeg), std::format("{} at {}", number, millisecond_text(shot.span.start)),
          std::format("{:.1f} s{}{}", (shot.span.end - shot.span.start).count(), how.empty() ? "" : " · ", how)};
}

[[noreturn]] void fail_rereading(const ShotList& list, const Rereading& source) {
  throw Error("{}: {}", list.video.name,
              source.context.stopped() ? "interrupted" : "gave other frames when it was read again");
}

}  // namespace

std::string write_keyframes(const ShotList& list, const Rereading& source, const ShotNamer& name, bool storyboard) {
  std::vector<TimeSpan> wanted;
  wanted.reserve(list.shots.size());
  for (const Shot& shot : list.shots) wanted.push_back({shot.keyframe_time, shot.keyframe_time + 0.2ms});
  std::vector<output::HtmlPage::Card> cards;
  const auto take = [&](Still& still) {
    if (cards.size() == wanted.size() || std::chrono::abs(still.time - wanted[cards.size()].start) > 0.2ms) return;
    cards.push_back(card_of(list.shots[cards.size()], cards.size() + 1, std::move(still.small)));
    if (name) write_file(name(cards.size(), ".jpg"), still.full);
    source.context.report(Progress::at("Writing", still.time, list.shots.back().span.end));
  };
  media::Scan(source.location, source.options).run(wanted, [&] {
    return std::make_unique<StillDigest>(name != nullptr, storyboard, take);
  });
  if (cards.size() < wanted.size()) fail_rereading(list, source);
  if (!storyboard) return "";

  output::HtmlPage page(Path(list.video.name).filename().string());
  for (const std::string& warning : list.warnings) page.add_warning(warning);
  page.add_paragraph(std::format("{} shot{} in {}. Each has its start, its length and how it begins.", cards.size(),
                                 cards.size() == 1 ? "" : "s",
                                 clock_text(list.shots.back().span.end - list.shots.front().span.start)));
  page.add_gallery(cards);
  return page.text();
}

std::vector<std::string> write_clips(const ShotList& list, const Rereading& source, const ShotNamer& name,
                                     bool recode) {
  std::vector<media::Clip> clips;
  clips.reserve(list.shots.size());
  for (const Shot& shot : list.shots) clips.push_back({shot.span, shot.start_frame, shot.end_frame - shot.start_frame});
  media::ClipWriter writer(source.location, list.video, source.options, clips, recode);
  for (size_t number = 0; const media::Clip& clip : clips) {
    writer.write(name(++number, writer.ending()), clip,
                 [&](Seconds time) { source.context.report(Progress::at("Writing", time, clips.back().span.end)); });
  }
  return writer.warnings();
}

}  // namespace saccade::shots
