#include "saccade/watch/watcher.h"

#include <format>

#include "saccade/output/mot_writer.h"
#include "saccade/watch/annotator.h"

namespace saccade::watch {
namespace {

class ExportTracks final : public Operator {
 public:
  explicit ExportTracks(const Path& path) : writer_(path) {}
  [[nodiscard]] std::string_view name() const override { return "mot"; }
  void process(Step& step) override {
    if (step.has_tracks()) writer_.add(step.tracks);
    if (!step.frame) writer_.finish();
  }

 private:
  output::MotWriter writer_;
};

class KeepTimeline final : public Operator {
 public:
  KeepTimeline(Run& run, const models::Detector& detector, const Path& csv) : run_(run), detector_(detector) {
    if (!csv.empty()) csv_.emplace(csv).write("second,shorter_side,frames_per_second,analysed_frames,gflops,objects\n");
  }
  [[nodiscard]] std::string_view name() const override { return "timeline"; }
  void process(Step& step) override {
    const double before = std::exchange(run_.gflops, detector_.gflops());
    run_.analysed_frames += step.analysed ? 1 : 0;
    const std::optional<Timeline::Bin> second = run_.timeline.add(step, run_.gflops - before);
    if (csv_ && second && second->watched > 0s) {
      const double watched = second->watched.count();
      csv_->write(std::format("{:.0f},{:.0f},{:.3g},{},{:.3f},{}\n", second->start.count(),
                              second->side_seconds / watched, second->rate_seconds / watched, second->analysed_frames,
                              second->gflops, second->most_objects));
    }
    if (csv_ && !step.frame) csv_->commit();
  }

 private:
  Run& run_;
  const models::Detector& detector_;
  std::optional<AtomicFile> csv_;
};

}  // namespace

Watcher::Watcher(media::VideoReader& reader, models::Detector& detector, adapt::Task task, const Legend& legend,
                 const WatchOptions& options)
    : reader_(reader),
      detector_(detector),
      task_(task),
      legend_(legend),
      options_(options),
      graph_(std::string(adapt::task_name(task)), "decode", [this] { return read(); }),
      attention_(graph_, options.policy,
                 {task, reader.info().size, reader.info().header_rate, legend.site,
                  options.whole_frame || !options.mot.empty()},
                 detector) {}

std::optional<Step> Watcher::read() {
  if (ended_) return std::nullopt;
  reader_.set_demand(attention_.demand());
  Step step{reader_.next()};
  ended_ = !step.frame;
  if (step.frame && options_.progress) options_.progress(step.frame->time);
  return step;
}

Run Watcher::run() {
  Run run{
      .task = task_, .mode = options_.policy.mode, .video = reader_.info(), .timeline = Timeline(legend_.site.gates())};
  if (!options_.mot.empty()) graph_.add<ExportTracks>(options_.mot);
  if (!options_.annotated.empty()) graph_.add<Annotator>(options_.annotated, reader_, legend_, task_);
  graph_.add<KeepTimeline>(run, detector_, options_.timeline);

  forecast::Forecaster forecaster;
  run.costs = graph_.run({.readers = options_.pipelined && run.mode == adapt::Policy::Mode::kFixed ? 1 : 0,
                          .forecaster = options_.forecast ? &forecaster : nullptr},
                         {.receive = [&](Step&, const engine::ItemCost& cost) { run.timeline.add(cost); }});

  run.read = reader_.tally();
  run.model = detector_.traits().model;
  run.runtime = detector_.traits().runtime;

  run.warnings = run.read.warnings;
  return run;
}

}  // namespace saccade::watch
