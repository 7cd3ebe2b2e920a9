#include "saccade/watch/attention.h"

#include "saccade/shots/cut_sensor.h"

namespace saccade::watch {
namespace {

class Glimpse final : public Operator {
 public:
  explicit Glimpse(adapt::ThumbnailSensor* sensor) : sensor_(sensor) {}
  [[nodiscard]] std::string_view name() const override { return "thumbnail"; }
  void process(Step& step) override {
    if (!step.frame) return;
    step.thumbnail = analytics::Thumbnail::of(*step.frame, scaler_);
    if (sensor_ != nullptr) sensor_->see(step.thumbnail);
  }

 private:
  adapt::ThumbnailSensor* sensor_;
  kernels::FrameScaler scaler_;
};

class Attend final : public Operator {
 public:
  explicit Attend(adapt::Gaze& gaze) : gaze_(gaze) {}
  [[nodiscard]] std::string_view name() const override { return "detect"; }
  [[nodiscard]] engine::Wiring<Step> wiring() const override {
    return {.reads = {&Step::frame, &Step::thumbnail},
            .writes = {&Step::configuration, &Step::view, &Step::analysed, &Step::detections, &Step::tracks},
            .varies_with = {{"analysed", &Step::analysed}}};
  }
  [[nodiscard]] double size(const Step& /*step*/) const override {
    return std::pow(gaze_.configuration().shorter_side, 2);
  }
  void process(Step& step) override {
    if (step.frame) {
      if (cuts_.is_cut(step.thumbnail.rgb, step.thumbnail.size)) gaze_.cut();
      look(step, *step.frame, false);
      passed_over_ = step.view ? std::nullopt : step.frame;
      return;
    }
    if (passed_over_) look(step, *passed_over_, true);  // something may have crossed since the last look
    const tracking::TrackUpdate rest = gaze_.finish();
    step.tracks.at = rest.at;
    step.tracks.ended.insert(step.tracks.ended.end(), rest.ended.begin(), rest.ended.end());
  }

 private:
  void look(Step& step, const Frame& frame, bool last) {
    step.tracks.at = {frame.time, frame.index};
    if (std::optional<adapt::Glance> glance = gaze_.look(frame, last)) {
      step.view = glance->view;
      step.analysed = !glance->repeated;
      step.detections = std::move(glance->detections);
      step.tracks = std::move(glance->tracks);
    }
    step.configuration = gaze_.configuration();
  }

  adapt::Gaze& gaze_;
  shots::CutSensor cuts_;
  std::optional<Frame> passed_over_;
};

}  // namespace

Attention::Attention(engine::Graph<Step>& graph, const adapt::Policy& policy, const adapt::Subject& subject,
                     models::Detector& detector)
    : task_(subject.task), gaze_(adapt::make_gaze(policy, subject, detector, sensor_)) {
  graph.add<Glimpse>(policy.mode == adapt::Policy::Mode::kPredict ? &sensor_ : nullptr);
  graph.add<Attend>(*gaze_);
}

media::Demand Attention::demand() const {
  // Poses are read from the frame at its full size.
  const int side = gaze_->configuration().shorter_side;
  return {gaze_->watch_rate(), task_ == adapt::Task::kCount ? std::optional(side) : std::nullopt};
}

}  // namespace saccade::watch
