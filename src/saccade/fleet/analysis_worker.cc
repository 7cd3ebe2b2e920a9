#include "saccade/fleet/analysis_worker.h"

#include "saccade/base/error.h"
#include "saccade/counting/stream_analyser.h"
#include "saccade/inference/detector_choice.h"
#include "saccade/inference/pose_detector.h"

namespace saccade::fleet {

AnalysisWorker::AnalysisWorker(const AnalysisOrder& order, inference::DetectorOptions detecting)
    : detecting_(std::move(detecting)),
      order_(order),
      report_{.id = order.id},
      done_(std::async(std::launch::async, &AnalysisWorker::keep_watching, this)) {}

void AnalysisWorker::set_subscribers(const std::vector<AnalysisOrder::Subscriber>& subscribers) {
  const std::scoped_lock lock(mutex_);
  subscribers_changed_ = std::exchange(order_.subscribers, subscribers) != subscribers || subscribers_changed_;
}

std::vector<Result> AnalysisWorker::take_results() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(results_, {});
}

StageReport AnalysisWorker::take_report() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(report_, {report_.id, report_.ready, report_.problem});
}

bool AnalysisWorker::stop() {
  stop_.request();
  return done_.wait_for(0s) == std::future_status::ready;
}

bool AnalysisWorker::follow_subscribers(Subscriptions& subscriptions) {
  const std::scoped_lock lock(mutex_);
  return std::exchange(subscribers_changed_, false) && subscriptions.update(order_.subscribers);
}

void AnalysisWorker::post(std::vector<Result> results, Seconds latency, int64_t dropped) {
  const std::scoped_lock lock(mutex_);
  report_ = {.id = order_.id, .ready = true, .dropped = report_.dropped + dropped};
  for (Result& result : results) {
    result.stage = order_.id;
    result.frame = answers_;
    result.seconds = latency.count();
    results_.push_back(std::move(result));
  }
  ++answers_;
}

void AnalysisWorker::keep_watching() {
  constexpr Seconds kReopenAfter = 2s;  // spares a camera that is restarting
  std::optional<Subscriptions> subscriptions;
  do try {
      const auto pose_model =
          order_.work.poses ? std::optional(inference::find_model(inference::kDefaultPoseModel)) : std::nullopt;
      const std::unique_ptr<inference::Detector> detector =
          inference::DetectorChoice::of(std::nullopt, {}, pose_model).load(detecting_, {.stop = &stop_});
      if (!subscriptions) subscriptions.emplace(detector->traits().classes.names);
      watch(*detector, *subscriptions);
    } catch (const std::exception& error) {
      const std::scoped_lock lock(mutex_);
      report_.ready = false;
      report_.problem = error.what();
    }
  while (stop_.sleep(kReopenAfter));
}

void AnalysisWorker::watch(inference::Detector& detector, Subscriptions& subscriptions) {
  const AnalysisOrder::Work& work = order_.work;
  const sampling::Task task = work.poses ? sampling::Task::kPose : sampling::Task::kCount;
  sampling::Policy policy = sampling::Policy::standard(task);
  policy.accuracy = work.accuracy;
  media::VideoReader reader(
      work.source,
      {.stop = &stop_, .live = media::LiveOptions{.name = work.camera, .loop = true}, .source = {work.fingerprints}});
  follow_subscribers(subscriptions);
  const Size size = reader.info().size;
  counting::StreamAnalyser analyser({.name = work.camera,
                                     .stream = {.task = task,
                                                .frame = size,
                                                .frames_per_second = reader.info().header_rate,
                                                .site = subscriptions.site(),
                                                .whole_frame = subscriptions.wants_whole_frame(),
                                                .separate_lines = true},
                                     .warnings = false},
                                    policy, detector);
  media::Decimator pace(1s / std::max(reader.info().header_rate, work.rate));
  pace.set_rate(work.rate);
  std::vector<tracking::Observation> seen;
  Seconds latency{};  // the worst since the last answer
  bool due = false;
  int64_t dropped = 0;
  media::Demand demand = analyser.demand();
  const auto answer = [&] {
    const int64_t now_dropped = reader.backlog().dropped;
    post(subscriptions.answers(seen, size), std::exchange(latency, 0s),
         now_dropped - std::exchange(dropped, now_dropped));
  };
  const auto complete_all = [&] {
    while (analyser.in_flight() > 0) {
      counting::FrameResult result = analyser.complete();
      demand = result.next_demand;
      subscriptions.count(result.events);
      latency = std::max(latency, real_clock().now() - result.frame->arrival);
      due = pace.take(result.frame->time) || due;
      if (!result.view) continue;  // boxes belong to the frame in which they were found
      seen = std::move(result.tracks.observations);
      std::erase_if(seen, [&](const tracking::Observation& one) { return one.at.frame != result.frame->index; });
      if (std::exchange(due, false)) answer();
    }
  };
  const auto next_frame = [&] {
    demand.judge = nullptr;  // still video would be decoded late
    reader.set_demand(demand);
    return reader.next();
  };
  while (const std::optional<Frame> frame = next_frame()) {
    analyser.begin(*frame);
    if (analyser.can_take_more(demand, reader.backlog().delay)) continue;
    complete_all();
    if (!follow_subscribers(subscriptions)) continue;
    analyser.set_site(subscriptions.site(), subscriptions.wants_whole_frame(), false);
    demand = analyser.demand();
  }
  complete_all();
  subscriptions.count(analyser.finish().events);
  seen.clear();
  answer();
  throw Error("{}: {}", work.camera, reader.failure().value_or("the stream ended"));
}

}  // namespace saccade::fleet
