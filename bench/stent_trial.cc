#include "stent_trial.h"

#include <sched.h>

#include "saccade/base/cpu_limit.h"
#include "saccade/base/parallel.h"
#include "saccade/media/dicom_reader.h"

namespace saccade::bench {
namespace {

using output::Json;

testing::PhantomOptions recipe(uint32_t seed, int frames, const std::string& backdrop) {
  testing::PhantomOptions options{
      .seed = seed, .photons = 300.0 * (1 + seed % 5), .distractors = seed % 4 == 0 ? 0 : 8, .catheter = seed % 4 != 0};
  if (seed % 2 == 1) options.away = {frames / 2, frames / 2 + std::max(30, frames / 6)};
  if (seed % 4 >= 2) options.injection = {frames / 4, frames / 4 + std::max(20, frames / 6)};
  if (backdrop.empty()) return options;
  options.injection = {};
  media::DicomReader reader(backdrop);
  while (const std::optional<Frame> frame = reader.next())
    options.backdrop.emplace_back(plane_view<uint16_t>(frame->planes[0]));
  return options;
}

/// Blurs rows on every core, at the lowest priority, while it is let.
class OtherWork {
 public:
  explicit OtherWork(int cores) {
    for (int i = 0; i < cores; ++i) threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }
  ~OtherWork() { let(true); }

  void let(bool allowed) {
    allowed_ = allowed;
    allowed_.notify_all();
  }
  [[nodiscard]] int64_t rows() const { return rows_; }

 private:
  void work(const std::stop_token& stop) {
    constexpr int kWidth = 1024, kRows = 64;
    const sched_param none{};
    sched_setscheduler(0, SCHED_IDLE, &none);
    const enhance::XrayKernels kernels = enhance::vector_xray_kernels();
    const std::vector<float> in(kWidth * (kRows + 2), 1);
    std::vector<float> out(kWidth * kRows);
    for (; !stop.stop_requested(); rows_ += kRows) {
      allowed_.wait(false);
      for (int y = 0; y < kRows; ++y)
        kernels.mix_rows(std::array{&in[y * kWidth], &in[(y + 1) * kWidth], &in[(y + 2) * kWidth]}, in.data(), kWidth,
                         &out[y * kWidth]);
    }
  }

  std::atomic<bool> allowed_ = true;
  std::atomic<int64_t> rows_ = 0;
  std::vector<std::jthread> threads_;
};

Json quality(const Scene& scene, const enhance::Enhancer& enhancer) {
  int in_view = 0, found = 0, wrong = 0;
  for (int i = 0; i < std::ssize(scene.frames); ++i) in_view += scene.phantom.markers_in_view(i) ? 1 : 0;
  double single = 0, enhanced = 0;
  int measured = 0;
  const Frame picture = frame_of(enhancer.picture());
  for (const enhance::MarkerObservation& seen : enhancer.tracker().observations()) {
    const int index = static_cast<int>(seen.frame);
    const auto [a, b] = scene.phantom.markers(index);
    const double error = std::min(std::max(length(seen.first - a), length(seen.second - b)),
                                  std::max(length(seen.first - b), length(seen.second - a)));
    wrong += error > 5 ? 1 : 0;
    if (error > 1 || !scene.phantom.markers_in_view(index)) continue;
    ++found;
    std::vector<Point> struts = scene.phantom.on_struts(index), beside = scene.phantom.beside_stent(index);
    const Box inner = Box::of(scene.frames[0].size).grown(-2);
    if (!std::ranges::all_of(beside, [&](Point point) { return inner.contains(point); })) continue;
    single += testing::contrast_to_noise(scene.frames[index].planes[0], struts, beside);
    for (std::vector<Point>* points : {&struts, &beside}) {
      for (Point& point : *points) point = enhancer.in_picture(point, seen);
    }
    enhanced += testing::contrast_to_noise(picture.planes[0], struts, beside);
    ++measured;
  }
  return {{"in_view", in_view},
          {"found", found},
          {"wrong", wrong},
          {"single_cnr", single / std::max(measured, 1)},
          {"enhanced_cnr", enhanced / std::max(measured, 1)}};
}

}  // namespace

Scene::Scene(uint32_t seed, int count, const std::string& backdrop)
    : phantom(recipe(seed, count, backdrop)),
      frames(in_parallel(count, 2, [&](size_t i) { return phantom.frame(static_cast<int>(i)); })) {}

enhance::EnhancerOptions Scene::options() const {
  const Size size = frames[0].size;
  return {size, enhance::MarkerGeometry::of(
                    {.pixel_mm = phantom.pixel_mm(), .marker_distance = {{phantom.marker_distance_mm()}}}, size,
                    1s / frames[0].duration)};
}

Json Trial::run(const Scene& scene, forecast::Forecaster& forecaster) const {
  enhance::EnhancerOptions options = scene.options();
  if (plain_kernels) options.kernels = enhance::plain_xray_kernels();
  enhance::Enhancer enhancer(options, [&, next = size_t{0}]() mutable {
    return next < scene.frames.size() ? std::optional(enhance::FrameItem{scene.frames[next++]}) : std::nullopt;
  });
  OtherWork other(second_job == SecondJob::kNone ? 0 : std::min(usable_cpus(), 2));
  std::vector<graph::ItemCost> costs;
  costs.reserve(scene.frames.size());
  Json result;
  graph::Graph<enhance::FrameItem>::Hooks hooks;
  const Seconds start = real_clock().now();
  hooks.await = [&](const enhance::FrameItem& item) {
    const Seconds due = period > 0s ? start + (item.frame.index + 1) * period : real_clock().now();
    std::this_thread::sleep_for(due - real_clock().now());
    if (second_job == SecondJob::kBetweenReservations) other.let(false);
    return due;
  };
  hooks.receive = [&](const enhance::FrameItem&, const graph::ItemCost& cost) {
    other.let(true);
    costs.push_back(cost);
  };
  enhancer.graph().run(forecaster, {.manager = manager}, hooks);
  const Seconds took = real_clock().now() - start;

  result = {{"seconds", took.count()}, {"other_rows", other.rows()}};
  result.update(quality(scene, enhancer));
  for (const graph::ItemCost& cost : costs) {
    Json steps;
    for (const graph::StepCost& step : cost.steps)
      steps[std::string(step.name)] = {step.cost.forecast.count(), step.cost.actual.count(), step.threads};
    result["frames"].push_back({{"forecast", cost.work.forecast.count()},
                                {"cpu", cost.work.actual.count()},
                                {"latency", cost.latency.count()},
                                {"output", cost.delayed_latency.count()},
                                {"scenario", cost.scenario},
                                {"steps", std::move(steps)}});
  }
  return result;
}

}  // namespace saccade::bench
