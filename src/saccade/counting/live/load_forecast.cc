#include "saccade/counting/live/load_forecast.h"

#include <cmath>

namespace saccade::live {
namespace {

size_t state_of(const CameraLoad& camera) {
  constexpr double kRestingRate = 1.5;  // frames a second; objects get 2 or more
  return camera.wish.frames_per_second > kRestingRate ? 1 : 0;
}

}  // namespace

void LoadForecast::observe(std::span<const CameraLoad> cameras, const Usage& usage) {
  constexpr Seconds kSlot = 0.9s;  // about that of a camera's choice
  auto former = std::exchange(cameras_, {});
  double gflops = 0;
  for (const CameraLoad& camera : cameras) {
    if (auto known = former.extract(camera.camera)) cameras_.insert(std::move(known));
    Work& work = cameras_[camera.camera][state_of(camera)];
    gflops += camera.gflops;
    work.gflops += camera.gflops;
    work.effort_seconds += camera.effort_seconds;
    work.gathered += usage.period;
    if (work.gathered < kSlot || work.gflops == 0 || work.effort_seconds == 0) continue;
    const double rate = std::exchange(work.gflops, 0) / std::exchange(work.effort_seconds, 0);
    work.gathered = 0s;
    work.model.observe({rate * kFullEffort});
    usual_work_[state_of(camera)].add(rate * kFullEffort);
  }
  engine_seconds_.add(usage.engine_cpu.count());
  gflops_.add(gflops);
  other_cpus_.add((usage.cpu - usage.engine_cpu) / usage.period);
}

double LoadForecast::gflops_for(const CameraLoad& camera, double most_effort) const {
  constexpr double kTaken = 0.8;  // of a limit, on average, since configurations come in steps
  const forecast::CostModel& own = cameras_.at(camera.camera)[state_of(camera)].model;
  const double effort = camera.wish.effort() <= most_effort ? camera.wish.effort() : kTaken * most_effort;
  return effort / kFullEffort * (own.ready() ? own.expected() : usual_work_[state_of(camera)].value());
}

double LoadForecast::most_effort(std::span<const CameraLoad> cameras, const Usage& usage, Seconds delay) const {
  constexpr double kFullLoad = 0.92;  // beyond it, queues grow by chance alone
  constexpr double kStep = 0.9;
  if (gflops_.value() <= 0) return HUGE_VAL;
  const double usable = kFullLoad / (1 + delay / 1s);
  const double cpus = std::min(usable * usage.cpus - other_cpus_.value(), usable * usage.engine_cpus);
  const auto fits = [&](double limit) {
    double gflops = 0;
    for (const CameraLoad& camera : cameras) gflops += gflops_for(camera, limit);
    return gflops * engine_seconds_.value() / gflops_.value() <= cpus;
  };
  if (fits(HUGE_VAL)) return HUGE_VAL;
  double limit = kFullEffort;
  while (limit > kLeastEffort && !fits(limit)) limit *= kStep;
  return std::max(limit, kLeastEffort);
}

}  // namespace saccade::live
