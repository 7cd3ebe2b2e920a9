#include "saccade/counting/video_run.h"

#include <format>

#include "saccade/base/look_ahead.h"
#include "saccade/counting/annotator.h"
#include "saccade/counting/cost_forecast.h"
#include "saccade/counting/mot_writer.h"

namespace saccade::counting {
namespace {

constexpr Seconds kClassPatience = 2.5s;  // the annotated video is drawn 3 s behind

/// The files that every task can write. To add a format, give it a member here and a line in add().
class CommonOutputs {
 public:
  CommonOutputs(media::VideoReader& reader, const VideoTask& task, const VideoOptions& options) {
    if (!options.mot.empty()) mot_.emplace(options.mot);
    if (!options.annotated.empty()) annotator_.emplace(options.annotated, reader, task.legend, task.task);
    if (!options.timeline.empty())
      timeline_.emplace(options.timeline)
          .write("second,shorter_side,frames_per_second,analysed_frames,gflops,objects\n");
  }

  /// `second` is one that the result has brought to an end.
  void add(const FrameResult& result, const std::optional<Timeline::Bin>& second) {
    if (mot_ && result.has_tracks()) mot_->add(result.tracks);
    if (annotator_) annotator_->add(result);
    if (timeline_ && second && second->watched > 0s) {
      const double watched = second->watched.count();
      timeline_->write(std::format("{:.0f},{:.0f},{:.3g},{},{:.3f},{}\n", second->start.count(),
                                   second->side_seconds / watched, second->rate_seconds / watched,
                                   second->analysed_frames, second->gflops, second->most_objects));
    }
    if (result.frame) return;
    if (mot_) mot_->finish();
    if (timeline_) timeline_->commit();
  }

 private:
  std::optional<MotWriter> mot_;
  std::optional<Annotator> annotator_;
  std::optional<AtomicFile> timeline_;
};

struct DecodedFrame {
  Frame frame;
  Seconds cost{};
};

}  // namespace

Run run_video(media::VideoReader& reader, inference::Detector& detector, const VideoTask& task,
              const VideoOptions& options, const Context& context) {
  const media::VideoInfo& video = reader.info();
  const events::Site& site = task.legend.site;
  StreamAnalyser analyser({.name = std::string(sampling::task_name(task.task)),
                           .stream = {task.task, video.size, video.header_rate, site, options.whole_frame},
                           .counted = task.counted,
                           .patience = video.live ? 0s : kClassPatience},
                          options.policy, detector);
  CommonOutputs outputs(reader, task, options);
  Run run{.task = task.task, .mode = options.policy.mode, .video = video, .timeline = Timeline(site.gates())};
  const auto write = [&](FrameResult& result) {
    analyser.times().run(Stage::kWrite, [&] {
      task.on_result(result);
      run.gflops += result.gflops;
      run.analysed_frames += result.analysed ? 1 : 0;
      outputs.add(result, run.timeline.add(result));
    });
  };
  const auto decode = [&]() -> std::optional<DecodedFrame> {
    const Seconds start = real_clock().now();
    std::optional<Frame> frame = analyser.times().run(Stage::kDecode, [&] { return reader.next(); });
    if (!frame) return std::nullopt;
    return DecodedFrame{std::move(*frame), real_clock().now() - start};
  };

  if (const auto again = task.task == sampling::Task::kCount ? reader.open_again() : nullptr) analyser.preview(*again);
  reader.set_demand(analyser.demand());
  const bool ahead = options.pipelined && run.mode == sampling::Policy::Mode::kFixed;
  LookAhead<DecodedFrame> frames(ahead ? 1 : 0, decode);
  CostForecast forecast;
  const std::string stage = std::format("{}{}", task.task == sampling::Task::kCount ? "Counting" : "Reading poses",
                                        video.live ? " (Ctrl-C ends it)" : "");
  while (const std::optional<DecodedFrame> decoded = frames.next()) {
    const Seconds start = real_clock().now();
    FrameResult result = analyser.push(decoded->frame);
    if (!ahead) reader.set_demand(result.next_demand);
    write(result);
    if (options.forecast) run.timeline.add(forecast.observe(result, decoded->cost, real_clock().now() - start));
    if (context.on_progress) context.report(Progress::at(stage, decoded->frame.time, video.header_duration));
  }
  FrameResult end = analyser.finish();
  write(end);

  run.read = reader.tally();
  run.model = detector.traits().model;
  run.runtime = detector.traits().runtime;
  run.stage_times = analyser.times().totals();
  run.diagnosis = analyser.diagnosis();
  run.warnings = run.read.warnings;
  return run;
}

}  // namespace saccade::counting
