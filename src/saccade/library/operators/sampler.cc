#include <ranges>

#include "saccade/library/operators/catalogue.h"
#include "saccade/library/operators/change_gate.h"
#include "saccade/library/operators/pixels.h"
#include "saccade/media/endings.h"
#include "saccade/media/skim.h"

namespace saccade::operators {
namespace {

struct Sampling {
  Seconds every;
  size_t most;
  int lines;
  bool gate;
  const StopFlag* stop;

  [[nodiscard]] Value operator()(const Input& input) const {
    constexpr int kPictureLines = 3;  // times a video's, since there is only one to hold
    media::VideoReader reader(input.file, {.stop = stop});
    const media::VideoInfo& video = reader.info();
    SampledFrames sample{.size = video.size};
    if (media::looks_like_picture(input.file) && video.header_duration.value_or(0s) * video.header_rate < 1.5s) {
      sample.frames = {shrunk(reader.next().value(), kPictureLines * lines)};
      sample.frames.front().duration = 0s;
      return sample;
    }
    Seconds end = video.header_duration.value_or(0s);
    sample.frames = keyframes(input.file, end);
    if (sample.frames.empty()) {
      sample.frames = decoded(reader, end);
      end = reader.tally().duration;
    }
    finish(sample, end, thumbnails_of(input));
    if (end > (most + 1) * every)
      sample.read_through = [*this, input](const SampledFrames::Visitor& visit) { read_through(input, visit); };
    return sample;
  }

  [[nodiscard]] std::optional<match::ThumbnailSequence> thumbnails_of(const Input& input) const {
    return gate && input.thumbnails ? std::optional(match::ThumbnailSequence::decode(*input.thumbnails)) : std::nullopt;
  }

  static void finish(SampledFrames& sample, Seconds end, const std::optional<match::ThumbnailSequence>& thumbnails) {
    for (Frame& frame : std::views::reverse(sample.frames))
      frame.duration = std::max<Seconds>(0s, std::exchange(end, frame.time) - frame.time);
    if (thumbnails) sample.changes = changes_at(sample.frames, *thumbnails);
  }

  void read_through(const Input& input, const SampledFrames::Visitor& visit) const {
    constexpr size_t kMostHeld = 60;
    media::VideoReader reader(input.file, {.stop = stop});
    reader.set_demand({1s / every, lines});
    SampledFrames stretch{.size = reader.info().size};
    const auto thumbnails = thumbnails_of(input);
    const auto hand_over = [&](Seconds end) {
      finish(stretch, end, thumbnails);
      visit(stretch);
      stretch.frames.clear();
    };
    while (std::optional<Frame> frame = reader.next()) {
      if (stretch.frames.size() == std::min(most, kMostHeld)) hand_over(frame->time);
      stretch.frames.push_back(shrunk(std::move(*frame), lines));
    }
    if (!stretch.frames.empty()) hand_over(reader.tally().duration);
  }

  /// None unless the samples lie so far apart that keyframes will do, and they cover the video.
  [[nodiscard]] std::vector<Frame> keyframes(const Path& file, Seconds length) const {
    constexpr Seconds kFarApart = 5s;
    const double wanted = std::min<double>(most, std::ceil(length / every));
    if (wanted < 2 || length / wanted < kFarApart) return {};
    std::vector<Frame> frames =
        media::skim(file, wanted, stop, [&](Frame frame) { return shrunk(std::move(frame), lines); }).frames;
    if (frames.size() < 0.8 * wanted || frames.back().time < length - 3 * length / wanted) frames.clear();
    return frames;
  }

  /// The first frame of each half step is decoded, and the one in the step's middle kept: films often begin in black.
  [[nodiscard]] std::vector<Frame> decoded(media::VideoReader& reader, Seconds promised) const {
    constexpr Seconds kLongestBelieved = 12h;  // a clock that is reset makes a header promise a day
    Seconds step = std::max(every, promised < kLongestBelieved ? promised / most : 0s), due = step / 2;
    std::vector<Frame> frames;
    std::optional<Frame> last;
    for (;;) {
      reader.set_demand({2s / step, lines});
      std::optional<Frame> frame = reader.next();
      if (!frame) break;
      last = frame;
      if (frame->time + frame->duration / 2 < due) continue;
      if (frames.size() == most) {
        std::erase_if(frames, [index = 0](const Frame&) mutable { return index++ % 2 == 1; });
        step *= 2;
      }
      due = step * (std::round(frame->time / step + 0.25) + 0.5);
      if (frames.size() < most) frames.push_back(shrunk(std::move(*frame), lines));
    }
    if (frames.empty() && last) frames.push_back(shrunk(std::move(*last), lines));
    if (frames.empty()) throw Error("{}: has no frames", reader.info().name);
    return frames;
  }
};

}  // namespace

Kind sampler_kind() {
  using enum Parameter::Form;
  return {.name = "sampler",
          .purpose = "Decodes frames at even steps",
          .gives = Type::kFrames,
          .parameters = {{"every", kDuration, "1", "seconds from frame to frame", 0.01, 3600, {}, {"0.5", "2", "4"}},
                         {"most", kWhole, "150", "frames to hold; a longer video is read again for what may be brief",
                          1, 5000},
                         {"gate",
                          kChoice,
                          "on",
                          "whether operators skip the frames in which nothing has changed",
                          0,
                          0,
                          {"on", "off"},
                          {},
                          false},
                         {"lines", kWhole, "720", "the most on a frame's shorter side", 64, 2160, {}, {"360", "540"}}},
          .make = [](const Settings& settings, const Context& context, const InferenceClient&) -> Work {
            return Sampling{Seconds(settings.number("every")), static_cast<size_t>(settings.whole("most")),
                            settings.whole("lines"), settings.text("gate") == "on", context.stop};
          }};
}

}  // namespace saccade::operators
