#include "saccade/enhance/enhance.h"

#include "saccade/base/error.h"
#include "saccade/enhance/picture_files.h"
#include "saccade/enhance/sequence.h"

namespace saccade::enhance {
namespace {

constexpr int kUsualSide = 1024;
constexpr int64_t kFewFrames = 10;

Sizes sizes_for(const Sequence& sequence, Sizes sizes) {
  if (!sizes.pixel_mm && sequence.dicom() != nullptr) {
    sizes.pixel_mm = sequence.dicom()->info().pixel_mm;
    sizes.at_patient = sequence.dicom()->info().at_patient;
  }
  return sizes;
}

graph::RunOptions run_options(const EnhanceOptions& options, const Enhancement& result, const Context& context) {
  // A camera's frame that was read ahead would wait unmeasured.
  const int readers = context.threads > 1 && !result.video.live ? 1 : 0;
  return {.readers = readers,
          .manager = {.cores = result.live ? context.threads : context.threads - readers,
                      .fewest_cores = result.live,
                      .delay = result.live,
                      .budget = options.budget,
                      .machine = result.machine}};
}

/// Has a file's frames arrive as a detector would send them. After a stall it does not hurry to catch up.
auto pacer(const StopFlag* stop) {
  return [stop, due = Seconds(), before = std::optional<Seconds>()](const FrameItem& item) mutable {
    const Seconds time = item.frame.time;
    const Seconds now = real_clock().now();
    due = std::max(now, due + time - std::exchange(before, time).value_or(time));
    const StopFlag never;
    return (stop != nullptr ? *stop : never).sleep(due - now) ? due : now;
  };
}

void add_warnings(Enhancement& result, const EnhanceOptions& options, Seconds end) {
  const auto warn = [&](const std::string& text) { result.warnings.push_back(result.video.name + ": " + text); };
  const int64_t integrated = result.integrated_frames();
  const Seconds unseen = end - result.observations.back().time;
  if (!options.strict && !options.given_markers && 2 * result.diagnostics.unchecked_frames > integrated)
    warn("the two spots stand still or have no wire between them, so they may not be markers");
  if (result.diagnostics.rival_distance)
    warn(std::format("two spots {:.0f} pixels apart could be the markers too; if they are, give --marker-distance",
                     *result.diagnostics.rival_distance));
  if (unseen * result.video.header_rate > kFewFrames * 1s) {
    warn(std::format("the markers were last seen at {:.1f} s. If the view changes there, enhance the rest with --start",
                     result.observations.back().time.count()));
  } else if (integrated < kFewFrames || 2 * integrated < result.frames()) {
    warn(std::format("only {} of {} frames could be used. Check that the two dark spots in the picture are the markers",
                     integrated, result.frames()));
  }
  if (options.budget > 1s / result.video.header_rate)
    warn("the budget is longer than a frame lasts, so the frames' pace cannot be kept");
}

Enhancement enhance_as(Sequence& sequence, bool bright_metal, const EnhanceOptions& options,
                       forecast::Forecaster& forecaster, const Context& context) {
  const media::VideoInfo& video = sequence.info();
  if (video.size.shorter() < EnhancerOptions::kLeastFrameSide)
    throw Error("{}: at {}x{} it is too small to show a stent", video.name, video.size.width, video.size.height);
  Enhancement result{.video = video,
                     .sizes = sizes_for(sequence, options.sizes),
                     .bright_metal = bright_metal,
                     .live = options.live || video.live};
  std::optional<MarkerPair> given;
  MarkerOptions markers = options.markers;
  if (const auto& points = options.given_markers) {
    const Point half_a_pixel{0.5, 0.5};
    given = {{(*points)[0].in(video.size) - half_a_pixel}, {(*points)[1].in(video.size) - half_a_pixel}};
    if (!result.sizes.marker_distance) result.sizes.marker_distance = Length{given->distance(), true};
    markers.pairs.min_height_likeness = markers.pairs.min_area_likeness = 0;
    markers.tracker.min_strength = markers.tracker.min_resumed_strength;
    markers.tracker.min_isolation = markers.tracker.min_area_likeness = 0;
    result.markers_given = true;
  }
  result.geometry = MarkerGeometry::of(result.sizes, video.size, video.header_rate);
  if (result.geometry.nearest >= result.geometry.farthest)
    throw Error("{}: markers {:.0f} pixels wide cannot be told apart at that distance; check the sizes", video.name,
                result.geometry.diameter);
  result.machine = forecast::Machine::detect();
  if (result.live && context.threads > 1)
    result.machine.bytes_per_second = forecast::measure_bandwidth(result.machine.last_cache, context.threads);
  constexpr int kGrain = EnhancerOptions::kSideGrain;
  const int side = (options.side.value_or(std::clamp(video.size.shorter(), kUsualSide / 2, kUsualSide)) + kGrain / 2) /
                   kGrain * kGrain;
  PictureFiles files(options.pictures, side, video.header_rate);

  Enhancer enhancer(
      {video.size, result.geometry, bright_metal, options.strict && !given, side, options.memory, markers, given},
      [&]() -> std::optional<FrameItem> {
        std::optional<Frame> frame = sequence.next();
        while (frame && frame->time < options.range.start) frame = sequence.next();
        if (!frame || frame->time >= options.range.end) return std::nullopt;
        return FrameItem{*std::move(frame)};
      });
  graph::Graph<FrameItem>::Hooks hooks;
  if (options.live && !video.live) hooks.await = pacer(context.stop);
  Seconds end{};
  hooks.receive = [&, shown = false](const FrameItem& item, const graph::ItemCost& cost) mutable {
    result.costs.add(cost, enhancer.graph().layout());
    end = item.frame.time;
    // The tube takes a few frames to reach its dose.
    if (constexpr int64_t kSettled = 3; result.frames() <= kSettled && !item.in_region)
      result.candidates = {item.frame, item.blobs};
    shown = shown || item.registered;
    if (shown) files.add(enhancer.picture(), item.frame);
    context.report(Progress::at("Enhancing", item.frame.time, video.header_duration));
  };
  enhancer.graph().run(forecaster, run_options(options, result, context), hooks);
  if (result.frames() == 0) {
    if (context.stopped()) throw Error("{}: interrupted", video.name);
    throw Error("{}: no frame begins between --start and the end", video.name);
  }

  result.observations = enhancer.tracker().observations();
  result.diagnostics = enhancer.tracker().diagnostics();
  result.picture = enhancer.picture();
  result.warnings = sequence.warnings();
  const int64_t integrated = result.integrated_frames();
  // A few frames in a long run are more likely chance than a balloon.
  if (integrated < kFewFrames && 5 * integrated < result.frames()) result.observations.clear();
  if (result.observations.empty()) return result;
  files.finish(result.picture, sequence.dicom(), std::min<int64_t>(integrated, options.memory));
  add_warnings(result, options, end);
  return result;
}

}  // namespace

Enhancement enhance(const std::string& location, const EnhanceOptions& options, forecast::Forecaster& forecaster,
                    const Context& context) {
  Sequence sequence(location, options.reading);
  const bool bright = options.bright_metal.value_or(sequence.dicom() != nullptr && sequence.dicom()->info().inverted);
  Enhancement result = enhance_as(sequence, bright, options, forecaster, context);
  std::error_code is_a_url;
  if (result.integrated_frames() > 0 || result.live || !std::filesystem::exists(location, is_a_url) ||
      std::filesystem::is_other(location, is_a_url))
    return result;
  for (const auto& [inverse, larger] : {std::pair(true, false), {false, true}, {true, true}}) {
    EnhanceOptions changed = options;
    if (larger) changed.sizes.marker_diameter = Length{2 * result.geometry.diameter, true};
    const bool fits = !options.sizes.marker_diameter && result.geometry.farthest > 8 * result.geometry.ring();
    if ((inverse && options.bright_metal) || (larger && !fits) || context.stopped()) continue;
    Sequence again(location, options.reading);
    Enhancement other = enhance_as(again, bright != inverse, changed, forecaster, context);
    if (other.integrated_frames() > 0) return other;
    result.diagnostics.near_miss = result.diagnostics.near_miss || other.diagnostics.near_miss;
  }
  return result;
}

}  // namespace saccade::enhance
