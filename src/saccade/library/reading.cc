#include "saccade/library/reading.h"

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/image/pixel_frame.h"
#include "saccade/media/frame_at.h"
#include "saccade/media/skim.h"

namespace saccade::library {
namespace {

constexpr const char* kReadingVersion = "reading 1";
constexpr int kSkimmedFrames = 12;

Fields fields_of(const media::VideoInfo& video, const match::ExtractedView& whole) {
  const Box& window = whole.window;
  const auto field = [](decltype(Field::value) value) { return Field{std::move(value), kReadingVersion}; };
  Fields fields{{"width", field(1.0 * video.size.width)},
                {"height", field(1.0 * video.size.height)},
                {"codec", field(video.codec)},
                {"sound", field(video.has_sound)},
                {"colour", field(whole.colourful)},
                // The lines of a 16:9 picture with as many pixels as this has inside its borders.
                {"clarity", field(std::round(std::sqrt(window.area() * video.size.area() * 9 / 16)))}};
  if (window.area() < 1) {
    const std::array sides{window.left, window.top, window.right, window.bottom};
    fields["window"] = field(std::vector<float>(sides.begin(), sides.end()));
  }
  return fields;
}

void check_length(const std::string& name, Seconds length) {
  if (length > kLongestVideo) throw Error("{}: is over the limit of {} hours", name, kLongestVideo / 1h);
}

/// A clock that is reset makes a header promise a day, so only frames are believed. A skim ends before any such jump.
void check_promised_length(const std::string& location, const media::Skim& skim, const StopFlag* stop) {
  const Seconds reached = skim.frames.back().time, promised = skim.video.header_duration.value_or(0s);
  check_length(skim.video.name, reached);
  if (promised <= kLongestVideo || promised - reached > 2 * promised / kSkimmedFrames) return;
  if (const std::optional<Frame> frame = media::frame_at(location, kLongestVideo + 1s, stop))
    check_length(skim.video.name, frame->time);
}

media::Demand demand_for(const ReadingOptions& options, Seconds length) {
  constexpr int kEnoughLines = 128;
  // A short query may be a copy that was sped up, or lie in a small part of the picture.
  constexpr Seconds kLongestCloseQuery = 30s, kThinnedFrom = 20min;
  constexpr double kCloseRate = 30;
  if (options.query && length <= kLongestCloseQuery) return {kCloseRate, 4 * kEnoughLines};
  return {match::ViewExtractor::kRate / (length > kThinnedFrom ? 2 : 1),
          kEnoughLines * (!options.retouchings.empty() ? 4
                          : !options.headings.empty()  ? 2
                                                       : 1)};
}

/// Keeps between four and eight frames, evenly spaced, however long the video turns out to be.
class SampleKeeper {
 public:
  void add(const Frame& frame) {
    constexpr size_t kMost = 8;
    constexpr double kArea = 960 * 540;
    if (!samples.empty() && frame.time < samples.back().time + gap_) return;
    const Size size = scaled(frame.size, std::min(1.0, std::sqrt(kArea / frame.size.area())));
    const Image<uint32_t> colour = image::rendered(frame, size);
    samples.emplace_back(image::frame_of_pixels(pixels_of(colour), size)).time = frame.time;
    if (samples.size() <= kMost) return;
    std::erase_if(samples, [index = 0](const Frame&) mutable { return index++ % 2 == 1; });
    gap_ *= 2;
  }

  std::vector<Frame> samples;

 private:
  Seconds gap_ = 0.4s;
};

}  // namespace

std::vector<image::Heading> cube_headings(int turns) {
  std::vector<image::Heading> headings;
  headings.reserve(4 * turns + 2);
  for (int step = 0; step < 4 * turns; ++step) headings.push_back({90.0 * step / turns, 0});
  headings.insert(headings.end(), {{0, 90}, {0, -90}});
  return headings;
}

Reading read_whole(const std::string& location, const ReadingOptions& options, const Context& context) {
  constexpr int kFaceSide = 160;
  constexpr double kQueryKeyframes = 90;
  media::VideoReader reader(location, {.threads = context.threads, .stop = context.stop});
  const media::VideoInfo& video = reader.info();
  if (video.live) throw Error("{}: is a live source, which has no end", video.name);
  Seconds expected = video.header_duration.value_or(0s);
  if (expected > kLongestVideo) {
    check_promised_length(location, media::skim(location, kSkimmedFrames, context.stop), context.stop);
    expected = 0s;
  }

  match::ViewExtractor::Options extraction{.colour = options.colour};
  if (options.query) extraction.longest_stretch = std::clamp<Seconds>(expected / kQueryKeyframes, 0.3s, 3s);
  std::vector<match::ViewExtractor> extractors;
  std::generate_n(std::back_inserter(extractors), std::max(1 + options.headings.size(), options.retouchings.size()),
                  [&] { return match::ViewExtractor(extraction); });
  std::optional<image::CubeFaces> cube;
  if (!options.headings.empty()) cube.emplace(options.headings, kFaceSide);
  SampleKeeper keeper;
  for (Seconds time = 0s;;) {
    reader.set_demand(demand_for(options, std::max(time, expected)));
    const std::optional<Frame> frame = reader.next();
    if (!frame) break;
    check_length(video.name, time = frame->time);
    if (options.query && options.retouchings.empty()) keeper.add(*frame);
    if (options.retouchings.empty()) extractors.front().add(*frame);
    for (size_t i = 0; i < options.retouchings.size(); ++i) extractors[i].add(options.retouchings[i](*frame));
    for (auto extractor = extractors.begin(); const Frame& face : cube ? cube->project(*frame) : std::vector<Frame>())
      (++extractor)->add(face);
    if (expected > 0s) context.report({"Reading", std::min(1.0, time / expected)});
  }
  if (context.stopped()) throw Error("{}: interrupted", video.name);

  media::ReadTally tally = reader.tally();
  Reading reading{.warnings = std::move(tally.warnings), .samples = std::move(keeper.samples)};
  for (match::ViewExtractor& extractor : extractors) reading.views.push_back(extractor.finish(tally.duration));
  reading.fields = fields_of(video, reading.views.front());
  if (!reading.warnings.empty()) reading.fields["flawed"] = {true, kReadingVersion};
  return reading;
}

Reading read_skimming(const Path& file, const ReadingOptions& options, const Context& context) {
  const media::Skim skim = media::skim(file, kSkimmedFrames, context.stop);
  if (context.stopped()) throw Error("{}: interrupted", file.string());
  match::ViewExtractor extractor({.longest_stretch = 0s, .colour = options.colour});
  for (const Frame& frame : skim.frames) extractor.add(frame);
  check_promised_length(file, skim, context.stop);
  const Seconds promised = skim.video.header_duration.value_or(0s);
  const Seconds duration = std::max(promised > kLongestVideo ? 0s : promised, skim.frames.back().time);
  Reading reading;
  reading.views.push_back(extractor.finish(duration));
  reading.views.front().view.duration = duration;
  reading.fields = fields_of(skim.video, reading.views.front());
  return reading;
}

}  // namespace saccade::library
