#include "saccade/counting/live/session.h"

#include "saccade/counting/live/reporter.h"

namespace saccade::live {

bool run(const Session& session) {
  const CameraSpec& first = *session.spec;
  const media::VideoInfo& video = session.feed.info();
  const auto needs_whole_frame = [](const CameraSpec& spec) {
    return spec.whole_frame || spec.task == sampling::Task::kPose;
  };
  counting::StreamAnalyser analyser(
      {.name = first.name,
       .stream = {first.task, video.size, video.header_rate, first.site.shifted(session.follower.offset()),
                  needs_whole_frame(first), first.whole_frame},
       .counted = first.counted},
      first.policy, session.detector);
  Reporter reporter(session, analyser);
  counting::StageTimes& times = analyser.times();
  media::Demand demand = analyser.demand();
  bool site_changed = false;
  const auto complete_all = [&] {
    while (analyser.in_flight() > 0) {
      counting::FrameResult result = analyser.complete(session.most_effort);
      demand = result.next_demand;
      site_changed =
          times.run(counting::Stage::kWrite, [&] { return reporter.add(std::move(result)); }) || site_changed;
    }
  };
  const auto next_frame = [&] {
    if (reporter.spec().site.speed_limit_kmh) demand.shorter_side.reset();  // for a speeder's snapshot
    return session.feed.next(demand);
  };

  bool outdated = false;
  while (const auto frame = outdated ? std::nullopt : times.run(counting::Stage::kDecode, next_frame)) {
    analyser.begin(*frame);
    if (analyser.can_take_more(demand, session.feed.backlog().delay)) continue;
    complete_all();
    const auto move_lines = [&] {
      analyser.set_site(reporter.site(), needs_whole_frame(reporter.spec()), reporter.spec().whole_frame);
      demand = analyser.demand();
    };
    if (std::exchange(site_changed, false)) move_lines();
    while (const SpecChanges::Spec next = session.changes.waiting()) {
      outdated = next->analysis != first.analysis;
      if (outdated) break;
      reporter.take_change();
      move_lines();
    }
  }
  complete_all();
  reporter.add(analyser.finish());
  return outdated;
}

}  // namespace saccade::live
