#include "saccade/api/box_forecast.h"
#include "saccade/api/controlled_work.h"
#include "saccade/api/conversions.h"
#include "saccade/api/frame_clock.h"
#include "saccade/api/pushed_frames.h"
#include "saccade/count.h"
#include "saccade/counting/site_overlay.h"
#include "saccade/counting/track_overlay.h"
#include "saccade/media/decimator.h"
#include "saccade/media/encoder.h"

namespace saccade {

class Counter::State {
 public:
  State(const CountSettings& settings, double rate, const Context& context)
      : clock_(rate), decimator_(clock_.step()), plan_(settings), result_(empty_result(context)) {
    result_.run.mode = plan_.options.video.policy.mode;
    result_.run.video = {.name = "pushed frames", .header_rate = rate};
    result_.run.timeline = counting::Timeline(plan_.options.site.gates());
  }

  [[nodiscard]] bool wants(std::optional<Seconds> stated) const {
    return media::Decimator(decimator_).take(clock_.next(stated));
  }

  Update push(const FrameView& view, std::optional<Seconds> stated) {
    const Size size = api::checked_size(view);
    const Seconds time = clock_.advance(stated);
    if (!analyser_) start(size);
    latest_size_ = size;
    Update update{time};
    if (decimator_.take(time)) {
      Frame frame = api::import_frame(view);
      frame.size = result_.run.video.size;
      frame.time = time;
      frame.duration = clock_.step();
      frame.index = clock_.frames() - 1;
      const counting::FrameResult result = analyser_->push(frame);
      decimator_.set_rate(result.next_demand.frames_per_second);
      ++result_.run.read.decoded_frames;
      update.analysed = result.analysed;
      update.events = take(result);
    }
    update.objects = objects();
    return update;
  }

  Update skip(std::optional<Seconds> stated) {
    require_a_frame();
    const Seconds time = clock_.advance(stated);
    return {.time = time, .objects = objects()};
  }

  std::vector<SiteEvent> finish() {
    if (!clock_.end() || !analyser_) return {};
    finished_ = true;
    return take(analyser_->finish());
  }

  [[nodiscard]] std::vector<LineTotal> lines() const {
    return api::public_lines(result_.tally.totals(), result_.legend.site);
  }

  [[nodiscard]] CountReport report() const {
    require_a_frame();
    counting::CountResult result = result_;
    counting::Run& run = result.run;
    if (!finished_) run.timeline.add(counting::FrameResult());
    run.read.frames = clock_.frames();
    run.read.duration = clock_.now() + clock_.step();
    run.model = detector_->traits().model;
    run.runtime = detector_->traits().runtime;
    run.stage_times = analyser_->times().totals();
    run.diagnosis = analyser_->diagnosis();
    counting::add_findings(result);
    return api::public_report(result);
  }

  [[nodiscard]] std::string draw(const FrameView& view) const {
    constexpr int kLeastSide = 640;  // for the captions to be read
    const Frame frame = api::import_frame(view);
    output::Canvas canvas(counting::canvas_size(frame.size, kLeastSide));
    canvas.show(frame);
    const counting::Legend& legend = result_.legend;
    const Size size = result_.run.video.size;
    for (const tracking::Observation& seen : forecast_.at(clock_.now(), size)) {
      counting::draw_observation(canvas, size, seen, std::format("{} {}", legend.class_name(seen.label), seen.track),
                                 output::palette(seen.track));
    }
    std::vector<counting::GateStyle> gates;
    for (const LineTotal& line : lines())
      gates.push_back({std::format(": {} forward, {} backward", line.forward, line.backward)});
    for (const events::Counts& entries : result_.tally.totals().zone_entries)
      gates.push_back({std::format(": {} entered", events::total(entries))});
    counting::draw_site(canvas, legend.site, gates);
    return media::fine_jpeg_of(canvas.pixels(), canvas.size());
  }

 private:
  counting::CountResult empty_result(const Context& context) {
    plan_.detecting.threads = context.threads;
    detector_ = plan_.models.load(plan_.detecting, context);
    const counting::CountOptions& options = plan_.options;
    return {{options.site, detector_->traits().classes.names, options.calendar},
            {options.site, options.interval, options.calendar},
            events::Totals(options.site)};
  }

  void require_a_frame() const {
    if (!analyser_) throw UsageError("no frame has been pushed yet");
  }

  void start(Size size) {
    const counting::CountOptions& options = plan_.options;
    result_.run.video.size = size;
    counting::AnalyserOptions analysing{.name = "count", .counted = options.counted};
    analysing.stream = {sampling::Task::kCount, size, result_.run.video.header_rate, options.site,
                        options.video.whole_frame};
    analyser_ = std::make_unique<counting::StreamAnalyser>(std::move(analysing), options.video.policy, *detector_);
    decimator_.set_rate(analyser_->demand().frames_per_second);
  }

  std::vector<SiteEvent> take(const counting::FrameResult& result) {
    for (const events::Event& event : result.events) result_.tally.add(event);
    result_.run.gflops += result.gflops;
    result_.run.analysed_frames += result.analysed ? 1 : 0;
    result_.run.timeline.add(result);
    if (result.view) forecast_.add(result.tracks);
    std::vector<SiteEvent> events;
    api::add_public_events(events, result.events, result_.legend);
    return events;
  }

  [[nodiscard]] std::vector<TrackedObject> objects() const {
    const Size first = result_.run.video.size;
    std::vector<TrackedObject> all;
    for (tracking::Observation& seen : forecast_.at(clock_.now(), first)) {
      seen.box = seen.box.stretched(1.0 * latest_size_.width / first.width, 1.0 * latest_size_.height / first.height);
      all.push_back(api::public_object(seen, result_.legend));
    }
    return all;
  }

  api::FrameClock clock_;
  media::Decimator decimator_;
  api::CountPlan plan_;
  std::unique_ptr<inference::Detector> detector_;
  counting::CountResult result_;
  std::unique_ptr<counting::StreamAnalyser> analyser_;  ///< From the first frame on, whose size it keeps.
  api::BoxForecast forecast_;
  Size latest_size_;
  bool finished_ = false;
};

Counter::Counter(const CountSettings& settings, double frames_per_second, const Control& control)
    : state_(ControlledWork::run(control, [&](const Context& context) {
        return std::make_unique<State>(settings, frames_per_second, context);
      })) {}

Counter::Counter(Counter&&) noexcept = default;
Counter& Counter::operator=(Counter&&) noexcept = default;
Counter::~Counter() = default;

Counter::Update Counter::push(const FrameView& frame, std::optional<Seconds> time) {
  return with_public_errors([&] { return state_->push(frame, time); });
}

bool Counter::wants(std::optional<Seconds> time) const {
  return with_public_errors([&] { return state_->wants(time); });
}

Counter::Update Counter::skip(std::optional<Seconds> time) {
  return with_public_errors([&] { return state_->skip(time); });
}

std::vector<SiteEvent> Counter::finish() { return state_->finish(); }

std::vector<LineTotal> Counter::lines() const { return state_->lines(); }

CountReport Counter::report() const {
  return with_public_errors([&] { return state_->report(); });
}

std::string Counter::draw(const FrameView& frame) const {
  return with_public_errors([&] { return state_->draw(frame); });
}

}  // namespace saccade
